"""Valid code that is newer than a grammar, or that it reads in an odd way, is no problem."""

import pytest

from caretd_index.git.changes import FileChange
from caretd_index.ide import Analysis
from tests.support.workspaces import snapshot_of

OPENINGS = {"go": "package m\n", "php": "<?php\n", "java": "package m;\n", "py": "x = 1\n", "ts": "", "js": ""}
VALID = [
    ("go", 'func f(x int) { _, _, _, _ = new(x+1), new("a"), new(int64(x)), new(true) }'),
    ("go", "func f() { _, _, _ = new([]int{1}), new(map[string]int{}), new([]struct{}) }"),
    ("go", "type L struct{}\nfunc (l L) Map[T any](x T) {}"),
    ("php", '(void) strlen("a");'),
    ("php", "class A { function __construct(final public int $x) {} }"),
    ("java", "import module java.base;"),
    ("java", "class A { A(int x) {} }\nclass B extends A {\n B(int x) {\n x++;\n super(x);\n }\n}"),
    ("java", "class A { void f(Object o) { switch (o) { case Integer _, Long _ -> {} default -> {} } } }"),
    ("java", "class A { void f(Object o) { switch (o) { case final String s -> {} default -> {} } } }"),
    ("java", "class A { void f(String @Deprecated ... a) {} }"),
    ("py", "lazy import json\nlazy from os import path"),
    ("py", "type A[T: int, *Ts, **P] = tuple[T, *Ts, P]"),
    ("ts", "abstract class A { abstract override x: number }"),
    ("js", 'import defer * as n from "n";'),
    ("js", "export const A = ({ Fade, open }) => <Fade size={1} in={open} />"),
    ("js", "class A { accessor x = 1 }"),
]
BROKEN = [
    ("go", "func f() { _ = 1 + }"),
    ("php", "echo 1 +;"),
    ("java", "class A { int x = 1 +; }"),
    ("py", "type A[T: Gone] = list[T]"),
    ("js", "let x = 1 +;"),
]


async def problems_of(suffix, code):
    path, opening = f"a.{suffix}", OPENINGS[suffix]
    before, after = (snapshot_of({path: text, "go.mod": "module m\n"}) for text in (opening, f"{opening}{code}\n"))
    return (await Analysis(after).check([FileChange(before.document(path), after.document(path))])).problems


@pytest.mark.parametrize(("suffix", "code"), VALID)
async def test_valid_code_has_no_problem(suffix, code):
    assert await problems_of(suffix, code) == []


@pytest.mark.parametrize(("suffix", "code"), BROKEN)
async def test_broken_code_beside_it_has_one(suffix, code):
    assert len(await problems_of(suffix, code)) == 1
