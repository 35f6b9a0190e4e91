"""Work that is slow, or may crash or hang, runs in a child process that can be killed and started again."""

from __future__ import annotations

import asyncio
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from types import SimpleNamespace
from typing import Any, BinaryIO, NamedTuple, TypeVar

from caretd_index.workers.pipes import take_input, take_output

Result = TypeVar("Result")

# A large worker gives its memory back soon after background work, and later if a person or an agent has needed it.
BRIEF_IDLE_SECONDS, IDLE_SECONDS = 8, 60

_LENGTH_BYTES = 8
_PIPE_BUFFER = 1 << 24
_OBJECTS_BETWEEN_COLLECTIONS = 500_000  # so many that garbage is collected between calls, when nobody waits
# Each worker is one thread of work; libraries must not start a pool each.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


class WorkerError(Exception):
    """The call raised, crashed its process, or ran out of time."""


class _Call(NamedTuple):
    function: Callable[..., Any]
    args: tuple[object, ...]
    timeout: float
    cpu_seconds: float


class Worker:
    """One child process that runs one job at a time."""

    def __init__(self, name: str, niceness: int = 0, idle_seconds: float | None = None) -> None:
        """The process ends once it has had no call for `idle_seconds`, and the next call starts it again."""
        self._name, self._niceness, self.idle_seconds = name, niceness, idle_seconds
        self.has_answered = False  # whether the running process has, so that it has loaded its libraries
        self.is_needed: Callable[[], bool] = lambda: False  # whether it should stay, though it is idle
        self._leaving: asyncio.TimerHandle | None = None
        self._process: asyncio.subprocess.Process | None = None
        self._ending: list[asyncio.subprocess.Process] = []  # killed, and perhaps not gone yet
        self._turn = asyncio.Lock()
        self._is_retired = False
        self._calls: set[asyncio.Task[Any]] = set()

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.returncode is None

    @property
    def is_busy(self) -> bool:
        return self._turn.locked()

    async def call(
        self, function: Callable[..., Result], *args: object, timeout: float, cpu_seconds: float = 0
    ) -> Result:
        """Calls run in order. One that has begun is finished even if its caller leaves, to keep the pipe in step.

        Unlike `timeout`, `cpu_seconds` cannot be used up by a busy machine.
        """
        await self._turn.acquire()
        if self._leaving:
            self._leaving.cancel()
        task = asyncio.create_task(self._exchange(_Call(function, args, timeout, cpu_seconds)))
        self._calls.add(task)
        task.add_done_callback(self._end_turn)
        result: Result = await asyncio.shield(task)
        return result

    def stop(self) -> None:
        """The next call starts the process again."""
        process, self._process, self.has_answered = self._process, None, False
        if process and process.stdin:
            process.stdin.close()
            with suppress(ProcessLookupError):
                process.kill()
            self._ending = [*(each for each in self._ending if each.returncode is None), process]

    async def close(self) -> None:
        """Returns when every process that it has started is gone."""
        self.stop()
        await asyncio.gather(*self._calls, return_exceptions=True)
        self.stop()  # a call may have been starting one
        for process in self._ending:
            await process.wait()

    async def retire(self) -> None:
        """Like `close`, but queued and later calls fail."""
        self._is_retired = True
        await self.close()

    def _end_turn(self, task: asyncio.Task[Any]) -> None:
        self._calls.discard(task)
        self._turn.release()
        self._leave_later(task.get_loop())
        if not task.cancelled():
            task.exception()  # nobody may be waiting for it any more

    def _leave_later(self, loop: asyncio.AbstractEventLoop) -> None:
        if self.idle_seconds is not None and self.is_running:
            self._leaving = loop.call_later(
                self.idle_seconds, lambda: self._leave_later(loop) if self.is_needed() else self.stop()
            )

    async def _exchange(self, call: _Call) -> Any:
        if self._is_retired:
            raise WorkerError(f"the {self._name} process has been closed")
        try:
            process = self._process if self._process and self.is_running else await self._start()
        except OSError as error:
            raise WorkerError(f"the {self._name} process cannot start: {error.strerror}") from error
        assert process.stdin
        assert process.stdout
        try:
            async with asyncio.timeout(call.timeout):
                try:
                    for piece in _framed(tuple(call)):
                        process.stdin.write(piece)
                        await process.stdin.drain()
                    length = int.from_bytes(await process.stdout.readexactly(_LENGTH_BYTES))
                    failure, result = pickle.loads(await process.stdout.readexactly(length))
                except (asyncio.IncompleteReadError, OSError):
                    ending = await process.wait()
                    is_spent = sys.platform != "win32" and ending == -signal.SIGPROF
                    cause = f"took over {call.cpu_seconds:g} s of processor time" if is_spent else "crashed"
                    failure = f"the {self._name} process {cause}"
                    self.stop()
        except TimeoutError:
            self.stop()
            failure = f"the {self._name} process took over {call.timeout:g} s"
        if failure:
            raise WorkerError(failure)
        self.has_answered = True
        return result

    async def _start(self) -> asyncio.subprocess.Process:
        self.has_answered = False
        # -P and the working folder keep a workspace's modules off the import path.
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", __name__, self._name, str(self._niceness)),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            cwd=os.path.abspath(os.sep),
            env=os.environ | _ONE_THREAD,
            limit=_PIPE_BUFFER,
            creationflags=_creation_flags(self._niceness),
        )
        return self._process


def _creation_flags(niceness: int) -> int:
    if sys.platform == "win32":
        return subprocess.CREATE_NO_WINDOW | (subprocess.BELOW_NORMAL_PRIORITY_CLASS if niceness else 0)
    return 0


def _framed(value: object) -> list[bytes]:
    """In pieces, since copying a store's batch into one would hold up the event loop."""
    pieces: list[bytes] = []
    pickle.dump(value, SimpleNamespace(write=pieces.append), protocol=4)  # 5 may write buffers that are not bytes
    return [sum(map(len, pieces)).to_bytes(_LENGTH_BYTES), *pieces]


def _serve(niceness: int) -> None:
    requests, replies = os.fdopen(take_input(), "rb"), os.fdopen(take_output(), "wb")
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
        os.umask(0o077)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    calls: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_receive, args=(requests, calls), daemon=True).start()
    while True:
        try:
            function, args, timeout, cpu_seconds = pickle.loads(calls.get())
            _die_after(timeout + 2, cpu_seconds)  # ends a hang in native code even if the parent is gone
            reply = _framed(("", function(*args)))
        except BaseException as error:  # a panic in Rust is no Exception
            reply = _framed((f"{type(error).__name__}: {error}", None))
        _die_after(0, 0)
        try:
            replies.writelines(reply)
            replies.flush()
        except OSError:
            os._exit(0)  # the parent is gone, and an orderly exit would abort on the reading thread's lock
        gc.collect(0)


def _receive(pipe: BinaryIO, calls: SimpleQueue[bytes]) -> None:
    while header := pipe.read(_LENGTH_BYTES):
        calls.put(pipe.read(int.from_bytes(header)))
    os._exit(0)  # the parent is gone


def _die_after(seconds: float, cpu_seconds: float) -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)


if __name__ == "__main__":
    _serve(int(sys.argv[2]))
