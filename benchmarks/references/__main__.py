"""Measures how completely and how exactly the uses of a symbol are listed, against compilers."""

from __future__ import annotations

import argparse
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpora import ALL_CORPORA, COMPILED, CORPORA, fetch, verified_sources
from benchmarks.figures import print_row
from benchmarks.references.gauge import Case, Listed, averaged, cases_of, score
from benchmarks.server import Server


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.references", description=__doc__)
    parser.add_argument("system", nargs="?", default="caretd", choices=["caretd", "grep"])
    parser.add_argument(
        "--corpus", action="append", choices=CORPORA | COMPILED, help="may be repeated (default: the first six)"
    )
    flags, everything = parser.parse_args(), []
    for corpus in flags.corpus or CORPORA:
        cases = cases_of(corpus)
        answers = (_by_caretd if flags.system == "caretd" else _by_grep)(corpus, cases)
        scores = [score(case, listed) for case, listed in zip(cases, answers, strict=True)]
        if not everything:
            print_row("corpus", scores[0])
        print_row(corpus, averaged(scores).values())
        everything += scores
    print_row("all", averaged(everything).values())


def _by_caretd(corpus: str, cases: list[Case]) -> Iterator[Listed]:
    """Uses by dispatch are left out, since the compilers list them under another symbol."""
    verified_sources(corpus)
    with (
        tempfile.TemporaryDirectory() as home,
        Server(fetch(corpus), ALL_CORPORA[corpus].language, Path(home)) as server,
    ):
        server.wait_until_ready()
        for case in cases:
            answer = server.client.request("caretd/references", server.client.place(*case.declared) | {"limit": 10_000})
            lines = [(use["certainty"], (use["path"], use["range"]["start"]["line"])) for use in answer["references"]]
            yield Listed(*({line for said, line in lines if said == certainty} for certainty in Listed._fields))


def _by_grep(corpus: str, cases: list[Case]) -> Iterator[Listed]:
    sources = verified_sources(corpus)
    for case in cases:
        word = re.compile(rf"(?<![\w$]){re.escape(case.name)}(?![\w$])")
        found = {(path, at) for path, lines in sources.items() for at, line in enumerate(lines) if word.search(line)}
        yield Listed(found, set())


if __name__ == "__main__":
    main()
