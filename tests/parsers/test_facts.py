"""The facts that are easy to get wrong, language by language."""

import gc
import random
from contextlib import suppress

import pytest

from caretd_index.indexing.document import Document
from caretd_parsers import language_named, language_of, parse
from caretd_parsers.grammar.resolution import Inheritance
from caretd_parsers.lowering.type_text import read_type_text as written
from caretd_parsers.model.bindings import COLUMN_BITS, Bindings
from caretd_parsers.model.expressions import TUPLE, Call, Name, built_in, last_name
from tests.support.samples import sample_of


def sample_facts(name):
    language = language_named(name)
    return parse(language, sample_of(language))


@pytest.mark.parametrize(
    ("language", "name", "expected"),
    [
        ("python", "Shelf.storage", {"kind": "field", "type": written("Storage")}),
        ("python", "Shelf.cache", {"value": Call(Name("Cache"), (Name("key"),))}),
        ("python", "Shelf.count", {"kind": "property", "doc": "How many there are."}),
        ("python", "Shelf.fetch", {"signature": "async def fetch(self, key: str, fallback: T | None = None) -> T"}),
        ("python", "Shelf.empty", {"static": True}),
        ("javascript", "Crate.open", {"kind": "method", "owner": "Crate"}),
        ("go", "Shelf", {"kind": "class", "bases": (written("Base"),)}),
        ("go", "Shelf.Fetch", {"type": built_in(TUPLE, Name("T"), Name("error")), "owner": "Shelf"}),
        ("go", "Large", {"kind": "constant", "type": written("Size")}),
        (
            "java",
            "Shelf",
            {"bases": (written("Base<T>"), written("Countable"), written("Closeable")), "doc": "Holds anything."},
        ),
        ("java", "Shelf.Entry.items", {"kind": "field", "type": written("List<Item>")}),
        ("rust", "Item", {"kind": "interface", "bases": (written("Named"), written("Clone"))}),
        ("rust", "Shelf.new", {"static": True, "private": False, "type": written("Self")}),
        ("rust", "Shelf.fmt", {"static": False, "private": False}),
        ("rust", "Shelf.items", {"private": True, "type": written("HashMap<String, T>")}),
        ("rust", "stock", {"kind": "function", "signature": "macro_rules! stock"}),
        ("c", "shelf.on_sale", {"kind": "field"}),
        ("c", "shelf.weight", {"kind": "field"}),
        ("c", "entry_t", {"kind": "class", "signature": "typedef struct {...} entry_t"}),
        ("c", "shelf_fetch", {"kind": "function", "type": written("item"), "private": True}),
        ("cpp", "stock.Shelf", {"bases": (written("Base<T>"), written("shop::Countable")), "doc": "Holds anything."}),
        ("cpp", "stock.Shelf.low_", {"private": True}),
        ("cpp", "stock.Shelf.Empty", {"private": False, "static": True}),
        ("cpp", "stock.Crate.Crate", {"kind": "constructor", "owner": "Crate"}),
        ("csharp", "Shelf.Label", {"kind": "constant", "static": True}),
        ("csharp", "Shelf.FetchAsync", {"type": written("Task<T>"), "doc": "Looks nearby first."}),
        ("csharp", "ShelfExtensions.IsEmpty", {"owner": "Shelf"}),
    ],
)
def test_a_symbol_of_the_sample(language, name, expected):
    symbol = next(symbol for symbol in sample_facts(language).symbols if symbol.qualified_name == name)
    assert {field: getattr(symbol, field) for field in expected} == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("use a::{self as b, c::{d, e::*}};", [("a", "", "b"), ("a::c", "d", "d"), ("a::c::e", "*", "")]),
        ("extern crate a as b;", [("a", "", "b")]),
        ("mod m {\n    mod n;\n}", [("self::m::n", "", "n")]),
        ("mod m {\n    use super::{a, b as c, super::d};\n}", [("", "b", "c"), ("super", "d", "d")]),
    ],
)
def test_rust_imports(code, expected):
    assert [(item.module, item.name, item.alias) for item in parse(language_named("rust"), code).imports] == expected


def test_rust_binds_a_closures_parameters_inside_a_macro():
    facts = parse(language_named("rust"), "check!(name, |dir: Dir, mut run: Command| {\n    run.go();\n});\n")
    assert [(b.name, b.type.name, b.scope_end >> COLUMN_BITS) for b in facts.bindings] == [
        ("dir", "Dir", 2),
        ("run", "Command", 2),
    ]


