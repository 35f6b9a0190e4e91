"""The server's log, which for the daemon is `daemon.log`."""

from __future__ import annotations

import logging

from caretd.memory.masking import Masker


class _MaskingFormatter(logging.Formatter):
    """An exception's message may quote a request."""

    def format(self, record: logging.LogRecord) -> str:
        return Masker().text(super().format(record))


def start_log() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_MaskingFormatter("%(asctime)s %(name)s: %(message)s"))
    logging.basicConfig(handlers=[handler])
