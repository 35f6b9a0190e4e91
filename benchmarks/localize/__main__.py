"""Is the place of a bug's fix found from its report? Asks a real server; see docs/benchmarks.md."""

from __future__ import annotations

import argparse
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.figures import print_row
from benchmarks.localize.cases import Ranks, Report, accuracies, load_reports, ranks_of, saved_functions
from benchmarks.localize.history import reports_from
from benchmarks.lsp_client import LspClient
from benchmarks.search.served import hits_for, served

_HITS = 100
_CONTEXT_BUDGET = 8000


class Outcome(NamedTuple):
    ranks: Ranks
    is_in_context: bool | None


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.localize", description=__doc__)
    parser.add_argument("--model", help="an embedding model (default: none)")
    parser.add_argument("--reranker", help="a cross-encoder, with --model")
    kinds = parser.add_subparsers(dest="kind", required=True)
    reports = kinds.add_parser("reports", help="from SWE-bench Lite")
    reports.add_argument("cases", type=Path, help="the folder of statements.jsonl and answers.jsonl")
    reports.add_argument("trees", type=Path, help="the folder of the unpacked source packages")
    reports.add_argument("--only", default="", metavar="REGEX", help="the projects to run")
    history = kinds.add_parser("history", help="from the fixes in a git repository")
    history.add_argument("repository", type=Path)
    history.add_argument("revision")
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if flags.kind == "history":
            cases = list(reports_from(flags.repository, flags.revision, Path(scratch)))
        else:
            cases = [case for case in load_reports(flags.cases, flags.trees) if re.search(flags.only, case.project)]
        if not cases:
            raise SystemExit("there are no cases")
        groups: dict[str, list[Outcome]] = defaultdict(list)
        for report, outcome in _outcomes(cases, flags.model, flags.reranker):
            groups[report.project].append(outcome)
    print_row("percent", ["reports", "file 1st", "file in 5", "fn in 10", "context"])
    for label, outcomes in [*groups.items(), ("all", [each for group in groups.values() for each in group])]:
        held = [each.is_in_context for each in outcomes if each.is_in_context is not None]
        ranks = [each.ranks for each in outcomes]
        print_row(label, [len(outcomes), *accuracies(ranks), 100 * fmean(held) if held else None])


def _outcomes(reports: Sequence[Report], model: str | None, reranker: str | None) -> Iterator[tuple[Report, Outcome]]:
    for tree in dict.fromkeys(report.tree for report in reports):
        with served(tree, model, reranker) as client:
            for report in (report for report in reports if report.tree == tree):
                ranks = ranks_of(report, hits_for(client, report.text, _HITS))
                yield report, Outcome(ranks, _is_in_context(client, report) if report.functions else None)


def _is_in_context(client: LspClient, report: Report) -> bool:
    """For each changed function, an item that spans it shows at least half of its lines, or twenty."""
    params = {"query": report.text, "mode": "retrieval", "budget": _CONTEXT_BUDGET}
    items = client.request("caretd/context", params)["items"]

    def is_shown(function: str) -> bool:
        path = function.rpartition(":")[0]
        source = (report.tree / path).read_text("utf-8", "replace").split("\n")
        for name, (_, start, end) in saved_functions(report.tree, path):
            shown = {
                line
                for item in items
                if name == function and item.get("path") == path
                if item["range"]["start"]["line"] < end and start <= item["range"]["end"]["line"]
                for line in item["text"].split("\n")
            }
            own = [line for line in source[start:end] if line.strip()]
            if sum(line in shown for line in own) >= min(20, len(own) / 2):
                return True
        return False

    return all(map(is_shown, report.functions))


if __name__ == "__main__":
    main()
