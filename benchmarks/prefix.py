"""Measures how much of the context a model's prefix cache can reuse from one keystroke to the next.

Real statements are typed back into their functions, with a request after every key, in the default mode with all of
its sources. `reused` is the share of all answered tokens that lie in the leading part common to an answer and the one
before it. `p10` and `median` are that share for single keystrokes, and `steady` is the share of keystrokes that changed
nothing ahead of the cursor's own code.
"""

from __future__ import annotations

import argparse
import json
import tempfile
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, takewhile
from operator import eq
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.corpora import CORPORA
from benchmarks.figures import percentile, positive, print_row
from benchmarks.lsp_client import Json
from benchmarks.recall.suite import Case, load_suite
from benchmarks.server import Server
from benchmarks.tokens import encode
from benchmarks.typist import Passage, open_before, type_out

_MAX_STATEMENT_LENGTH = 200  # characters; one long literal would otherwise outweigh many statements


class Keystroke(NamedTuple):
    tokens: int
    reused: int
    steady: bool


def main() -> None:
    flags = _read_flags()
    everything: list[Keystroke] = []
    summaries = {}
    for name in flags.corpus or CORPORA:
        keystrokes = list(_replay_corpus(name, flags))
        summaries[name] = _summary_of(keystrokes)
        if not everything:
            print_row("corpus", summaries[name])
        print_row(name, summaries[name].values())
        everything += keystrokes
    total = _summary_of(everything)
    print_row("all", total.values())
    if flags.report:
        flags.report.write_text(json.dumps({"budget": flags.budget, "total": total, "corpora": summaries}, indent=1))


def _replay_corpus(name: str, flags: argparse.Namespace) -> Iterator[Keystroke]:
    suite = load_suite(name)
    cases = [case for case in suite.cases if sum(len(line.strip()) for line in case.statement) <= _MAX_STATEMENT_LENGTH]
    options = {"budget": flags.budget, **({"format": flags.format} if flags.format else {})}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        root = Path(scratch).resolve() / "workspace"
        suite.write(root)
        with Server(root, suite.language, Path(scratch, "home")) as server:
            server.wait_until_ready()
            for number, case in enumerate(cases[: flags.statements]):
                results = _results_while_typing(server, case, options, close_brackets=number % 2 == 0)
                yield from (_compare(before, after) for before, after in pairwise(results))


def _results_while_typing(server: Server, case: Case, options: Json, *, close_brackets: bool) -> Iterator[Json]:
    client = server.client
    passage = Passage(case.cursor.path, case.cursor.lines, case.first_row, case.statement)
    start = open_before(client, server.language, passage)
    for row, column in chain([start], type_out(client, passage, close_brackets=close_brackets)):
        yield client.request("caretd/context", {**client.place(passage.path, row, column), **options})
    client.close(passage.path)


def _compare(before: Json, after: Json) -> Keystroke:
    tokens = encode(after["text"])
    reused = sum(takewhile(bool, map(eq, encode(before["text"]), tokens)))
    return Keystroke(len(tokens), reused, _other_code(before) == _other_code(after))


def _other_code(result: Json) -> list[str]:
    return [item["text"] for item in result["items"] if item["source"] != "cursor"]


def _summary_of(keystrokes: Sequence[Keystroke]) -> dict[str, float]:
    shares = [100 * key.reused / key.tokens for key in keystrokes if key.tokens]
    return {
        "keys": len(keystrokes),
        "tokens": float(mean(key.tokens for key in keystrokes)),
        "reused": 100 * sum(key.reused for key in keystrokes) / sum(key.tokens for key in keystrokes),
        "p10": percentile(shares, 10),
        "median": percentile(shares, 50),
        "steady": 100.0 * mean(key.steady for key in keystrokes),
    }


def _read_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.prefix", description=__doc__)
    parser.add_argument("--corpus", action="append", choices=CORPORA, help="may be repeated (default: all)")
    parser.add_argument("--statements", type=positive, default=15, help="for each corpus (default: %(default)s)")
    parser.add_argument("--budget", type=positive, default=2000, help="(default: %(default)s)")
    parser.add_argument("--format", help="(default: the server's)")
    parser.add_argument("--report", type=Path, metavar="FILE", help="write the table as JSON")
    return parser.parse_args()


if __name__ == "__main__":
    main()
