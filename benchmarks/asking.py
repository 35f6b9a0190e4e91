"""Questions that are asked while a cursor is in a function: about that function, and about something else."""

from __future__ import annotations

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

from benchmarks.corpora import ALL_CORPORA, HELD_OUT, fetch, verified_sources
from benchmarks.figures import percentile, print_row
from benchmarks.lsp_client import Json, LspClient
from benchmarks.recall.suite import load_suite, squeeze
from benchmarks.search.suites import labelled_questions
from benchmarks.server import Server

BUDGET = 4000

# Model-written. The rules were adjusted on these.
REMARKS = (
    "what is going on here?",
    "can you tidy this up a bit",
    "is there a race condition in this?",
    "add a timeout",
    "make it thread safe",
    "I don't get the second half",
    "cover the unhappy path with a spec",
    "could this leak memory",
    "who depends on this?",
    "这段代码是干什么的",
    "swallow nothing: surface failures to the caller",
    "is this still needed?",
    "wrap the body in a transaction",
    "does the early exit skip any cleanup?",
    "return early when nothing changed",
    "make the limit configurable",
    "why is the copy needed",
    "add metrics",
    "flatten the nested conditionals",
    "could two callers interleave badly?",
    "emit a warning before falling back",
    "the naming is confusing",
    "what are the side effects?",
    "deprecate it but keep the old signature working",
)
# Model-written too. No rule has been tried or adjusted on these.
_HELD_OUT_REMARKS = (
    "what if the input is huge?",
    "bail out sooner on invalid data",
    "needs a docstring and type hints",
    "am I missing a null check",
    "collapse the duplicated branches",
    "why not just return the value directly?",
    "add tracing around the slow part",
    "keep the behaviour but halve the length",
    "is the last condition ever true?",
    "take the dependency as a parameter instead",
    "spot any bugs",
    "make sure resources get released",
)
_WITH_QUESTIONS = ("scrapy", "go-git", "langium", "react-android")
_CALLABLE = ("function", "method", "constructor")
_CASES = 60


def main() -> None:
    argparse.ArgumentParser(prog="python -m benchmarks.asking", description=__doc__).parse_args()
    print_row("About the cursor", ["cases", "callee", "by words", "tokens", "p95 ms"])
    for name in HELD_OUT:
        with _served(name) as client:
            for label, remarks in ((name, REMARKS), ("  held out", _HELD_OUT_REMARKS)):
                hits, by_words, tokens, times = zip(*_about_the_cursor(client, name, remarks), strict=True)
                shares = 100 * statistics.mean(hits), 100 * sum(by_words) / sum(tokens)
                print_row(label, [len(hits), *shares, statistics.mean(tokens), percentile(times, 95)])
    print_row("About something else", ["cases", "no cursor", "cursor"])
    for name in _WITH_QUESTIONS:
        with _served(name) as client:
            rows = list(_about_something_else(client, name))
        print_row(name, [len(rows), *(100 * statistics.mean(column) for column in zip(*rows, strict=True))])


@contextmanager
def _served(name: str) -> Iterator[LspClient]:
    with tempfile.TemporaryDirectory() as home, Server(fetch(name), ALL_CORPORA[name].language, Path(home)) as server:
        server.wait_until_ready()
        yield server.client


def _about_the_cursor(client: LspClient, name: str, remarks: Sequence[str]) -> Iterator[tuple[bool, int, int, float]]:
    """The context must hold the declaration of something that the function calls in another file."""
    cases = [case for case in load_suite(name).cases if case.gold]
    for case, question in zip(random.Random(0).sample(cases, _CASES), cycle(remarks)):
        if place := function_around(client, case.cursor.path, case.first_row):
            started = time.perf_counter()
            items = client.request("caretd/context", place | {"query": question, "budget": BUDGET})["items"]
            milliseconds = 1000 * (time.perf_counter() - started)
            shown = squeeze("".join(item["text"] for item in items if item.get("path") == case.gold.path))
            by_words = sum(item["tokens"] for item in items if item["source"] == "search")
            yield case.needle in shown, by_words, sum(item["tokens"] for item in items), milliseconds


def _about_something_else(client: LspClient, name: str) -> Iterator[tuple[bool, bool]]:
    """The context must show a line of the answer, without a cursor and with one in an unrelated function."""
    files = {path: "\n".join(lines) for path, lines in verified_sources(name).items()}
    places = (function_around(client, case.cursor.path, case.first_row) for case in load_suite(name).cases)
    for case, place in zip(labelled_questions(name, files), filter(None, places), strict=False):
        answers = (client.request("caretd/context", at | {"query": case.query, "budget": BUDGET}) for at in ({}, place))
        without, beside = (any(_shows(item, *each) for item in a["items"] for each in case.answers) for a in answers)
        yield without, beside


def _shows(item: Json, path: str, start: int, end: int) -> bool:
    return item.get("path") == path and any(first < end and start < last for first, last in item.get("lines", ()))


def function_around(client: LspClient, path: str, row: int) -> Json | None:
    document = {"textDocument": {"uri": client.uri(path)}}
    symbols = client.request("caretd/outline", document | {"budget": 0})["symbols"]
    around = [
        s for s in symbols if s["kind"] in _CALLABLE and s["range"]["start"]["line"] < row <= s["range"]["end"]["line"]
    ]
    return document | {"position": around[-1]["selectionRange"]["end"]} if around else None


if __name__ == "__main__":
    main()
