"""How many of the truly nearest vectors a search of `chunks` finds, and how soon, with and without filters."""

from __future__ import annotations

import argparse
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import lancedb
import numpy as np

from benchmarks.figures import percentile, print_row
from benchmarks.server import Server
from benchmarks.speed.bench import wait_for, wait_for_store
from benchmarks.speed.workspace import LANGUAGE, build_workspace
from caretd.config.settings import Config
from caretd_index.embeddings import jobs
from caretd_index.embeddings.directions import cosines
from caretd_index.embeddings.model_files import anchored, find_model
from caretd_index.embeddings.nearness import FETCHED_FOR_EACH
from caretd_index.storage import catalogue_jobs
from caretd_index.storage.catalogue_jobs import RowFilter

_NEAREST = 40  # as many as a search takes


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.search.vector_index", description=__doc__)
    parser.add_argument("--model", default=Config().semantic.model, help="a static one embeds many times sooner")
    parser.add_argument("--size", type=float, default=1, metavar="MILLIONS", help="of lines, roughly (default: 1)")
    flags = parser.parse_args()
    model = find_model(anchored(flags.model))
    queries = [jobs.embed_query(model, question) for question in _questions()]
    with tempfile.TemporaryDirectory() as scratch:
        workspace = build_workspace(Path(scratch, "workspace"), flags.size)
        folder = _embedded(workspace.root, Path(scratch), flags.model)
        rows = lancedb.connect(folder).open_table("chunks").to_arrow()
        vectors = rows["vector"].combine_chunks().flatten().to_numpy().astype(np.int8).reshape(len(rows), -1)
        paths, own = np.array(rows["path"].to_pylist()), workspace.own_paths
        print_row("filter", ["vectors", "recall %", "lowest %", "p50 ms", "p95 ms"])
        for name, only in (("none", []), (f"{len(own)} files", own), ("10 files", own[::20][:10])):
            inside = vectors[np.isin(paths, only)] if only else vectors
            print_row(name, [len(inside), *_measure(folder, RowFilter((), only, bool(only)), queries, inside)])


def _embedded(root: Path, home: Path, model: str) -> Path:
    """The folder of the tables that a real server has filled."""
    (home / "config").mkdir()
    (home / "config/caretd.toml").write_text(f"[semantic]\nmodel = '{anchored(model)}'\n")
    with Server(root, LANGUAGE, home, semantic=True) as server:
        server.wait_until_ready()
        wait_for(lambda: server.client.status()["semantic"]["state"] == "ready", "the vectors", 1, 7200)
        wait_for_store(server)
        server.client.request("caretd/_flush", None)
        return Path(server.client.status()["store"]["path"])


def _measure(folder: Path, wanted: RowFilter, queries: Sequence[bytes], vectors: np.ndarray) -> list[float]:
    """A vector that is as near as the last of the true ones counts, since ties have no order."""
    recalls, times, distinct = [], [], np.unique(vectors, axis=0).tobytes()
    for query in queries:
        least = np.partition(cosines(query, distinct), -_NEAREST)[-_NEAREST]
        started = time.perf_counter()
        found, _ = catalogue_jobs.nearest(folder, query, FETCHED_FOR_EACH * _NEAREST, wanted)
        times.append((time.perf_counter() - started) * 1000)
        near = sum(cosine >= least for cosine in cosines(query, b"".join(set(found.values()))))
        recalls.append(100 * min(1.0, near / _NEAREST))
    return [fmean(recalls), float(min(recalls)), percentile(times, 50), percentile(times, 95)]


def _questions() -> list[str]:
    files = sorted(Path(__file__).with_name("questions").glob("*.tsv"))
    return [row.partition("\t")[0] for file in files for row in file.read_text("utf-8").splitlines()]


if __name__ == "__main__":
    main()
