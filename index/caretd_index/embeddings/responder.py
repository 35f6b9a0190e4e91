"""A model in a process of its own, which a request asks without waiting for its download or its recovery."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from caretd_index.embeddings.model_files import ModelFiles, anchored, find_model, model_on_disk
from caretd_index.workers.worker import BRIEF_IDLE_SECONDS, IDLE_SECONDS, Worker, WorkerError

_Answer = TypeVar("_Answer")
_Other = TypeVar("_Other")

_DOWNLOAD_SECONDS = 1800
_JOB_SECONDS = 120
_WAKING_SECONDS = 3.0
_FIRST_RETRY_SECONDS = 5.0
_LAST_RETRY_SECONDS = 1800.0


class Backoff:
    """Spaces out attempts at something that has failed: the second comes at once, and later ones ever more rarely."""

    def __init__(self) -> None:
        self._pause = 0.0
        self._next_try = 0.0

    @property
    def is_over(self) -> bool:
        return time.monotonic() >= self._next_try

    def note_failure(self) -> None:
        self._next_try = time.monotonic() + self._pause
        self._pause = min(_LAST_RETRY_SECONDS, 2 * self._pause or _FIRST_RETRY_SECONDS)

    def note_success(self) -> None:
        self._pause = 0.0


def reason_of(error: WorkerError) -> str:
    return str(error).partition("\n")[0].removeprefix("ModelError: ")


class Responder(Generic[_Answer]):
    """A worker process that holds a model. It ends when it is idle, and is restarted when it is asked or has failed."""

    def __init__(
        self, role: str, name: str, job: Callable[..., _Answer], trial: tuple[Any, ...], patience: float
    ) -> None:
        """`job` takes the model's files and a request's arguments, such as `trial`."""
        self.name = name
        self.files: ModelFiles | None = None
        self.trial_answer: _Answer | None = None
        self.is_ready = self.is_downloading = False
        self.error = ""
        self._job, self._trial, self._patience = job, trial, patience
        self._worker = Worker(role, idle_seconds=BRIEF_IDLE_SECONDS)
        self._backoff = Backoff()
        self._loading: asyncio.Task[None] | None = None
        self._calls: set[asyncio.Task[_Answer | None]] = set()
        self._overdue: set[asyncio.Task[_Answer | None]] = set()

    @property
    def seconds_to_wake(self) -> float:
        """How much longer than usual the next answer may take, since the model must be loaded again."""
        return 0 if self._worker.has_answered else _WAKING_SECONDS

    def stay_awake(self) -> None:
        """A request needs the model, so more are likely to."""
        self._worker.idle_seconds = IDLE_SECONDS

    def start(self) -> None:
        if not self.is_ready and (self._loading is None or self._loading.done()) and self._backoff.is_over:
            self._loading = asyncio.create_task(self._load())

    async def loaded(self) -> None:
        """Waits for the attempt under way, if there is one."""
        if self._loading:
            await asyncio.shield(self._loading)

    async def ask(self, *arguments: Any) -> _Answer | None:
        """None when the model is not ready, fails or is slow. A slow call runs on, and nothing queues behind it."""
        self.stay_awake()
        self._overdue &= self._calls
        if not self.is_ready or self._overdue:
            self.start()
            return None
        call = asyncio.create_task(self._call(self._job, arguments))
        self._calls.add(call)
        call.add_done_callback(self._calls.discard)
        await asyncio.wait([call], timeout=self._patience + self.seconds_to_wake)
        if not call.done():
            self._overdue.add(call)
        return call.result() if call.done() and not call.cancelled() else None

    async def run(self, job: Callable[..., _Other], *arguments: Any) -> _Other | None:
        """Another job for the same model, however long it takes. None when the model is not ready, or fails."""
        return await self._call(job, arguments) if self.is_ready else None

    async def close(self) -> None:
        tasks: list[asyncio.Task[Any]] = [*self._calls, *([self._loading] if self._loading else [])]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        self.is_ready = False
        await self._worker.close()

    async def _load(self) -> None:
        try:
            files = self.files or await self._find_files()
            self.trial_answer = await self._worker.call(self._job, files, *self._trial, timeout=_JOB_SECONDS)
        except WorkerError as error:
            self._fail(error)
        else:
            self.files, self.is_ready, self.error = files, True, ""

    async def _find_files(self) -> ModelFiles:
        if files := await self._worker.call(model_on_disk, anchored(self.name), timeout=_JOB_SECONDS):
            return files
        self.is_downloading = True
        try:
            return await self._worker.call(find_model, self.name, timeout=_DOWNLOAD_SECONDS)
        finally:
            self.is_downloading = False

    async def _call(self, job: Callable[..., _Other], arguments: tuple[Any, ...]) -> _Other | None:
        try:
            answer: _Other = await self._worker.call(job, self.files, *arguments, timeout=_JOB_SECONDS)
        except WorkerError as error:
            self._fail(error)
            return None
        self._backoff.note_success()
        return answer

    def _fail(self, error: WorkerError) -> None:
        self.is_ready, self.error = False, reason_of(error)
        self._backoff.note_failure()
        self._worker.stop()
