"""A context that was built before it was asked for, and the test of whether it still answers a request."""

from __future__ import annotations

import time
from dataclasses import replace

from caretd.answers.result import ContextResult
from caretd.config.settings import Config
from caretd.features.context.request import ContextRequest
from caretd_index.indexing.snapshot import Snapshot

_TRUSTED_SECONDS = 2.0  # libraries are not watched


class Prefetched:
    """At most one result. None is kept for a session, whose memory may change at any time."""

    def __init__(self) -> None:
        self._kept: tuple[object, float, ContextResult] | None = None

    def keep(self, inputs: object, request: ContextRequest, result: ContextResult) -> None:
        is_reusable = result.complete and not request.session_id
        self._kept = (inputs, time.monotonic() + _TRUSTED_SECONDS, result) if is_reusable else None

    def take(self, inputs: object) -> ContextResult | None:
        kept, self._kept = self._kept, None
        if kept is None or kept[0] != inputs or time.monotonic() > kept[1]:
            return None
        return replace(kept[2], stage_ms={})


def inputs_of(snapshot: Snapshot, request: ContextRequest, config: Config) -> object:
    """All that a complete result depends on. Documents never change, and are compared by identity."""
    libraries = snapshot.installed and snapshot.installed.generation
    files = snapshot.tables, snapshot.saved.number, list(snapshot.buffers.values()), tuple(snapshot.edits), libraries
    return replace(request, deadline=None), config, files, snapshot.complete, snapshot.prefix
