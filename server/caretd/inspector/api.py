"""All that the page may ask of the daemon. Nothing here changes the index or a session."""

from __future__ import annotations

import json
import threading
from pathlib import Path
from typing import Annotated, Any

import msgspec

from caretd.daemon.client import Client, place_params
from caretd.traces.trace import without

_PASSED_ON = {
    "status": "caretd/status",
    "traces": "caretd/traces",
    "skipped": "caretd/_skipped",
    "sessions": "caretd/_sessions",
}
NAMES = frozenset({*_PASSED_ON, "trace", "dropped", "memory", "compare"})

_ALL_DROPPED = 10_000

_FromOne = Annotated[int, msgspec.Meta(ge=1)]


class _Trial(msgspec.Struct, forbid_unknown_fields=True):
    modes: tuple[str, str]
    path: str = ""
    line: _FromOne | None = None
    column: _FromOne | None = None
    query: str = ""
    budget: int | None = None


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
                    return self._all_dropped(params)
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
        if "mode" not in trace["result"]:
            trace |= {"paramsText": _as_text(trace["params"], 2), "resultText": _as_text(trace["result"], 2)}
        return trace

    def _all_dropped(self, params: dict[str, Any]) -> Any:
        """A trace holds only the best of them, so its request is made again."""
        trace = self._client.request("caretd/trace", params)
        again = without(trace["params"], "deadlineMs") | {"mode": trace["result"].get("mode"), "trace": False}
        return self._client.request("caretd/context", again | {"droppedLimit": _ALL_DROPPED})

    def _memory(self, params: dict[str, Any]) -> Any:
        memory = self._client.request("caretd/memory/get", params)
        for fact in memory["items"]:
            fact["value"] = _as_text(fact["value"])
        return memory


def _as_text(value: object, indent: int | None = None) -> str:
    """A browser would round a large integer while it reads the JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=indent)
