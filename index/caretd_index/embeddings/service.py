"""Semantic search for one workspace. Whatever goes wrong here, search carries on by words, and `status` says why."""

from __future__ import annotations

import asyncio
import logging
import math
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from caretd_index.embeddings import jobs
from caretd_index.embeddings.content import content_of
from caretd_index.embeddings.embedder import Embedder, Shortcuts
from caretd_index.embeddings.model_files import is_on_hub
from caretd_index.embeddings.nearness import FileScope, Nearness
from caretd_index.embeddings.purge import order_purge
from caretd_index.embeddings.responder import Backoff, Responder, reason_of
from caretd_index.embeddings.sentences import Sentences
from caretd_index.indexing.passage import Passage
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.indexing.tables import Tables
from caretd_index.storage.catalogue import Catalogue
from caretd_index.workers.worker import WorkerError

_log = logging.getLogger(__name__)

_QUERY_SECONDS = 2.0
_RERANK_SECONDS = 5.0
_MAX_RERANK_QUERY_LENGTH = 400
_MAX_UNREPORTED_CHUNKS = 100  # a few seconds of work
_STARTED = (
    "preparing search by meaning in the background: {}. That can take minutes, and search goes by words and names "
    "meanwhile. `caretd status` shows the progress, and CARETD_SEMANTIC=off turns it off"
)


class Backlog(NamedTuple):
    """The work that stands between a workspace and search by meaning."""

    title: str
    detail: str
    percentage: int | None = None


