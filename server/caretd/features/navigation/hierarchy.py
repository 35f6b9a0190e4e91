"""Subtypes, supertypes, callers and callees, as text."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from caretd.answers.excerpts import whole_statements
from caretd.answers.listing import Listing, counted, numbered_line
from caretd.features.wording import CHOOSE_ONE, after_a_miss, described, implicit_calls, label_of, remark_on
from caretd_index.ide import Certainty, Definition, Direction, HierarchyResult, Reached, Target, is_test, name_of

_NAMED_TARGETS = 8
_CALLS_SHOWN = 3  # in each caller


class HierarchyEntry(NamedTuple):
    """A symbol that was reached in one of a client's folders."""

    prefix: str
    reached: Reached


def in_order(entry: HierarchyEntry) -> tuple[int, bool, Certainty, str, int]:
    reached, document = entry.reached, entry.reached.document
    number = reached.symbol.number if isinstance(reached.symbol, Definition) else -1
    return reached.depth, is_test(document.path), reached.certainty, document.path_under(entry.prefix), number


def _remarks(prefix: str, found: HierarchyResult, direction: Direction) -> Iterator[str]:
    yield remark_on(prefix, found.targets)
    if found.unresolved_calls:
        yield f"Not listed: {counted(found.unresolved_calls, 'call')} of a common name on a receiver of unknown type."
    if found.library_bases:
        yield f"It also inherits from outside the workspace: {', '.join(found.library_bases)}."
    yield from implicit_calls(found.targets) if direction == "callers" else ()
    mentions = [each for each in found.mentions.found if each.may_be_code or not found.targets.found]
    yield from after_a_miss(prefix, found.targets, found.mentions._replace(found=mentions))


class HierarchyListing(Listing[HierarchyEntry]):
    """What was reached, by depth. Each folder is under its prefix."""

    def __init__(self, folders: Mapping[str, HierarchyResult], direction: Direction) -> None:
        super().__init__(
            sorted((HierarchyEntry(p, one) for p, each in folders.items() for one in each.reached), key=in_order)
        )
        self.noun = direction
        self._targets = [described(prefix, target) for prefix, each in folders.items() for target in each.targets.found]
        speaking = [entry for entry in folders.items() if entry[1].targets.found] or list(folders.items())[:1]
        self.remarks = [remark for entry in speaking for remark in _remarks(*entry, direction) if remark]

    def head(self, shown: Sequence[HierarchyEntry]) -> Iterator[str]:
        if self._targets:
            nothing = f"No {'resolved ' * bool(self.remarks)}{self.noun}"
            found = counted(len(self.entries), self.noun[:-1]) if self.entries else nothing
            yield f"{found} of {'; '.join(self._targets[:_NAMED_TARGETS])}"
        if unnamed := self._targets[_NAMED_TARGETS:]:
            yield f"(and of {counted(len(unnamed), 'more definition')}; {CHOOSE_ONE})"
        yield from self.remarks

    def body(self, shown: Sequence[HierarchyEntry]) -> Iterator[str]:
        is_deep = bool(self.entries) and self.entries[-1].reached.depth > 1
        for depth, level in groupby(shown, lambda entry: entry.reached.depth):
            yield f"\nDepth {depth}:" if is_deep else ""
            yield from rows_of(
                list(level), names_sources=depth > 1 or len(self._targets) > 1, shows_calls=self.noun == "callers"
            )


def rows_of(
    entries: Sequence[HierarchyEntry], *, names_sources: bool, shows_calls: bool, to_mend: Collection[Target] = ()
) -> Iterator[str]:
    """Grouped by file. A caller shows its calls, whole if they are `to_mend`. Anything else shows its signature."""
    for document, group in groupby(entries, lambda entry: entry.reached.document):
        in_file = list(group)
        yield label_of(in_file[0].prefix, document)
        for _, reached in in_file:
            source = (
                reached.source.symbol.qualified_name
                if isinstance(reached.source, Definition)
                else name_of(reached.source)
            )
            notes = [str(reached.certainty)] * (reached.certainty is not Certainty.EXACT) + [
                f"via {source}"
            ] * names_sources
            note = f"  [{', '.join(notes)}]" if notes else ""
            symbol = reached.symbol.symbol if isinstance(reached.symbol, Definition) else None
            if symbol and not (shows_calls and reached.places):
                holder = symbol.qualified_name.removesuffix(symbol.name).rstrip(".")
                yield f"  {symbol.line + 1}: {symbol.signature}{f'  (in {holder})' if holder else ''}{note}"
                continue
            yield f" in {symbol.qualified_name}{note}" if symbol else f" at the top level{note}"
            calls = list({place[:2]: place for place in reached.places}.values())
            most = len(calls) if reached.source in to_mend else _CALLS_SHOWN
            for place, line, column, _ in calls[:most]:
                elsewhere = "" if place is document else f"{label_of(in_file[0].prefix, place)}:"
                yield f"  {elsewhere}{numbered_line(place, line, column)}"
                if reached.source in to_mend and (statement := whole_statements(place, line, line + 1)):
                    yield from (f"  {numbered_line(place, more, 0)}" for more in range(line + 1, statement[1]))
            if rest := calls[most:]:
                yield f"  and on lines {', '.join(str(line + 1) for _, line, _, _ in rest)}"
