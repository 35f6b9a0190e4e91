"""A workspace's traces: the last few in memory with their text, and many more on disk."""

from __future__ import annotations

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from caretd.memory.masking import Masker, masked_name
from caretd.traces.journal import Journal
from caretd.traces.masking import with_masked_request, with_masked_result
from caretd.traces.trace import Json, Trace

MAX_PARAMS_BYTES = 256 << 10  # past this the text is left out, since masking it would hold up other requests
_MAX_BYTES_ON_DISK = 16 << 20
_MAX_BYTES_IN_MEMORY = 4 << 20
_MAX_IN_MEMORY = 50
_MAX_SESSIONS = 256

_logger = logging.getLogger(__name__)
_encode = msgspec.json.Encoder().encode
_decoder = msgspec.json.Decoder(Trace)


class TraceLog:
    """One thread records and forgets; any thread may read."""

    def __init__(self, folder: Path, most_bytes: int = _MAX_BYTES_ON_DISK) -> None:
        self._journal = Journal(folder, most_bytes)
        self._longest_line = most_bytes // 16
        # Encoded, so that their size is known and the garbage collector has nothing to walk.
        self._recent: deque[bytes] = deque(maxlen=_MAX_IN_MEMORY)
        self._last_modes: dict[str | None, str] = {}
        self._disk_failing = False

    def record(self, method: str, params: Json, result: Json, stage_ms: dict[str, float], keep_text: bool) -> bool:
        """An answer that has a mode, which may differ from that of its session's previous one."""
        switched_from = self._switch(params.get("sessionId"), result["mode"])
        stages = {stage: round(ms, 3) for stage, ms in stage_ms.items()}
        trace = Trace(result["requestId"], time.time(), method, params, result, stages, True, switched_from)
        return self.add(trace, keep_text)

    def add(self, trace: Trace, keep_text: bool) -> bool:
        """Whether a secret was masked. A trace that cannot be written is lost; its request does not fail."""
        masker = Masker()
        try:
            if len(_encode(trace.params)) > MAX_PARAMS_BYTES:
                trace = trace.without_text()
            trace = with_masked_request(trace, masker)
            if len(whole := _encode(trace)) <= _MAX_BYTES_IN_MEMORY:
                self._remember(whole)
            stored = trace if keep_text and len(whole) <= self._longest_line else trace.without_text()
            line = _encode(with_masked_result(stored))
        except (UnicodeEncodeError, RecursionError):  # a client may send half of a surrogate pair, or any nesting
            return False
        if len(line) <= self._longest_line:
            self._write(lambda: self._journal.append(line))
        return bool(masker.secrets)

    def newest_first(self) -> Iterator[Trace]:
        return self._traces(holding=b"")

    def find(self, request_id: str) -> Trace | None:
        return next((trace for trace in self._traces(_encode(request_id)) if trace.request_id == request_id), None)

    def forget_text(self) -> None:
        """Remove the code from every trace, in memory and on disk."""
        self._edit(b'"hasText":true', Trace.without_text)

    def forget_session(self, session_id: str) -> None:
        """Remove a session's traces, which hold its questions and may quote its memory."""
        self._last_modes.pop(session_id, None)
        spellings = {session_id, masked_name(session_id)}
        for spelling in spellings:
            self._edit(_encode(spelling), lambda trace: None if trace.session_id in spellings else trace)

    def close(self) -> None:
        self._recent.clear()

    def _switch(self, session_id: str | None, mode: str) -> str | None:
        previous = self._last_modes.pop(session_id, mode)
        self._last_modes[session_id] = mode
        if len(self._last_modes) > _MAX_SESSIONS:
            del self._last_modes[next(iter(self._last_modes))]
        return None if previous == mode else previous

    def _remember(self, line: bytes) -> None:
        self._recent.append(line)
        while sum(map(len, self._recent)) > _MAX_BYTES_IN_MEMORY:
            self._recent.popleft()

    def _traces(self, holding: bytes) -> Iterator[Trace]:
        seen = set()
        for lines in (reversed(self._recent.copy()), self._journal.newest_first()):
            for line in lines:
                if holding in line and (trace := _decode(line)) and trace.request_id not in seen:
                    seen.add(trace.request_id)
                    yield trace

    def _edit(self, holding: bytes, change: Callable[[Trace], Trace | None]) -> None:
        def edit(line: bytes) -> bytes | None:
            if holding not in line:
                return line if line.endswith(b"}") else None  # a torn line may hold anything
            trace = _decode(line)
            changed = change(trace) if trace else None
            return _encode(changed) if changed else None

        self._recent = deque(filter(None, map(edit, self._recent)), maxlen=_MAX_IN_MEMORY)
        self._write(lambda: self._journal.rewrite(edit))

    def _write(self, write: Callable[[], None]) -> None:
        try:
            write()
        except OSError as error:
            if not self._disk_failing:
                _logger.warning("traces are kept in memory only: %s", error)
            self._disk_failing = True
        else:
            self._disk_failing = False


def _decode(line: bytes) -> Trace | None:
    try:
        return _decoder.decode(line)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
