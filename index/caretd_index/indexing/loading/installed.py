"""Libraries: found on a thread and parsed in a worker when an import leads to them, and never indexed or run."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec

from caretd_index.indexing.document import Definition, Document, is_plain_name
from caretd_index.indexing.loading import jobs
from caretd_index.indexing.loading.loader import Loader, groups_of, run_job
from caretd_index.indexing.snapshot import Search
from caretd_index.libraries.archives import split_archive
from caretd_index.libraries.environment import Environment
from caretd_index.libraries.files import LibraryFile, LibraryFiles
from caretd_index.vfs.gate import Gate
from caretd_index.vfs.reading import FileMetadata, metadata_of
from caretd_index.workers.pacing import step_aside
from caretd_index.workers.pool import Pool
from caretd_index.workers.tasks import Tasks
from caretd_index.workers.worker import Worker, WorkerError
from caretd_parsers.grammar.modules import Layout
from caretd_parsers.model.facts import FileFacts

_log = logging.getLogger(__name__)

_MAX_CHARACTERS = 32 << 20
_MAX_ANSWERS = 20_000
_QUICK_TO_PARSE = 24 << 10  # bytes; these go to the worker that is always warm, and that keystrokes wait for
_PATIENCE_SECONDS = 8.0
_TRUSTED_SECONDS = 2.0  # these trees are not watched, so what was seen of their layout soon expires
_TEXT_AND_FACTS = msgspec.msgpack.Decoder(tuple[str, FileFacts])


class LibraryDocument(Document):
    """No index says what other files add to a library's types, so it answers for those that may."""

    companions: Sequence[Document] = ()

    def named(self, name: str) -> list[Definition]:
        found = super().named(name)
        if self.companions and not is_plain_name(name):
            found += (each for other in self.companions if other is not self for each in Document.named(other, name))
        return found


class _Found(NamedTuple):
    files: Sequence[LibraryFile]
    companions: Sequence[LibraryFile]
    seen_at: float


class _Parsed(NamedTuple):
    metadata: FileMetadata | None
    document: LibraryDocument | None  # None for a file that cannot be read


