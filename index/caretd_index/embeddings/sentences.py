"""Vectors of short texts that are not in the index, such as questions. They are kept only in memory."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from caretd_index.embeddings import jobs
from caretd_index.embeddings.responder import Responder
from caretd_index.workers.tasks import Tasks

UnitVector = NDArray[np.float32]

_MAX_KEPT = 4096
_BATCH_CHARACTERS = 400  # a search may have to wait for one batch


class Sentences:
    """It shares the process of search's queries, and never starts the model's download."""

    def __init__(self, encoder: Responder[bytes]) -> None:
        self._encoder = encoder
        self._vectors: dict[int, UnitVector | None] = {}  # by the text's hash, the least recently wanted first
        self._tasks = Tasks()
        self._queue: dict[str, None] = {}
        self._working: asyncio.Task[None] | None = None
        self._overdue: asyncio.Task[bool] | None = None

    @property
    def is_ready(self) -> bool:
        return self._encoder.is_ready

    @property
    def seconds_to_wake(self) -> float:
        return self._encoder.seconds_to_wake

    def has(self, text: str) -> bool:
        return hash(text) in self._vectors

    def vector_of(self, text: str) -> UnitVector | None:
        """None until it is embedded, and for a text that the model cannot read."""
        return self._vectors.get(hash(text))

    async def embed(self, text: str, patience: float) -> None:
        """What takes longer than `patience` seconds is finished in the background, and nobody waits behind it."""
        self._encoder.stay_awake()
        if self._overdue and not self._overdue.done():
            self.embed_later([text])
        elif self.is_ready and self._missing([text]):
            task = self._tasks.start(self._embed([text]))
            await asyncio.wait([task], timeout=max(patience, 0))
            if not task.done():
                self._overdue = task

    def embed_later(self, texts: Iterable[str]) -> None:
        self._queue.update(dict.fromkeys(self._missing(texts)))
        if self._queue and self.is_ready and (self._working is None or self._working.done()):
            self._working = self._tasks.start(self._work())

    async def settled(self) -> None:
        if self._working:
            await asyncio.wait([self._working])

    async def close(self) -> None:
        await self._tasks.cancel()

    def _missing(self, texts: Iterable[str]) -> list[str]:
        missing = []
        for text in texts:
            if self.has(text):
                self._vectors[hash(text)] = self._vectors.pop(hash(text))
            else:
                missing.append(text)
        return missing

    async def _work(self) -> None:
        while self._queue:
            batch: list[str] = []
            while self._queue and sum(map(len, batch)) < _BATCH_CHARACTERS:
                batch.append(next(iter(self._queue)))
                del self._queue[batch[-1]]
            if (missing := self._missing(batch)) and not await self._embed(missing):
                self._queue.clear()  # whoever still wants them asks again

    async def _embed(self, texts: Sequence[str]) -> bool:
        answers = await self._encoder.run(jobs.embed_sentences, list(texts))
        for text, answer in zip(texts, answers or (), strict=False):
            vector = np.frombuffer(answer, np.int8).astype(np.float32)
            self._vectors[hash(text)] = vector / np.linalg.norm(vector) if vector.any() else None
        for key in list(islice(self._vectors, max(len(self._vectors) - _MAX_KEPT, 0))):
            del self._vectors[key]
        return answers is not None