@pytest.mark.parametrize(
    ("language", "code", "expected"),
    [
        ("c", "SHOP_API const char *name(void);\nDWORD WINAPI run(void *data);", ["name", "run"]),
        ("c", "void f(void) {\n  x = container_of(p, struct a, b);\n}", ["f"]),
        ("c", "#define STEP(x) \\\n  /* first */ \\\n  x++\nint after;", ["STEP", "after"]),
        ("c", "#if A\nvoid f(int a) {\n#else\nvoid f(void) {\n#endif\n}\nint after;", ["f", "after"]),
        ("c", "#if A\nint a;\n#elif B\nint b;\n#else\nint c;\n#endif", ["a", "b", "c"]),
        ("c", "enum e {\n  FIRST_ONE,\n  LAST_ONE\n};", ["e", "e.FIRST_ONE", "e.LAST_ONE"]),
        ("c", "typedef struct a_s { int x; } a_t, *a_p;", ["a_s", "a_s.x", "a_t", "a_p"]),
        (
            "cpp",
            "class A {\n  Q_OBJECT\n public:\n  int f() const SHOP_NOEXCEPT;\n  friend void g();\n};",
            ["A", "A.f"],
        ),
        ("cpp", "struct A {\n  explicit SHOP_CONSTEXPR A(int a) {}\n  SHOP_API ~A();\n};", ["A", "A.A", "A.~A"]),
        ("cpp", "TEST_F(ShelfTest, IsEmpty) {\n}", ["ShelfTest.IsEmpty"]),
        ("csharp", "class A\n#if NEW\n  : B\n#else\n  : C\n#endif\n{\n  int x;\n}", ["A", "A.x"]),
    ],
)
def test_the_preprocessor_does_not_break_declarations(language, code, expected):
    facts = parse(language_named(language), f"\n{code}\n")
    assert ([symbol.qualified_name for symbol in facts.symbols], facts.error_lines) == (expected, ())


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("javascript", "const a = <Fade size={1} in={open}>x</Fade>"),
        ("tsx", "const a = <Fade size={1} in={open}>x</Fade>"),
        ("java", "class A { void f(String @Nullable ... names) {} }"),
        ("kotlin", "@Rule(by = [])\nannotation class A(\n  val groups: Array<String> = [],\n)"),
        ("kotlin", 'class A(\n  @Value($$"${port:#{null}}") val port: Int,\n)'),
    ],
)
def test_valid_code_that_a_grammar_lacks_is_read(language, code):
    assert parse(language_named(language), f"{code}\n").error_lines == ()


def test_a_macro_that_is_a_statement_stays_a_call():
    text = "void f(void) {\n  if (full) SHOP_LOG(1);\n  x = (int) SHOP_MAX(2);\n}\n"
    document = Document("f.c", text, parse(language_named("c"), text))
    assert (document.called_names, document.facts.has_errors) == ({"SHOP_LOG", "SHOP_MAX"}, False)


DECORATED = {
    "a.py": '@get("/x", name="b")\ndef f(): ...',
    "A.java": 'class A { @get("/x") void f() {} }',
    "a.kt": 'class A {\n  @get2("/x")\n  fun f() {}\n}',
    "a.cs": 'class A { [get("/x")] void f() {} }',
    "a.php": '<?php class A { #[get("/x")]\n function f() {} }',
    "a.swift": 'class A { @get("/x") func f() {} }',
    "a.rs": '#[get("/x")]\nfn f() {}',
    "a.scala": 'class A { @get("/x") def f() = 1 }',
    "a.ts": 'class A { @get("/x") f() {} }',
}


