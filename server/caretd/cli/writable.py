"""Whether caretd can keep files in one of its folders."""

from __future__ import annotations

import tempfile
from pathlib import Path

from caretd.places import make_private


def try_writing(folder: Path) -> None:
    """Raises `OSError` with the system's own reason."""
    with tempfile.TemporaryFile(dir=make_private(folder), buffering=0) as probe:
        probe.write(b"caretd")
