"""Every use of a symbol, and an account of the other lines that hold its name, as text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from caretd.answers.counting import Count
from caretd.answers.listing import Listing, Page, counted, numbered_line
from caretd.answers.render.renderer import one_line
from caretd.features.navigation.mentions import mentions_text
from caretd.features.wording import (
    CHOOSE_ONE,
    GAPS,
    after_a_miss,
    described,
    implicit_calls,
    label_of,
    not_searched,
    remark_on,
)
from caretd_index.ide import Certainty, Document, Mention, Mentions, References, Relevance, Use, is_test
from caretd_parsers.syntax.lexing import Lexical

_SHARE_OF_MENTIONS = 0.3  # of the budget, unless the uses leave more
_NAMED_TARGETS = 12  # the rest are named where they are used
_NAMED_ROUTES = 4
_HEADINGS = {
    Certainty.EXACT: "Exact",
    Certainty.DISPATCH: "By dispatch, through what it overrides or is overridden by",
    Certainty.POSSIBLE: "Possible, so check each",
}


class UseEntry(NamedTuple):
    """A use in one of a client's folders."""

    prefix: str
    use: Use
    targets: tuple[int, ...]  # among those of all folders


def entries_of(folders: Mapping[str, References]) -> list[UseEntry]:
    """Production code before tests, exact before possible, and then by place. Each folder is under its prefix."""
    entries, before = [], 0
    for prefix, (targets, uses, _) in folders.items():
        entries += [UseEntry(prefix, use, tuple(before + target for target in use.targets)) for use in uses]
        before += len(targets.found)
    return sorted(
        entries, key=lambda e: (*_section_of(e), e.use.document.path_under(e.prefix), e.use.line, e.use.column)
    )


class ReferenceListing(Listing[UseEntry]):
    """The uses page by page, with the mentions under the first page."""

    noun = "uses"

    def __init__(self, folders: Mapping[str, References]) -> None:
        super().__init__(entries_of(folders))
        self._targets = [described(prefix, target) for prefix, each in folders.items() for target in each.targets.found]
        self._folders = folders
        self._mentions = [
            m._replace(path=p + m.path) if p else m for p, each in folders.items() for m in each.mentions.found
        ]
        self._mentions.sort(key=lambda mention: mention.relevance)
        self._unsearched = {
            p + path: why for p, each in folders.items() for path, why in each.mentions.unsearched.items()
        }
        self._namesakes = sum(len(each.mentions.namesakes) for each in folders.values())
        prefix, (targets, _, mentions) = max(folders.items(), key=lambda entry: bool(entry[1].targets.found))
        advice = () if self._mentions else after_a_miss(prefix, targets, Mentions(namesakes=mentions.namesakes))
        remarks = [remark_on(prefix, targets), *advice, *implicit_calls(targets), *not_searched("", self._unsearched)]
        served = ", ".join(map(one_line, targets.routes[:_NAMED_ROUTES])) + ", …" * (
            len(targets.routes) > _NAMED_ROUTES
        )
        self.remarks = list(filter(None, [*remarks, served and f"It serves {served}."]))

    def whole_page(
        self, offset: int, limit: int, budget: int, count: Count, preface: Sequence[str], with_namesakes: bool
    ) -> Page[UseEntry]:
        lists = [("Mentions", self._mentions), ("Namesakes", self._listed_namesakes() if with_namesakes else [])]
        lists = [(title, listed) for title, listed in lists if listed and not offset]

        def below(room: int) -> str:
            text = ""
            for at, (title, listed) in enumerate(lists):
                text += mentions_text(title, listed, (room - count(text)) // (len(lists) - at), budget, count)
            return text

        least = below(int(budget * _SHARE_OF_MENTIONS))
        page = self.page(offset, limit, budget - count(least), count, preface)
        texts = (page.text + each for each in (below(budget - page.tokens - 2), least, ""))
        return next(replace(page, text=text, tokens=tokens) for text in texts if (tokens := count(text)) <= budget)

    def _listed_namesakes(self) -> list[Mention]:
        return [
            Mention(
                Relevance.CODE,
                document.path_under(prefix),
                line,
                column,
                length,
                Lexical.CODE,
                document.line(line),
                document,
            )
            for prefix, each in self._folders.items()
            for document, line, column, length in each.mentions.namesakes
        ]

    def head(self, shown: Sequence[UseEntry]) -> Iterator[str]:
        yield from self.remarks
        if len(self._targets) == 1:
            yield f"{self._targets[0]}: {self._summary()}"
        elif self._targets:
            yield f"{len(self._targets)} definitions ({CHOOSE_ONE}), with {self._summary()}"
            uses = Counter(entry.targets[0] for entry in self.entries if entry.use.certainty is Certainty.EXACT)
            named = {*range(min(len(self._targets), _NAMED_TARGETS)), *(entry.targets[0] for entry in shown)}
            yield from (f"#{at + 1} {self._targets[at]}: {uses[at]} exact" for at in sorted(named))
            if unnamed := len(self._targets) - len(named):
                yield f"({counted(unnamed, 'more definition')}; {CHOOSE_ONE})"

    def body(self, shown: Sequence[UseEntry]) -> Iterator[str]:
        for (in_tests, certainty), section in groupby(shown, _section_of):
            entries = list(section)
            gaps = Counter(entry.use.gap for entry in entries if entry.use.gap)
            why = f" ({'mostly, ' if len(gaps) > 1 else ''}{GAPS[gaps.most_common(1)[0][0]]})" if gaps else ""
            yield f"\n{_HEADINGS[certainty]}{', in tests' * in_tests}{why}:"
            for document, in_file in groupby(entries, lambda entry: entry.use.document):
                yield from self._file(document, list(in_file))

    def _file(self, document: Document, entries: list[UseEntry]) -> Iterator[str]:
        yield label_of(entries[0].prefix, document)
        container = None
        for line, on_line in groupby(entries, lambda entry: entry.use.line):
            first, *others = on_line
            if (inner := first.use.container) != container:
                container = inner
                yield f" in {inner.symbol.qualified_name}" if inner else " at the top level"
            targets = dict.fromkeys(target for entry in (first, *others) for target in entry.targets)
            either = " or " if first.use.certainty is Certainty.POSSIBLE else ", "
            whose = f"  [{either.join(f'#{target + 1}' for target in targets)}]" if len(self._targets) > 1 else ""
            yield f"  {numbered_line(document, line, first.use.column)}{whose}"

    def _summary(self) -> str:
        counts = Counter(entry.use.certainty for entry in self.entries)
        kinds = ", ".join(f"{counts[certainty]} {certainty}" for certainty in Certainty if counts[certainty])
        files = len({entry.use.document for entry in self.entries})
        nothing = "none resolved" if self._mentions or self._unsearched else "no uses, not even possible ones"
        parts = [
            f"{counted(len(self.entries), 'use')} in {counted(files, 'file')} ({kinds})" if self.entries else nothing,
            f"{counted(len(self._mentions), 'mention')}" * bool(self._mentions),
            f"{counted(self._namesakes, 'namesake')} left out" * bool(self._namesakes),
        ]
        return "; ".join(filter(None, parts))


def _section_of(entry: UseEntry) -> tuple[bool, Certainty]:
    return is_test(entry.use.document.path), entry.use.certainty
