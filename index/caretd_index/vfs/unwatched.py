"""Files that decide what belongs to a workspace, and of which no event tells."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from caretd_index.vfs.reading import metadata_of

Probe = Callable[[Path], object]

GITS_INDEX = ".git/index"  # stands for every checkout's index, wherever it lies

_METADATA: Probe = partial(metadata_of, follow_links=True)


class UnwatchedFiles:
    """The state of each such file from before it was read, and the path to look at again when that changes."""

    def __init__(self) -> None:
        self._seen: dict[Path, tuple[str, Probe, object]] = {}

    def note(self, file: Path, governed: str = "", probe: Probe = _METADATA) -> Path:
        if file not in self._seen:
            self._seen[file] = governed, probe, probe(file)
        return file

    def take_changes(self) -> set[str]:
        """The paths that are governed by the files which have changed since the last call."""
        changed = set()
        for file, (governed, probe, state) in self._seen.copy().items():
            if (now := probe(file)) != state:
                self._seen[file] = governed, probe, now
                changed.add(governed)
        return changed
