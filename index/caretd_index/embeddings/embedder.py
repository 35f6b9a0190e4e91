"""Gives every saved chunk a vector: from a cache where one has it, and otherwise from the model."""

from __future__ import annotations

import asyncio
import time
from array import array
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from hashlib import blake2b
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from caretd_index.embeddings import jobs
from caretd_index.embeddings.chunks import Chunks, FileChunks, joined_keys
from caretd_index.embeddings.content import CONTENT_VERSION, Key, content_of, key_of, keys_of
from caretd_index.embeddings.model_files import ModelFiles
from caretd_index.embeddings.purge import purge_note
from caretd_index.embeddings.saved_keys import SavedKeys, load_keys, save_keys
from caretd_index.embeddings.vectors import VectorCache
from caretd_index.indexing.document import Document
from caretd_index.indexing.passage import Passage
from caretd_index.indexing.purposes import Purpose, purpose_of
from caretd_index.indexing.tables import Tables
from caretd_index.storage.catalogue import Catalogue
from caretd_index.storage.catalogue_jobs import VectorSpace
from caretd_index.storage.holdings import EmbeddedFile
from caretd_index.workers.pacing import finish
from caretd_index.workers.worker import BRIEF_IDLE_SECONDS, Worker

_NICENESS = 10
_JOB_SECONDS = 900  # at its priority, a busy machine leaves the worker little time
_SECONDS_BETWEEN_WRITES = 5  # of vectors to `chunks`, while many are made
_CHUNKS_TO_EMBED = 32
_STATIC_CHUNKS_TO_EMBED = 250
_MAX_FILES_WITH_UNSAVED_KEYS = 20
_SECONDS_TO_KNOW_THE_PACE = 10
# Search's own order of preference, so what it would rank first is embedded first.
_BY_WORTH = (
    Purpose.SOURCE, Purpose.EXAMPLE, Purpose.TEST, Purpose.PROSE, Purpose.UNPARSED, Purpose.CHANGELOG, Purpose.GENERATED
)  # fmt: skip


class Shortcuts(NamedTuple):
    """What a workspace knows that spares work. `other_folders` runs on a thread."""

    content_hash: Callable[[str], str] = lambda path: ""  # of the file that the tables have now, or ""
    other_folders: Callable[[], Sequence[Path]] = tuple  # with the vectors of the repository's other worktrees


