"""Half-typed code costs none of the declarations around it."""

import pytest

from caretd_parsers import language_named, parse, reparse
from caretd_parsers.model.bindings import COLUMN_BITS
from caretd_parsers.model.expressions import Call, Member, Name
from tests.support.samples import sample_of

# A statement in each sample; the unfinished line goes above it.
PLACES = {
    "c": "entry_t entries[4];",
    "cpp": "Cursor cursor(",
    "csharp": "using Cursor cursor",
    "go": "for name, each := range",
    "java": "for (T item : items)",
    "javascript": "this.cache = new Cache",
    "python": "self.cache = Cache(key)",
    "rust": "let (head, tail)",
    "tsx": "const [open, setOpen]",
}
UNFINISHED = ["a.", "a.b(", "a.b(c, ", "x = f(g(", "x = [1, ", "x = ", 'f("abc', "f(a.)", "if (a.", "a.b(c)."]


def outline(facts):
    return [(symbol.qualified_name, symbol.kind) for symbol in facts.symbols]


def with_line(text, above, typed):
    lines = text.split("\n")
    at = next(number for number, line in enumerate(lines) if above in line)
    lines.insert(at, lines[at].removesuffix(lines[at].lstrip()) + typed)
    return "\n".join(lines), at


@pytest.mark.parametrize("typed", UNFINISHED)
@pytest.mark.parametrize("name", PLACES)
def test_an_unfinished_statement_loses_no_symbol_and_no_local(name, typed):
    language = language_named(name)
    sample = sample_of(language)
    whole = parse(language, sample)
    text, line = with_line(sample, PLACES[name], typed)
    for facts in (parse(language, text), reparse(language, sample, whole, text)):
        assert outline(facts) == outline(whole)
        in_scope = {
            binding.name for binding in facts.bindings if binding.line < line <= binding.scope_end >> COLUMN_BITS
        }
        assert in_scope >= {
            binding.name for binding in whole.bindings if binding.line < line <= binding.scope_end >> COLUMN_BITS
        }


@pytest.mark.parametrize(
    ("name", "header", "typed"),
    [
        ("c", "for (int at = 0; at < shelf->high; at++) {", "if (shelf->"),
        ("cpp", "for (const auto &entry : entries_) {", "while (storage_->Has("),
        ("go", "for name, each := range s.items {", "if s."),
        ("java", "for (T item : items) {", "if (storage."),
        ("java", "for (T item : items) {", "if (key != null\n        && has(storage."),
        ("python", "for index, item in enumerate(self.items):", "for item in self.load("),
        ("rust", "match tail.size() {", "match tail."),
    ],
)
def test_a_header_that_is_being_retyped_keeps_its_block(name, header, typed):
    language = language_named(name)
    sample = sample_of(language)
    assert header in sample
    whole, facts = parse(language, sample), parse(language, sample.replace(header, typed))
    assert outline(facts) == outline(whole)
    assert max(s.end for s in facts.symbols) == max(s.end for s in whole.symbols) + typed.count("\n")


@pytest.mark.parametrize(("name", "typed"), [("python", '"""Half a'), ("javascript", "x = `a"), ("java", "/* half")])
def test_an_unclosed_long_literal_ends_with_its_line(name, typed):
    language = language_named(name)
    sample = sample_of(language)
    text, line = with_line(sample, PLACES[name], typed)
    facts = parse(language, text)
    assert outline(facts) == outline(parse(language, sample))
    assert line in facts.error_lines


def test_valid_code_is_left_alone():
    facts = parse(language_named("go"), "package a\n\nfunc f() {\n\tx := a.\n\t\tb().\n\t\tc()\n}\n")
    assert (facts.has_errors, next(iter(facts.bindings)).value) == (
        False,
        Call(Member(Call(Member(Name("a"), "b")), "c")),
    )


def test_indentation_that_would_crash_the_grammar_gives_only_chunks():
    text = "".join(f"{' ' * depth}if a:\n" for depth in range(600))
    facts = parse(language_named("python"), text)
    assert (facts.has_errors, facts.symbols, facts.chunks[-1].end) == (True, (), 600)
