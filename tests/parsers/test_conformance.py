"""What the index relies on, checked for every language folder on its sample, whole and damaged."""

import random
import re
import subprocess
import sys
from itertools import pairwise

import msgspec
import pytest

from caretd_index.references.aliases import kebab_case
from caretd_parsers import all_languages, language_named, language_of, parse
from caretd_parsers.grammar.trees import knows_node
from caretd_parsers.model.expressions import last_name
from caretd_parsers.model.facts import CALLABLE_KINDS, NO_LINE, NO_PARENT, FileFacts
from caretd_parsers.model.occurrences import Role
from tests.support.samples import sample_of, sample_path

each_language = pytest.mark.parametrize("language", all_languages(), ids=lambda language: language.name)
each_programming_language = pytest.mark.parametrize(
    "language",
    [each for each in all_languages() if each.line_comment and not each.is_data],
    ids=lambda language: language.name,
)


def assert_well_formed(facts, text):
    lines = text.split("\n")
    for index, symbol in enumerate(facts.symbols):
        assert NO_PARENT <= symbol.parent < index, symbol
        assert 0 <= symbol.start <= symbol.signature_start <= symbol.line < symbol.end <= len(lines), symbol
        assert symbol.line < symbol.signature_end <= symbol.end, symbol
        assert symbol.qualified_name.endswith(symbol.name), symbol
        assert "\n" not in symbol.signature + symbol.doc, symbol
        assert (symbol.doc_line == NO_LINE) == (not symbol.doc), symbol
    assert all(0 <= item.start < item.end <= len(lines) for item in facts.imports)
    assert all(
        0 <= binding.line < len(lines) and binding.scope_start <= binding.scope_end for binding in facts.bindings
    )
    assert all(one.line <= other.line for one, other in pairwise(facts.bindings))
    places = facts.occurrences.rows[["line", "column"]].tolist()
    assert places == sorted(places)
    assert all(column < len(lines[line]) or line in facts.error_lines for line, column in places)
    assert all(one.end <= other.start for one, other in pairwise(facts.chunks))
    assert all(chunk.start < chunk.end and NO_PARENT <= chunk.symbol < len(facts.symbols) for chunk in facts.chunks)
    covered = {line for chunk in facts.chunks for line in range(chunk.start, chunk.end)}
    assert [number for number, line in enumerate(lines) if line.strip() and number not in covered] == []


@each_language
def test_a_language_is_found_by_file_name_and_by_its_own_name(language):
    assert language_of(sample_path(language).stem, sample_of(language)) is language
    assert language_named(language.name) is language
    assert all(suffix == suffix.lower() and suffix.startswith(".") for suffix in language.suffixes)


@pytest.mark.parametrize("claim", ["suffixes", "file_names", "interpreters", "editor_ids"])
def test_no_two_languages_claim_the_same_files(claim):
    claimed = [key for language in all_languages() for key in getattr(language, claim)]
    assert len(claimed) == len(set(claimed))


@each_language
def test_the_sample_gives_well_formed_facts(language):
    text = sample_of(language)
    facts, lines = parse(language, text), text.split("\n")
    assert (facts.language, facts.error_lines) == (language.name, ())
    assert facts.symbols or (facts.regions and all(region.is_in_template for region in facts.regions))
    assert_well_formed(facts, text)
    for symbol in facts.symbols[language.has_components :]:  # a component's own name is that of its file
        assert symbol.name
        assert symbol.name in lines[symbol.line][symbol.column :], symbol
        assert symbol.name in symbol.signature, symbol
        assert not symbol.doc or symbol.doc in lines[symbol.doc_line], symbol
        if symbol.parent != NO_PARENT:
            assert symbol.qualified_name.startswith(facts.symbols[symbol.parent].qualified_name), symbol
    implicit = {"it", "$0", "this", "value", "_1", *language.self_names}
    declared = [binding for binding in facts.bindings if binding.declares and binding.name not in implicit]
    assert all(lines[binding.line].startswith(binding.name, binding.column) for binding in declared)
    assert all(binding.visible_from <= binding.scope_end for binding in facts.bindings)
    for line, column, length, _, expression in map(facts.occurrences.unpacked, facts.occurrences.rows.tolist()):
        name = lines[line][column : column + length]
        assert re.fullmatch(r"[$@#~]*[\w.-]+[?!=]?|operator.*", name)
        meant = getattr(expression, "name", None) or last_name(expression) or name
        renamed = (item.name for item in facts.imports if item.alias == name)
        unnamed = (*language.self_names, *language.super_names)  # as an enum's constant calls its constructor
        assert (
            meant in (name, *unnamed, *language.rules.declared_names(name, Role.CALL), *renamed)
            or kebab_case(meant) == name
        )


@each_programming_language
def test_every_rule_is_for_a_node_of_the_grammar(language):
    grammars = [other.grammar for other in all_languages() if other.family == language.family]
    types = {*language.grammar.rules, *language.grammar.contextual}
    assert [type for type in types if not any(knows_node(grammar, type) for grammar in grammars)] == []


@each_programming_language
def test_the_sample_gives_every_kind_of_fact(language):
    facts = parse(language, sample_of(language))
    assert any(symbol.kind in CALLABLE_KINDS for symbol in facts.symbols)
    assert any(symbol.doc for symbol in facts.symbols)
    assert facts.imports
    assert facts.bindings
    assert len(facts.occurrences.rows)


@each_language
def test_facts_survive_msgpack(language):
    facts = parse(language, sample_of(language))
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(facts), type=FileFacts) == facts


@each_language
@pytest.mark.parametrize(
    "text",
    ["", "\n\n", "\0", "名前 = '😀", "\ud800 x", "(" * 3000, "{" * 1000 + "}" * 1000, "a." * 3000],
    ids=["empty", "blank", "nul", "cjk", "surrogate", "open", "deep", "chain"],
)
def test_any_text_parses(language, text):
    assert_well_formed(parse(language, text), text)


@each_language
def test_a_damaged_sample_still_gives_well_formed_facts(language):
    sample, chance = sample_of(language), random.Random(1)
    for _ in range(120):
        start = chance.randrange(len(sample))
        end = chance.choice([start, start + chance.randrange(40), len(sample)])
        text = sample[:start] + chance.choice(["", "", *"(){}[]<>\"'.,:é\n"]) + sample[end:]
        assert_well_formed(parse(language, text), text)


def test_listing_the_languages_loads_no_grammar():
    script = "import sys, caretd_parsers as p; p.all_languages(); print([m for m in sys.modules if 'sitter' in m])"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
