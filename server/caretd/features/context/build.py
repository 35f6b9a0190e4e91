"""One request, start to end: route it, gather candidates from the mode's sources, and pack them."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from caretd.answers.candidate import Candidate
from caretd.answers.counting import OWN_TOKENIZER, counter_for
from caretd.answers.errors import BadRequestError
from caretd.answers.pack import PackingMemo, TypedLine, packing
from caretd.answers.ranges import Point
from caretd.answers.render import Renderer, Scene, renderer_for
from caretd.answers.result import ContextResult, Dropped
from caretd.config.modes import Source
from caretd.config.settings import Config
from caretd.features.context.gather import Services, SourceInput, offered_by
from caretd.features.context.predict.prediction import Prediction
from caretd.features.context.question import About, read_question
from caretd.features.context.quoting import quote_question
from caretd.features.context.request import ContextRequest
from caretd.features.context.routing.router import route, understand
from caretd.features.context.routing.rules import has_selection
from caretd.features.context.situation import Situation, situation_at
from caretd.features.context.sources.definition import offer_on_cursor_line
from caretd.features.context.sources.framework import offer_expected
from caretd.features.context.sources.open import offer_pins
from caretd.features.context.sources.subject import SubjectCode
from caretd_index.ide import Analysis
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.workers.pacing import step_aside, stopping_at, with_pauses

__all__ = ["Services", "build_context"]

# These wait for other processes, and hold only whole documents, so they go first and the rest reads one state.
_WAITING: tuple[Source, ...] = ("search", "map")
_ROUNDS_OF_DEPENDENCIES = 24
_PATIENCE_SECONDS, _TYPISTS_PATIENCE_SECONDS = 8.0, 0.02


async def build_context(snapshot: Snapshot, request: ContextRequest, services: Services) -> ContextResult:
    config, stage_ms = services.config, dict[str, float]()
    encoding, count = counter_for(request.encoding, config)
    budget = _budget(request, config)
    with _timed(stage_ms, "route"):
        understanding = await understand(request, services.semantic)
        situation = _situation(snapshot, request)
        chosen = route(request, situation, services.sessions, config, understanding)
    mode = config.modes[chosen.mode]
    document, position = (situation.document, situation.position) if situation else (None, None)
    scene = Scene(snapshot.name, document, position, prefix=snapshot.prefix)
    renderer = renderer_for(request.format, mode, config, scene)
    dropped: list[Dropped] = []
    if mode.sources:

        def asking(question: str) -> Renderer:
            asked = scene._replace(question=question, instruction=mode.instruction)
            return renderer_for(request.format, mode, config, asked)

        quoting, dropped = await quote_question(request.query, asking, count, budget)
        renderer = quoting or renderer

    wanted = sorted(mode.sources.keys() - request.exclude_sources, key=lambda s: (-mode.sources[s].priority, s))
    given = _with_question(SourceInput(snapshot, request, services, chosen, mode, situation))
    offers: dict[Source, list[Candidate]] = {}
    waiting = [source for source in wanted if source in _WAITING]
    for source in waiting:
        await _gather(given, [source], offers, stage_ms)
    installed, waits_until = snapshot.installed, _end_of_patience(request, is_indexing=not snapshot.complete)
    for _ in range(_ROUNDS_OF_DEPENDENCIES):
        seen = installed and installed.generation
        prediction = Prediction(snapshot, situation) if situation and not given.subject else None
        given = replace(given, prediction=prediction)
        await _gather(given, [source for source in wanted if source not in _WAITING], offers, stage_ms)
        with _timed(stage_ms, "definition"):
            is_wanted = "definition" in offers
            on_line = (
                [*offer_on_cursor_line(prediction), *offer_expected(prediction)] if prediction and is_wanted else []
            )
        with _timed(stage_ms, "dependencies"):
            if installed:  # a typist does not wait for a mere second look at what is loaded
                await installed.load_wanted(waits_until if installed.is_loading or not request.follows_typing else 0)
            is_settled = not installed or installed.generation == seen
            if is_settled or _is_late(request):
                break
    dropped += (
        Dropped(source, "not asked: the deadline had passed", 0, 0, cause="deadline")
        for source in wanted
        if source not in offers
    )

    with _timed(stage_ms, "pack"):
        candidates = [candidate for source in wanted for candidate in offers.get(source, ())]
        if mode.sources and "open" not in request.exclude_sources:  # whatever the mode's sources
            candidates += offer_pins(snapshot, request.pins, budget)
        if document and not renderer.shows_own_file:
            candidates, on_line = ([c for c in each if c.document is not document] for each in (candidates, on_line))
        settings = (
            config,
            chosen.mode,
            encoding,
            request.format,
            budget,
            request.most_dropped,
            request.query,
            scene.prefix,
        )
        memo = prediction.packing_memo(settings) if prediction and encoding != OWN_TOKENIZER else PackingMemo()
        typing = TypedLine(situation.document, situation.position.line, on_line, memo) if situation else None
        room = budget if mode.sources else 0
        packed = await with_pauses(packing(candidates, mode, room, renderer, count, typing, request.most_dropped))
    packed = replace(packed, dropped=(*dropped, *packed.dropped))
    complete = snapshot.complete and len(offers) == len(wanted) and not given.unfinished
    complete = complete and is_settled and not (installed and installed.is_loading)
    return ContextResult(packed, budget, encoding, chosen.mode, chosen.reason, complete, stage_ms)


def _with_question(given: SourceInput) -> SourceInput:
    request, situation, intent = given.request, given.situation, given.mode.intent
    if situation is None or intent == "write" or not (given.route.query.strip() or has_selection(request)):
        return given
    question = read_question(request, given.route.query, given.mode)
    is_in_code = question.about is not About.ELSEWHERE and situation.document.language is not None
    subject = SubjectCode(Analysis(given.snapshot), situation, request.selection, question) if is_in_code else None
    return replace(given, question=question, subject=subject)


async def _gather(
    given: SourceInput, sources: list[Source], offers: dict[Source, list[Candidate]], stage_ms: dict[str, float]
) -> None:
    deadline = given.request.deadline
    for source in sources:
        if source != "cursor" and _is_late(given.request):  # the cursor's own code costs next to nothing
            continue
        with _timed(stage_ms, source):
            try:
                async with stopping_at(deadline):
                    offers[source] = list(await offered_by(source, given))
            except TimeoutError:
                continue
        await step_aside()


def _end_of_patience(request: ContextRequest, *, is_indexing: bool) -> float:
    """Libraries that take longer go on loading for the next request."""
    is_hurried = request.follows_typing or (is_indexing and request.mode == "completion")
    patience = _TYPISTS_PATIENCE_SECONDS if is_hurried else _PATIENCE_SECONDS
    return min(time.monotonic() + patience, request.deadline or math.inf)


def _is_late(request: ContextRequest) -> bool:
    return request.deadline is not None and time.monotonic() >= request.deadline


def _budget(request: ContextRequest, config: Config) -> int:
    if request.window is None:
        return config.budget if request.budget is None else request.budget
    reserve = config.reserve if request.reserve is None else request.reserve
    room = request.window - round(request.window * reserve)
    return room if request.budget is None else min(room, request.budget)


def _situation(snapshot: Snapshot, request: ContextRequest) -> Situation | None:
    if request.path is None:
        return None
    document = snapshot.document(request.path)
    if document is None:
        raise BadRequestError(f"textDocument: {request.path} is not indexed")
    line, column = request.position or (request.selection.end if request.selection else (0, 0))
    return situation_at(document, Point(line, column))


@contextmanager
def _timed(stage_ms: dict[str, float], stage: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    stage_ms[stage] = stage_ms.get(stage, 0) + 1000 * (time.perf_counter() - started)
