"""Keeps what is derived from one file and depends on others, from one request to the next."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Hashable, Mapping
from typing import Generic, NamedTuple, Protocol, TypeVar
from weakref import ref

from caretd_index.indexing.dependencies import LAYOUT, Dependencies, changed_keys
from caretd_index.indexing.document import Document
from caretd_index.indexing.layout import FileLayout
from caretd_index.indexing.revision import Revision
from caretd_index.workers.pacing import Sliced

Value = TypeVar("Value")

_MAX_EPOCHS = 100  # a value that nobody has wanted through this many changes is worked out again


class Files(Protocol):
    """What a cache needs of a snapshot."""

    @property
    def saved(self) -> Revision: ...

    @property
    def buffers(self) -> Mapping[str, Document]: ...

    @property
    def layout(self) -> FileLayout: ...


class _Entry(NamedTuple, Generic[Value]):
    document: ref[Document]
    value: Value
    dependencies: Dependencies
    epoch: int  # in which it was last known to hold


class FileCache(Generic[Value]):
    """Values under the rule of `dependencies.py`.

    Each snapshot that offers other declarations than the last one begins an epoch. A reader stays in its own epoch, so
    requests on different snapshots can take turns.
    """

    def __init__(self, max_entries: int | None = None, max_compared: int | None = None) -> None:
        """When more than `max_compared` files have changed, it is quicker to forget everything."""
        self.misses = 0
        self._max_entries, self._max_compared = max_entries, max_compared
        self._entries: OrderedDict[tuple[str, Hashable], _Entry[Value]] = OrderedDict()
        self._seen: Mapping[str, Document] = {}
        self._unindexed: object = None
        self._epoch = 0
        self._changes: dict[int, set[str]] = {}  # the keys that changed as each of the latest epochs began

    def reader(self, snapshot: Files) -> Sliced[CacheReader[Value]]:
        documents = {**snapshot.saved.documents, **snapshot.buffers}
        while True:
            seen = self._seen
            changed = yield from self._differences(seen, documents, snapshot.layout)
            if seen is self._seen:  # or else another reader came meanwhile
                break
        if changed is None:
            self._entries.clear()
            self._changes.clear()
        elif snapshot.layout.unindexed is not self._unindexed:
            changed.add(LAYOUT)
        if changed != set():
            self._epoch += 1
            self._changes.pop(self._epoch - _MAX_EPOCHS, None)
            self._changes.update({self._epoch: changed} if changed else {})
        self._seen, self._unindexed = documents, snapshot.layout.unindexed
        return CacheReader(self, snapshot, self._epoch)

    def _differences(
        self, old: Mapping[str, Document], new: Mapping[str, Document], layout: FileLayout
    ) -> Sliced[set[str] | None]:
        paths = {path for path, _ in old.items() ^ new.items()} if old != new else set()
        if not old or len(paths) > (self._max_compared or len(paths)):
            return None
        changed = set[str]()
        for path in paths:
            changed |= changed_keys(old.get(path), new.get(path))
            changed |= {LAYOUT} if layout.is_changed_by(old.get(path), new.get(path)) else set()
            yield None
        return changed


class CacheReader(Generic[Value]):
    """A cache as one snapshot sees it."""

    def __init__(self, cache: FileCache[Value], snapshot: Files, epoch: int) -> None:
        self._cache, self._snapshot, self._epoch = cache, snapshot, epoch
        self._changed_since: dict[int, set[str] | None] = {}

    def get(self, document: Document, question: Hashable = None) -> Value | None:
        entries, key = self._cache._entries, (document.path, question)
        entry = entries.get(key)
        if entry is None or entry.document() is not document:
            return None
        if entry.epoch != self._epoch:
            changed = self._changed_between(entry.epoch)
            if changed is None or not entry.dependencies.hold(self._snapshot, changed):
                return None
            entries[key] = entry._replace(epoch=self._epoch)
        entries.move_to_end(key)
        return entry.value

    def put(self, document: Document, question: Hashable, value: Value, dependencies: Dependencies) -> None:
        cache = self._cache
        cache.misses += 1
        cache._entries[document.path, question] = _Entry(ref(document), value, dependencies, self._epoch)
        if len(cache._entries) > (cache._max_entries or len(cache._entries)):
            cache._entries.popitem(last=False)

    def _changed_between(self, epoch: int) -> set[str] | None:
        """None if that is no longer known."""
        if epoch not in self._changed_since:
            first, last = sorted((epoch, self._epoch))
            steps = [self._cache._changes.get(each) for each in range(first + 1, last + 1)]
            self._changed_since[epoch] = None if None in steps else {key for step in steps for key in step or ()}
        return self._changed_since[epoch]
