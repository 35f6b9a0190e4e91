"""One request as it is recorded. Its parameters and result keep their wire form."""

from __future__ import annotations

import uuid
from typing import Any

from msgspec import Struct, structs

Json = dict[str, Any]

CONTEXT = "caretd/context"
HOOK = "caretd/_hook"

# Fields that may hold code, or what was said to a model.
_TEXT_IN_PARAMS = ("diff", "text", "value", "summary")
_TEXT_IN_RESULTS = ("text", "calls", "repairs", "problems", "retry", "note")


class Trace(Struct, frozen=True, rename="camel"):
    """The record of one request."""

    request_id: str
    time: float  # seconds since the epoch
    method: str
    params: Json
    result: Json
    stage_ms: dict[str, float]
    has_text: bool
    switched_from: str | None = None  # the mode of the session's previous request, where that was another
    error: str | None = None  # why it was refused, which leaves its result empty

    @property
    def is_context(self) -> bool:
        return self.method == CONTEXT and self.error is None

    @property
    def is_a_hooks_answer(self) -> bool:
        """A reply is only remembered, and it ends each turn, so it would hide what the turn was given."""
        return self.method == HOOK and self.params["event"] != "reply"

    @property
    def session_id(self) -> str | None:
        return self.params.get("sessionId")

    @property
    def total_ms(self) -> float:
        return self.stage_ms.get("total", sum(self.stage_ms.values()))

    def without_text(self) -> Trace:
        """All that says what was chosen and why, and none of the code."""
        params = without(self.params, *_TEXT_IN_PARAMS)
        error = "its message may quote the request" if self.error and len(params) < len(self.params) else self.error
        if params.get("diagnostics"):
            # A compiler's message quotes the code. It is emptied, not removed, so that the request can be replayed.
            params["diagnostics"] = [{**diagnostic, "message": ""} for diagnostic in params["diagnostics"]]
        result = without(self.result, *_TEXT_IN_RESULTS)
        if "items" in result:
            result["items"] = [without(item, "text") for item in result["items"]]
        return structs.replace(self, params=params, result=result, has_text=False, error=error)


def new_request_id() -> str:
    return uuid.uuid4().hex[:12]


def without(fields: Json, *names: str) -> Json:
    rest = fields.copy()
    for name in names:
        rest.pop(name, None)
    return rest
