"""NDCG@10 of short queries, beside Semble's published figures. Asks a real server; see docs/benchmarks.md."""

from __future__ import annotations

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.figures import print_row
from benchmarks.queries.cases import DEPTH, load_repositories, ndcg
from benchmarks.search.served import hits_for, served


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.queries", description=__doc__)
    parser.add_argument("cases", type=Path, help="one line of JSON for each repository")
    parser.add_argument("clones", help="the path of a repository's clone, with {} for OWNER+NAME")
    parser.add_argument("--model", help="an embedding model (default: none)")
    parser.add_argument("--reranker", help="a cross-encoder, with --model")
    flags = parser.parse_args()
    by_repository, by_kind = defaultdict(list), defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for repository in load_repositories(flags.cases, flags.clones, Path(scratch)):
            with served(repository.tree, flags.model, flags.reranker) as client:
                for case in repository.cases:
                    scores = ndcg(case, hits_for(client, case.query, DEPTH)), repository.published[case.kind]
                    by_repository[repository.name].append(scores)
                    by_kind[case.kind].append(scores)
    print_row("NDCG@10", ["queries", "caretd", "Semble"])
    everything = [scores for group in by_kind.values() for scores in group]
    for label, group in [*by_repository.items(), *by_kind.items(), ("all", everything)]:
        print_row(label, [len(group), *(f"{fmean(column):.3f}" for column in zip(*group, strict=True))])


if __name__ == "__main__":
    main()
