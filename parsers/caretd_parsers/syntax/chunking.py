"""Cuts a file into chunks: along its symbols first, and between statements where one of them is too long."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from caretd_parsers.lowering.comments import comment_start
from caretd_parsers.model.facts import NO_PARENT, Chunk, Symbol

if TYPE_CHECKING:
    from caretd_parsers.grammar.language import Language
    from caretd_parsers.grammar.trees import Node

MIN_LINES = 10
TARGET_LINES = 28
MAX_LINES = 40

Splitter = Callable[[int, int], Sequence[int]]  # the lines at which to cut a run that is too long


def line_chunks(lines: Sequence[str]) -> tuple[Chunk, ...]:
    """For plain text: cuts at paragraphs where it can."""
    return tuple(_cut(lines, 0, len(lines), NO_PARENT, paragraph_cuts(lines, 0, len(lines))))


def paragraph_cuts(lines: Sequence[str], start: int, end: int) -> list[int]:
    pairs = enumerate(pairwise(lines[start:end]), start + 1)
    return _choose_cuts({number: 0 for number, (above, line) in pairs if line and not above.strip()}, start, end)


def syntax_chunks(
    language: Language, lines: Sequence[str], symbols: Sequence[Symbol], split: Splitter
) -> tuple[Chunk, ...]:
    members: defaultdict[int, list[int]] = defaultdict(list)
    for index, symbol in enumerate(symbols):
        members[symbol.parent].append(index)
    chunks: list[Chunk] = []

    def pieces(start: int, end: int, parent: int) -> Iterator[tuple[int, int, int]]:
        for index in members.get(parent, ()):
            symbol = symbols[index]
            if start <= symbol.start and symbol.end <= end:
                first = max(start, comment_start(language, lines, symbol.start))
                if start < first:
                    yield *_trim(lines, start, first), parent
                yield first, symbol.end, index
                start = symbol.end
        yield *_trim(lines, start, end), parent

    # A function that called itself would hold the whole tree in a cycle, until the next garbage collection.
    entered = [(NO_PARENT, pieces(0, len(lines), NO_PARENT))]
    while entered:
        parent, remaining = entered.pop()
        largest = 0  # the longest symbol in the last chunk; 0 when that chunk takes no more
        for start, end, index in remaining:
            size = end - start
            if size > MAX_LINES:
                if index != parent and index in members:
                    entered += [(parent, remaining), (index, pieces(start, end, index))]
                    break
                chunks.extend(_cut(lines, start, end, index, split(start, end)))
                largest = 0
            elif size:
                weight = 1 if index == parent else 1 + size
                if largest and _should_merge(previous := chunks[-1], start, end):
                    chunks[-1] = Chunk(previous.start, end, index if weight > largest else previous.symbol)
                    largest = max(largest, weight)
                else:
                    chunks.append(Chunk(start, end, index))
                    largest = weight
    return tuple(chunks)


def statement_cuts(root: Node, lines: Sequence[str], start: int, end: int) -> list[int]:
    """Only a node that is too long by itself is entered, and the shallowest boundary is preferred."""
    depths: dict[int, int] = {}
    pending = [(root.descendant_for_point_range((start, 0), (end - 1, 0)) or root, 0)]
    while pending:
        node, depth = pending.pop()
        comment_end = -1
        for child in node.named_children:
            (first, column), last = child.start_point, child.end_point[0]
            if last < start or first >= end:
                continue
            if first > start and first != comment_end and not lines[first][:column].strip():
                depths.setdefault(first, depth)
                comment_end = last + 1 if child.is_extra else -1
            elif child.is_extra and first == comment_end:
                comment_end = last + 1
            if last - first >= MAX_LINES:
                pending.append((child, depth + 1))
    return _choose_cuts(depths, start, end)


def _choose_cuts(depths: dict[int, int], start: int, end: int) -> list[int]:
    boundaries, cuts = sorted(depths), []
    while end - start > MAX_LINES:
        target = start + min(TARGET_LINES, (end - start) // 2)
        reachable = boundaries[bisect_right(boundaries, start) : bisect_right(boundaries, start + MAX_LINES)]
        ranked = [(min(at - start, end - at) < MIN_LINES, depths[at], abs(at - target), at) for at in reachable]
        start = min(ranked)[-1] if ranked else target
        cuts.append(start)
    return cuts


def _cut(lines: Sequence[str], start: int, end: int, symbol: int, cuts: Sequence[int]) -> Iterator[Chunk]:
    for first, last in pairwise([start, *cuts, end]):
        first, last = _trim(lines, first, last)
        if first < last:
            yield Chunk(first, last, symbol)


def _trim(lines: Sequence[str], start: int, end: int) -> tuple[int, int]:
    while start < end and not lines[start].strip():
        start += 1
    while start < end and not lines[end - 1].strip():
        end -= 1
    return start, end


def _should_merge(previous: Chunk, start: int, end: int) -> bool:
    sizes = previous.end - previous.start, end - start
    is_scrap = min(sizes) <= 2  # such as a header or a closing brace
    return end - previous.start <= MAX_LINES and (sizes[0] < MIN_LINES or (is_scrap and sizes[0] < TARGET_LINES))