class InstalledModules:
    """Implements `caretd_index.indexing.snapshot.Installed`."""

    def __init__(
        self, gate: Callable[[], Gate], layout: Callable[[], Layout], loader: Loader, environment: Environment
    ) -> None:
        self.environment, self.generation = environment, 0
        self._gate, self._layout, self._loader, self._tasks = gate, layout, loader, Tasks()
        self._files: LibraryFiles | None = None
        self._found: dict[Hashable, _Found] = {}
        self._parsed: dict[str, _Parsed] = {}  # by real path, the most recently used last
        self._characters = 0
        self._wanted: dict[Hashable, Search] = {}
        self._missing: dict[Hashable, bool] = {}  # those without an answer meanwhile, and whether an empty one is news
        self._loading: dict[Hashable, asyncio.Task[None]] = {}
        self._parsing: dict[str, asyncio.Task[None]] = {}
        self._searching = asyncio.Lock()

    @property
    def is_loading(self) -> bool:
        return bool(self._missing)

    def documents(
        self, question: Hashable, search: Search, indexed: Callable[[str], Document | None], none_is_news: bool = False
    ) -> Sequence[Document] | None:
        found = self._found.get(question)
        if found and time.monotonic() > found.seen_at + _TRUSTED_SECONDS:
            self._wanted[question] = search
        if found is None or self._unparsed([*found.files, *found.companions]):
            self._wanted[question] = search
            self._missing[question] = none_is_news
            return None
        documents, companions = self._documents_of(found.files, indexed), self._documents_of(found.companions, indexed)
        for document in documents if companions else ():
            if isinstance(document, LibraryDocument):
                document.companions = companions
        return documents

    async def load_wanted(self, deadline: float | None = None) -> bool:
        before = self.generation
        wanted = {question: search for question, search in self._wanted.items() if question not in self._loading}
        self._wanted = {}
        if wanted:
            self._loading |= dict.fromkeys(wanted, self._tasks.start(self._load(wanted)))
        patience = _PATIENCE_SECONDS if deadline is None else deadline - time.monotonic()
        if self._loading and patience > 0:
            await asyncio.wait(set(self._loading.values()), timeout=patience)
        return self.generation != before

    async def preload(self, looks: Iterable[Callable[[], object]]) -> bool:
        """Loads what these would ask for, but no request counts as waiting for that. False if there is nothing."""
        wanted: dict[Hashable, Search] = {}
        for look in looks:
            own, self._wanted, self._missing = (self._wanted, self._missing), wanted, {}
            try:
                look()
            finally:
                self._wanted, self._missing = own
            await step_aside()
        if not (wanted := {question: search for question, search in wanted.items() if question not in self._found}):
            return False
        before, answers = self.generation, await self._search(wanted)
        files = (file for found in answers.values() for file in (*found.files, *found.companions))
        await self._parse(files, is_awaited=False)
        if self.generation == before:
            self._found = answers | self._found
        return True

    async def file(self, path: str) -> Document | None:
        question = "the file", path
        for _ in range(2):
            if (found := self.documents(question, lambda files: ([path], ()), lambda path: None)) is None:
                await self.load_wanted()
        return found[0] if found else None

    def set_environment(self, environment: Environment) -> None:
        self.environment = environment
        self.forget_layout()

    def forget_layout(self) -> None:
        self._files, self._found = None, {}
        self.generation += 1

    def forget_documents(self) -> None:
        if not (self._loading or self._parsing):
            self._parsed, self._characters = {}, 0
            self.forget_layout()

    def files(self) -> LibraryFiles:
        """A fresh look, for one thread."""
        manifests = [path for name in ("pyproject.toml", "Pipfile") for path in self._layout().ending_with(name)]
        return LibraryFiles(self._gate(), self.environment, manifests)

    async def close(self) -> None:
        await self._tasks.cancel()

    def _documents_of(self, files: Iterable[LibraryFile], indexed: Callable[[str], Document | None]) -> list[Document]:
        found = (self._parsed[file.real].document if file.root.is_library else indexed(file.path) for file in files)
        return [document for document in found if document]

    def _unparsed(self, files: Iterable[LibraryFile]) -> dict[LibraryFile, FileMetadata | None]:
        unparsed = {}
        for file in dict.fromkeys(files):
            if file.root.is_library:
                metadata = metadata_of(split_archive(file.real)[0])
                if (parsed := self._parsed.get(file.real)) and parsed.metadata == metadata:
                    self._parsed[file.real] = self._parsed.pop(file.real)
                else:
                    unparsed[file] = metadata
        return unparsed

    async def _load(self, wanted: Mapping[Hashable, Search]) -> None:
        try:
            answers = await self._search(wanted)
            if len(self._found) > _MAX_ANSWERS:
                self._found.clear()
            nothing = _Found([], [], 0)
            has_changed = any(found[:2] != self._found.get(asked, nothing)[:2] for asked, found in answers.items())
            was_missing = any(answers[asked].files or self._missing[asked] for asked in self._missing.keys() & answers)
            self._found |= answers
            await self._parse(file for found in answers.values() for file in (*found.files, *found.companions))
            self.generation += has_changed or was_missing
        finally:
            for question in wanted:
                del self._loading[question]
                self._missing.pop(question, None)

    async def _search(self, wanted: Mapping[Hashable, Search]) -> dict[Hashable, _Found]:
        async with self._searching:
            while True:
                if self._files is None or time.monotonic() > self._files.made_at + _TRUSTED_SECONDS / 2:
                    self._files = self.files()
                answers = await asyncio.to_thread(_answers, files := self._files, wanted)
                if files is self._files:  # or the rules have changed meanwhile
                    return answers

    async def _parse(self, files: Iterable[LibraryFile], *, is_awaited: bool = True) -> None:
        unparsed = self._unparsed(files)
        new = [(file, metadata) for file, metadata in unparsed.items() if file.real not in self._parsing]
        sizes = {file: metadata.size if metadata else 0 for file, metadata in new}
        is_quick = is_awaited and not self._parsing and sum(sizes.values()) <= _QUICK_TO_PARSE
        for group in groups_of(new, lambda each: sizes[each[0]]):
            task = self._tasks.start(
                self._parse_group(self._loader.live if is_quick else self._loader.pool, dict(group))
            )
            self._parsing |= {file.real: task for file, _ in group}
        if unparsed:
            await asyncio.wait({self._parsing[file.real] for file in unparsed})

    async def _parse_group(
        self, workers: Worker | Pool, all_metadata: Mapping[LibraryFile, FileMetadata | None]
    ) -> None:
        encoded: Sequence[bytes] = [b""] * len(all_metadata)
        with suppress(WorkerError):
            encoded = await run_job(workers, jobs.parse_libraries, [file.real for file in all_metadata], is_urgent=True)
        for (file, metadata), data in zip(all_metadata.items(), encoded, strict=True):
            self._drop(file.real)
            document = LibraryDocument(file.path, *_TEXT_AND_FACTS.decode(data), file.root) if data else None
            self._parsed[file.real] = _Parsed(metadata, document)
            self._characters += len(document.text) if document else 0
            del self._parsing[file.real]
            await asyncio.sleep(0)
        while self._characters > _MAX_CHARACTERS:
            self._drop(next(iter(self._parsed)))

    def _drop(self, real: str) -> None:
        if (parsed := self._parsed.pop(real, None)) and parsed.document:
            self._characters -= len(parsed.document.text)


def _answers(files: LibraryFiles, wanted: Mapping[Hashable, Search]) -> dict[Hashable, _Found]:
    answers = {}
    for question, search in wanted.items():
        try:
            own, companions = ([file for file in map(files.source, paths) if file] for paths in search(files))
        except Exception:  # one odd manifest must not cost the other libraries
            _log.exception("a search for a library failed")
            own, companions = [], []
        answers[question] = _Found(own, companions, files.made_at)
    return answers
