"""The candidates taken so far, and what one more would cost. No line of a file is ever taken twice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from caretd.answers.candidate import Candidate, Excerpt, Note, focus_on_line, headers_over
from caretd.answers.costs import Costs
from caretd.answers.excerpts import merged, runs_of, text_of
from caretd.answers.result import Detail, Focus, Item, Span
from caretd.config.modes import Source
from caretd_index.indexing.document import Document

_REASONS_SHOWN = 3
_DETAILS: tuple[Detail, ...] = ("name", "signature", "full")


@dataclass(eq=False)
class Group:
    """What becomes one item: excerpts of one document, or notes without one."""

    source: Source
    document: Document | None
    founder: Candidate  # whose key it is filed under
    sizes: dict[Candidate, int] = field(default_factory=dict)
    lines: set[int] = field(default_factory=set)
    original: Group | None = None  # of a copy that is still the same, so that both have one item
    item: Item | None = None

    @property
    def score(self) -> float:
        return max(candidate.score for candidate in self.sizes)


class Selection:
    """The state of a packing: the lines taken, and the tokens spent."""

    def __init__(self, allowance: int, costs: Costs, key: Callable[[Candidate], Hashable]) -> None:
        """Candidates with one `key` share an item, and so its frame and class headers."""
        self.room = allowance
        self.spent: Counter[Source] = Counter()
        self.repeats: set[Candidate] = set()  # those whose lines another item shows
        self.refused: dict[Candidate, int] = {}  # the least that each would have cost, with its frame
        self.headroom = 0  # the tokens that were kept from all but the typed line's candidates
        self.groups: dict[Hashable, Group] = {}
        self._costs, self._count, self._key = costs, costs.count, key
        self._group_of: dict[Candidate, Group] = {}
        self._shown: dict[Document, dict[int, Group]] = {}  # without headers, which several items may repeat
        self._headers: dict[Document, set[int]] = {}

    def __contains__(self, candidate: Candidate) -> bool:
        return candidate in self._group_of

    def copy_from(self, other: Selection, counterparts: Mapping[Candidate, Candidate]) -> None:
        """Takes, in an empty selection, the counterparts of what `other` has taken. They cost the same."""
        self.room, self.spent = other.room, other.spent.copy()
        self.repeats = {counterparts[candidate] for candidate in other.repeats}
        self.refused = {counterparts[candidate]: cost for candidate, cost in other.refused.items()}
        copies: dict[Group, Group] = {}
        for group in other.groups.values():
            founder, sizes = counterparts[group.founder], {counterparts[c]: size for c, size in group.sizes.items()}
            copy = copies[group] = Group(group.source, founder.document, founder, sizes, group.lines.copy())
            copy.original = group if founder.document is group.document else None
            self.groups[self._key(founder)] = copy
            self._group_of |= dict.fromkeys(sizes, copy)
        documents = {old.document: new.document for old, new in counterparts.items() if old.document and new.document}
        for document, shown in other._shown.items():
            self._shown[documents[document]] = {line: copies.get(group, group) for line, group in shown.items()}
        self._headers = {documents[document]: lines.copy() for document, lines in other._headers.items()}

    def take(self, candidate: Candidate, size: int, limit: int | None = None) -> bool:
        """Add a candidate, or grow it to this size, if that costs no more than `limit` and the room left."""
        group = self._group_of.get(candidate) or self.groups.get(self._key(candidate))
        if group and group.sizes.get(candidate, -1) >= size:
            return True
        limit = self.room if limit is None else min(limit, self.room)
        if isinstance(candidate, Note):
            smaller = self._count(candidate.texts[group.sizes[candidate]]) if group and candidate in self else -1
            return self._add(candidate, size, group, self._count(candidate.texts[size]) - smaller, limit) is not None
        return self._take_excerpt(candidate, size, group, limit)

    def _take_excerpt(self, excerpt: Excerpt, size: int, group: Group | None, limit: int) -> bool:
        spans = excerpt.sizes[size].spans
        own_lines: Sequence[int] = range(*spans[-1])
        headers = spans[:-1]
        shown = self._shown.setdefault(excerpt.document, {})
        if excerpt.fills_gaps:
            own_lines = [line for span in spans for line in range(*span) if shown.get(line, group) is group]
            runs = runs_of(set(own_lines))
            headers = tuple(h for start, _ in runs if start - 1 in shown for h in _headers_at(excerpt.document, start))
            spans = (*headers, *runs)
            if not any(excerpt.document.line(line).strip() for line in own_lines):
                self.repeats.add(excerpt)
                return False
        elif others := {shown[line]: None for line in own_lines if line in shown and shown[line] is not group}:
            if excerpt in self:
                return excerpt.source == "cursor" and self._grow_over(others, excerpt, size, limit)
            if len(others) > 1 or all(line in shown for line in own_lines):
                self.repeats.add(excerpt)
                return False
            (group,) = others
        elif (
            excerpt not in self
            and len(own_lines) == 1
            and own_lines[0] in self._headers.get(excerpt.document, ())
            and not (group and own_lines[0] in group.lines)
        ):
            self.repeats.add(excerpt)
            return False
        cost = self._costs.of_spans(excerpt.document, spans, group.lines if group else set())
        if (group := self._add(excerpt, size, group, cost, limit)) is None:
            return False
        for span in spans:
            group.lines.update(range(*span))
        self._headers.setdefault(excerpt.document, set()).update(start for start, _ in headers)
        shown.update(dict.fromkeys(own_lines, group))
        return True

    def _grow_over(self, others: Iterable[Group], window: Excerpt, size: int, limit: int) -> bool:
        """The cursor's window must stay unbroken, so it takes the place of what it comes to hold."""
        document, spans, own = window.document, window.sizes[size].spans, self._group_of[window]
        start, end = spans[-1]
        taken = [item for group in others for item in _spans_in(group).items()]
        met = {excerpt: span for excerpt, (*_, span) in taken if span[0] < end and start < span[1]}
        if any(first < start or end < last for first, last in met.values()) or any(e.fills_gaps for e, _ in taken):
            return False
        freed = sum(self._costs.of_lines(document, *span) for span in merged(met.values()))
        if self._costs.of_spans(document, spans, own.lines) > limit + freed:
            return False
        for excerpt in met:
            group = self._group_of.pop(excerpt)
            del group.sizes[excerpt]
            group.original = None
            group.lines = {line for kept in _spans_in(group).values() for span in kept for line in range(*span)}
            self.repeats.add(excerpt)
        self.groups = {key: group for key, group in self.groups.items() if group.sizes}
        self._shown[document].update(dict.fromkeys(range(start, end), own))
        self.room += freed
        return self._take_excerpt(window, size, own, limit + freed)

    def _add(self, candidate: Candidate, size: int, group: Group | None, cost: int, limit: int) -> Group | None:
        if group is None:
            cost += self._costs.of_frame(candidate.source, candidate.document)
            cost += 0 if candidate.source in self.spent else self._costs.of_heading(candidate.source)
        if cost > limit:
            self.refused[candidate] = min(cost, self.refused.get(candidate, cost))
            return None
        if group is None:
            group = self.groups[self._key(candidate)] = Group(candidate.source, candidate.document, candidate)
        group.sizes[candidate], group.original = size, None
        self._group_of[candidate] = group
        self.room -= cost
        self.spent[candidate.source] += cost
        return group


