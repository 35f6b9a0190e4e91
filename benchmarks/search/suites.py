"""Queries with known answers: doc comments, symbol names, and model-labelled questions."""

from __future__ import annotations

import ast
import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import CORPORA, verified_sources
from caretd_index.indexing.purposes import is_test
from caretd_parsers import language_of, parse
from caretd_parsers.lowering.comments import comment_start
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind, Symbol

TUNING = ("scrapy", "langium")
HELD_OUT = ("go-git", "react-android")

_DOC_QUERIES = 200
_SYMBOL_QUERIES = 100
_FEWEST_DOC_WORDS = 4
_FEWEST_LINES = 3
_COMMENT_MARKS = re.compile(r"^\s*(?:/\*+|\*+/?|//+|#)|\*/\s*$|</?\w+>|\{@\w+|[{}]", re.MULTILINE)
_SENTENCE_END = re.compile(r"\.\s|\n\s*\n|\n\s*[@:]")


class Lines(NamedTuple):
    path: str
    start: int
    end: int

    def overlaps(self, other: Lines) -> bool:
        return self.path == other.path and self.start < other.end and other.start < self.end


class Case(NamedTuple):
    kind: str
    query: str
    answers: list[Lines]  # a result that overlaps any one of them is right


@dataclass(frozen=True)
class Suite:
    files: dict[str, str]
    cases: list[Case]


def load_suites(corpus: str) -> list[Suite]:
    """The repository as it is, and the repository without its doc comments."""
    files = {path: "\n".join(lines) for path, lines in verified_sources(corpus).items()}
    symbols = {path: _symbols_of(path, text) for path, text in files.items()}
    return [Suite(files, [*_symbol_cases(symbols), *labelled_questions(corpus, files)]), _doc_suite(corpus, files)]


def _symbols_of(path: str, text: str) -> tuple[Symbol, ...]:
    return parse(language_of(path, text), text).symbols


def _is_subject(path: str, symbol: Symbol) -> bool:
    return not is_test(path) and symbol.kind in (CALLABLE_KINDS | TYPE_KINDS) - {Kind.CONSTRUCTOR}


def full_name(symbol: Symbol) -> str:
    return f"{symbol.owner}.{symbol.name}" if symbol.owner else symbol.qualified_name


def _sample(cases: list[Case], size: int) -> list[Case]:
    return random.Random(0).sample(cases, min(size, len(cases)))


def _symbol_cases(symbols: dict[str, tuple[Symbol, ...]]) -> list[Case]:
    """A name that several symbols have is asked for with its class. The answer is the line that declares it."""
    namesakes = Counter(symbol.name for found in symbols.values() for symbol in found)
    answers: dict[str, list[Lines]] = {}
    for path, found in symbols.items():
        for symbol in found:
            if _is_subject(path, symbol):
                query = symbol.name if namesakes[symbol.name] == 1 else full_name(symbol)
                answers.setdefault(query, []).append(Lines(path, symbol.line, symbol.line + 1))
    return _sample([Case("symbols", query, lines) for query, lines in answers.items()], _SYMBOL_QUERIES)


def labelled_questions(corpus: str, files: dict[str, str]) -> Iterator[Case]:
    """Each row is a question, a tab, and answers written as `end/of/path:symbol`."""
    symbols = {path: _symbols_of(path, text) for path, text in files.items()}
    for row in (Path(__file__).parent / "questions" / f"{corpus}.tsv").read_text("utf-8").splitlines():
        question, labels = row.split("\t")
        answers: list[Lines] = []
        for tail, name in (label.split(":") for label in labels.split()):
            found = [
                Lines(path, symbol.start, symbol.end)
                for path in symbols
                if f"/{path}".endswith(f"/{tail}")
                for symbol in symbols[path]
                if name in (symbol.name, full_name(symbol))
            ]
            if not found:
                raise SystemExit(f"{corpus}.tsv names {tail}:{name}, which does not exist")
            answers += found
        yield Case("questions", question, answers)


def _doc_suite(corpus: str, files: dict[str, str]) -> Suite:
    """A query is a comment's first sentence, without the symbol's own name. Repeated sentences are left out."""
    find_docs = _docstrings if CORPORA[corpus].language == "python" else _leading_comments
    stripped: dict[str, str] = {}
    cases: list[Case] = []
    for path, text in files.items():
        lines, symbols = text.split("\n"), _symbols_of(path, text)
        docs = find_docs(path, text, symbols)
        removed = {number for span, _ in docs.values() for number in span}
        stripped[path] = "\n".join(line for number, line in enumerate(lines) if number not in removed)
        for symbol in symbols:
            if symbol.line in docs and _is_subject(path, symbol):
                start, end = (at - sum(number < at for number in removed) for at in (symbol.start, symbol.end))
                sentence = _SENTENCE_END.split(docs[symbol.line][1].strip())[0]
                words = re.sub(rf"\b{re.escape(symbol.name)}\b", "", sentence).split()
                if len(words) >= _FEWEST_DOC_WORDS and end - start >= _FEWEST_LINES:
                    cases.append(Case("docs", " ".join(words), [Lines(path, start, end)]))
    repeats = Counter(case.query for case in cases)
    return Suite(stripped, _sample([case for case in cases if repeats[case.query] == 1], _DOC_QUERIES))


def _docstrings(path: str, text: str, symbols: tuple[Symbol, ...]) -> dict[int, tuple[range, str]]:
    """By the line of the name: the lines to remove, and their prose. A docstring that is the whole body stays."""
    return {
        node.lineno - 1: (range(node.body[0].lineno - 1, node.body[0].end_lineno or 0), doc)
        for node in ast.walk(ast.parse(text, path))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        and (doc := ast.get_docstring(node))
        and len(node.body) > 1
    }


def _leading_comments(path: str, text: str, symbols: tuple[Symbol, ...]) -> dict[int, tuple[range, str]]:
    language, lines = language_of(path, text), text.split("\n")
    assert language
    spans = {symbol.line: range(comment_start(language, lines, symbol.start), symbol.start) for symbol in symbols}
    return {
        line: (span, _COMMENT_MARKS.sub("", "\n".join(lines[span.start : span.stop])))
        for line, span in spans.items()
        if span
    }
