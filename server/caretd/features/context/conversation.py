"""A request's session, as the router and the `memory`, `history` and `tool` sources read it."""

from __future__ import annotations

from caretd.answers.errors import BadRequestError
from caretd.features.context.request import ContextRequest
from caretd.memory.errors import RefusedError, StoreError
from caretd.memory.history.trimming import trimmed
from caretd.memory.records import Head, Session
from caretd.memory.sessions import Sessions

_NO_SESSION = Session(Head())
_SHORTER_LENGTHS = (300, 800, 2400)


def session_of(
    sessions: Sessions | None, request: ContextRequest, *, history: bool = True, facts: bool = True
) -> Session:
    """Empty when the file cannot be read: code is still worth serving, and the status reports the problem."""
    if sessions is None or not request.session_id:
        return _NO_SESSION
    try:
        return sessions.read(request.session_id, history=history, facts=facts)
    except StoreError:
        return _NO_SESSION
    except RefusedError as error:
        raise BadRequestError(str(error)) from error


def sizes_of_text(label: str, text: str) -> tuple[str, ...]:
    """A note's texts, trimmed by paragraph."""
    shorter = [trimmed(text, length) for length in _SHORTER_LENGTHS if length * 1.5 < len(text)]
    return tuple(f"{label}: {each}" for each in dict.fromkeys([*sorted(shorter, key=len), text]))
