"""Every use of a symbol: for `caretd/references`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from caretd.answers.listing import Listing, counted, numbered_line
from caretd.features.navigation.subjects import Subject, described, label_of, targets_of
from caretd_index.indexing.document import Document
from caretd_index.indexing.purposes import is_test
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.references.relatives import Relatives
from caretd_index.references.targets import Certainty, Target, documents_of
from caretd_index.references.uses import Use, UseSearch
from caretd_index.semantics.facade import Semantics
from caretd_index.semantics.values import Gap
from caretd_index.workers.pacing import finish

_NAMED_TARGETS = 12  # the rest are named where they are used
_HEADINGS = {
    Certainty.EXACT: "Exact",
    Certainty.DISPATCH: "By dispatch, through what it overrides or is overridden by",
    Certainty.POSSIBLE: "Possible, so check each",
}


class References(NamedTuple):
    """Those in one folder."""

    semantics: Semantics
    targets: list[Target]
    uses: list[Use]
    remark: str

    def documents(self) -> set[Document]:
        return {use.document for use in self.uses} | documents_of(self.targets)


class Entry(NamedTuple):
    semantics: Semantics
    use: Use
    targets: tuple[int, ...]  # among those of all folders


async def find_references(snapshot: Snapshot, subject: Subject) -> References:
    # Which library files happen to be loaded must not change an answer, or its pages would not add up.
    semantics = Semantics(snapshot.without_libraries())
    targets, remark = targets_of(semantics, subject)
    uses = await finish(UseSearch(Relatives(semantics), targets).uses()) if targets else []
    return References(semantics, targets, uses, remark)


def entries_of(folders: Sequence[References]) -> list[Entry]:
    """Production code before tests, exact before possible, and then by place."""
    entries, before = [], 0
    for semantics, targets, uses, _ in folders:
        entries += [Entry(semantics, use, tuple(before + target for target in use.targets)) for use in uses]
        before += len(targets)
    return sorted(
        entries, key=lambda e: (*_section_of(e), e.semantics.snapshot.path_of(e.use.document), e.use.line, e.use.column)
    )


class ReferenceListing(Listing[Entry]):
    noun = "uses"

    def __init__(self, folders: Sequence[References]) -> None:
        super().__init__(entries_of(folders))
        self._targets = [described(each.semantics, target) for each in folders for target in each.targets]
        self.remarks = [each.remark for each in folders if each.remark and (each.targets or not self._targets)][:1]

    def head(self, shown: Sequence[Entry]) -> Iterator[str]:
        yield from self.remarks
        if len(self._targets) == 1:
            yield f"{self._targets[0]}: {self._summary()}"
        elif self._targets:
            yield f"{len(self._targets)} definitions, with {self._summary()}"
            uses = Counter(entry.targets[0] for entry in self.entries if entry.use.certainty is Certainty.EXACT)
            named = {*range(min(len(self._targets), _NAMED_TARGETS)), *(entry.targets[0] for entry in shown)}
            yield from (f"#{at + 1} {self._targets[at]}: {uses[at]} exact" for at in sorted(named))
            if unnamed := len(self._targets) - len(named):
                yield f"({counted(unnamed, 'more definition')}; qualify the name to choose one)"

    def body(self, shown: Sequence[Entry]) -> Iterator[str]:
        for (in_tests, certainty), section in groupby(shown, _section_of):
            entries = list(section)
            gaps = Counter(entry.use.gap for entry in entries if entry.use.gap)
            why = f" ({'mostly, ' if len(gaps) > 1 else ''}{_commonest(gaps)})" if gaps else ""
            yield f"\n{_HEADINGS[certainty]}{', in tests' * in_tests}{why}:"
            for document, in_file in groupby(entries, lambda entry: entry.use.document):
                yield from self._file(document, list(in_file))

    def _file(self, document: Document, entries: list[Entry]) -> Iterator[str]:
        yield label_of(entries[0].semantics, document)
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
        if not self.entries:
            return "no uses, not even possible ones"
        counts = Counter(entry.use.certainty for entry in self.entries)
        kinds = ", ".join(f"{counts[certainty]} {certainty}" for certainty in Certainty if counts[certainty])
        files = len({entry.use.document for entry in self.entries})
        return f"{counted(len(self.entries), 'use')} in {counted(files, 'file')} ({kinds})"


def _section_of(entry: Entry) -> tuple[bool, Certainty]:
    return is_test(entry.use.document.path), entry.use.certainty


def _commonest(gaps: Counter[Gap]) -> Gap:
    return gaps.most_common(1)[0][0]
