"""Two versions of a file are compared by their tokens, so a formatter changes nothing and every edit shows."""

import asyncio

import pytest

from caretd.features.impact import impact_text
from caretd_index.git.changes import FileChange
from caretd_index.ide import Analysis
from caretd_index.impact import spread
from caretd_index.impact.changed import compare
from caretd_index.indexing.document import Document
from caretd_index.text.tokens import count_tokens
from caretd_parsers import language_of, parse
from caretd_parsers.syntax.tokens import tokens_of
from tests.support.workspaces import snapshot_of


def change_of(path, old, new):
    language = language_of(path)
    versions = [None if text is None else Document(path, text, parse(language, text)) for text in (old, new)]
    return FileChange(*versions, *(tokens_of(language, text or "") for text in (old, new)))


def differences(path, old, new):
    report = compare(change_of(path, old, new))
    symbols = [(each.definition.symbol.qualified_name, each.change) for each in report.symbols]
    return {*symbols, *report.imports, *report.keys, *[("outside", "body")] * report.differs_outside}


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (
            "a.py",
            "def f(a, b='x'): return a, b\n",
            'def f(\n    a,\n    b="x",\n):\n    return (\n        a,\n        b,\n    )\n',
        ),
        (
            "a.py",
            "def f():\n  '''Adds\n  up.'''\n  return f'{a[\"b\"]}'  # why\n",
            'def f():\n    """Adds\n    up."""\n    return f"{a[\'b\']}"\n',
        ),
        ("a.py", "from a import b, c\nimport d\n", "import d\nfrom a import (\n    c,\n    b,\n)\n"),
        (
            "a.ts",
            "const f = (x) => a && b || c;\ntype T = A | B;\n",
            "const f = x =>\n  (a && b) || c\ntype T =\n  | A\n  | B\n",
        ),
        (
            "A.java",
            "class A { int x; int f() { return 1; } }",
            "class A {\n  int x;\n  /** One. */\n  int f() {\n    return 1;\n  }\n}\n",
        ),
        ("a.json", '{"a": 1, "b": [1, 2]}', '{\n  "a": 1,\n  "b": [\n    1,\n    2\n  ]\n}\n'),
    ],
)
def test_a_formatter_changes_no_code(path, old, new):
    assert compare(change_of(path, old, new)).change is None


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        (
            "a.py",
            "def f():\n    if a:\n        b()\n    c()\n",
            "def f():\n    if a:\n        b()\n        c()\n",
            {("f", "body")},
        ),
        ("a.py", "def f(): return (a + b) * c\n", "def f(): return a + b * c\n", {("f", "body")}),
        ("a.py", "X = (a,)\nY = f\n", "X = (a)\nY = f()\n", {("X", "body"), ("Y", "body")}),
        ("a.py", "X = 'a b'\n", "X = 'a  b'\n", {("X", "body")}),
        ("a.py", "def f(a=1): ...\n", "def f(a=2): ...\n", {("f", "signature")}),
        (
            "a.py",
            "class A:\n    def f(s): ...\n",
            "class A:\n    def f(s): ...\n    def g(s): ...\n",
            {("A.g", "added")},
        ),
        (
            "a.py",
            "from a import b, c\n",
            "from z import b\nimport d\n",
            {("b", "body"), ("c", "removed"), ("d", "added")},
        ),
        ("a.py", "run(1)\n", "run(2)\n", {("outside", "body")}),
        (
            "a.ts",
            "function f() {\n  return a\n    * vat;\n}\n",
            "function f() {\n  return a\n    * off;\n}\n",
            {("f", "body")},
        ),
        ("a.c", "void f() { for (;; i) {} }\n", "void f() { for (; i;) {} }\n", {("f", "body")}),
        ("a.vue", "<template><p>a</p></template>\n", "<template><p>b</p></template>\n", {("A", "body")}),
        (
            "package.json",
            '{"name": "a", "deps": {"x": "1", "y": "1"}}',
            '{"name": "a", "deps": {"x": "2", "z": "1"}}',
            {("deps.x", "body"), ("deps.y", "removed"), ("deps.z", "added")},
        ),
        (
            "a.yaml",
            "db:\n  size: 4\n  hosts:\n    - a\n",
            "db:\n  size: 4\n  hosts:\n    - b\n",
            {("db.hosts", "body")},
        ),
        ("a.toml", "[db]\nsize = 4\nport = 1\n", "[db]\nsize = 40\nport = 1\n", {("db.size", "body")}),
        ("requirements.txt", "flask==2\nrich\n", "flask==3\n", {("flask", "body"), ("rich", "removed")}),
        ("a.html", "<p>a</p>\n", "<p>b</p>\n", {("outside", "body")}),
    ],
)
def test_each_edit_shows_where_it_is(path, old, new, expected):
    assert differences(path, old, new) == expected


def impact_of(files, before):
    changes = [change_of(path, old, files.get(path)) for path, old in before.items()]
    snapshot = snapshot_of(files)
    changes = [each._replace(new=snapshot.document(each.path)) for each in changes]
    return asyncio.run(Analysis(snapshot).impact(changes, 2))


def text_of(impact, budget=2000):
    return impact_text(impact, "", "against HEAD", {}, budget, count_tokens)[0]


def test_a_removed_import_affects_what_still_uses_the_name():
    bill = "def total():\n    return rate()\n"
    impact = impact_of({"tax.py": "def rate(): ...\n", "bill.py": bill}, {"bill.py": "from tax import rate\n" + bill})
    assert [repr(each.symbol) for each in impact.affected] == ["bill.py:total"]
    assert "imports removed: rate" in text_of(impact)


def test_what_still_names_a_removed_symbol_is_listed():
    files = {"models.py": "class Book:\n    code = 1\n", "api.py": 'FIELDS = ["isbn"]\n', "a.html": "{{ b.isbn }}\n"}
    impact = impact_of(files, {"models.py": "class Book:\n    isbn = 1\n"})
    assert [(each.name, [m.path for m in each.mentions]) for each in impact.leftovers] == [
        ("isbn", ["a.html", "api.py"])
    ]
    assert "Nothing uses" not in text_of(impact)


def test_removals_and_signatures_are_the_last_to_be_cut():
    added = "".join(f"def new_{n}(): ...\n" for n in range(200))
    impact = impact_of(
        {"a.py": added, "z.py": "def kept(a, b): ...\n"}, {"a.py": "", "z.py": "def kept(a): ...\ndef gone(): ...\n"}
    )
    text = text_of(impact, 150)
    assert text.index("gone, removed") < text.index("kept, signature") < text.index("of 202 changes")


def test_past_its_bound_the_search_answers_with_what_it_has_and_says_so(monkeypatch):
    monkeypatch.setattr(spread, "MAX_STEPS", 30)
    files = {f"m{n}.py": f"def f{n}():\n    return 1\ndef g{n}():\n    f{n}()\n" for n in range(10)}
    impact = impact_of(files, {path: text.replace("return 1", "return 2") for path, text in files.items()})
    assert 0 < len(impact.affected) < 10
    assert "too large to follow" in text_of(impact)
