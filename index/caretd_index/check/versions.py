"""The workspace before and after a change, and which of its lines are the same in both."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from posixpath import basename

from caretd_index.git.changes import FileChange
from caretd_index.indexing.document import Document
from caretd_index.indexing.occurrences import occurrences_of
from caretd_index.indexing.purposes import Purpose, purpose_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.references.relatives import Relatives
from caretd_index.semantics.facade import Semantics
from caretd_parsers.grammar.checks import CheckRules
from caretd_parsers.model.occurrences import Occurrence
from caretd_parsers.syntax.lexing import Lexical
from caretd_parsers.syntax.linediff import Shared, shared_runs

_NO_CHECKS = CheckRules()
_QUOTING = re.compile(r"""(?<![\w:]):$|["']$""")  # what opens a symbol or a string
_DEPENDENCY_LIST = re.compile(
    r"pom\.xml|.*\.(?:gradle(?:\.kts)?|csproj|gemspec|sbt|versions\.toml)|requirements.*|pyproject\.toml|setup\.(?:py|cfg)"
    r"|(?:package|composer)\.json|Gemfile|Cargo\.toml|go\.mod|Package\.swift|pubspec\.yaml|mix\.exs|CMakeLists\.txt"
)


def checks_of(document: Document) -> CheckRules:
    return document.language.checks if document.language else _NO_CHECKS


def is_program(document: Document | None) -> bool:
    return bool(document and document.language and (document.language.is_program or document.language.has_components))


def word_pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")


class Versions:
    """Both sides of a change. Neither has libraries, so that which are loaded changes no answer."""

    def __init__(self, snapshot: Snapshot, changes: Sequence[FileChange]) -> None:
        self.changes = {each.path: each for each in changes}
        present = snapshot.without_libraries().with_versions({each.path: each.new for each in changes})
        self.after = Semantics(present)
        self.relatives = Relatives(self.after)
        self._runs: dict[str, list[Shared]] = {}
        self._is_spoken: dict[str, bool] = {}

    @cached_property
    def before(self) -> Semantics:
        """It is made when first wanted, since most changes raise no suspicion."""
        return Semantics(self.after.snapshot.with_versions({path: each.old for path, each in self.changes.items()}))

    @cached_property
    def has_new_dependencies(self) -> bool:
        """Whether a library may have taken the place of code that is gone."""
        lists = (each for each in self.changes.values() if _DEPENDENCY_LIST.fullmatch(basename(each.path)))
        return any(each.new and (not each.old or each.new.line_count > each.old.line_count) for each in lists)

    def old_version(self, document: Document) -> Document | None:
        return self.changes[document.path].old if document.path in self.changes else document

    def new_lines(self, document: Document) -> list[tuple[int, int]]:
        """The runs of a changed file that its old version lacks."""
        return _between([(start + by, end + by) for start, end, by in self._shared(document.path)], document.line_count)

    def lost_lines(self, old: Document) -> list[tuple[int, int]]:
        return _between([(start, end) for start, end, _ in self._shared(old.path)], old.line_count)

    def old_line(self, document: Document, line: int) -> int | None:
        if document.path not in self.changes:
            return line
        runs = self._shared(document.path)
        at = bisect_right(runs, line, key=lambda run: run.start + run.shift) - 1
        return line - runs[at].shift if at >= 0 and line < runs[at].end + runs[at].shift else None

    def earlier(self, document: Document, occurrence: Occurrence) -> Iterator[tuple[Document, Occurrence]]:
        """The occurrence before the change. For one on a new line, all of its name in the old versions."""
        name, old = document.name_of(occurrence), self.old_version(document)
        if old and (line := self.old_line(document, occurrence.line)) is not None:
            yield from ((old, each) for each in occurrences_of(old, name, [line]) if each.column == occurrence.column)
            return
        for other in (each.old for each in self.changes.values()):
            if other and other.language is document.language and name in other.text:
                yield from ((other, each) for each in occurrences_of(other, name))

    def is_newly_spoken(self, name: str) -> bool:
        """Whether the change adds the word where it may declare something unseen: in a string, a macro or settings."""
        if name not in self._is_spoken:
            pairs = (each for each in self.changes.values() if each.new and name in each.new.text)
            self._is_spoken[name] = any(_unjudged(each.new, name) > _unjudged(each.old, name) for each in pairs)
        return self._is_spoken[name]

    def _shared(self, path: str) -> list[Shared]:
        if path not in self._runs:
            old, new = self.changes[path][:2]
            self._runs[path] = shared_runs(old.text.split("\n"), new.text.split("\n")) if old and new else []
        return self._runs[path]


def _between(runs: Sequence[tuple[int, int]], count: int) -> list[tuple[int, int]]:
    ends, starts = [0, *(end for _, end in runs)], [*(start for start, _ in runs), count]
    return [(end, start) for end, start in zip(ends, starts, strict=True) if end < start]


def _unjudged(document: Document | None, name: str) -> int:
    """How often the word stands outside comments and prose, and is neither an occurrence nor a declared name."""
    if document is None or purpose_of(document) in (Purpose.PROSE, Purpose.CHANGELOG, Purpose.TEST):
        return 0
    places = (each[:2] for each in occurrences_of(document, name))
    judged = {(line, at) for line, at in places if not _QUOTING.search(document.line(line)[:at])}
    judged.update((each.symbol.line, each.symbol.column) for each in document.named(name))
    judged.update((each.line, each.column) for each in document.facts.bindings.by_name()[name])
    imports = {line for each in document.facts.imports if each.module for line in range(each.start, each.end)}
    word = word_pattern(name)
    return sum(
        (line, found.start()) not in judged and document.lexical_at(line, found.start()) is not Lexical.COMMENT
        for line, text in enumerate(document.text.split("\n"))
        if name in text and line not in imports
        for found in word.finditer(text)
    )
