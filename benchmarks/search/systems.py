"""The systems that are compared. Each answers all of a suite's queries with its ten best runs of lines."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

import bm25s

from benchmarks.search.suites import Lines, Suite
from caretd.config.settings import Config
from caretd.features.search.passages import search_context
from caretd_index.embeddings.service import Embeddings
from caretd_index.ide import Analysis
from caretd_index.indexing.document import Document
from caretd_index.indexing.passage import Passage
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.indexing.tables import Tables
from caretd_index.search.engine import SearchPage
from caretd_index.search.scope import SearchScope
from caretd_index.text.terms import IDENTIFIER, words_of
from caretd_parsers import language_of, parse

DEPTH = 10

_VECTORS = Path.home() / ".cache" / "caretd-search"
_BUDGET = 8000


class Answer(NamedTuple):
    results: list[Lines]
    milliseconds: float


def snapshot_of(files: dict[str, str]) -> Snapshot:
    tables = Tables()
    for path, text in files.items():
        save(tables, path, text)
    return Snapshot(tables)


def save(tables: Tables, path: str, text: str) -> None:
    tables.put(Document(path, text, parse(language_of(path, text), text)))


@asynccontextmanager
async def embedded(snapshot: Snapshot, name: str, model: str, reranker: str | None = None) -> AsyncIterator[Embeddings]:
    """The vectors are kept between runs, under `name`."""
    semantic = Embeddings(snapshot.tables, _VECTORS / name / Path(model).name, model, reranker)
    try:
        semantic.catch_up()
        await semantic.settled()
        if (status := semantic.status())["state"] != "ready" or "no reranking" in status["detail"]:
            raise SystemExit(f"{model}: {status['detail']}")
        yield semantic
    finally:
        await semantic.close()


async def ask_caretd(suite: Suite, snapshot: Snapshot, semantic: Embeddings | None) -> list[Answer]:
    """The whole request, with packing and rendering. A result is its last run of lines, without the headers above."""
    config = Config()

    async def ask(query: str) -> list[Lines]:
        packed = await search_context(Analysis(snapshot), query, SearchPage(DEPTH), _BUDGET, config, semantic)
        return [Lines(item.document.path, *item.spans[-1]) for item in packed.items if item.document]

    return await _timed(suite, ask)


async def ask_vectors(suite: Suite, snapshot: Snapshot, semantic: Embeddings) -> list[Answer]:
    async def ask(query: str) -> list[Lines]:
        nearness = await semantic.nearness(snapshot, query, DEPTH, SearchScope())
        return list(map(_lines_of, nearness.nearest)) if nearness else []

    return await _timed(suite, ask)


async def ask_bm25(suite: Suite, snapshot: Snapshot, *, splits_identifiers: bool) -> list[Answer]:
    """The bm25s package with its defaults over caretd's chunks, and with either its own words or caretd's."""

    def words(texts: list[str]) -> list[list[str]]:
        if splits_identifiers:
            return [[word for name in IDENTIFIER.findall(text) for word in words_of(name)] for text in texts]
        return list(bm25s.tokenize(texts, return_ids=False, show_progress=False))

    passages = [Passage(d, number) for d in snapshot.documents() for number in range(len(d.facts.chunks))]
    index = bm25s.BM25()
    index.index(words([passage.text for passage in passages]), show_progress=False)

    async def ask(query: str) -> list[Lines]:
        found, _ = index.retrieve(words([query]), k=DEPTH, show_progress=False)
        return [_lines_of(passages[at]) for at in found[0]]

    return await _timed(suite, ask)


def ask_semble(suite: Suite, python: str, model: str | None) -> list[Answer]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "repository")
        for path, text in suite.files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text, "utf-8")
        environment = {**os.environ, "XDG_CACHE_HOME": scratch}
        if model:
            environment |= {"SEMBLE_MODEL": os.path.abspath(model), "HF_HUB_OFFLINE": "1"}
        command = [python, "-P", str(Path(__file__).with_name("semble_peer.py")), str(root)]
        queries = json.dumps([case.query for case in suite.cases])
        output = subprocess.run(command, input=queries, env=environment, stdout=subprocess.PIPE, text=True, check=True)
    return [Answer([Lines(*lines) for lines in results], spent) for results, spent in json.loads(output.stdout)]


def _lines_of(passage: Passage) -> Lines:
    return Lines(passage.document.path, passage.chunk.start, passage.chunk.end)


async def _timed(suite: Suite, ask: Callable[[str], Awaitable[list[Lines]]]) -> list[Answer]:
    answers = []
    for case in suite.cases:
        started = time.perf_counter()
        answers.append(Answer(await ask(case.query), (time.perf_counter() - started) * 1000))
    return answers
