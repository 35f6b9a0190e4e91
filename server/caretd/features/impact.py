"""An impact as text. Its lists share the budget, and each says what it leaves out."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any, TypeVar

from caretd.answers.counting import Count
from caretd.answers.listing import Listing, counted
from caretd.answers.render.renderer import one_line
from caretd.features.check import ProblemListing, not_checked
from caretd.features.navigation.hierarchy import HierarchyEntry, in_order, rows_of
from caretd.features.navigation.mentions import mentions_text
from caretd.features.wording import label_of, not_searched
from caretd.reasons import in_words
from caretd_index.ide import (
    Certainty,
    Change,
    Changed,
    Companion,
    FileReport,
    Impact,
    Leftover,
    Reason,
    SiblingList,
    TestToRun,
    Via,
)

Part = TypeVar("Part")
Unread = Mapping[str, Reason]  # the changed files that are not compared

_NAMED_TESTS = 3  # in each file
_NAMED_FILES = 8
_NAMED_KEYS = 12
_LEAST_ROOM = 40  # for the mentions of one name
# Of the budget for the problems, changes, users, mentions, related files and tests, unless the others leave more.
_SHARES = (0, 0.2, 0.3, 0.15, 0.1, 0.25)
_SHARES_WITH_PROBLEMS = (0.3, 0.15, 0.15, 0.1, 0.1, 0.2)
_RANKS = {change: rank for rank, change in enumerate(Change)}
_VIAS = {
    Via.CHANGED: "changed",
    Via.CALL: "uses it",
    Via.REQUEST: "by a request",
    Via.MESSAGE: "quotes a changed message",
    Via.FIXTURE: "through a fixture",
    Via.USERS: "through other code",
    Via.FILE: "only depends on an affected file",
}
_VERBS = {Change.REMOVED: "removed", Change.ADDED: "added"}


def impact_text(
    impact: Impact, prefix: str, against: str, unread: Unread, budget: int, count: Count
) -> tuple[str, int]:
    if not (any(file.change for file in impact.files) or unread or impact.checked.problems):
        verdict = "No code differs" if not impact.unsearched else "No file that could be read differs in its code"
        lines = [f"{verdict} {against}.", _reformatted(impact, prefix), *not_searched(prefix, impact.unsearched)]
        text = "".join(f"{line}\n" for line in lines if line)
        return (text, count(text)) if count(text) <= budget else ("", 0)

    def page(listing: Listing[Any], room: int) -> str:
        return listing.page(0, len(listing.entries), room, count).text

    parts: list[Callable[[int], str]] = [
        partial(
            page, ProblemListing(impact.checked.problems, prefix, against, not_checked(impact.checked, prefix, ()))
        ),
        partial(page, _Changed(impact, prefix, against, unread)),
        partial(page, _Affected(impact, prefix, unread)),
        partial(_leftovers_text, impact.leftovers, prefix, budget, count),
        partial(page, _Related([*impact.sibling_lists, *impact.companions], prefix)),
        partial(page, _Tests(impact, prefix)),
    ]
    room, shares = budget, _SHARES_WITH_PROBLEMS if impact.checked.problems else _SHARES
    while True:
        texts = [part(int(max(room, 0) * share)) for part, share in zip(parts, shares, strict=True)]
        for at in (0, 5, 2, 1, 3, 4) if impact.checked.problems else (5, 2, 1, 3, 4, 0):
            texts[at] = parts[at](max(0, room - sum(map(count, texts)) + count(texts[at])))
        if (tokens := count(text := "".join(texts).lstrip("\n"))) <= budget:
            return text, tokens
        room -= tokens - budget


def gaps_of(impact: Impact) -> list[str]:
    """Where the search stopped short."""
    sentences = {
        "The users of {} possible users are not listed, since there are too many to follow.": impact.unfollowed_guesses,
        "Symbols with common names ({}) were followed only into the files that depend on their own.": impact.narrowed,
        "The change is too large to follow whole: the users of {} symbols are not listed.": impact.unfollowed,
        "The map is still being built, so tests may be missing. Ask again.": not impact.is_graph_whole,
        "Strings and templates were not searched for {} more names.": impact.unsought,
    }
    return [sentence.format(number) for sentence, number in sentences.items() if number]


def _leftovers_text(leftovers: Sequence[Leftover], prefix: str, budget: int, count: Count, room: int) -> str:
    shown, text = leftovers[: room // _LEAST_ROOM], ""
    rest = (
        f"\n({counted(len(leftovers) - len(shown), 'more changed name')} with mentions; a larger budget gives them)\n"
    )
    rest = rest if len(shown) < len(leftovers) and count(rest) <= room else ""
    for at, (name, change, mentions) in enumerate(shown):
        title = f"{'Still naming the removed' if change is Change.REMOVED else 'Mentions of'} `{one_line(name)}`,"
        share = (room - count(text + rest)) // (len(shown) - at)
        text += mentions_text(
            title, [each._replace(path=prefix + each.path) for each in mentions], share, budget, count
        )
    return text + rest


class _Part(Listing[Part]):
    def foot(self, offset: int, shown: int) -> str:
        total = len(self.entries)
        return f"({shown} of {total} {self.noun}; a larger budget gives more)" if shown < total else ""


class _Changed(_Part[Changed | FileReport]):
    """Removals and changed signatures first, since the end is what gets cut."""

    noun = "changes"

    def __init__(self, impact: Impact, prefix: str, against: str, unread: Unread) -> None:
        # What is inside an added or removed symbol goes without saying.
        changed = impact.changed
        whole = {each.definition for each in changed if each.change in _VERBS}
        files = (each for each in impact.files if each.imports or each.keys or each.differs_outside)
        super().__init__(
            sorted([*(each for each in changed if each.definition.parent not in whole), *files], key=_rank)
        )
        self._impact, self._prefix, self._unread = impact, prefix, unread
        files_changed = counted(len({*unread, *(each.document.path for each in impact.files)}), "file")
        self._title = f"Changed {against}: {counted(len(changed), 'symbol')}, in {files_changed}"

    def head(self, shown: Sequence[Changed | FileReport]) -> Iterator[str]:
        yield f"\n{self._title}"
        for why in dict.fromkeys(self._unread.values()):
            paths = [self._prefix + path for path, each in self._unread.items() if each == why]
            yield _files(f"Changed ({one_line(in_words(why))})", paths)
        yield _reformatted(self._impact, self._prefix)
        yield from not_searched(self._prefix, self._impact.unsearched)

    def body(self, shown: Sequence[Changed | FileReport]) -> Iterator[str]:
        by_file: dict[str, list[Changed | FileReport]] = {}
        for each in shown:
            document = each.definition.document if isinstance(each, Changed) else each.document
            by_file.setdefault(label_of(self._prefix, document), []).append(each)
        for label, entries in by_file.items():
            yield label
            for each in entries:
                yield from _symbol_rows(each) if isinstance(each, Changed) else _file_rows(each)


def _rank(entry: Changed | FileReport) -> float:
    if isinstance(entry, Changed):
        return _RANKS[entry.change]
    is_loss = Change.REMOVED in (entry.change, *(change for _, change in (*entry.imports, *entry.keys)))
    return _RANKS[Change.SIGNATURE] + 0.5 if is_loss or entry.keys else _RANKS[Change.BODY] + 0.5


def _symbol_rows(changed: Changed) -> Iterator[str]:
    symbol, change, before = changed.definition.symbol, changed.change, changed.before
    yield f"  {'was at ' * (change is Change.REMOVED)}{symbol.line + 1}: {one_line(symbol.qualified_name)}, {change}"
    if before and change is Change.SIGNATURE:
        yield f"    was {before.symbol.signature}\n    now {symbol.signature}"


def _file_rows(file: FileReport) -> Iterator[str]:
    for noun, entries in (("imports", file.imports), ("keys", file.keys)):
        for change, group in groupby(sorted(entries, key=lambda each: _RANKS[each[1]]), lambda each: each[1]):
            yield _files(f"  {noun} {_VERBS.get(change, 'changed')}", [name for name, _ in group], _NAMED_KEYS)
    if file.differs_outside:
        yield f"  the file is {_VERBS[file.change]}" if file.change in _VERBS else "  changed outside any symbol"


def _reformatted(impact: Impact, prefix: str) -> str:
    return _files(
        "Only comments or layout differ", [prefix + each.document.path for each in impact.files if not each.change]
    )


class _Affected(_Part[HierarchyEntry]):
    noun = "affected symbols"

    def __init__(self, impact: Impact, prefix: str, unread: Unread) -> None:
        super().__init__(sorted((HierarchyEntry(prefix, reached) for reached in impact.affected), key=in_order))
        self._has_several, self._gaps = len(impact.changed) != 1, gaps_of(impact)
        self._to_mend = {each.definition for each in impact.changed if each.change is Change.SIGNATURE}
        self._is_sure = not (
            unread
            or impact.leftovers
            or impact.unsearched
            or self._gaps
            or any(f.keys or f.differs_outside for f in impact.files)
        )

    def head(self, shown: Sequence[HierarchyEntry]) -> Iterator[str]:
        yield (
            ""
            if self.entries
            else "\nNothing uses what has changed."
            if self._is_sure
            else "\nNo use of what has changed is resolved."
        )
        yield from self._gaps

    def body(self, shown: Sequence[HierarchyEntry]) -> Iterator[str]:
        for depth, group in groupby(shown, lambda entry: entry.reached.depth):
            level = list(group)
            if depth == 1:
                following = [
                    entry
                    for entry in level
                    if not entry.reached.places and entry.reached.certainty is Certainty.DISPATCH
                ]
                yield "\nOverrides and overridden members, which must follow:" if following else ""
                yield from rows_of(following, names_sources=True, shows_calls=False)
                level = [
                    entry
                    for entry in level
                    if entry.reached.places or entry.reached.certainty is not Certainty.DISPATCH
                ]
            yield f"\n{'Direct users' if depth == 1 else f'Users at depth {depth}'}:" if level else ""
            yield from rows_of(
                level, names_sources=depth > 1 or self._has_several, shows_calls=depth == 1, to_mend=self._to_mend
            )


class _Tests(_Part[list[TestToRun]]):
    noun = "test files"

    def __init__(self, impact: Impact, prefix: str) -> None:
        by_file: dict[str, list[TestToRun]] = {}
        for each in impact.tests:
            by_file.setdefault(each.test.path, []).append(each)
        super().__init__(list(by_file.values()))
        self._prefix, self._further, self._commands = prefix, impact.further_tests, commands_of(impact, prefix)

    def head(self, shown: Sequence[list[TestToRun]]) -> Iterator[str]:
        is_any = self.entries or self._further
        yield "\nTests to run, the nearest first:" if is_any else "\nNo test is seen to reach what has changed."

    def body(self, shown: Sequence[list[TestToRun]]) -> Iterator[str]:
        for tests in shown:
            names, reach = [one_line(each.test.name) for each in tests if each.test.name], tests[0].reach
            more = f" and {len(names) - _NAMED_TESTS} more" if names[_NAMED_TESTS:] else ""
            is_guess = reach.certainty is Certainty.POSSIBLE and reach.via is not Via.FILE
            path, how = one_line(self._prefix + tests[0].test.path), "perhaps " * is_guess + _VIAS[reach.via]
            yield f"  {path}{': ' if names else ''}{', '.join(names[:_NAMED_TESTS])}{more} ({how})"
        if len(shown) == len(self.entries):
            yield from (f"$ {each}" for each in self._commands)

    def foot(self, offset: int, shown: int) -> str:
        further = f"({counted(self._further, 'further test file')} may be reached; `tests` sets how many are listed)"
        return "\n".join(filter(None, [super().foot(offset, shown), further if self._further else ""]))


class _Related(_Part[SiblingList | Companion]):
    noun = "related places"

    def __init__(self, entries: Sequence[SiblingList | Companion], prefix: str) -> None:
        super().__init__(entries)
        self._prefix = prefix

    def head(self, shown: Sequence[SiblingList | Companion]) -> Iterator[str]:
        yield "\nThese may have to change too:" if self.entries else ""

    def body(self, shown: Sequence[SiblingList | Companion]) -> Iterator[str]:
        for each in shown:
            place = each.path if isinstance(each, Companion) else f"{each.document.path}:{each.line + 1}"
            yield f"  {one_line(self._prefix + place)} {reason_of(each, self._prefix)}"


def reason_of(related: SiblingList | Companion, prefix: str) -> str:
    if isinstance(related, SiblingList):
        return f"lists {related.listed} of the {related.siblings} siblings of the new `{related.added}`"
    return (
        f"changed in {related.together} of the last {related.commits} commits to {one_line(prefix + related.changed)}"
    )


def commands_of(impact: Impact, prefix: str) -> list[str]:
    return [f"(cd {shlex.quote(prefix)} && {each})" if prefix else each for each in impact.commands]


def _files(title: str, names: Sequence[str], most: int = _NAMED_FILES) -> str:
    more = f" and {len(names) - most} more" if names[most:] else ""
    return f"{title}: {', '.join(map(one_line, names[:most]))}{more}" if names else ""
