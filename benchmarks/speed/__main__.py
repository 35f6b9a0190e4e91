"""Times caretd beside its peers, and prints each figure with its target as a Markdown table. Needs Linux."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.figures import positive
from benchmarks.peers.process import add_peer_flags, python_of
from benchmarks.speed import freshness, keystrokes, latency, navigating, resting, scale, sharing, starting
from benchmarks.speed.bench import Bench
from benchmarks.speed.report import PEER_NAMES, Figure, describe_machine, print_figure, print_header, write_report
from benchmarks.speed.soak import measure_soak

_ROWS: dict[str, Callable[[Bench], Iterator[Figure]]] = {
    "cold": starting.cold_start,
    "request": latency.completion,
    "question": latency.question,
    "indexing": latency.while_indexing,
    "embedding": latency.while_embedding,
    "compacting": latency.while_compacting,
    "keystroke": keystrokes.keystroke,
    "rested": keystrokes.after_a_pause,
    "memory": resting.memory,
    "model": resting.memory_with_the_model,
    "worktrees": resting.memory_of_worktrees,
    "idle": resting.idle_cpu,
    "references": navigating.references,
    "impact": navigating.impact,
    "growth": navigating.impact_growth,
    "write": freshness.outside_write,
    "tables": freshness.save_into_tables,
    "long": keystrokes.in_a_long_file,
    "checkout": freshness.checkout,
    "warm": starting.warm_start,
    "first": starting.first_answer,
    "cutting": sharing.cutting_short,
    "daemon": sharing.through_daemon,
    "large": scale.ten_times,
}


def main() -> None:
    flags = _read_flags()
    print(describe_machine() + "\n")
    print_header()
    figures = []
    for figure in _measure(flags):
        print_figure(figure)
        figures.append(figure)
        if flags.report:
            write_report(flags.report, figures)  # after each row, so that a run cut short keeps what it has


def _measure(flags: argparse.Namespace) -> Iterator[Figure]:
    with Bench(flags, flags.size) as bench:
        for measure in [measure_soak] if flags.soak else [_ROWS[name] for name in flags.only]:
            yield from measure(bench)


def _read_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--only", type=_row_names, default=list(_ROWS), metavar="ROW,...", help=", ".join(_ROWS))
    what.add_argument(
        "--soak",
        nargs="?",
        type=positive,
        const=5000,
        metavar="SAVES",
        help="instead of the table, save many times (default: 5000)",
    )
    parser.add_argument("--requests", type=positive, default=10, help="after each save of the soak (default: 10)")
    parser.add_argument("--size", type=float, default=1, metavar="MILLIONS", help="of lines, roughly (default: 1)")
    parser.add_argument("--repeats", type=positive, default=3, help="starts behind each median (default: 3)")
    parser.add_argument("--skip-peers", action="store_true")
    parser.add_argument("--report", type=Path, metavar="FILE", help="write the figures as JSON too")
    add_peer_flags(parser)
    flags = parser.parse_args()
    if not (flags.skip_peers or flags.soak):
        for name, title in PEER_NAMES.items():
            if not python_of(name, flags):
                print(f"{title} is left out: it needs --{name}-python.", file=sys.stderr)
    return flags


def _row_names(text: str) -> list[str]:
    names = text.split(",")
    if unknown := [name for name in names if name not in _ROWS]:
        raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(_ROWS)}")
    return names


if __name__ == "__main__":
    main()
