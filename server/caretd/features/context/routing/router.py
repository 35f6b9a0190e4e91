"""The mode for a request, the reason for it, and the query to search with."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import Literal, NamedTuple

from caretd.answers.errors import BadRequestError
from caretd.config.settings import Config
from caretd.features.context.conversation import session_of
from caretd.features.context.request import ContextRequest
from caretd.features.context.routing import cues
from caretd.features.context.routing.classifier import Resemblance, resemblance_of
from caretd.features.context.routing.rules import Guess, guess_mode, has_selection
from caretd.features.context.situation import Situation, SituationKind
from caretd.memory.history.entities import code_names_in
from caretd.memory.history.meaning import PATIENCE_SECONDS, Meaning, meaning_of
from caretd.memory.history.trimming import is_filler
from caretd.memory.limits import VERBATIM_TURNS
from caretd.memory.sessions import LastQuestion, Sessions
from caretd_index.embeddings.service import Embeddings

AUTO = "auto"
FOLLOW_UP_SECONDS = 30

_SURE_ENOUGH = 0.7
_SURE_ENOUGH_TO_SWITCH = 0.8
_LIKELY_ENOUGH = 0.4  # of the classifier's six modes
_MAX_REFERENTS = 3
_REFERENT_SECONDS = 600
_EDGE = 400  # what a long question asks for stands at its start or its end, around what was pasted
_PLACES: dict[SituationKind, str] = {
    "call": "in a call",
    "member": "after a member operator",
    "line": "at the start of a statement",
    "expression": "in an expression",
    "comment": "in a comment or in prose",
}


Basis = Literal["request", "pin", "editor", "follow-up", "rule", "meaning", "default"]


class Choice(NamedTuple):
    """A mode, and how it was chosen."""

    mode: str
    basis: Basis
    reason: str


@dataclass(frozen=True, slots=True)
class Route:
    """The outcome of routing one request."""

    mode: str
    basis: Basis
    reason: str
    query: str  # for searching: the question, and the names that it refers back to
    refers_back: bool
    meaning: Meaning | None = None  # the question's


class Understanding(NamedTuple):
    """What the encoder makes of a question."""

    meaning: Meaning | None = None
    resemblance: Resemblance | None = None


_NO_UNDERSTANDING = Understanding()


async def understand(request: ContextRequest, semantic: Embeddings | None) -> Understanding:
    """Empty, and at once, without a question, without a loaded encoder, or when nothing would use it."""
    if not (semantic and semantic.sentences and semantic.sentences.is_ready and request.query.strip()):
        return _NO_UNDERSTANDING
    is_undecided = request.mode == AUTO and not _is_confident(guess_mode(_question(request), request))
    if not (is_undecided or request.session_id):
        return _NO_UNDERSTANDING
    patience = PATIENCE_SECONDS + semantic.sentences.seconds_to_wake
    if request.deadline is not None:
        patience = min(patience, (request.deadline - time.monotonic()) / 4)
    meaning = await meaning_of(semantic.sentences, request.query, patience)
    return Understanding(
        meaning, await resemblance_of(request, meaning, patience) if meaning and is_undecided else None
    )


def route(
    request: ContextRequest,
    situation: Situation | None,
    sessions: Sessions | None,
    config: Config,
    understanding: Understanding = _NO_UNDERSTANDING,
) -> Route:
    """Notes the question in the session, so that the next one can follow it up."""
    check_mode(request.mode, config)
    question = _question(request)
    pinned = session_of(sessions, request, history=False, facts=False).head.pinned_mode
    last = sessions.last_question(request.session_id) if sessions and request.session_id else None
    age = sessions.clock() - last.asked_at if sessions and last else float("inf")

    if request.mode != AUTO:
        mode, basis, reason = Choice(request.mode, "request", "the request names this mode")
    elif pinned and pinned in config.modes:
        mode, basis, reason = Choice(pinned, "pin", "setMode pinned the session to this mode")
    else:
        if question:
            followed = last.mode if last and age <= FOLLOW_UP_SECONDS and last.mode in config.modes else None
            mode, basis, reason = _for_question(question, request, followed, config, understanding.resemblance)
        else:
            mode, basis, reason = _for_editor(request, situation, config)
        if pinned:
            reason += f"; the pinned mode `{pinned}` no longer exists"

    if not (question and sessions and request.session_id):
        return Route(mode, basis, reason, request.query, False)
    names = code_names_in(question)
    refers_back = _refers_back(question, request, names)
    referents = _referents(sessions, request, last if age <= _REFERENT_SECONDS else None) if refers_back else []
    referents = [name for name in referents if name not in names]
    sessions.note_question(request.session_id, mode, (names + referents)[:_MAX_REFERENTS], request.query)
    if referents:
        reason += f"; it refers back to {', '.join(f'`{name}`' for name in referents)}"
    return Route(mode, basis, reason, " ".join([request.query, *referents]), refers_back, understanding.meaning)


def check_mode(mode: str, config: Config) -> None:
    if mode != AUTO and mode not in config.modes:
        raise BadRequestError(f"mode: there is no mode {mode[:80]!r}; it may be {', '.join([AUTO, *config.modes])}")


def _question(request: ContextRequest) -> str:
    question = request.query.strip()
    return f"{question[:_EDGE]}\n{question[-_EDGE:]}" if len(question) > 2 * _EDGE else question


def _for_editor(request: ContextRequest, situation: Situation | None, config: Config) -> Choice:
    if has_selection(request):
        return Choice("edit", "editor", "code is selected, and there is no question")
    if situation:
        return Choice("completion", "editor", f"the cursor is {_PLACES[situation.kind]}, and there is no question")
    if request.tools:
        return Choice("tool", "editor", "the request has tools, and no cursor or question")
    return Choice(config.default_mode, "default", "the default, as there is no cursor or question")


def _for_question(
    question: str, request: ContextRequest, followed: str | None, config: Config, resemblance: Resemblance | None
) -> Choice:
    guess = guess_mode(question, request)
    if followed and not (guess and _is_clear(guess, question)):
        return Choice(followed, "follow-up", f"a follow-up within {FOLLOW_UP_SECONDS} s keeps its mode")
    if not _is_confident(guess) and resemblance and resemblance.probability >= _LIKELY_ENOUGH:
        # The examples of `hybrid` ask for nothing in particular, which is what the default is for.
        mode = config.default_mode if resemblance.mode == "hybrid" else resemblance.mode
        like = f'it is like "{resemblance.example}" (probability {resemblance.probability:.2f})'
        return Choice(mode, "meaning", f"by meaning, as no rule is confident: {like}")
    if guess is None:
        return Choice(config.default_mode, "default", "the default, as no rule fits the question")
    if guess.confidence < _SURE_ENOUGH:
        doubt = f"{guess.mode} has confidence {guess.confidence:g}, below {_SURE_ENOUGH:g}"
        return Choice(config.default_mode, "default", f"the default, as {doubt}: {guess.why}")
    switch = f"; switched from {followed}" if followed and followed != guess.mode else ""
    return Choice(guess.mode, "rule", f"{guess.why} (confidence {guess.confidence:g}){switch}")


def _is_confident(guess: Guess | None) -> bool:
    return guess is not None and guess.confidence >= _SURE_ENOUGH


def _is_clear(guess: Guess, question: str) -> bool:
    return guess.confidence >= _SURE_ENOUGH_TO_SWITCH and not is_filler(question)


def _refers_back(question: str, request: ContextRequest, names: list[str]) -> bool:
    """With a selection, "it" is the selection; and after a name in the same question, it is that name."""
    if found := cues.REFERS_BACK.search(question):
        is_named_here = any(question.find(name) < found.start() for name in names)
        return not is_named_here and not (has_selection(request) and found[0].lower() in ("it", "its", "它"))
    return bool(
        not names and (cues.CARRYING_ON.search(question) or (not request.path and cues.POINTS_HERE.search(question)))
    )


def _referents(sessions: Sessions, request: ContextRequest, last: LastQuestion | None) -> list[str]:
    """The code named by the latest exchange that names any: the user's names first."""
    names: list[str] = []
    for turn in reversed(session_of(sessions, request, facts=False).turns[-VERBATIM_TURNS:]):
        if turn.role == "tool" or turn.text.strip() == request.query.strip():
            continue
        if not names and last and last.names and turn.created_at < last.asked_at:
            break
        names = code_names_in(turn.text)[:_MAX_REFERENTS] + names
        if names and turn.role == "user":
            break
    return list(dict.fromkeys(names or (last.names if last else ())))[:_MAX_REFERENTS]
