"""Measures how often a context holds what the hidden statement at the cursor needs."""

from __future__ import annotations

import argparse
import json
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from statistics import mean
from typing import Any, get_args

from benchmarks.corpora import FITTED_ON, HELD_OUT
from benchmarks.figures import positive, print_row
from benchmarks.peers.methods import METHODS
from benchmarks.peers.process import add_peer_flags
from benchmarks.recall.gauge import Outcome, indexed, judge, recall_of, summary_of
from benchmarks.recall.suite import load_suite
from benchmarks.server import Server
from caretd.config.modes import Source


def main() -> None:
    flags = _read_flags()
    outcomes: list[Outcome] = []
    without: dict[str, list[Outcome]] = defaultdict(list)
    summaries: dict[str, Any] = {}
    for name in flags.corpus or (FITTED_ON if flags.fitted else HELD_OUT):
        suite = load_suite(name, forward=flags.forward)
        cases = suite.cases[: flags.limit]
        with indexed(flags.system, suite, flags) as system:
            if isinstance(system, Server):
                system.excluded = flags.without
            measured = [judge(system, name, case, flags.budget) for case in cases]
            if flags.sources and isinstance(system, Server):
                for source in get_args(Source):
                    system.excluded = [*flags.without, source]
                    # Leaving out a source that gave nothing for this corpus changes nothing.
                    used = any(source in outcome.tokens_by_source for outcome in measured)
                    without[source] += [judge(system, name, case, flags.budget) for case in cases] if used else measured
        summary = summary_of(measured, system.seconds_to_ready)
        if not summaries:
            print_row("corpus", summary)
        print_row(name, summary.values())
        summaries[name] = summary
        outcomes += measured

    total = summary_of(outcomes, sum(summary["index_s"] for summary in summaries.values()))
    print_row("all", total.values())
    report = {
        "system": flags.system,
        "budget": flags.budget,
        "forward": flags.forward,
        "total": total,
        "corpora": summaries,
    }
    if flags.sources:
        report["sources"] = _show_sources(outcomes, without)
    if flags.report:
        flags.report.write_text(json.dumps({**report, "cases": [asdict(outcome) for outcome in outcomes]}, indent=1))


def _show_sources(outcomes: list[Outcome], without: dict[str, list[Outcome]]) -> dict[str, Any]:
    rows = {
        source: {
            **recall_of(without[source]),
            "tokens": float(mean(outcome.tokens_by_source.get(source, 0) for outcome in outcomes)),
            "hits": sum(source in outcome.hit_by for outcome in outcomes),
            "only_hit": sum(outcome.hit_by == [source] for outcome in outcomes),
        }
        for source in sorted({source for outcome in outcomes for source in outcome.tokens_by_source})
    }
    print(
        "\nRecall without each source; then, with it, its mean tokens, its hits, and those that no other source made."
    )
    for number, (source, row) in enumerate(rows.items()):
        if number == 0:
            print_row("source", row)
        print_row(source, row.values())
    return rows


def _read_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.recall", description=__doc__)
    parser.add_argument("system", nargs="?", default="caretd", choices=["caretd", *METHODS])
    parser.add_argument(
        "--corpus", action="append", choices=FITTED_ON | HELD_OUT, help="may be repeated (default: those held out)"
    )
    parser.add_argument("--fitted", action="store_true", help="ask the corpora that the weights were fitted on")
    parser.add_argument("--forward", action="store_true", help="what follows the cursor is not written yet")
    parser.add_argument("--budget", type=positive, default=2000, help="tokens for other files (default: %(default)s)")
    parser.add_argument("--limit", type=positive, metavar="N", help="ask only the first N cases of each corpus")
    parser.add_argument("--pad", action="store_true", help="grow each workspace by Python's library, 850,000 lines")
    parser.add_argument("--report", type=Path, metavar="FILE", help="write the totals and every outcome as JSON")
    parser.add_argument(
        "--without", action="append", default=[], choices=get_args(Source), metavar="SOURCE", help="may be repeated"
    )
    parser.add_argument("--sources", action="store_true", help="also measure what each source contributes")
    add_peer_flags(parser)
    flags = parser.parse_args()
    if flags.system != "caretd" and (flags.without or flags.sources):
        parser.error("only caretd has sources")
    return flags


if __name__ == "__main__":
    main()