class Embedder:
    """The background task that embeds chunks until none lacks a vector."""

    def __init__(
        self,
        tables: Tables,
        folder: Path,
        model: ModelFiles,
        dimensions: int,
        shortcuts: Shortcuts,
        catalogue: Catalogue | None,
    ) -> None:
        self._tables, self._folder, self._model, self._shortcuts = tables, folder, model, shortcuts
        self.space, self.is_static = VectorSpace(f"{model.digest}.{CONTENT_VERSION}", dimensions), model.is_static
        self._worker = Worker("embedding", _NICENESS, BRIEF_IDLE_SECONDS)
        self.chunks, self.vectors = Chunks(), VectorCache(folder / self.space.model, dimensions)
        self.catalogue, self._published_at = catalogue, 0.0
        self._unpublished: set[str] = set()  # the paths whose vectors the catalogue has not been told of
        self.count = 0  # chunks that this model has been run on
        self._seconds_embedding = 0.0
        self._unasked: set[FileChunks] = set()  # files that the cache has not been asked about
        self._waiting: dict[FileChunks, tuple[int, str]] = {}  # files that lack vectors, each with its turn
        self._made: set[Key] = set()  # since no file was waiting: another file may have the same chunk
        self._files_with_unsaved_keys = 0

    @property
    def unembedded(self) -> int:
        """How many chunks the model must yet be run on, or 0 until the cache has been asked."""
        return 0 if self._unasked else self.chunks.all.lacking

    @property
    def seconds_left(self) -> float:
        """At the pace so far, or 0 until that is known."""
        is_known = self._seconds_embedding > _SECONDS_TO_KNOW_THE_PACE
        return self.chunks.all.lacking * self._seconds_embedding / max(1, self.count) if is_known else 0

    async def work(self, open_paths: Sequence[str], is_interrupted: Callable[[], bool]) -> None:
        """Until all is done or, after some progress, `is_interrupted`."""
        note = purge_note(self._folder)
        must_purge = note.exists()  # an order that comes later is about files that this round may still track
        await self._track_changes()
        for _ in range(2):
            await self._ask_the_cache()
            if must_purge or self._files_with_unsaved_keys > _MAX_FILES_WITH_UNSAVED_KEYS:
                await self._save_keys()
            if not await self._embed_waiting(set(open_paths), is_interrupted):
                return
            in_use = self.chunks.all_keys()
            if not (in_use or must_purge) or await self.vectors.settle(in_use, must_purge):
                break
            self._unasked.update(self.chunks.files.values())  # the cache has lost some
        if must_purge and not self.vectors.error and not is_interrupted():
            note.unlink(missing_ok=True)
        self._publish()
        if self.catalogue and not self.catalogue.failure:
            await self.catalogue.flush()

    def embedded(self, path: str) -> EmbeddedFile | None:
        file = self.chunks.files.get(path)
        if file is None or file.document is not self._tables.documents.get(path):
            return None
        return EmbeddedFile(file.keys, len(file.keys) - len(file.lacking))

    async def read(self, keys: Collection[Key]) -> dict[Key, bytes]:
        return await self.vectors.read(keys)

    async def close(self) -> None:
        await self._worker.close()

    def _publish(self) -> None:
        self._published_at = time.monotonic()
        paths, self._unpublished = self._unpublished, set()
        if self.catalogue:
            self.catalogue.note_change(paths)
            self.catalogue.write_soon()

    async def _track_changes(self) -> None:
        saved: SavedKeys = {}
        if self._tables.documents and not self.chunks.files:
            saved = await asyncio.to_thread(lambda: load_keys([self._folder, *self._shortcuts.other_folders()]))
        paths = self.chunks.files.keys() | self._tables.documents.keys()
        await finish(map(partial(self._track, saved), paths))

    def _track(self, saved: SavedKeys, path: str) -> None:
        old, document = self.chunks.files.get(path), self._tables.documents.get(path)
        if old:
            if old.document is document:
                return
            self.chunks.forget(path)
            self._unasked.discard(old)
            self._waiting.pop(old, None)
        if document:
            label = self._label_of(document)
            if label in saved:
                keys = array("q", saved[label])
            else:
                keys, label = keys_of(document), "" if document.text.isspace() else label  # lost text is blank
                self._files_with_unsaved_keys += 1
            self._unasked.add(self.chunks.track(document, label, keys))

    def _label_of(self, document: Document) -> str:
        """With the path, since a component's symbols are named after it."""
        content = self._shortcuts.content_hash(document.path)
        return content and blake2b(f"{content}{document.path}".encode("utf-8", "replace"), digest_size=12).hexdigest()

    async def _save_keys(self) -> None:
        self._files_with_unsaved_keys = 0
        saved = {file.label: file.keys.tobytes() for file in self.chunks.files.values() if file.label}
        await asyncio.to_thread(save_keys, self._folder, saved)

    async def _ask_the_cache(self) -> None:
        if self._unasked:
            others = await asyncio.to_thread(self._shortcuts.other_folders)
            absent = await self.vectors.gather(joined_keys(self._unasked), others)
            await finish(map(partial(self._note_absent, absent), self._unasked))
            self._unasked.clear()
            self._publish()  # a saved file's other chunks keep their vectors, also while the model loads

    def _note_absent(self, absent: set[Key], file: FileChunks) -> None:
        self.chunks.set_lacking(file, [number for number, key in enumerate(file.keys) if key in absent])
        self._unpublished.add(file.document.path)
        if file.lacking:
            self._waiting[file] = _BY_WORTH.index(purpose_of(file.document)), file.document.path

    async def _embed_waiting(self, open_paths: set[str], is_interrupted: Callable[[], bool]) -> bool:
        """Whether it came to the end."""
        files = sorted(self._waiting, key=lambda file: (file.document.path not in open_paths, self._waiting[file]))
        lacking: Iterator[tuple[FileChunks, int]] = ((file, number) for file in files for number in file.lacking)
        size = _STATIC_CHUNKS_TO_EMBED if self.is_static else _CHUNKS_TO_EMBED
        while batch := list(islice(lacking, size)):
            started = time.monotonic()
            await self._embed(batch)
            self._seconds_embedding += time.monotonic() - started
            if started > self._published_at + _SECONDS_BETWEEN_WRITES:
                self._publish()
            if is_interrupted():
                return False
        self._made = set()
        return True

    async def _embed(self, batch: list[tuple[FileChunks, int]]) -> None:
        # Text is read on demand, and may have been lost to a change since. Its own hash can never be the wrong key.
        passages = {key_of(passage := Passage(file.document, number)): passage for file, number in batch}
        contents = {key: content_of(passage) for key, passage in passages.items() if key not in self._made}
        made = await self._worker.call(jobs.embed_chunks, self._model, contents, timeout=_JOB_SECONDS)
        await self.vectors.add(made)
        self.count += len(made)
        self._made.update(made)
        for file, chunks in groupby(batch, key=lambda chunk: chunk[0]):
            self.chunks.set_lacking(file, file.lacking[len(list(chunks)) :])
            self._unpublished.add(file.document.path)
            if not file.lacking:
                del self._waiting[file]
