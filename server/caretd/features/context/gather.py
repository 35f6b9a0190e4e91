"""Asks each of a mode's sources for its candidates."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, assert_never

from caretd.answers.candidate import Candidate
from caretd.answers.ranges import Range
from caretd.config.modes import Mode, Source
from caretd.config.settings import Config
from caretd.features.context.predict.prediction import Prediction
from caretd.features.context.question import About, Question
from caretd.features.context.request import ContextRequest
from caretd.features.context.routing import cues
from caretd.features.context.routing.router import Route
from caretd.features.context.situation import Situation
from caretd.features.context.sources.caller import offer_callers
from caretd.features.context.sources.cursor import offer_cursor, offer_place
from caretd.features.context.sources.definition import offer_definitions
from caretd.features.context.sources.diagnostic import offer_diagnostics
from caretd.features.context.sources.edit import offer_edits
from caretd.features.context.sources.history import offer_history
from caretd.features.context.sources.memory import offer_memory
from caretd.features.context.sources.open import offer_open
from caretd.features.context.sources.project import offer_project
from caretd.features.context.sources.similar import offer_similar
from caretd.features.context.sources.subject import SubjectCode
from caretd.features.context.sources.tool import offer_tools
from caretd.features.repo_map.candidates import offer_map
from caretd.features.search.candidates import offer_described, offer_named, offer_search
from caretd.memory.sessions import Sessions
from caretd_index.ide import Analysis
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.workers.pacing import with_pauses

if TYPE_CHECKING:
    from caretd_index.embeddings.service import Embeddings


@dataclass(frozen=True, slots=True)
class Services:
    """What sources use besides the index."""

    config: Config
    sessions: Sessions | None = None
    semantic: Embeddings | None = None


@dataclass(frozen=True, slots=True)
class SourceInput:
    """All that a source may want to know."""

    snapshot: Snapshot
    request: ContextRequest
    services: Services
    route: Route
    mode: Mode
    situation: Situation | None  # None without a cursor
    question: Question | None = None  # None while code is being written, and without a cursor
    subject: SubjectCode | None = None  # where the question is about the code at the cursor
    prediction: Prediction | None = None
    unfinished: set[Source] = field(default_factory=set)  # those that offered what they had so far


async def offered_by(source: Source, given: SourceInput) -> Iterable[Candidate]:
    snapshot, request, route, prediction = given.snapshot, given.request, given.route, given.prediction
    sessions, situation, intent = given.services.sessions, given.situation, given.mode.intent
    question, subject = given.question, given.subject
    match source:
        case "cursor" if subject:
            return subject.offer_cursor()
        case "definition" if subject:
            return subject.offer_definitions()
        case "caller" if subject:
            return subject.offer_callers()
        case "definition" | "caller" | "similar" if question:  # what might be typed next is no answer to a question
            return ()
        case "map" if subject:  # nor is what the whole repository uses most
            return ()
        case "search" if subject and question and question.about is About.CURSOR:
            return await offer_named(snapshot, question.names, given.services.semantic) if question.names else ()
        case "search" if subject and question:
            return await offer_described(snapshot, route.query, question.names, given.services.semantic)
        case "cursor" if question and situation:
            return offer_place(situation, request.selection)
        case "cursor":
            return offer_cursor(situation, request.selection, is_typing=intent == "write") if situation else ()
        case "definition" | "similar" | "caller":
            return await _predicted(source, prediction, request.selection, intent == "change") if prediction else ()
        case "edit":
            return offer_edits(snapshot, situation, is_asked_for=bool(cues.RECENT_CHANGES.search(request.query)))
        case "open":
            return offer_open(snapshot, prediction.around if prediction else None)
        case "diagnostic":
            return offer_diagnostics(snapshot, request.diagnostics, situation)
        case "project":
            return offer_project(snapshot, situation.document if situation else None)
        case "search":
            return await offer_search(snapshot, route.query, given.services.semantic) if route.query.strip() else ()
        case "map":
            central, is_whole = await offer_map(
                Analysis(snapshot), [request.path] if request.path else [*snapshot.buffers]
            )
            if not is_whole:
                given.unfinished.add(source)
            return central
        case "memory":
            return offer_memory(snapshot, sessions, request, route, situation, only_at_hand=intent == "write")
        case "history":
            tool_shows_results = "tool" in given.mode.sources and "tool" not in request.exclude_sources
            return offer_history(sessions, request, route, given.mode.turns, with_tool_results=not tool_shows_results)
        case "tool":
            return offer_tools(sessions, request)
        case _:
            assert_never(source)


async def _predicted(
    source: Source, prediction: Prediction, selection: Range | None, is_editing: bool
) -> list[Candidate]:
    def offer() -> Iterable[Candidate]:
        if source == "definition":
            return offer_definitions(prediction, selection)
        return offer_similar(prediction) if source == "similar" else offer_callers(prediction, is_editing=is_editing)

    await with_pauses(prediction.preparing())
    return prediction.offered((source, selection, is_editing), offer)