class Embeddings:
    """One workspace's models. Queries, reranking and bulk embedding each have a process, so none waits for another."""

    def __init__(
        self,
        tables: Tables,
        folder: Path,
        model: str | None,
        reranker: str | None,
        shortcuts: Shortcuts | None = None,
        catalogue: Catalogue | None = None,
    ) -> None:
        self._catalogue = catalogue
        self._tables, self._folder, self._shortcuts = tables, folder.absolute(), shortcuts or Shortcuts()
        self._encoder = Responder("query", model, jobs.embed_query, ("code",), _QUERY_SECONDS) if model else None
        self._reranker = (
            Responder("rerank", reranker, jobs.score_pairs, ("code", ["code"]), _RERANK_SECONDS)
            if model and reranker
            else None
        )
        self._responders: list[Responder[Any]] = [r for r in (self._encoder, self._reranker) if r]
        self.sentences = Sentences(self._encoder) if self._encoder else None
        self.on_idle: Callable[[], None] = lambda: None
        self._embedder: Embedder | None = None
        self._is_first_run = not os.path.isdir(self._folder)
        self._open_paths: Sequence[str] = ()
        self._error = ""
        self._backoff = Backoff()
        self._is_closed = False
        self._has_work, self._is_idle = asyncio.Event(), asyncio.Event()
        self._is_idle.set()
        self._task: asyncio.Task[None] | None = None

    @property
    def embedded(self) -> int:
        """How many chunks the model has been run on, as opposed to read from the cache."""
        return self._embedder.count if self._embedder else 0

    @property
    def can_rerank(self) -> bool:
        return self._reranker is not None

    def catch_up(self, open_paths: Sequence[str] = ()) -> None:
        """Embed, in the background, what has changed in the tables."""
        self._open_paths = tuple(open_paths)
        if self._encoder and not self._is_closed and self._backoff.is_over:
            self._has_work.set()
            self._is_idle.clear()
            self._task = self._task or asyncio.create_task(self._keep_up(self._encoder))

    def purge(self) -> None:
        """Erase the stored vectors of all content that is not indexed now."""
        order_purge(self._folder, can_sift=self._encoder is not None and not self._encoder.error)
        self.catch_up(self._open_paths)

    async def settled(self) -> None:
        """Returns when the background work has ended, well or badly."""
        await self._is_idle.wait()
        for responder in self._responders:
            await responder.loaded()

    def status(self) -> dict[str, str]:
        """The state is off, loading, embedding, ready or failed."""
        if self._encoder is None:
            return {"state": "off", "detail": "switched off, so search is by words and names"}
        if error := self._failure():
            return {"state": "failed", "detail": f"{error}; what has no vector is found by words and names"}
        if self._embedder is None:
            model = f"downloading {self._encoder.name}" if self._encoder.is_downloading else self._encoder.name
            return {"state": "loading", "detail": f"{model}; search is by words and names meanwhile"}
        if self._is_idle.is_set():
            done = self._embedder.chunks.all.with_vectors
            state, notes = "ready", [f"{done} chunks with {self._encoder.name}, {self.embedded} embedded in this run"]
        else:
            state, notes = "embedding", [_progress_of(self._embedder), "the rest are found by words"]
        if error := self._embedder.vectors.error:
            notes.append(f"vectors are not being saved: {error}")
        if self._reranker and self._reranker.error:
            notes.append(f"no reranking: {self._reranker.error}")
        return {"state": state, "detail": "; ".join(notes)}

    def backlog(self, unreported: int = _MAX_UNREPORTED_CHUNKS) -> Backlog | None:
        """None for up to `unreported` chunks. A download that has failed before is retried in silence."""
        if self._encoder and self._encoder.is_downloading and not self._encoder.error:
            return Backlog("Downloading the search model", self._encoder.name)
        if self._embedder and not self._is_idle.is_set() and self._embedder.unembedded > unreported:
            every = self._embedder.chunks.all
            return Backlog("Embedding", _progress_of(self._embedder), 100 * every.with_vectors // every.total)
        return None

    def notices(self) -> dict[str, str]:
        """What a user should hear once, by a key that stays the same for the same news. It waits for nothing."""
        if self._encoder is None or not (self._task and self._tables.chunk_count):
            return {}
        model = self._encoder.name
        if self._encoder.error:
            return {f"failed {model}": f"search goes by words and names alone: {self._encoder.error}"}
        if self._is_idle.is_set() or not (self._is_first_run or self.backlog()):
            return {}
        chunks = (self._embedder and self._embedder.unembedded) or self._tables.chunk_count
        steps = [f"embedding {chunks:,} chunks"]
        if is_on_hub(model) and self._encoder.files is None:
            condition = "" if self._encoder.is_downloading else " unless this machine has it"
            steps.insert(0, f"downloading {model} from Hugging Face{condition}")
        return {f"started {model}": _STARTED.format(", then ".join(steps))}

    async def nearness(self, snapshot: Snapshot, text: str, most: int, scope: FileScope) -> Nearness | None:
        """The `most` passages nearest to a text. None while there is no vector to go by."""
        if self._encoder is None or self._is_closed:
            return None
        if self._task and self._is_idle.is_set() and self._failure():
            self.catch_up(self._open_paths)
        if (embedder := self._embedder) is None or not embedder.chunks.all.with_vectors:
            return None
        if self._catalogue:
            self._catalogue.wake()
        query = await self._encoder.ask(text)
        if query is None or not any(query):
            return None
        await (nearness := Nearness(embedder, query)).find(snapshot, most, scope)
        return nearness

    async def relevance(self, text: str, passages: Sequence[Passage]) -> list[float] | None:
        """The cross-encoder's score for each passage, if it answers."""
        if self._reranker is None or self._is_closed:
            return None
        return await self._reranker.ask(text[:_MAX_RERANK_QUERY_LENGTH], list(map(content_of, passages)))

    async def close(self) -> None:
        self._is_closed = True
        if self._catalogue:
            self._catalogue.take_vectors_from(None)
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        if self._embedder:
            await self._embedder.close()
        if self.sentences:
            await self.sentences.close()
        for responder in self._responders:
            await responder.close()
        self._is_idle.set()

    def _failure(self) -> str:
        assert self._encoder
        return self._encoder.error or self._error

    async def _keep_up(self, encoder: Responder[bytes]) -> None:
        while True:
            await self._has_work.wait()
            self._has_work.clear()
            try:
                await self._work(encoder)
            except Exception as error:
                _log.exception("embedding failed")
                self._error = f"embedding failed: {reason_of(error) if isinstance(error, WorkerError) else repr(error)}"
                self._backoff.note_failure()
            if not self._has_work.is_set():
                self._is_first_run = False
                self._is_idle.set()
                self.on_idle()

    async def _work(self, encoder: Responder[bytes]) -> None:
        encoder.start()
        await encoder.loaded()
        if encoder.files is None or encoder.trial_answer is None:
            return
        if self._reranker:
            self._reranker.start()
        if self._embedder is None:
            dimensions = len(encoder.trial_answer)
            self._embedder = Embedder(
                self._tables, self._folder, encoder.files, dimensions, self._shortcuts, self._catalogue
            )
            if self._catalogue:
                self._catalogue.take_vectors_from(self._embedder)
        self._error = ""
        assert self.sentences
        self.sentences.embed_later(())  # those that were waiting for the model
        await self._embedder.work(self._open_paths, self._has_work.is_set)
        await self.sentences.settled()
        self._backoff.note_success()


def _progress_of(embedder: Embedder) -> str:
    every, source = embedder.chunks.all, embedder.chunks.source
    if not (every.with_vectors or embedder.unembedded):
        return "looking for stored vectors"
    text = f"{every.with_vectors} of {every.total} chunks"
    if 0 < source.total < every.total:
        text += f", with {100 * source.with_vectors // source.total}% of the source code"
    if minutes := math.ceil(embedder.seconds_left / 60):
        text += f", about {minutes} min to go"
    return text
