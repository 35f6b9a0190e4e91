"""Parsing the edited declaration alone gives the facts of a fresh parse, or declines."""

import random
import re

import pytest

from caretd_parsers import all_languages, language_named, parse
from caretd_parsers.syntax.fragments import fragment_at
from tests.parsers.test_reparsing import long_sample, unpacked

PYTHON = language_named("python")
PATCHED = [each for each in all_languages() if each.is_program and each.grammar.is_spliced and not each.compose]


def patched(language, text, line, new_line):
    lines, facts = text.split("\n"), parse(language, text)
    fragment = fragment_at(language, lines, facts, line)
    if not (fragment and fragment.check(parse(language, fragment.text(lines), facts.imports))):
        return None
    lines[line] = new_line
    return fragment.patched(parse(language, fragment.text(lines), facts.imports))


def retyped(lines, at, chance):
    line = lines[at]
    indent = line[: len(line) - len(line.lstrip())]
    longer_word = re.sub(r"[a-z]{3,}(?!.*[a-z]{3})", r"\g<0>x", line, count=1)
    return chance.choice([indent + chance.choice(lines).strip(), longer_word, longer_word, indent, line + " "])


@pytest.mark.parametrize("language", PATCHED, ids=lambda language: language.name)
def test_valid_edits_of_one_line_give_the_facts_of_a_fresh_parse(language):
    text, chance, compared = long_sample(language), random.Random(5), 0
    lines = text.split("\n")
    for at in chance.choices([at for at, line in enumerate(lines) if line[:1].isspace()], k=60):
        new_line = retyped(lines, at, chance)
        if facts := patched(language, text, at, new_line):
            expected = parse(language, "\n".join([*lines[:at], new_line, *lines[at + 1 :]]))
            if not expected.has_errors:
                compared += 1
                assert unpacked(facts) == unpacked(expected), (at, new_line)
    assert compared >= 5


SHOP = """from typing import cast as narrowed

class Shop:
    def open(self):
        self.till = Till()
        count = 1

    def close(self):
        '''Ends the day.'''
        self.till = None
"""


@pytest.mark.parametrize(
    ("line", "new_line"),
    [
        (4, "        self.till = Drawer()"),
        (5, "        count = narrowed(Till, 1)"),
        (9, "        self.till = None  # x"),
    ],
)
def test_a_value_is_patched_with_the_imports_of_its_file(line, new_line):
    lines = SHOP.split("\n")
    lines[line] = new_line
    assert unpacked(patched(PYTHON, SHOP, line, new_line)) == unpacked(parse(PYTHON, "\n".join(lines)))


@pytest.mark.parametrize(
    "new_line",
    ["        self.count = 1", "    count = 1", "        import os", "    def other(self): pass", "        "],
)
def test_an_edit_that_declares_something_or_moves_an_end_is_declined(new_line):
    assert patched(PYTHON, SHOP, 5, new_line) is None


def test_a_half_typed_line_is_repaired_inside_its_function():
    facts = patched(PYTHON, SHOP, 5, "        count = self.till.")
    assert (facts.error_lines, facts.symbols) == ((5,), parse(PYTHON, SHOP).symbols)
