"""Makes the cases of a Rust, C or C++ corpus again, with rust-analyzer or libclang."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from benchmarks.corpora import ALL_CORPORA, COMPILED, fetch, verified_sources
from benchmarks.references.gauge import save_cases
from benchmarks.references.oracles.sampling import Mention, sample


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.references.oracles", description=__doc__)
    parser.add_argument("corpus", choices=COMPILED)
    corpus = parser.parse_args().corpus
    save_cases(corpus, sample(mentions_in(corpus), corpus))


def mentions_in(name: str) -> Iterator[Mention]:
    if ALL_CORPORA[name].language == "rust":
        from benchmarks.references.oracles import rust_analyzer

        return rust_analyzer.mentions_in(fetch(name), verified_sources(name))
    from benchmarks.references.oracles import libclang

    return libclang.mentions_in(fetch(name), verified_sources(name), ALL_CORPORA[name].flags)


if __name__ == "__main__":
    main()
