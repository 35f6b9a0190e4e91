"""What one of the catalogue's tables holds, and what must be written to bring it up to date."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from caretd_index.storage.catalogue_jobs import CHUNKS, Held, SavedFile

_NOTHING = Held("", 0)


class EmbeddedFile(NamedTuple):
    """The content key of each of a saved file's chunks, and how many of them have a vector."""

    keys: Sequence[int]
    vectors: int


class Update(NamedTuple):
    """One file's new rows. Without a `file`, its rows go."""

    file: SavedFile | None
    embedded: EmbeddedFile | None
    held: Held  # afterwards


class Holdings:
    """The daemon's record of one table."""

    def __init__(self, name: str, files: dict[str, Held]) -> None:
        self._name, self.files = name, files
        self.rows = sum(held.rows for held in files.values())
        self.vectors = sum(held.vectors for held in files.values())
        self.is_compared = False  # with every saved file; from then on, only those that change need a look

    def updates(
        self, paths: Iterable[str], files: Mapping[str, SavedFile], embedded: Mapping[str, EmbeddedFile]
    ) -> Iterator[tuple[str, Update]]:
        """For those of `paths` whose rows differ. `files` has the ones that exist."""
        for path in paths:
            old, file = self.files.get(path), files.get(path)
            if file is None:
                yield from [(path, Update(None, None, _NOTHING))] if old else []
                continue
            vectors = embedded[path].vectors if path in embedded else 0
            rows = file.facts.summary.chunks if self._name == CHUNKS else file.facts.summary.symbols
            if (old.key != file.key or old.vectors < vectors) if old else rows:
                yield path, Update(file, embedded.get(path), Held(file.key, rows, vectors))

    def has_other_content(self, path: str, update: Update) -> bool:
        return update.held.key != self.files.get(path, _NOTHING).key

    def note_written(self, updates: Mapping[str, Update]) -> None:
        for path, (_, _, new) in updates.items():
            old = self.files.pop(path, _NOTHING)
            self.rows, self.vectors = self.rows + new.rows - old.rows, self.vectors + new.vectors - old.vectors
            if new.rows:
                self.files[path] = new
