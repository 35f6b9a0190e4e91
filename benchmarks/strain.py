"""The fault run's first half: a daemon beside a growing log, among greedy clients, losing an edit, and suspended."""

from __future__ import annotations

import multiprocessing
import shutil
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from multiprocessing.sharedctypes import Synchronized
from multiprocessing.synchronize import Event
from pathlib import Path

import psutil

from benchmarks.figures import percentile, print_row
from benchmarks.server import Server, caretd_command, caretd_environment

_CHECKOUT = Path(__file__).parents[1]
_PACKAGES = ("server/caretd", "index/caretd_index", "parsers/caretd_parsers")
_PATIENCE_SECONDS = 15
_LOG_SECONDS = 20
_TYPED = "    result = self.get_value(name, default) or compute(name)"
_KEY_SECONDS = 0.08
_MAP_TOKENS = 20_000


def run_strains(folder: Path, corpus: Path | None) -> list[str]:
    """Prints the figures, and returns the faults."""
    root = folder / "workspace"
    for source in [corpus] if corpus else [_CHECKOUT / package for package in _PACKAGES]:
        shutil.copytree(source, root / source.name, ignore=shutil.ignore_patterns("__pycache__"))
    (root / "marker.py").write_text("def marker(): ...\n")
    rig = _Rig(root, folder / "home")
    try:
        return [*rig.among_greedy_clients(), *rig.beside_a_growing_log(), *rig.losing_an_edit(), *rig.suspended()]
    finally:
        rig.editor.client.process.kill()
        with suppress(psutil.NoSuchProcess):
            rig.daemon.kill()


class _Rig:
    def __init__(self, root: Path, home: Path) -> None:
        self._root, self._home = root, home
        self.editor = Server(root, "python", home, daemon=True)
        self.editor.wait_until_ready()
        self.editor.client.request("caretd/_flush", {})
        self.editor.client.request("caretd/repoMap", {"budget": _MAP_TOKENS})
        self.daemon = psutil.Process(self.editor.client.status()["pid"])

    def among_greedy_clients(self) -> Iterator[str]:
        self._type()
        slowest = {}
        for clients in (0, 1, 6):
            stopping, maps = multiprocessing.Event(), [multiprocessing.Value("i", 0) for _ in range(clients)]
            greedy = [
                multiprocessing.Process(target=_ask_for_maps, args=(self._root, self._home, stopping, done))
                for done in maps
            ]
            for process in greedy:
                process.start()
            while not all(done.value for done in maps) and all(process.is_alive() for process in greedy):
                time.sleep(0.05)
            before, times = [done.value for done in maps], [*self._type(), *self._type()]
            fewest = min((done.value - earlier for done, earlier in zip(maps, before, strict=True)), default=0)
            stopping.set()
            for process in greedy:
                process.join()
            slowest[clients] = percentile(times, 95)
            print_row(f"keys, {clients} mapping: p50, p95, maps", [percentile(times, 50), slowest[clients], fewest])
            if clients and (slowest[clients] > 3 * slowest[0] or not fewest):
                yield f"beside {clients} mapping clients, keystrokes were held up or a client starved"

    def beside_a_growing_log(self) -> Iterator[str]:
        alone, stopping = self._seconds_for("symbol", "marker"), threading.Event()
        writer = threading.Thread(target=_append_lines, args=(self._root / "server.log", stopping))
        writer.start()
        used = self._processor_seconds()
        time.sleep(_LOG_SECONDS)
        share = 100 * (self._processor_seconds() - used) / _LOG_SECONDS
        slowest = max(self._seconds_for("symbol", "marker") for _ in range(3))
        stopping.set()
        writer.join()
        (self._root / "server.log").unlink()
        print_row("symbol, s: alone, beside a log", [alone, slowest])
        print_row("processor beside a log, %", [share])
        if slowest > alone + 1 or share > 20:
            yield "a growing log held up an answer, or kept the daemon busy"

    def losing_an_edit(self) -> Iterator[str]:
        client = self.editor.client
        client.open("marker.py", "python", "")
        client.insert("marker.py", 0, 0, "x" * (33 << 20))
        if not client.request("caretd/context", client.place("marker.py", 0, 0))["warnings"]:
            yield "an edit past the size limit was lost without a warning"

    def suspended(self) -> Iterator[str]:
        self.daemon.suspend()
        seconds = [self._seconds_for(command) for command in ("status", "stop")]
        print_row("suspended, s: status, stop", seconds)
        if max(seconds) > 10 or (self.daemon.is_running() and self.daemon.status() != psutil.STATUS_ZOMBIE):
            yield "a suspended daemon was not reported in 10 s, or not ended"

    def _type(self) -> list[float]:
        """Milliseconds from each keystroke to its answer, at the end of a file of ordinary size."""
        file = min(self._root.rglob("*.py"), key=lambda file: (abs(file.stat().st_size - 15_000), file))
        path, text = file.relative_to(self._root).as_posix(), file.read_text("utf-8") + "\ndef typed(self, name):\n"
        client, row, times = self.editor.client, text.count("\n"), []
        client.open(path, "python", text)
        for column, key in enumerate(_TYPED):
            started = time.perf_counter()
            client.insert(path, row, column, key)
            client.request("caretd/context", client.place(path, row, column + 1) | {"mode": "completion"})
            times.append(1000 * (time.perf_counter() - started))
            time.sleep(_KEY_SECONDS)
        client.close(path)
        return times

    def _seconds_for(self, *arguments: str) -> float:
        started, command = time.perf_counter(), [*caretd_command(), *arguments, "--root", str(self._root)]
        with suppress(subprocess.TimeoutExpired):
            subprocess.run(command, env=caretd_environment(self._home), capture_output=True, timeout=_PATIENCE_SECONDS)
        return time.perf_counter() - started

    def _processor_seconds(self) -> float:
        """With that of its workers, living or not."""
        return sum(sum(each.cpu_times()[:4]) for each in (self.daemon, *self.daemon.children()))


def _ask_for_maps(root: Path, home: Path, stopping: Event, done: Synchronized[int]) -> None:
    with Server(root, "python", home, daemon=True) as server:
        while not stopping.is_set():
            server.client.request("caretd/repoMap", {"budget": _MAP_TOKENS})
            done.value += 1


def _append_lines(file: Path, stopping: threading.Event) -> None:
    with file.open("a", buffering=1) as log:
        for number in count():
            log.write(f"12:00:{number % 60:02} INFO request {number} GET /orders/{number * 7} took {number % 97} ms\n")
            if stopping.wait(0.01):
                return
