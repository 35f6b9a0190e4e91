"""Checks replies in a process of its own: a `pattern` can backtrack for years, and holds the interpreter meanwhile."""

from __future__ import annotations

import asyncio
from importlib import import_module
from typing import TYPE_CHECKING, Any

from caretd_index.workers.worker import Worker, WorkerError

if TYPE_CHECKING:
    from caretd.features.tool_calls.checking import Checked

MAX_PROCESSOR_SECONDS = 3
MAX_SECONDS = 20


class Checker:
    """The process that checks tool calls. It starts with the first reply."""

    def __init__(self) -> None:
        self._worker = Worker("checking")

    async def check(self, text: str, schemas: dict[str, Any]) -> Checked:
        # Its libraries would slow every start, and hold up the event loop.
        await asyncio.to_thread(import_module, "caretd.features.tool_calls.checking")
        from caretd.features.tool_calls.checking import check_reply, refusal

        try:
            return await self._worker.call(
                check_reply, text, schemas, timeout=MAX_SECONDS, cpu_seconds=MAX_PROCESSOR_SECONDS
            )
        except WorkerError as error:
            return refusal(f"no call was checked, as {error}; a `pattern` or `$ref` in an inputSchema may be at fault")
        except RecursionError:
            return refusal("no call was checked, as an inputSchema is nested too deeply")

    async def close(self) -> None:
        await self._worker.retire()
