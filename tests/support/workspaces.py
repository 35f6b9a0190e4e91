"""Tiny workspaces in memory, written as one marked-up string."""

import re
from textwrap import dedent

from caretd.answers.ranges import Point
from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.indexing.tables import Tables
from caretd_parsers import language_of, parse

CURSOR = "‸"


def snapshot_of(files, buffers=None, **fields):
    """A view of `{path: text}` on disk, under `{path: text}` unsaved buffers."""
    tables = Tables()
    for path, text in files.items():
        tables.put(Document(path, text, parse(language_of(path, text), text)))
    unsaved = {
        path: Document(path, text, parse(language_of(path, text), text)) for path, text in (buffers or {}).items()
    }
    return Snapshot(tables, unsaved, **fields)


def files_of(fixture):
    """Split a string at its `#- path` lines."""
    parts = re.split(r"^#- (.+)\n", dedent(fixture), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def snapshot_at_cursor(fixture, **fields):
    """The view, path and position of a fixture in which one file holds ‸. That file is an open buffer."""
    files = files_of(fixture)
    (path,) = (path for path, text in files.items() if CURSOR in text)
    before, after = files.pop(path).split(CURSOR)
    position = Point(before.count("\n"), len(before.rpartition("\n")[2]))
    return snapshot_of({**files, path: before + after}, {path: before + after}, **fields), path, position


def sections(text, lead):
    """The parts of a text by their titles, each of which follows `lead` on a line of its own."""
    parts = re.split(rf"^{lead} (.+)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))
