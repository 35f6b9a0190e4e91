"""The workers' jobs, with a parser that crashes or hangs on demand."""

import os
import signal

from caretd_index.indexing.loading import jobs
from caretd_index.indexing.loading.saved_document import unpack_text


def analyse_texts(texts):
    for _, packed, _ in texts:
        _obey(unpack_text(packed))
    return jobs.analyse_texts(texts)


def parse_buffer(path, language, text, *saved):
    _obey(text)
    return jobs.parse_buffer(path, language, text, *saved)


def panic():
    raise BaseException("as Rust's extensions do")


def _obey(text):
    if "CRASH" in text:
        os.kill(os.getpid(), signal.SIGKILL)
    if "HANG" in text:
        sum(range(1 << 62))  # native, and it holds the interpreter's lock
