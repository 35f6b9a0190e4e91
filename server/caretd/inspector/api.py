"""All that the page may ask of the daemon. Nothing here changes the index or a session."""

from __future__ import annotations

import threading
from pathlib import Path
from typing import Annotated, Any

import msgspec

from caretd.daemon.client import Client, place_params
from caretd.inspector.absence import explained
from caretd.inspector.fields import as_text, fields_of
from caretd.traces.trace import CONTEXT, Json, without

_PASSED_ON = {
    "status": "caretd/status",
    "traces": "caretd/traces",
    "skipped": "caretd/_skipped",
    "sessions": "caretd/_sessions",
}
NAMES = frozenset({*_PASSED_ON, "trace", "dropped", "absence", "memory", "compare"})

_ALL_DROPPED = 10_000
_SHOWN_ELSEWHERE = ("text", "tokens", "items", "warnings", "complete", "requestId")  # of a result

_FromOne = Annotated[int, msgspec.Meta(ge=1)]


class _Trial(msgspec.Struct, forbid_unknown_fields=True):
    modes: tuple[str, str]
    path: str = ""
    line: _FromOne | None = None
    column: _FromOne | None = None
    query: str = ""
    budget: int | None = None


class _Absence(msgspec.Struct, forbid_unknown_fields=True, rename="camel"):
    request_id: str
    sought: str


class Api:
    """The inspector's read-only calls."""

    def __init__(self, root: Path, client: Client) -> None:
        self._root = root
        self._client = client
        self._lock = threading.Lock()  # a client carries one request at a time

    def call(self, name: str, params: dict[str, Any]) -> Any:
        """Raises `ValueError` or `RequestError` for parameters that will not do."""
        with self._lock:
            match name:
                case "compare":
                    return self._compare(msgspec.convert(params, _Trial))
                case "trace":
                    return self._trace(params)
                case "dropped":
                    return self._asked_again(self._client.request("caretd/trace", params))
                case "absence":
                    return self._absence(msgspec.convert(params, _Absence))
                case "memory":
                    return self._memory(params)
                case _:
                    return self._client.request(_PASSED_ON[name], params)

    def _compare(self, trial: _Trial) -> list[Any]:
        params: dict[str, Any] = {"query": trial.query, "trace": False, "droppedLimit": _ALL_DROPPED}
        if trial.path:
            params |= place_params(self._root, trial.path, trial.line or 1, trial.column)
            params["exactColumn"] = trial.column is not None
        elif trial.line:
            raise ValueError("a line needs its file, as in FILE:LINE")
        if trial.budget is not None:
            params["budget"] = trial.budget
        return [self._client.request("caretd/context", {**params, "mode": mode}) for mode in trial.modes]

    def _trace(self, params: dict[str, Any]) -> Any:
        trace = self._client.request("caretd/trace", params)
        trace["paramsFields"] = fields_of(trace["params"], self._root)
        if "dropped" not in trace["result"]:
            trace["resultFields"] = fields_of(without(trace["result"], *_SHOWN_ELSEWHERE), self._root)
        return trace

    def _asked_again(self, trace: Json) -> Any:
        """For all that it dropped, of which a trace holds only the best."""
        again = without(trace["params"], "deadlineMs") | {"mode": trace["result"].get("mode"), "trace": False}
        return self._client.request(CONTEXT, again | {"droppedLimit": _ALL_DROPPED})

    def _absence(self, asked: _Absence) -> Json:
        trace = self._client.request("caretd/trace", {"requestId": asked.request_id})
        result = trace["result"]
        if "items" not in result:
            raise ValueError("this request has no items")
        found = self._client.request("caretd/_places", {"sought": asked.sought, "mode": result.get("mode", "")})
        dropped = result.get("dropped", [])
        if result.get("droppedTotal", 0) > len(dropped):
            dropped = [*dropped, *(each for each in self._asked_again(trace)["dropped"] if each not in dropped)]
        return explained(trace, found, dropped)

    def _memory(self, params: dict[str, Any]) -> Any:
        memory = self._client.request("caretd/memory/get", params)
        for fact in memory["items"]:
            fact["value"] = as_text(fact["value"])
        return memory