def _spans_in(group: Group) -> dict[Excerpt, tuple[Span, ...]]:
    return {each: each.sizes[size].spans for each, size in group.sizes.items() if isinstance(each, Excerpt)}


def _headers_at(document: Document, line: int) -> tuple[Span, ...]:
    """What names the symbol that code from this line on belongs to."""
    around = document.enclosing(line)
    if around is None or line <= around.symbol.line:
        return ()
    return (*headers_over(around), (around.symbol.line, around.symbol.line + 1))


def item_of(group: Group, offered: dict[Candidate, int]) -> Item:
    """`offered` gives each candidate's place among those offered, which notes keep."""
    best_first = sorted(group.sizes, key=lambda candidate: -candidate.score)
    reasons = list(dict.fromkeys(candidate.reason for candidate in best_first))
    reason = "; ".join(reasons[:_REASONS_SHOWN])
    if len(reasons) > _REASONS_SHOWN:
        reason += f"; and {len(reasons) - _REASONS_SHOWN} more"
    sizes = [c.sizes[size] for c, size in group.sizes.items() if isinstance(c, Excerpt)]
    if group.document and sizes:
        spans = runs_of(group.lines)
        detail = max((size.detail for size in sizes), key=_DETAILS.index)
        whole = {line for size in sizes if size.detail == "full" for line in range(*size.spans[-1])}
        if whole and any(size.spans[-1][0] not in whole for size in sizes):
            detail = "signature"
        text, focus = text_of(group.document, spans), _focus_of(best_first[0], group)
        return Item(group.source, reason, group.score, text, detail, group.document, spans, focus=focus)
    notes = sorted((c for c in group.sizes if isinstance(c, Note)), key=offered.__getitem__)
    is_whole = all(group.sizes[note] == len(note.texts) - 1 for note in notes)
    text = "\n".join(note.texts[group.sizes[note]] for note in notes)
    spans = merged(note.span for note in notes if note.span)
    detail, focus = "full" if is_whole else "signature", _focus_of(best_first[0], group)
    return Item(group.source, reason, group.score, text, detail, group.document, spans, focus=focus)


def _focus_of(candidate: Candidate, group: Group) -> Focus | None:
    """The place that the item's first reason is about."""
    if isinstance(candidate, Note):
        document, span = candidate.document, candidate.span
        return focus_on_line(document, min(span[0], document.line_count - 1)) if document and span else None
    if candidate.focus:
        return candidate.focus
    own_lines = range(*candidate.sizes[0].spans[-1])
    line = next((line for line in own_lines if line in group.lines), min(group.lines))
    return focus_on_line(candidate.document, line)
