"""What is a test, and what a test framework runs for it without any call."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename, dirname
from typing import NamedTuple

from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.purposes import is_test
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.references.occurrences import lines_with
from caretd_parsers.model.facts import CALLABLE_KINDS

_TEST_NAME = re.compile(r"test|Test(?!Main$)|Benchmark|Example|Fuzz")
_TEST_MARK = re.compile(r"[@\[](?:\w+(?:\.|::))*(?:test|\w*Test|TestCase|TestMethod|Fact|Theory|rstest)\b(?!\.)")
_TEST_CALL = re.compile(r"""\s*(?:it|test|specify|describe|context)(?:\.\w+)*[ (]\s*(["'`])(.*?)\1""")
_TEST_FILE = re.compile(r"(^|/)test_[^/]*$|([._-](test|spec)s?|[a-z0-9](Tests?|Spec))\.\w+$|(^|/)tests?\.py$|\.bats$")
_HAS_TEST_CALLS = re.compile(r"""^\s*(?:it|test|describe)(?:\.\w+)*[ (]\s*["'`]""", re.MULTILINE)
_FIXTURE = re.compile(r"@(?:\w+\.)*fixture\b")
_FIXTURE_NAME = re.compile(r"""\bname\s*=\s*["'](\w+)""")
_LINES_TO_ITS_TITLE = 300


class Test(NamedTuple):
    path: str
    name: str = ""  # "" for all that the file holds


def holds_tests(document: Document) -> bool:
    if document.language is None or not document.language.line_comment:
        return False
    if not is_test(document.path):
        return document.language.name == "rust" and "#[test]" in document.text  # they stand beside the code
    if _TEST_FILE.search(document.path):
        return True
    has_functions = any(is_test_function(Definition(document, number)) for number in range(len(document.facts.symbols)))
    return bool(has_functions or _HAS_TEST_CALLS.search(document.text))


def is_test_function(definition: Definition) -> bool:
    symbol = definition.symbol
    if symbol.kind not in CALLABLE_KINDS or symbol.local:
        return False
    is_marked = _TEST_MARK.search(decorators := _decorators_of(definition)) or symbol.signature.startswith("TEST")
    is_named = is_test(definition.document.path) and _TEST_NAME.match(symbol.name) and not _FIXTURE.search(decorators)
    return bool(is_marked or is_named)


def test_around(document: Document, line: int, inside: Definition | None) -> Test | None:
    """The test whose code this is. Some frameworks' tests are closures with a title."""
    while inside:
        if is_test_function(inside):
            return Test(document.path, inside.symbol.qualified_name)
        inside = inside.parent
    if not is_test(document.path):
        return None
    depth = _indentation(document.line(line))
    for at in range(line, max(-1, line - _LINES_TO_ITS_TITLE), -1):
        text = document.line(at)
        if text.strip() and (_indentation(text) < depth or at == line):
            if title := _TEST_CALL.match(text):
                return Test(document.path, title[2])
            depth = _indentation(text)
    return None


def is_fixture(definition: Definition) -> bool:
    return definition.symbol.kind in CALLABLE_KINDS and bool(_FIXTURE.search(_decorators_of(definition)))


def fixture_users(snapshot: Snapshot, fixture: Definition) -> Iterator[Definition | Document]:
    """pytest passes a fixture to whatever names it, or to every test in its reach if it is `autouse`."""
    home, decorators = fixture.document, _decorators_of(fixture)
    is_shared = not holds_tests(home)
    folder = f"{dirname(home.path)}/".lstrip("/") if basename(home.path) == "conftest.py" else ""

    def reaches(document: Document) -> bool:
        return document is home or (is_shared and document.path.startswith(folder))

    if "autouse" in decorators:
        yield from sorted(filter(holds_tests, filter(reaches, snapshot.documents())), key=lambda each: each.path)
        return
    name = renamed[1] if (renamed := _FIXTURE_NAME.search(decorators)) else fixture.symbol.name
    for document, lines in lines_with(snapshot, name):
        for line in lines if reaches(document) else ():
            user, text = document.enclosing(line), document.line(line)
            is_taken = user is not None and any(parameter.name == name for parameter in user.symbol.parameters)
            if is_taken or f'"{name}"' in text or f"'{name}'" in text:
                yield user or document


def _decorators_of(definition: Definition) -> str:
    return "\n".join(definition.document.lines(definition.symbol.start, definition.symbol.line + 1))


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())
