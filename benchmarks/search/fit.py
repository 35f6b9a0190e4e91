"""Fits search's weights, and scores each project with weights that were fitted without it."""

from __future__ import annotations

import argparse
import asyncio
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from benchmarks.figures import print_row
from benchmarks.localize.cases import Report, accuracies, load_reports, ranks_of, saved_functions
from benchmarks.localize.issues import Issue, load_issues
from benchmarks.queries.cases import Repository, load_repositories, ndcg
from benchmarks.search import priors
from benchmarks.search.regression import Example, fit
from benchmarks.search.suites import TUNING, Lines, load_suites
from benchmarks.search.systems import snapshot_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.search import weights
from caretd_index.search.features import features_of
from caretd_index.search.query import read_query
from caretd_index.search.ranking import RankingModel, scores_of
from caretd_index.search.retrieval import CandidatePool, retrieve
from caretd_index.search.scope import SearchScope
from caretd_index.vfs.saved_text import read_saved_text

_HITS = 100
_MADE_BY_RULE = {"docs": 0.2, "symbols": 0.15, "questions": 0.7}  # what such a case is worth beside a labelled one


class Posed(NamedTuple):
    project: str
    example: Example
    passages: list[Lines]

    def hits(self, model: RankingModel) -> list[Lines]:
        order = np.argsort(-scores_of(self.example.features, model), kind="stable")
        return [self.passages[at] for at in order[:_HITS]]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.search.fit", description=__doc__)
    parser.add_argument("--reports", nargs=2, type=Path, metavar=("CASES", "TREES"), help="as for benchmarks.localize")
    parser.add_argument(
        "--issues",
        nargs="+",
        metavar=("CLONES", "DATASET"),
        help="with --reports: git folders, with {} for OWNER+NAME, and each one's file of Multi-SWE-bench",
    )
    parser.add_argument("--queries", nargs=2, metavar=("CASES", "CLONES"), help="as for benchmarks.queries")
    parser.add_argument("--write", action="store_true", help="put the result in weights.py")
    flags = parser.parse_args()
    models = {}
    if flags.reports:
        clones, *datasets = flags.issues or [""]
        issues = (issue for dataset in datasets for issue in load_issues(Path(dataset), clones))
        models["REPORT"] = _fit_reports(load_reports(*flags.reports), issues)
    if flags.queries:
        with tempfile.TemporaryDirectory() as scratch:
            cases, clones = flags.queries
            models["QUESTION"] = _fit_queries(load_repositories(Path(cases), clones, Path(scratch)))
    for kind, model in models.items() if flags.write else ():
        _write(f"{kind}_FILES", model.of_files.items())
        _write(f"{kind}_PASSAGES", model.of_passages.items())


def _fit_reports(reports: list[Report], issues: Iterable[Issue]) -> RankingModel:
    reports, posed = sorted(reports, key=lambda report: report.tree), []
    for project, tree, text, files, functions in reports:
        places = [lines for path in files for name, lines in saved_functions(tree, path) if name in functions]
        posed.append(_pose(project, _indexed(tree), text, files, places, priors.REPORT_EVIDENCE))
    others = []
    for project, tree, text, changed in issues:
        files = [lines.path for lines in changed]
        others.append((_pose(project, _indexed(tree), text, files, changed, priors.REPORT_EVIDENCE), changed))
    left_out = dict(_without_each([*posed, *(each for each, _ in others)], [], priors.REPORTS))
    ranks = [ranks_of(r, each.hits(left_out[r.project])) for r, each in zip(reports, posed, strict=True)]
    print_row("left out", ["reports", "file 1st", "file in 5", "fn in 10"])
    for project in [*dict.fromkeys(each.project for each in posed), "all"]:
        own = [rank for rank, each in zip(ranks, posed, strict=True) if project in (each.project, "all")]
        print_row(project, [len(own), *accuracies(own)])
    if others:
        found = [_found(each.hits(left_out[each.project]), changed) for each, changed in others]
        print_row("left out", ["issues", "file 1st", "file in 5", "line in 5"])
        print_row("all", [len(found), *(100 * fmean(column) for column in zip(*found, strict=True))])
    posed += (each for each, _ in others)
    return fit([each.example for each in posed], priors.REPORTS)


