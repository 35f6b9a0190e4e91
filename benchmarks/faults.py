"""Kills a busy server at random moments and checks the next one, then strains one: python -m benchmarks.faults."""

from __future__ import annotations

import argparse
import random
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, starmap
from pathlib import Path

import psutil

from benchmarks.figures import percentile, positive, print_row
from benchmarks.lsp_client import LspClient, LspError
from benchmarks.server import Server, caretd_command, caretd_environment
from benchmarks.speed.bench import wait_for_store
from benchmarks.strain import run_strains

_MAX_LIFE_SECONDS = 1.5
_ORPHAN_SECONDS = 60


@dataclass
class Tally:
    kills: int = 0
    acknowledged: int = 0  # memory writes
    saves: int = 0
    kills_in_store_writes: int = 0
    rebuilds: int = 0
    seconds_to_ready: list[float] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


class Trial:
    def __init__(self, folder: Path, files: int, seed: int) -> None:
        self.tally, self._rng = Tally(), random.Random(seed)
        self._root, self._home = folder / "workspace", folder / "home"
        self._root.mkdir()
        self._versions: dict[int, int] = {}  # by file
        self._turns: dict[str, list[str]] = {}  # what each session has acknowledged
        for file in range(files):
            self._save(file, 0)

    def start_and_check(self, sessions: list[str]) -> Server:
        server = Server(self._root, "python", self._home)
        server.wait_until_ready()
        self.tally.seconds_to_ready.append(server.seconds_to_ready)
        for session in sessions:
            held = server.client.request("caretd/memory/get", {"sessionId": session, "turns": 500})["turns"]
            if lost := set(self._turns.get(session, ())) - {turn["text"] for turn in held}:
                self.tally.faults.append(f"{session} lost {len(lost)} acknowledged writes")
        for file, version in self._versions.items():
            if _header(file, version) not in server.client.request("caretd/symbol", {"name": f"task_{file}"})["text"]:
                self.tally.faults.append(f"file {file} is stale after kill {self.tally.kills}")
        self._check_tables(server)
        server.client.request("caretd/_flush", {})
        status = server.client.status()
        self.tally.rebuilds += "rebuilt" in status["store"].get("detail", "")
        if status["files"] != len(self._versions) or status["store"]["state"] == "failed":
            self.tally.faults.append(f"after kill {self.tally.kills}: {status}")
        return server

    def _check_tables(self, server: Server) -> None:
        """As another program reads them, once the server says that they are ready."""
        import lancedb

        wait_for_store(server, interval=0.05)
        database = lancedb.connect(server.client.status()["store"]["path"])
        symbols, chunks = (database.open_table(name).to_arrow() for name in ("symbols", "chunks"))
        held = sorted(each for each in symbols["signature"].to_pylist() if each.startswith("def task_"))
        if held != sorted(starmap(_header, self._versions.items())):
            self.tally.faults.append(f"`symbols` is stale after kill {self.tally.kills}")
        if len(symbols.group_by(["path", "key"]).aggregate([])) != len(self._versions) or (
            set(symbols["key"].to_pylist()) != set(chunks["key"].to_pylist())
        ):
            self.tally.faults.append(f"the tables hold different versions after kill {self.tally.kills}")

    def work_until_killed(self, client: LspClient, session: str) -> None:
        killer = threading.Timer(self._rng.uniform(0, _MAX_LIFE_SECONDS), self._kill, [client.process])
        is_writing = False
        with suppress(LspError, BrokenPipeError, ValueError):  # the last is half a reply
            for number in count():
                if number < 400:  # a session keeps 500 turns
                    text = f"note {number} of {session}"
                    client.request("caretd/memory/addTurn", {"sessionId": session, "role": "user", "text": text})
                    self._turns.setdefault(session, []).append(text)
                    self.tally.acknowledged += 1
                if number == 0:
                    killer.start()
                self.tally.saves += 1
                self._save(self._rng.randrange(len(self._versions)), self.tally.saves)
                is_writing = client.status()["store"]["state"] == "writing"
                if not is_writing:
                    client.send_request("caretd/_flush", {})
        killer.join()
        self.tally.kills_in_store_writes += is_writing

    def kill_while_starting(self) -> None:
        command, environment = [*caretd_command(), "lsp", "--no-daemon"], caretd_environment(self._home)
        process = LspClient(command, self._root, environment).process
        time.sleep(self._rng.uniform(0, self.tally.seconds_to_ready[-1] / 2))
        self._kill(process)

    def _kill(self, process: subprocess.Popen[bytes]) -> None:
        """Half of the time its workers are killed too. Otherwise they must leave by themselves."""
        workers = psutil.Process(process.pid).children(recursive=True)
        process.kill()
        for worker in workers if self.tally.kills % 2 else ():
            with suppress(psutil.NoSuchProcess):
                worker.kill()
        process.wait()
        self.tally.kills += 1
        deadline = time.monotonic() + _ORPHAN_SECONDS
        while any(map(_is_running, workers)):
            if time.monotonic() > deadline:
                self.tally.faults.append(f"a worker outlived kill {self.tally.kills}")
                break
            time.sleep(0.01)

    def _save(self, file: int, version: int) -> None:
        helpers = "".join(f"\n\ndef helper_{file}_{n}(value):\n    return value + {n}\n" for n in range(20))
        (self._root / f"module_{file}.py").write_text(f"{_header(file, version)}:\n    return 0\n{helpers}")
        self._versions[file] = version


def run_rounds(folder: Path, rounds: int, files: int, seed: int) -> Tally:
    trial, sessions = Trial(folder, files, seed), [f"round-{number}" for number in range(rounds)]
    for number, session in enumerate(sessions):
        trial.work_until_killed(trial.start_and_check(sessions[number - 1 : number]).client, session)
        if number % 5 == 1:
            trial.kill_while_starting()
    trial.start_and_check(sessions).stop()
    return trial.tally


def _header(file: int, version: int) -> str:
    return f"def task_{file}(version_{version})"


def _is_running(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=positive, default=100)
    parser.add_argument("--files", type=positive, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--corpus", type=Path, help="Python code to put under strain (default: caretd's own)")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:  # first, since it forks, and the rounds load LanceDB
        strained = run_strains(Path(folder).resolve(), arguments.corpus)
    with tempfile.TemporaryDirectory() as folder:
        tally = run_rounds(Path(folder).resolve(), arguments.rounds, arguments.files, arguments.seed)
        cache_bytes = sum(file.stat().st_size for file in Path(folder, "home", "cache").rglob("*"))
    print_row("kills", [tally.kills])
    print_row("  in a store write", [tally.kills_in_store_writes])
    print_row("memory writes", [tally.acknowledged])
    print_row("saves", [tally.saves])
    print_row("store rebuilds", [tally.rebuilds])
    print_row("restart p50, s", [percentile(tally.seconds_to_ready[1:], 50)])
    print_row("cache, MB", [cache_bytes / 1e6])
    tally.faults += strained
    print_row("faults", [len(tally.faults)])
    print(*tally.faults, sep="\n")
    return 1 if tally.faults else 0


if __name__ == "__main__":
    raise SystemExit(main())