@pytest.mark.parametrize("path", DECORATED)
def test_a_decorator_is_a_call_with_its_literals(path):
    (decorator,) = parse(language_of(path), DECORATED[path]).symbols[-1].decorators
    assert (last_name(decorator)[:3], decorator.arguments[0].text) == ("get", "/x")


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "send(1, 2, 3, 'a', to=['b', 'c', 'd', 'e'], body=f'{x}')"),
        ("a.rb", 'send(1, 2, 3, :a, to: ["b", "c", "d", "e"], body: "#{x}")'),
        ("a.php", "<?php send(1, 2, 3, 'a', to: ['b', 'c', 'd', 'e'], body: \"{$x}\");"),
    ],
)
def test_a_call_keeps_all_of_its_arguments_and_keywords(path, source):
    occurrences = parse(language_of(path), source).occurrences
    *_, fourth, listed, body = occurrences.unpacked(occurrences.rows[0].item()).expression.arguments
    assert (fourth.text, listed.label, body.label, body.value.text) == ("a", "to", "body", None)
    assert [each.text for each in listed.value.contents[0].options] == ["b", "c", "d", "e"]


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "send({'to': 'b', key: 'c', 'tags': ['d', 'e'], **rest})"),
        ("a.rb", 'send({ to: "b", key => "c", "tags" => %w[d e], **rest })'),
        ("a.php", "<?php send(['to' => 'b', $key => 'c', 'tags' => ['d', 'e'], ...$rest]);"),
    ],
)
def test_a_map_keeps_the_entries_whose_keys_are_strings(path, source):
    occurrences = parse(language_of(path), source).occurrences
    to, tags = occurrences.unpacked(occurrences.rows[0].item()).expression.arguments[0].entries
    assert (to.label, to.value.text, tags.label) == ("to", "b", "tags")
    assert [each.text for each in tags.value.contents[0].options] == ["d", "e"]
    assert len(occurrences.rows) == 3


@pytest.mark.parametrize(
    ("path", "source", "implicit"),
    [
        ("a.py", "class A:\n  def __len__(self): ...\n  def size(self): ...", ["__len__"]),
        ("a.rb", "class A\n def +(b); end\n def [](at); end\n def to_s; end\n def size; end\nend", ["+", "[]", "to_s"]),
        (
            "a.php",
            "<?php class A { function __get($a) {} function offsetGet($a) {} function size() {} }",
            ["__get", "offsetGet"],
        ),
        ("a.ts", "class A { [Symbol.iterator]() {} toString() {} size() {} }", ["[Symbol.iterator]", "toString"]),
        ("A.java", "class A { It iterator() {} void close() {} int size() {} }", ["iterator", "close"]),
        ("a.kt", "class A {\n operator fun plus(b: A) = b\n fun size() = 1\n}", ["plus"]),
        ("a.scala", "class A { def +(b: A) = b; def unapply(b: A) = b; def size = 1 }", ["+", "unapply"]),
        (
            "a.cs",
            "class A { int this[int at] => 1; static A operator -(A a) => a; int Size() => 1; }",
            ["this", "operator"],
        ),
        ("a.swift", "struct A {\n func makeIterator() {}\n func size() {}\n}", ["makeIterator"]),
        ("a.lua", "function A.__add(a, b) end\nfunction A.size() end", ["__add"]),
        ("a.ex", "defmodule A do\n def sigil_a(a, b), do: a\n def size(a), do: a\nend", ["sigil_a"]),
    ],
)
def test_a_language_says_which_members_its_syntax_calls(path, source, implicit):
    language = language_of(path)
    symbols = parse(language, source).symbols
    assert [symbol.name for symbol in symbols if language.rules.is_called_implicitly(symbol)] == implicit


@pytest.mark.parametrize("seed", range(20))
def test_the_member_order_of_a_python_class_is_the_interpreters(seed):
    chance, classes = random.Random(seed), []
    while len(classes) < 10:
        with suppress(TypeError):  # no order fits these bases
            classes.append(type("C", tuple(chance.sample(classes, min(len(classes), chance.randrange(4)))), {}))
    inheritance = Inheritance(lambda each: [base for base in each.__bases__ if base is not object], None)
    for each in classes:
        assert language_named("python").rules.member_order(each, inheritance) == each.mro()[:-1]


@pytest.mark.parametrize("seed", range(20))
def test_bindings_are_read_and_replaced_by_their_lines(seed):
    chance = random.Random(seed)
    bindings = sample_facts(chance.choice(["python", "go", "typescript"])).bindings
    every = list(bindings)
    start, end = sorted(chance.randrange(every[-1].line + 3) for _ in range(2))
    assert bindings.between(start, end) == [each for each in every if start <= each.line < end]
    new = [each.moved(start - each.line) for each in chance.sample(every, chance.randrange(3))]
    above, below = [each for each in every if each.line < start], [each for each in every if each.line >= end]
    assert bindings.with_lines(start, end, new) == Bindings.of([*above, *new, *below])


def test_a_parse_leaves_its_tree_to_no_garbage_collector():
    sample_facts("python")
    gc.collect()
    sample_facts("python")
    assert gc.collect() == 0
