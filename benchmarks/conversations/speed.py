"""python -m benchmarks.conversations.speed: what memory and routing cost, in a new session and in a full one."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from benchmarks.conversations.retention import SCRIPTS, read_script
from benchmarks.figures import percentile, print_row
from caretd.answers.ranges import Point
from caretd.config.settings import Config
from caretd.features.context.request import ContextRequest
from caretd.features.context.routing.router import route
from caretd.features.context.situation import situation_at
from caretd.features.context.sources.history import offer_history
from caretd.features.context.sources.memory import offer_memory
from caretd.memory import limits
from caretd.memory.sessions import Sessions
from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.indexing.tables import Tables
from caretd_parsers import language_of, parse


def main() -> None:
    config, snapshot = Config(), Snapshot(Tables())
    turns = [turn for file in SCRIPTS for turn in read_script(file).turns]
    situation = situation_at(Document("a.py", "f()", parse(language_of("a.py", ""), "f()")), Point(0, 2))
    question = ContextRequest(query="What did we decide about the rollback?", session_id="s")
    print_row("microseconds", ["p50", "p95"])
    with tempfile.TemporaryDirectory() as folder, closing(Sessions(Path(folder, "memory.db"))) as sessions:
        found = route(question, None, sessions, config)
        _measure("route a cursor", partial(route, ContextRequest("a.py"), situation, sessions, config))
        for turn_count, fact_count in ((50, 10), (limits.MAX_TURNS, limits.MAX_FACTS)):
            print(f"{turn_count} turns, {fact_count} facts")
            sessions.forget("s")
            for role, text in islice(cycle(turns), turn_count):
                sessions.add_turn("s", role, text)
            for number, (_, text) in enumerate(turns[:fact_count]):
                sessions.set_fact("s", f"fact {number}", text)
            _measure("  route a question", partial(route, question, None, sessions, config))
            _measure("  history source", lambda: list(offer_history(sessions, question, found, 5)))
            _measure("  memory source", lambda: list(offer_memory(snapshot, sessions, question, found)))
            _measure("  add a turn", partial(sessions.add_turn, "s", *turns[0]))


def _measure(label: str, call: Callable[[], object]) -> None:
    times = []
    for _ in range(40):
        start = time.perf_counter()
        call()
        times.append((time.perf_counter() - start) * 1e6)
    print_row(label, [round(percentile(times, 50)), round(percentile(times, 95))])


if __name__ == "__main__":
    main()
