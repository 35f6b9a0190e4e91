"""All that the search for similar code knows of the cursor."""

from __future__ import annotations

from collections.abc import Mapping, Set
from typing import NamedTuple

from caretd.features.context.predict.nearby import NearbyCode
from caretd_index.indexing.document import Document
from caretd_index.text.terms import IDENTIFIER

LINES_ABOVE, LINES_BELOW = 7, 5
REACH_ABOVE, REACH_BELOW = 20, 16  # how far those are looked for

_MAX_MEMBERS = 120

# What a line's identifiers count for, beside those of code above the cursor in its function.
_BELOW, _OUTSIDE_THE_FUNCTION, _IN_A_COMMENT = 0.6, 0.4, 0.4


class SimilarityQuery(NamedTuple):
    """The cursor's place and the identifiers around it."""

    document: Document
    line: int
    indent: int
    function: str  # the name of the one that the cursor is in
    above: list[str]  # non-blank lines, stripped, the nearest first
    below: list[str]
    wanted: dict[str, tuple[float, int]]  # identifiers, each with its weight and its offset from the cursor
    at_hand: dict[str, float]  # the names that the next line could use, each with its weight
    known: Set[str]
    in_function: Set[str]
    undefined: Set[str]
    unused_imports: Set[str]
    unused_locals: Set[str]
    in_scope: Set[str]  # the names that a statement here could begin an expression with
    topic: Mapping[str, float]


def similarity_query(around: NearbyCode) -> SimilarityQuery:
    document, line = around.document, around.line
    before, after = document.lines(line - REACH_ABOVE, line), document.lines(line + 1, line + REACH_BELOW)
    above = [(-1 - at, text) for at, text in enumerate(map(str.strip, reversed(before))) if text][:LINES_ABOVE]
    below = [(1 + at, text) for at, text in enumerate(map(str.strip, after)) if text][:LINES_BELOW]

    wanted: dict[str, tuple[float, int]] = {}
    function = around.function.symbol if around.function else None
    if function:
        wanted[function.name] = 0.8, max(function.line - line, -10)
    for lines, side in ((above, 1.0), (below, _BELOW)):
        for rank, (offset, text) in enumerate(lines):
            weight = side * 2.5 / (2.5 + rank) * (_IN_A_COMMENT if around.is_comment(text) else 1)
            if function and not function.start <= line + offset < function.end:
                weight *= _OUTSIDE_THE_FUNCTION
            for word in IDENTIFIER.findall(text):
                wanted[word] = max(wanted.get(word, (0, 0)), (weight, offset))
    for word in [*list(around.unused_imports)[:8], *sorted(around.unused_locals | around.undefined)]:
        wanted[word] = 1.0, 0
    return SimilarityQuery(
        document,
        line,
        around.indent,
        function.name if function else "",
        [text for _, text in above],
        [text for _, text in below],
        wanted,
        _at_hand(around),
        around.known,
        around.above.keys() | around.below.keys(),
        around.undefined,
        set(around.unused_imports),
        around.unused_locals,
        around.in_scope,
        around.topic,
    )


def _at_hand(around: NearbyCode) -> dict[str, float]:
    holder = around.function and around.function.parent
    members = [member.symbol.name for member in holder.children[:_MAX_MEMBERS]] if holder else []
    imported = [statement.alias for statement in around.document.facts.imports]
    weights = dict.fromkeys(imported, 0.3) | dict.fromkeys(members, 0.6)
    for distances in (around.below, around.above):
        weights |= {word: 0.4 + 2.4 / (3 + distance) for word, distance in distances.items()}
    weights |= dict.fromkeys([*around.unused_imports, *sorted(around.unused_locals | around.undefined)], 1.3)
    return {word: weight for word, weight in weights.items() if word not in around.keywords}
