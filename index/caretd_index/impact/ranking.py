"""Which tests to run first, and how many are worth naming."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from enum import IntEnum
from pathlib import PurePosixPath
from typing import NamedTuple

from caretd_index.impact.testing import Test
from caretd_index.references.targets import Certainty

USUAL_TEST_FILES = 10
MAX_DIRECT_TEST_FILES = 30  # that are listed though they are more than usual

_AFFIXES = re.compile(r"^test_?|[._-]?(?:tests?|specs?|it)$|[-_]")
_UNKNOWN_DEPTH = 8
_DOUBT = 1.5  # what a possible use on the way counts for, in steps
_NAMED_ALIKE, _PLACED_ALIKE = 2.5, 0.4  # and what a test gains by having a changed file's name, or its folder


class Via(IntEnum):
    """How a test reaches a change. At one distance, the first is the best."""

    CHANGED = 0  # the test itself
    CALL = 1
    REQUEST = 2
    MESSAGE = 3
    FIXTURE = 4
    USERS = 5  # through other code
    FILE = 6  # its file depends on one that is affected

    def __str__(self) -> str:
        return self.name.lower()


class Reach(NamedTuple):
    """The way from a change to a test."""

    depth: int | None  # None where only its file is known to depend on the change
    certainty: Certainty
    via: Via

    @property
    def cost(self) -> float:
        depth = _UNKNOWN_DEPTH if self.depth is None else self.depth
        return depth + _DOUBT * (self.certainty is Certainty.POSSIBLE) + self.via / len(Via)

    @property
    def is_direct(self) -> bool:
        return self.depth is not None and self.depth <= 1 and self.certainty is not Certainty.POSSIBLE


class TestToRun(NamedTuple):
    """A test that a change reaches."""

    test: Test
    reach: Reach


def ranked(reached: Mapping[Test, Reach], changed: Collection[str], most: int | None) -> tuple[list[TestToRun], int]:
    """The tests of the best files, file by file, and the number of the other files. Ties keep their order."""
    by_file: dict[str, list[TestToRun]] = {}
    for test, reach in sorted(reached.items(), key=lambda entry: entry[1].cost):
        by_file.setdefault(test.path, []).append(TestToRun(test, reach))
    names, folders = {_name_of(path) for path in changed}, {_folder_of(path) for path in changed}

    def rank(tests: Sequence[TestToRun]) -> tuple[float, float]:
        (path, _), reach = tests[0]
        gain = _NAMED_ALIKE * (_name_of(path) in names) + _PLACED_ALIKE * (_folder_of(path) in folders)
        cost = reach.cost - gain / 100 if reach.is_direct else max(reach.cost - gain, 2 + reach.cost / 100)
        return cost, -len(tests)

    files = sorted(by_file.values(), key=rank)
    if most is None:
        most = min(max(sum(tests[0].reach.is_direct for tests in files), USUAL_TEST_FILES), MAX_DIRECT_TEST_FILES)
    return [each for tests in files[:most] for each in _without_covered(tests)], len(files[most:])


def _without_covered(tests: Sequence[TestToRun]) -> Sequence[TestToRun]:
    """A file that must run whole needs no names."""
    whole = [each._replace(reach=tests[0].reach) for each in tests if not each.test.name]
    return whole or sorted(tests, key=lambda each: (each.reach.cost, each.test))


def _name_of(path: str) -> str:
    file = PurePosixPath(path)
    return _AFFIXES.sub("", (file.parent.name if file.stem in ("__init__", "index", "mod") else file.stem).lower())


def _folder_of(path: str) -> str:
    """The nearest that is not named after tests."""
    return next((each for each in reversed(PurePosixPath(path).parent.parts) if _AFFIXES.sub("", each.lower())), "")
