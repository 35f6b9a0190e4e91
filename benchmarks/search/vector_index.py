"""How many of the truly nearest vectors LanceDB's index finds, and how soon."""

from __future__ import annotations

import argparse
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import fmean, median

import numpy as np

from benchmarks.corpora import CORPORA, fetch
from benchmarks.figures import positive, print_row
from caretd.config.settings import Config
from caretd_index.embeddings import jobs
from caretd_index.embeddings.directions import cosines
from caretd_index.embeddings.model_files import anchored, find_model
from caretd_index.embeddings.nearness import FETCHED_FOR_EACH
from caretd_index.embeddings.reader import VectorReader
from caretd_index.embeddings.store import VectorStore

_NEAREST = 40  # as many as a search takes
_LINES = 10
_ROWS_FOR_A_WRITE = 2500
_SUFFIXES = (".py", ".ts", ".go", ".java")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.search.vector_index", description=__doc__)
    parser.add_argument("sizes", nargs="+", type=positive, help="the numbers of vectors at which to measure")
    parser.add_argument("--model", default=Config().semantic.model, help="the embedding model")
    parser.add_argument("--source", type=Path, action="append", default=[], help="more code, after the corpora")
    flags = parser.parse_args()
    model = find_model(anchored(flags.model))
    queries = [jobs.embed_query(model, question) for question in _questions()]
    pieces = _pieces([*map(fetch, CORPORA), *flags.source])
    vectors: list[bytes] = []
    print_row("vectors", ["indexed", "recall %", "lowest %", "CPU ms"])
    with tempfile.TemporaryDirectory() as scratch:
        store, reader = VectorStore(Path(scratch, "model"), len(queries[0])), VectorReader(Path(scratch, "model"))
        for size in sorted(flags.sizes):
            while texts := list(islice(pieces, min(_ROWS_FOR_A_WRITE, size - len(vectors)))):
                made = jobs.embed_chunks(model, dict(enumerate(texts, len(vectors))))
                store.add(made)
                vectors += made.values()
            store.settle(range(len(vectors)))
            cells = _measure(reader, queries, b"".join(vectors))
            print_row(str(len(vectors)), ["yes" if store.lance.list_indices() else "no", *cells])


def _measure(reader: VectorReader, queries: list[bytes], vectors: bytes) -> list[float]:
    """A vector that is as near as the last of the true ones counts, since ties have no order."""
    recalls, times = [], []
    for query in queries:
        least = np.partition(cosines(query, vectors), -_NEAREST)[-_NEAREST]
        started = time.process_time()
        found = reader.cosines(query, FETCHED_FOR_EACH * _NEAREST, ())
        times.append((time.process_time() - started) * 1000)
        recalls.append(100 * min(1.0, sum(cosine >= least for cosine in found.values()) / _NEAREST))
    return [fmean(recalls), float(min(recalls)), median(times)]


def _pieces(folders: list[Path]) -> Iterator[str]:
    """Distinct runs of lines: shorter than chunks, so that less code fills a large table."""
    seen: set[int] = set()
    for path in (path for folder in folders for path in sorted(folder.rglob("*")) if path.suffix in _SUFFIXES):
        lines = path.read_text("utf-8", "replace").splitlines() if path.is_file() else []
        for text in ("\n".join(lines[at : at + _LINES]) for at in range(0, len(lines), _LINES)):
            if hash(text) not in seen:
                seen.add(hash(text))
                yield text


def _questions() -> list[str]:
    files = sorted(Path(__file__).with_name("questions").glob("*.tsv"))
    return [row.partition("\t")[0] for file in files for row in file.read_text("utf-8").splitlines()]


if __name__ == "__main__":
    main()
