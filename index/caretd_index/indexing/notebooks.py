"""A saved notebook, as the script of its cells. Its outputs may make the file far larger than any source file."""

from __future__ import annotations

import os
import stat

from caretd_index.vfs.gate import LINK
from caretd_index.vfs.opening import open_for_reading
from caretd_index.vfs.reading import UNREADABLE, UnreadableError, check_lines, check_size, decode, stamp_of
from caretd_index.vfs.saved_text import SavedText, key_of
from caretd_parsers.syntax.notebooks import NotebookError, saved_cells, script_of

LARGEST_NOTEBOOK = 64 << 20


def read_saved_notebook(root: str, path: str) -> SavedText:
    """`path` has passed the gate."""
    file = os.path.normpath(os.path.join(root, path))
    stamp = stamp_of(file)
    is_settled = stamp is not None and not stamp.is_recent()
    try:
        text = script_in(_bytes_of(file))
    except (FileNotFoundError, NotADirectoryError):
        return SavedText(path, None)
    except OSError as error:
        return SavedText(path, stamp, refusal=f"{UNREADABLE}: {error.strerror}", is_settled=is_settled)
    except UnreadableError as error:
        return SavedText(path, stamp, refusal=str(error), is_settled=is_settled)
    return SavedText(path, stamp, text, key_of("notebook", text), is_settled=is_settled)


def script_in(data: bytes) -> str:
    """Raises `UnreadableError`."""
    if len(data) > LARGEST_NOTEBOOK:
        raise UnreadableError(f"a notebook larger than the limit of {LARGEST_NOTEBOOK >> 20} MiB")
    try:
        script = script_of(saved_cells(decode(data)[0]))
    except NotebookError as error:
        raise UnreadableError(str(error)) from None
    check_size(len(script))
    check_lines(script)
    return script


def _bytes_of(file: str) -> bytes:
    if os.path.realpath(file) != file:
        raise UnreadableError(LINK)
    with open(file, "rb", opener=lambda name, _: open_for_reading(name)) as stream:
        if not stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
            raise UnreadableError("not a regular file")
        return stream.read(LARGEST_NOTEBOOK + 1)
