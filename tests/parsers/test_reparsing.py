"""`reparse` is only a faster `parse`."""

import random
import re

import pytest
from msgspec.structs import replace

from caretd_parsers import all_languages, language_named, parse, reparse
from caretd_parsers.model.expressions import Call, Name
from caretd_parsers.syntax import reparsing
from caretd_parsers.syntax.linediff import shared_runs
from tests.support.samples import sample_of

PYTHON = language_named("python")


def unpacked(facts):
    """A reparse packs the same occurrences in another way."""
    return replace(
        facts,
        occurrences=list(map(facts.occurrences.unpacked, facts.occurrences.rows.tolist())),
        bindings=list(facts.bindings),
    )


def long_sample(language):
    """Repeated with its names changed, so that there are runs of declarations to skip."""
    sample = sample_of(language)
    facts = parse(language, sample)
    body = "\n".join(sample.split("\n")[min((symbol.start for symbol in facts.symbols), default=0) :])
    names = {symbol.name for symbol in facts.symbols if symbol.name.isidentifier() and symbol.name[0].isupper()}
    pattern = re.compile(rf"\b({'|'.join(sorted(names)) or '(?!)'})\b")
    longer = sample + "".join("\n" + pattern.sub(rf"\g<1>{copy}", body) for copy in range(2))
    return sample if parse(language, longer).has_errors else longer


def edited(text, chance):
    lines = text.split("\n")
    at = chance.randrange(len(lines))
    match chance.randrange(5):
        case 0:
            del lines[at : at + chance.choice([1, 1, 3, 8])]
        case 1:
            lines.insert(at, chance.choice(lines))
        case 2:
            lines[at:at] = [""] * chance.randrange(1, 4)
        case 3:
            lines[at] = re.sub(r"[a-z]{5,}", r"\g<0>x", lines[at], count=1)
        case _:
            lines[at:at] = lines[max(0, at - chance.randrange(12)) : at]
    return "\n".join(lines)


@pytest.mark.parametrize("language", all_languages(), ids=lambda language: language.name)
def test_valid_edits_give_the_facts_of_a_full_parse(language):
    saved, chance = long_sample(language), random.Random(7)
    facts, text, compared = parse(language, saved), saved, 0
    for step in range(60):
        candidate = edited(text if step % 6 else saved, chance)
        expected = parse(language, candidate)
        if not expected.has_errors:
            text, compared = candidate, compared + 1
            assert unpacked(reparse(language, saved, facts, text)) == unpacked(expected), text
    assert compared > 15


@pytest.fixture
def parsed_texts(monkeypatch):
    texts, draft = [], reparsing.Draft
    monkeypatch.setattr(reparsing, "Draft", lambda *arguments: texts.append(arguments[1]) or draft(*arguments))
    return texts


def functions(count):
    return "".join(f"def step_{n}(value):\n    return work_{n}(value)\n\n\n" for n in range(count))


def test_only_the_surroundings_of_an_edit_are_parsed(parsed_texts):
    saved = functions(100)
    text = saved.replace("return work_50(value)", "other = value.")
    facts = reparse(PYTHON, saved, parse(PYTHON, saved), text)
    assert [symbol.name for symbol in facts.symbols] == [f"step_{n}" for n in range(100)]
    assert "other" in {binding.name for binding in facts.bindings}
    assert [parsed.count("def ") for parsed in parsed_texts] == [5]


def test_an_edit_that_quotes_untouched_declarations_removes_them():
    saved = functions(30)
    text = saved.replace("def step_5(", '"""\ndef step_5(').replace("def step_25(", '"""\ndef step_25(')
    assert unpacked(reparse(PYTHON, saved, parse(PYTHON, saved), text)) == unpacked(parse(PYTHON, text))


def test_a_field_moves_to_its_next_assignment_when_the_first_is_deleted():
    methods = "".join(f"    def m{n}(self):\n        self.cache = Cache{n}()\n\n" for n in range(12))
    saved = f"class A:\n{methods}"
    text = saved.replace("self.cache = Cache0()", "pass")
    facts = reparse(PYTHON, saved, parse(PYTHON, saved), text)
    assert [symbol.value for symbol in facts.symbols if symbol.name == "cache"] == [Call(Name("Cache1"))]


def test_an_access_label_reaches_the_untouched_members_below_it():
    cpp = language_named("cpp")
    saved = "class A {\n public:\n" + "".join(f"  void M{n}();\n" for n in range(20)) + "};\n"
    text = saved.replace("public", "private")
    assert all(symbol.private for symbol in reparse(cpp, saved, parse(cpp, saved), text).symbols[1:])


def test_shared_runs_are_equal_and_in_order():
    chance = random.Random(3)
    for _ in range(200):
        old = functions(12)
        new = edited(edited(old, chance), chance).split("\n")
        old, old_end, new_end = old.split("\n"), 0, 0
        for start, end, shift in shared_runs(old, new):
            assert old[start:end] == new[start + shift : end + shift]
            assert (start >= old_end, start + shift >= new_end) == (True, True)
            old_end, new_end = end, end + shift
