"""What is a test, and what a test framework runs for it without any call."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename, dirname
from typing import NamedTuple

from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import lines_with
from caretd_index.indexing.purposes import is_test
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.indexing.usage import calls_between
from caretd_parsers.model.expressions import Call, Labelled, Literal, Member, last_name, named_by, path_of
from caretd_parsers.model.facts import CALLABLE_KINDS

_TEST_NAME = re.compile(r"test|Test(?!Main$)|Benchmark|Example|Fuzz")
_TEST_MARK = re.compile(r"(?:test|rstest|\w*Test|TestCase|TestMethod|Fact|Theory)(?:Attribute)?")
_TITLED = frozenset({"it", "test", "specify", "describe", "context"})  # calls that take a title and a closure
_TEST_FILE = re.compile(r"(^|/)test_[^/]*$|([._-](test|spec)s?|[a-z0-9](Tests?|Spec))\.\w+$|(^|/)tests?\.py$|\.bats$")
_SET_UP = re.compile(r"set_?up|before|TestInitialize", re.IGNORECASE)
_MEMOISED = frozenset({"let", "let!", "subject"})  # RSpec's
_MAX_NAMESAKES = 50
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
    titled = _title_around(document, line)
    return Test(document.path, titled[1]) if titled else None


def test_lines(document: Document, line: int) -> tuple[int, int] | None:
    """The lines of the test that holds this one."""
    inside = document.enclosing(line)
    while inside and not is_test_function(inside):
        inside = inside.parent
    if inside:
        return inside.symbol.start, inside.symbol.end
    if (titled := _title_around(document, line)) is None or titled[2] not in ("it", "test", "specify"):
        return None
    return _block_at(document, titled[0])


def set_up_lines(document: Document, line: int) -> list[tuple[int, int]]:
    """The titles of the suites around a titled test, and their calls such as `beforeEach` and `let`, in order."""
    spans, indent = list[tuple[int, int]](), document.least_indent(line, line)
    rows = calls_between(document, 0, line)[::-1]
    for at, name in zip(rows["line"].tolist(), document.names_of(rows), strict=True):
        if name in _TITLED and document.least_indent(at, at) < indent:
            spans.append((at, at + 1))
            indent = document.least_indent(at, at)
        elif (_SET_UP.match(name) or name in _MEMOISED) and document.least_indent(at, at) == indent:
            spans.append(_block_at(document, at))
    return sorted(set(spans))


def _block_at(document: Document, start: int) -> tuple[int, int]:
    """A line, with those that are indented under it and the one that closes them."""
    indent, later = document.least_indent(start, start), range(start + 1, document.line_count)
    end = next((at for at in later if document.line(at).strip() and document.least_indent(at, at) <= indent), start)
    return start, end + 1 if document.least_indent(start + 1, end - 1) > indent else start + 1


def fixtures_of(snapshot: Snapshot, document: Document, line: int) -> Iterator[Definition]:
    """What sets up the test that starts on this line: its suite's set-up, and the fixtures that it takes."""
    if (test := document.enclosing(line)) is None:
        return
    for each in test.parent.children if test.parent else document.children():
        names = (each.symbol.name, *map(last_name, each.symbol.decorators))
        yield from [each] if each.symbol.kind in CALLABLE_KINDS and any(map(_SET_UP.match, names)) else ()
    for parameter in test.symbol.parameters:
        fixtures = (each for each in snapshot.definitions(parameter.name, _MAX_NAMESAKES) if is_fixture(each))
        reaching = [each for each in fixtures if document.path.startswith(dirname(each.document.path))]
        yield from sorted(reaching, key=lambda each: (each.document is not document, -len(each.document.path)))[:1]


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


def _title_around(document: Document, line: int) -> tuple[int, str, str] | None:
    titles = list(_titles(document, line - _LINES_TO_ITS_TITLE, line + 1)) if is_test(document.path) else []
    around = (
        t
        for t in titles[::-1]
        if t[0] == line or document.least_indent(t[0], t[0]) < document.least_indent(t[0] + 1, line)
    )
    return next(around, None)


def _titles(document: Document, start: int, end: int) -> Iterator[tuple[int, str, str]]:
    """The line, the title and the first word of each call such as `it("adds", ...)` or `test.only("adds", ...)`."""
    occurrences = document.facts.occurrences
    for line, _, _, _, call in map(occurrences.unpacked, calls_between(document, start, end).tolist()):
        if isinstance(call, Call) and call.arguments and not _TITLED.isdisjoint(path_of(call.callee)[:1]):
            title = call.arguments[0]
            yield from (
                [(line, title.text, path_of(call.callee)[0])] if isinstance(title, Literal) and title.text else ()
            )
