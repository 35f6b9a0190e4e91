"""What is a test, and what a test framework runs for it without any call."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from posixpath import basename, dirname
from typing import NamedTuple

from caretd_index.frameworks.supported.pytest import FRAMEWORK, FixtureLinker, fixture_name
from caretd_index.frameworks.wiring import Wiring
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.purposes import is_test
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.indexing.usage import calls_between
from caretd_index.references.walks import Place
from caretd_index.semantics.facade import Semantics
from caretd_parsers.model.expressions import Call, Labelled, Literal, Member, last_name, named_by, path_of
from caretd_parsers.model.facts import CALLABLE_KINDS

_TEST_NAME = re.compile(r"test|Test(?!Main$)|Benchmark|Example|Fuzz")
_TEST_MARK = re.compile(r"(?:test|rstest|\w*Test|TestCase|TestMethod|Fact|Theory)(?:Attribute)?")
_TITLED = frozenset({"it", "test", "specify", "describe", "context"})  # calls that take a title and a closure
_TEST_FILE = re.compile(r"(^|/)test_[^/]*$|([._-](test|spec)s?|[a-z0-9](Tests?|Spec))\.\w+$|(^|/)tests?\.py$|\.bats$")
_SET_UP = re.compile(r"set_?up|before|TestInitialize", re.IGNORECASE)
_MEMOISED = frozenset({"let", "let!", "subject"})  # RSpec's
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


def places_of(snapshot: Snapshot, tests: Sequence[Test]) -> Iterator[tuple[Test, Place]]:
    """Where the name of each stands, or the call that has its title. The tests come file by file."""
    for path, in_file in groupby((each for each in tests if each.name), lambda each: each.path):
        if document := snapshot.document(path):
            titles = _titles(document, 0, document.line_count)
            places = {title: (line, max(document.line(line).find(word), 0), len(word)) for line, title, word in titles}
            places |= {s.qualified_name: (s.line, s.column, len(s.name)) for s in document.facts.symbols}
            yield from ((each, (document, *places[each.name])) for each in in_file if each.name in places)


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


def fixtures_of(semantics: Semantics, document: Document, line: int) -> Iterator[Definition]:
    """What sets up the test that starts on this line: its suite's set-up, and the fixtures that it takes."""
    if (test := document.enclosing(line)) is None:
        return
    for each in test.parent.children if test.parent else document.children():
        names = (each.symbol.name, *map(last_name, each.symbol.decorators))
        yield from [each] if each.symbol.kind in CALLABLE_KINDS and any(map(_SET_UP.match, names)) else ()
    linker = FixtureLinker(Wiring(semantics, [FRAMEWORK]))
    for parameter in test.symbol.parameters if document.summary.language == "python" else ():
        yield from linker.fixtures(document, test, parameter.name)[0][:1]


def is_fixture(definition: Definition) -> bool:
    return bool(fixture_name(definition))


def is_registered(definition: Definition) -> bool:
    """Whether a decorator may hand it to a framework, as a route or a command."""
    symbol = definition.symbol
    return symbol.kind in CALLABLE_KINDS and any(isinstance(named_by(each), Member) for each in symbol.decorators)


def files_using_unasked(snapshot: Snapshot, fixture: Definition) -> list[Document]:
    """pytest runs an `autouse` fixture for every test in its reach."""
    home, calls = fixture.document, (each for each in fixture.symbol.decorators if isinstance(each, Call))
    if not any(isinstance(each, Labelled) and each.label == "autouse" for call in calls for each in call.arguments):
        return []
    if holds_tests(home):
        return [home]
    folder = f"{dirname(home.path)}/".lstrip("/") if basename(home.path) == "conftest.py" else ""
    inside = (each for each in snapshot.documents() if each.path.startswith(folder) and is_test(each.path))
    return sorted(filter(holds_tests, inside), key=lambda each: each.path)


def tests_served_by(snapshot: Snapshot, paths: Iterable[str]) -> set[str]:
    """Tests get the fixtures of a `conftest.py` above them without importing it."""
    folders = tuple(each.removesuffix("conftest.py") for each in paths if basename(each) == "conftest.py")
    served = (each.path for each in snapshot.documents() if each.path.startswith(folders)) if folders else ()
    return set(filter(is_test, served))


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
