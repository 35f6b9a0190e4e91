"""Every kind of symbol and of use, in every language. The cases are in cases/LANGUAGE.txt."""

from pathlib import Path

import pytest

from caretd_parsers import language_named
from tests.support.marked_cases import cases_in, check_marks

# Dart's grammar is optional.
CASES = cases_in(file for file in Path(__file__).with_name("cases").glob("*.txt") if language_named(file.stem))


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_marked_places_are_found_and_no_others(case):
    check_marks(case)
