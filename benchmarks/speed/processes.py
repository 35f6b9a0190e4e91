"""What a process and all its descendants cost. PSS and the peak are Linux's."""

from __future__ import annotations

import re
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple, Self

import psutil

MEGABYTE = 1 << 20

_QUIET_PERCENT = 3.0
_QUIET_SECONDS = 2.0
_SAMPLING_SECONDS = 0.1


class Memory(NamedTuple):
    rss: float  # MB; a page that two processes share counts twice
    pss: float  # MB; a shared page is divided among its users
    processes: int


class PeakWatcher(Thread):
    """Samples the sum of the processes' RSS for as long as its `with` block runs."""

    def __init__(self, pid: int) -> None:
        super().__init__()
        self.megabytes, self._pid, self._ended = 0.0, pid, Event()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self.join()

    def run(self) -> None:
        while not self._ended.wait(_SAMPLING_SECONDS):
            with suppress(psutil.NoSuchProcess):
                size = sum(process.memory_info().rss for process in _tree(self._pid))
                self.megabytes = max(self.megabytes, size / MEGABYTE)


def memory_of(pid: int) -> Memory:
    sizes = []
    for process in _tree(pid):
        with suppress(psutil.NoSuchProcess):
            sizes.append(process.memory_full_info())
    return Memory(sum(size.rss for size in sizes) / MEGABYTE, sum(size.pss for size in sizes) / MEGABYTE, len(sizes))


def peak_megabytes(pid: int) -> float:
    """The highest RSS of one process so far."""
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kilobytes) / 1024


def cpu_percent(pid: int, seconds: float) -> float:
    """Of one core, over the next `seconds`."""
    before = cpu_seconds(pid)
    time.sleep(seconds)
    return 100 * (cpu_seconds(pid) - before) / seconds


def wait_until_quiet(pid: int, patience: float = 600) -> None:
    """Until background work, such as writing the store, has ended."""
    deadline = time.monotonic() + patience
    while cpu_percent(pid, _QUIET_SECONDS) > _QUIET_PERCENT:
        if time.monotonic() > deadline:
            raise TimeoutError(f"the server was still busy after {patience} s")


def cpu_seconds(pid: int) -> float:
    total = 0.0
    for process in _tree(pid):
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total


def _tree(pid: int) -> list[psutil.Process]:
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]