def _found(hits: Sequence[Lines], changed: Sequence[Lines]) -> tuple[bool, bool, bool]:
    """Whether a changed file is first, or among five, and whether five hits hold a changed line."""
    files, wanted = list(dict.fromkeys(hit.path for hit in hits)), {lines.path for lines in changed}
    has_line = any(hit.overlaps(lines) for hit in hits[:5] for lines in changed)
    return files[0] in wanted, not wanted.isdisjoint(files[:5]), has_line


def _fit_queries(repositories: Iterable[Repository]) -> RankingModel:
    cases, posed = [], []
    for name, tree, own, _ in repositories:
        for case in own:
            files = [answer.path for answer in case.answers]
            places = [answer for answer in case.answers if answer.start]
            posed.append(_pose(name, _indexed(tree), case.query, files, places, priors.QUESTION_EVIDENCE))
            cases.append(case)
    extra = list(_tuning_examples())
    print_row("left out", ["queries", "NDCG@10"])
    every = []
    for project, model in _without_each(posed, extra, priors.QUESTIONS):
        scores = [ndcg(c, each.hits(model)) for c, each in zip(cases, posed, strict=True) if each.project == project]
        print_row(project, [len(scores), f"{fmean(scores):.3f}"])
        every += scores
    print_row("all", [len(every), f"{fmean(every):.3f}"])
    return fit([*(each.example for each in posed), *extra], priors.QUESTIONS)


def _tuning_examples() -> Iterator[Example]:
    """These know the right lines, where the labelled queries mostly know only the file."""
    for suite in (suite for corpus in TUNING for suite in load_suites(corpus)):
        snapshot = snapshot_of(suite.files)
        for kind, query, answers in suite.cases:
            weight = priors.QUESTION_EVIDENCE * _MADE_BY_RULE[kind]
            yield _pose("", snapshot, query, [answer.path for answer in answers], answers, weight).example


def _without_each(
    posed: Sequence[Posed], extra: Sequence[Example], prior: RankingModel
) -> Iterator[tuple[str, RankingModel]]:
    for project in dict.fromkeys(each.project for each in posed):
        yield project, fit([*(each.example for each in posed if each.project != project), *extra], prior)


def _pose(project: str, snapshot: Snapshot, text: str, files: list[str], places: list[Lines], weight: float) -> Posed:
    pool = CandidatePool(asyncio.run(retrieve(snapshot, replace(read_query(text), phrases=()), SearchScope())))
    features = asyncio.run(features_of(pool, None))
    passages = [Lines(each.document.path, each.chunk.start, each.chunk.end) for each in pool.passages]
    right_files = np.array([document.path in files for document in pool.documents])
    right_passages = np.array([any(map(lines.overlaps, places)) for lines in passages])
    return Posed(project, Example(features, right_files, right_passages, weight), passages)


@lru_cache(maxsize=1)
def _indexed(tree: Path) -> Snapshot:
    root = tree.resolve()
    paths = (file.relative_to(root).as_posix() for file in root.rglob("*") if file.is_file())
    texts = (read_saved_text(str(root), path) for path in paths)
    return snapshot_of({saved.path: saved.text for saved in texts if not saved.refusal})


def _write(table: str, fitted: Iterable[tuple[str, float]]) -> None:
    file, rows = Path(weights.__file__), "".join(f'    "{name}": {weight},\n' for name, weight in fitted)
    file.write_text(re.sub(rf"(?<=^{table}: dict\[str, float\] = \{{\n)[^}}]*", rows, file.read_text(), flags=re.M))


if __name__ == "__main__":
    main()
