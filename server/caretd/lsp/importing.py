"""Settings that must be made before the server's modules load."""

from __future__ import annotations

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def quick_imports() -> Iterator[None]:
    """For a process that is about to import the server. Modules leave no garbage, so none is looked for."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or NumPy starts a thread for each core
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")  # or Linux slowly fills again what an idle server gave back
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
