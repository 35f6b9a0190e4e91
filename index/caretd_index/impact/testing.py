"""What is a test, and what a test framework runs for it without any call."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename, dirname
from typing import NamedTuple

from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.purposes import is_test
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.indexing.usage import calls_between
from caretd_index.references.occurrences import lines_with
from caretd_parsers.model.expressions import Call, Labelled, Literal, Member, last_name, named_by, path_of
from caretd_parsers.model.facts import CALLABLE_KINDS

_TEST_NAME = re.compile(r"test|Test(?!Main$)|Benchmark|Example|Fuzz")
_TEST_MARK = re.compile(r"(?:test|rstest|\w*Test|TestCase|TestMethod|Fact|Theory)(?:Attribute)?")
_TITLED = frozenset({"it", "test", "specify", "describe", "context"})  # calls that take a title and a closure
_TEST_FILE = re.compile(r"(^|/)test_[^/]*$|([._-](test|spec)s?|[a-z0-9](Tests?|Spec))\.\w+$|(^|/)tests?\.py$|\.bats$")
_LINES_TO_ITS_TITLE = 300


class Test(NamedTuple):
    """A test that can be run."""

    path: str
    name: str = ""  # "" for all that the file holds


def holds_tests(document: Document) -> bool:
    if document.language is None or not document.language.line_comment:
        return False
    symbols = (Definition(document, number) for number in range(document.summary.symbols))
    if not is_test(document.path):
        return document.language.name == "rust" and any(map(is_test_function, symbols))  # they stand beside the code
    if _TEST_FILE.search(document.path):
        return True
    return any(map(is_test_function, symbols)) or any(_titles(document, 0, document.line_count))


def is_test_function(definition: Definition) -> bool:
    symbol = definition.symbol
    if symbol.kind not in CALLABLE_KINDS or symbol.local:
        return False
    is_marked = any(_TEST_MARK.fullmatch(last_name(each)) for each in symbol.decorators)
    is_named = is_test(definition.document.path) and _TEST_NAME.match(symbol.name) and not is_fixture(definition)
    return bool(is_marked or is_named or symbol.signature.startswith("TEST"))


def test_around(document: Document, line: int, inside: Definition | None) -> Test | None:
    """The test whose code this is. Some frameworks' tests are closures with a title."""
    while inside:
        if is_test_function(inside):
            return Test(document.path, inside.symbol.qualified_name)
        inside = inside.parent
    if not is_test(document.path):
        return None
    for at, title in reversed(list(_titles(document, max(0, line - _LINES_TO_ITS_TITLE), line + 1))):
        if at == line or document.least_indent(at, at) < document.least_indent(at + 1, line):
            return Test(document.path, title)
    return None


def is_fixture(definition: Definition) -> bool:
    return any(last_name(each) == "fixture" for each in definition.symbol.decorators)


def is_registered(definition: Definition) -> bool:
    """Whether a decorator may hand it to a framework, as a route or a command."""
    symbol = definition.symbol
    return symbol.kind in CALLABLE_KINDS and any(isinstance(named_by(each), Member) for each in symbol.decorators)


def fixture_users(snapshot: Snapshot, fixture: Definition) -> Iterator[Definition | Document]:
    """pytest passes a fixture to whatever names it, or to every test in its reach if it is `autouse`."""
    home, calls = fixture.document, (each for each in fixture.symbol.decorators if isinstance(each, Call))
    options = {each.label: each.value for call in calls for each in call.arguments if isinstance(each, Labelled)}
    is_shared = not holds_tests(home)
    folder = f"{dirname(home.path)}/".lstrip("/") if basename(home.path) == "conftest.py" else ""

    def reaches(document: Document) -> bool:
        return document is home or (is_shared and document.path.startswith(folder))

    if "autouse" in options:
        yield from sorted(filter(holds_tests, filter(reaches, snapshot.documents())), key=lambda each: each.path)
        return
    name = (renamed.text if isinstance(renamed := options.get("name"), Literal) else "") or fixture.symbol.name
    for document, lines in lines_with(snapshot, name):
        for line in lines if reaches(document) else ():
            user, text = document.enclosing(line), document.line(line)
            is_taken = user is not None and any(parameter.name == name for parameter in user.symbol.parameters)
            if is_taken or f'"{name}"' in text or f"'{name}'" in text:
                yield user or document


def _titles(document: Document, start: int, end: int) -> Iterator[tuple[int, str]]:
    """The line and the title of each call such as `it("adds", ...)` or `test.only("adds", ...)`."""
    occurrences = document.facts.occurrences
    for line, _, _, _, call in map(occurrences.unpacked, calls_between(document, start, end).tolist()):
        if isinstance(call, Call) and call.arguments and not _TITLED.isdisjoint(path_of(call.callee)[:1]):
            title = call.arguments[0]
            yield from [(line, title.text)] if isinstance(title, Literal) and title.text else ()
