"""Moves large postings out of the heap, into files that are mapped."""

from __future__ import annotations

import asyncio
import mmap
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from caretd_index.storage.postings import Segment

_SMALLEST = 100_000  # postings


async def map_segments(segments: Iterable[Segment], folder: Path) -> None:
    """Where the disk takes no more, the rest stay in memory."""
    with suppress(OSError):
        for segment in segments:
            if segment.mapped is not None:
                _release_pages(segment.mapped)
            elif len(segment) >= _SMALLEST:
                segment.move_to(await asyncio.to_thread(_mapped, segment, folder))


def _release_pages(mapped: mmap.mmap) -> None:
    """The system then reclaims them before those of running programs. Until it does, they stay in its file cache."""
    if sys.platform != "win32":
        mapped.madvise(mmap.MADV_DONTNEED)


def _mapped(segment: Segment, folder: Path) -> mmap.mmap:
    """The file has no name, so nothing can cut it short, which would kill the process that maps it."""
    with TemporaryFile(dir=folder) as file:
        file.write(segment.encoded())
        file.flush()
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
