"""A symbol with several declarations is listed at the one that has the code."""

import pytest

from caretd_index.ide import Analysis, Subject
from tests.support.workspaces import files_of, snapshot_of

FILES = files_of("""
    #- pot.py
    from typing import overload
    def verify(x): ...
    class Pot:
        @property
        def size(self): ...
        @size.setter
        def size(self, value): verify(value)
    @overload
    def scale(x: int) -> int: ...
    @overload
    def scale(x: str) -> str: ...
    def scale(x): verify(x)
    def use(): scale(2)
    #- jug.ts
    function test(x: unknown) {}
    class Jug {
      get size() { return 1; }
      set size(v: number) { test(v); }
    }
    function grow(x: number): void;
    function grow(x: string): void;
    function grow(x: unknown) { test(x); }
    function run() { grow(2); }
""")


@pytest.mark.parametrize(
    ("name", "direction", "lines"),
    [
        ("verify", "callers", ["def size(self, value): verify(value)", "def scale(x): verify(x)"]),
        ("use", "callees", ["def scale(x): verify(x)"]),
        ("test", "callers", ["set size(v: number) { test(v); }", "function grow(x: unknown) { test(x); }"]),
        ("run", "callees", ["function grow(x: unknown) { test(x); }"]),
    ],
)
async def test_a_hierarchy_lists_the_setter_and_the_body(name, direction, lines):
    found = await Analysis(snapshot_of(FILES)).hierarchy(Subject(name), direction, 1)
    assert [each.document.line(each.symbol.symbol.line).strip() for each in found.reached] == lines
