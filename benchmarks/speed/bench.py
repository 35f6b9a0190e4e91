"""What the rows share: the workspace, the peers' figures, and one server that is ready."""

from __future__ import annotations

import argparse
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from benchmarks.figures import percentile
from benchmarks.lsp_client import LspClient
from benchmarks.peers.process import Peer, python_of
from benchmarks.questions import System
from benchmarks.recall.suite import Case
from benchmarks.server import Server
from benchmarks.speed.processes import peak_megabytes, wait_until_quiet
from benchmarks.speed.report import PEER_NAMES
from benchmarks.speed.workspace import LANGUAGE, Workspace, build_workspace

BUDGET = 2000

_AIDER_REQUESTS = 3  # each takes it seconds
_SECONDS_BETWEEN_KEYS = 0.05
_USED_FUNCTION = "canon_path"  # of Sphinx


class PeerFigures(NamedTuple):
    seconds_to_ready: float
    p95_ms: float
    peak_megabytes: float


class Bench(ExitStack):
    def __init__(self, flags: argparse.Namespace, millions: float) -> None:
        super().__init__()
        self.flags, self._millions = flags, millions
        self._scratch = Path(self.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))).resolve()
        self._peers: dict[str, PeerFigures] = {}

    @cached_property
    def workspace(self) -> Workspace:
        return self.new_workspace()

    @cached_property
    def server(self) -> Server:
        """Started cold, ready, and done with its background work."""
        return self.enter_context(self.start_and_settle())

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def new_workspace(self) -> Workspace:
        """For a row that changes files."""
        return build_workspace(self.new_folder() / "workspace", self._millions)

    @cached_property
    def completion_times(self) -> list[float]:
        """Of the server at rest. One pass over the cases, as for the peers: a second would find the caches warm."""
        return request_times(self.server, self.workspace.cases)

    def start(
        self, root: Path | None = None, home: Path | None = None, *, semantic: bool = False, daemon: bool = False
    ) -> Server:
        """Cold, unless `home` holds a cache. It returns as soon as the server has answered `initialize`."""
        root, home = root or self.workspace.root, home or self.new_folder()
        server = Server(root, LANGUAGE, home, semantic=semantic, daemon=daemon)
        server.shows_cursor = True
        return server

    def start_and_settle(self, workspace: Workspace | None = None) -> Server:
        with ExitStack() as on_failure:
            server = on_failure.enter_context(self.start(workspace and workspace.root))
            wait_until_complete(server)
            wait_for_store(server)
            settle(server)
            on_failure.pop_all()
        return server

    def peers(self, names: Sequence[str] = tuple(PEER_NAMES)) -> dict[str, PeerFigures]:
        """Those that can be run, each measured once."""
        wanted = [name for name in names if not self.flags.skip_peers and python_of(name, self.flags)]
        for name in wanted:
            if name not in self._peers:
                self._peers[name] = self._measure_peer(name)
        return {name: self._peers[name] for name in wanted}

    def times_bm25(self, factor: float) -> tuple[float | None, str]:
        """A limit in ms, and its rule."""
        peers = self.peers(["bm25"])
        return factor * peers["bm25"].p95_ms if peers else None, f"{factor:g}x BM25"

    def _measure_peer(self, name: str) -> PeerFigures:
        cases = self.workspace.cases[: _AIDER_REQUESTS if name == "aider" else None]
        # Aider leaves a cache in the workspace.
        root = (self.new_workspace() if name == "aider" else self.workspace).root
        peer = Peer(name, root, LANGUAGE, self.flags)
        try:
            times = request_times(peer, cases)
            return PeerFigures(peer.seconds_to_ready, percentile(times, 95), peak_megabytes(peer.process.pid))
        finally:
            peer.stop()


def wait_until_complete(server: Server) -> float:
    """The seconds from its start until it is ready and has listed the uses of a function."""
    server.wait_until_ready()
    answer = server.client.request("caretd/references", {"name": _USED_FUNCTION})
    if not (answer["complete"] and answer["total"]):
        raise RuntimeError(f"the server is ready, but has not found the uses of {_USED_FUNCTION}")
    server.seconds_to_ready = time.perf_counter() - server.started
    return server.seconds_to_ready


def settle(server: Server) -> None:
    wait_until_quiet(server.client.process.pid)


def store_is_writing(server: Server) -> bool:
    return bool(server.client.status()["store"]["state"] == "writing")


def wait_for_store(server: Server, interval: float = 0.25) -> None:
    wait_for(lambda: not store_is_writing(server), "the store", interval, patience=900)


def request_times(system: System, cases: Sequence[Case]) -> list[float]:
    return [system.ask(case.cursor, BUDGET).milliseconds for case in cases]


def request_times_while(server: Server, cases: Iterable[Case], is_busy: Callable[[], bool]) -> Iterator[float]:
    """At the pace of fast typing, which leaves the background work its share of the processor."""
    for case in cycle(cases):
        time.sleep(_SECONDS_BETWEEN_KEYS)
        yield server.ask(case.cursor, BUDGET).milliseconds
        if not is_busy():
            return


def spread(times: Sequence[float]) -> dict[str, float]:
    return {"p50": percentile(times, 50), "max": max(times), "samples": len(times)}


def declares(client: LspClient, name: str) -> bool:
    return any(name in item["text"] for item in client.request("caretd/symbol", {"name": name, "budget": 200})["items"])


def wait_for(condition: Callable[[], bool], what: str, interval: float = 0.002, patience: float = 300) -> None:
    deadline = time.monotonic() + patience
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {patience} s for {what}")
        time.sleep(interval)
