"""Shortens the server's imports, which are a large part of a warm start."""

from __future__ import annotations

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any


@contextmanager
def quick_imports() -> Iterator[None]:
    """For a process that is about to import the server. Modules leave no garbage, so none is looked for."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or NumPy starts a thread for each core
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")  # or Linux slowly fills again what an idle server gave back
    gc.disable()
    try:
        import_lsprotocol_lazily()
        yield
    finally:
        gc.freeze()
        gc.enable()


def import_lsprotocol_lazily() -> None:
    """pygls imports its 550 classes, which attrs takes 0.4 s to build, and we use two. So each is built when used."""
    import attrs

    define = attrs.define

    def define_when_used(plain: Any) -> Any:
        def first_init(self: Any, *values: Any, **named: Any) -> None:
            del plain.__init__
            define(plain, slots=False).__init__(self, *values, **named)  # without slots, it stays the same class

        plain.__init__ = first_init
        return plain

    def define_lazily(plain: Any = None, **options: Any) -> Any:
        is_known_form = plain and not options and plain.__module__ == "lsprotocol.types" and plain.__base__ is object
        return define_when_used(plain) if is_known_form else define(plain, **options)

    attrs.define = define_lazily  # type: ignore[assignment]
    try:
        import_module("lsprotocol.types")
    finally:
        attrs.define = define
