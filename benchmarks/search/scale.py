"""Search and the map at a million lines: latency, and the longest turn of the event loop during background work."""

from __future__ import annotations

import argparse
import asyncio
import gc
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from pathlib import Path

from benchmarks.corpora import copy_standard_library, read_sources, verified_sources
from benchmarks.figures import percentile, print_row
from benchmarks.search.served import json_lines
from benchmarks.search.suites import load_suites
from benchmarks.search.systems import DEPTH, save, snapshot_of
from caretd.config.settings import Config
from caretd.features.repo_map.signatures import map_context
from caretd.features.search.passages import search_context
from caretd_index.embeddings.service import Embeddings
from caretd_index.ide import Analysis
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.repo_map.graph import warm_up
from caretd_index.search.engine import SearchPage

_BUDGET = 4000
_MAP_REQUESTS = 40
_REPORT_LENGTH = 10_000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.search.scale", description=__doc__)
    parser.add_argument("--model", help="adds vectors: choose a static model, or allow a quarter of an hour")
    parser.add_argument("--reports", type=Path, help="the statements.jsonl of benchmarks.localize, to time reports too")
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        copy_standard_library(Path(scratch, "cpython"))
        sources = read_sources(Path(scratch), "python") | verified_sources("sphinx") | verified_sources("go-git")
        snapshot = snapshot_of({path: "\n".join(lines) for path, lines in sources.items()})
        gc.freeze()
        print(f"{snapshot.tables.line_count} lines, {snapshot.tables.chunk_count} chunks")
        asyncio.run(_measure(snapshot, flags.model, flags.reports, Path(scratch, "vectors")))


async def _measure(snapshot: Snapshot, model: str | None, reports: Path | None, folder: Path) -> None:
    config, paths = Config(), sorted(snapshot.tables.documents)
    focuses = paths[:: len(paths) // _MAP_REQUESTS]
    queries = [case.query for suite in load_suites("go-git") for case in suite.cases]

    async def ask_map(path: str) -> None:
        await map_context(Analysis(Snapshot(snapshot.tables)), [path], _BUDGET, config)

    async def ask(semantic: Embeddings | None, query: str) -> None:
        await search_context(Analysis(Snapshot(snapshot.tables)), query, SearchPage(DEPTH), _BUDGET, config, semantic)

    def saved(paths: Iterable[str]) -> Iterable[str]:
        for path in paths:
            save(snapshot.tables, path, snapshot.tables.documents[path].text + "\ndef newly_added(): ...\n")
            yield path

    await _background("graph", warm_up(snapshot.tables))
    print_row("request", ["p50 ms", "p95 ms"])
    await _requests("map", focuses, ask_map)
    await _requests("map after a save", saved(path for path in focuses if path.endswith(".py")), ask_map)
    await _requests("search, no model", queries, partial(ask, None))
    await _requests("phrase", (f'"{" ".join(query.split()[:2])}"' for query in queries[::4]), partial(ask, None))
    if reports:
        await _requests("report", _long_reports(reports), partial(ask, None))
    for label in ("embedding", "reading vectors") if model else ():
        semantic = Embeddings(snapshot.tables, folder, model, None)
        semantic.catch_up()
        await _background(label, semantic.settled())
        print(semantic.status(), f"{sum(path.stat().st_size for path in folder.rglob('*')) / 1e6:.0f} MB on disk")
        await _requests("search", queries, partial(ask, semantic))
        await semantic.close()


def _long_reports(statements: Path) -> list[str]:
    """Real ones, end to end, cut into equal lengths."""
    text = "\n".join(row["text"] for row in json_lines(statements))
    return [text[at : at + _REPORT_LENGTH] for at in range(0, len(text) - _REPORT_LENGTH, _REPORT_LENGTH)]


async def _requests(label: str, arguments: Iterable[str], ask: Callable[[str], Awaitable[object]]) -> None:
    times = []
    for argument in arguments:
        started = time.perf_counter()
        await ask(argument)
        times.append((time.perf_counter() - started) * 1000)
    print_row(label, [percentile(times, 50), percentile(times, 95)])


async def _background(label: str, work: Awaitable[object]) -> None:
    """A turn is timed in the loop's own processor time, so that other programs do not count."""
    task, started, turns = asyncio.ensure_future(work), time.perf_counter(), []
    while not task.done():
        before = time.thread_time()
        await asyncio.sleep(0.0005)
        turns.append((time.thread_time() - before) * 1000)
    await task
    gc.freeze()
    seconds = time.perf_counter() - started
    print(f"{label}: {seconds:.1f} s; turns of the loop: p99 {percentile(turns, 99):.1f} ms, most {max(turns):.1f} ms")


if __name__ == "__main__":
    main()
