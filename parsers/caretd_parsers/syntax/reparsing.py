"""The facts of an edited buffer, at the cost of the edit rather than of the file.

Of each run of unchanged sibling declarations, only the first and the last are parsed again; the lines between them
are blanked, and their facts are taken from the saved file. The two are witnesses: if they come out as before, then no
edit has put the run inside a comment, a string or another declaration.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from caretd_parsers.grammar.language import Language
from caretd_parsers.lowering.comments import comment_start
from caretd_parsers.lowering.extraction import Extracted, extract
from caretd_parsers.lowering.fields import merit
from caretd_parsers.model.bindings import COLUMN_BITS, END_OF_FILE
from caretd_parsers.model.facts import CALLABLE_KINDS, CONTAINER_KINDS, NO_PARENT, FileFacts, Kind, Symbol
from caretd_parsers.syntax.chunking import statement_cuts
from caretd_parsers.syntax.linediff import Shared, shared_runs
from caretd_parsers.syntax.parsing import assemble, is_too_deep, parse
from caretd_parsers.syntax.repair import Draft
from caretd_parsers.syntax.unclosed import indent_of

_CONDITIONAL = re.compile(r"\s*#\s*(?:if|el|endif)")
_START = attrgetter("start")
_IMPORTED = attrgetter("module", "name", "alias")
_ROLE = attrgetter("qualified_name", "kind", "private")


class _Gap(NamedTuple):
    """Lines of the saved file that are not parsed again, and the indexes of the witnesses around them."""

    start: int
    end: int
    shift: int
    before: int
    after: int


def reparse(language: Language | None, base_text: str, base_facts: FileFacts, text: str) -> FileFacts:
    """Equal to `parse(language, text)` when `text` is valid. `base_facts` is what `parse` made of `base_text`."""
    if language is None or base_facts.language != language.name:
        return parse(language, text)
    if text == base_text:
        return base_facts
    if language.compose or not language.grammar.is_spliced:
        return parse(language, text)
    return _Splice(language, base_text, base_facts, text).facts() or parse(language, text)


class _Splice:
    def __init__(self, language: Language, base_text: str, base: FileFacts, text: str) -> None:
        self._language = language
        self._base = base
        self._base_lines = _lines_of(base_text)
        self._lines = text.split("\n")
        self._shared = shared_runs(self._base_lines, self._lines)
        self._members: defaultdict[int, list[int]] = defaultdict(list)
        for index, symbol in enumerate(base.symbols):
            self._members[symbol.parent].append(index)
        self._must_see = set(base.error_lines)  # lines of the saved file that no gap may hide
        if "endif" in base_text:
            self._must_see.update(n for n, line in enumerate(self._base_lines) if _CONDITIONAL.match(line))
        if language.grammar.reads_by_imports:
            self._must_see.update(line for each in base.imports for line in range(each.start, each.end))
        if language.grammar.section_labels:
            label = re.compile(language.grammar.section_labels)
            self._must_see.update(n for n, line in enumerate(self._base_lines) if label.match(line))

    def facts(self) -> FileFacts | None:
        """None when only a full parse can tell."""
        gaps = sorted(self._gaps(list(_without(self._shared, sorted(self._must_see))), NO_PARENT))
        lines = self._lines.copy()
        for gap in gaps:
            lines[gap.start + gap.shift : gap.end + gap.shift] = [""] * (gap.end - gap.start)
        text = "\n".join(lines)
        if not gaps or is_too_deep(text):
            return None
        draft = Draft(self._language, text, lines)
        if (self._base.has_errors and not draft.error_lines) or self._may_close_in_gap(draft, gaps):
            return None
        found = extract(self._language, draft.source, draft.lines, draft.tree)
        parents = self._parents(gaps, found.symbols)
        if parents is None or self._has_other_origins(found):
            return None
        if rivals := set(self._hidden_rivals(gaps, parents, found)):
            self._must_see |= rivals
            return self.facts()

        def split(start: int, end: int) -> Sequence[int]:
            for gap in gaps:
                if gap.start <= start - gap.shift < gap.end:
                    chunks = self._base.chunks
                    inside = slice(*(bisect_left(chunks, line - gap.shift, key=_START) for line in (start + 1, end)))
                    return [chunk.start + gap.shift for chunk in chunks[inside]]
            return statement_cuts(draft.tree.root_node, self._lines, start, end)

        self._restore_uses(gaps, parents, found)
        self._restore_symbols(gaps, parents, found)
        return assemble(self._language, self._lines, found, split, draft.error_lines)

    def _gaps(self, shared: list[Shared], parent: int) -> Iterator[_Gap]:
        symbols, starts = self._base.symbols, [run.start for run in shared]

        def run_around(index: int) -> Shared | None:
            at = bisect_right(starts, symbols[index].start) - 1
            return shared[at] if at >= 0 and symbols[index].end <= shared[at].end else None

        members = self._outermost(self._members[parent])
        indent = min((indent_of(self._base_lines[symbols[index].start]) for index in members), default=0)
        for run, group in groupby(members, run_around):
            seen = list(group)
            before = next((index for index in seen if self._can_witness(index, indent)), 0)
            after = next((index for index in reversed(seen) if self._can_witness(index, indent)), 0)
            if run and before < after:
                start, end = symbols[before].end, comment_start(self._language, self._base_lines, symbols[after].start)
                if end - start > 2 and self._is_balanced(start, end):
                    yield _Gap(start, end, run.shift, before, after)
                    seen = [index for index in seen if not before < index < after]
            for index in seen:
                if symbols[index].kind in CONTAINER_KINDS:
                    yield from self._gaps(shared, index)

    def _has_other_origins(self, found: Extracted) -> bool:
        """A gap's facts may depend on what is imported."""
        old, new = ({_IMPORTED(each) for each in imports} for imports in (self._base.imports, found.imports))
        return self._language.grammar.reads_by_imports and old != new

    def _is_balanced(self, start: int, end: int) -> bool:
        if not self._language.grammar.unnamed_blocks:
            return True
        text = "".join(self._base_lines[start:end])
        return text.count("{") == text.count("}")

    def _outermost(self, members: list[int]) -> list[int]:
        """Without those that start inside another, as a field does in the method that assigns it."""
        outermost, end = [], 0
        for index in members:
            symbol = self._base.symbols[index]
            if symbol.start >= end:
                outermost.append(index)
                end = symbol.end
        return outermost

    def _can_witness(self, index: int, indent: int) -> bool:
        """Only a whole statement can, standing directly in its parent: not in an `if`, a group or a list."""
        symbol = self._base.symbols[index]
        header = self._base_lines[symbol.signature_start]
        return (
            symbol.kind is not Kind.HEADING
            and not header.lstrip().startswith(self._language.line_comment)  # a class that a doc comment declares
            and indent_of(header) == (0 if symbol.parent == NO_PARENT else indent)
            and header.startswith(symbol.signature[:3], indent_of(header))
            and "," not in self._base_lines[symbol.end - 1].rpartition(")")[2]
        )

    def _may_close_in_gap(self, draft: Draft, gaps: list[_Gap]) -> bool:
        if draft.open_literal is None:
            return False
        closer = draft.open_literal.closer
        counts = ("\n".join(self._base_lines[gap.start : gap.end]).count(closer) for gap in gaps)
        return any(count % 2 if closer in self._language.grammar.long_quotes else count for count in counts)

    def _parents(self, gaps: list[_Gap], symbols: list[Symbol]) -> list[int] | None:
        """For each gap, where the parent of its symbols is now; None unless all witnesses agree."""
        saved, parents = self._base.symbols, []
        placed = {(symbol.line, symbol.column): symbol for symbol in symbols}
        for gap in gaps:
            witnesses = [saved[gap.before], saved[gap.after]]
            now = [placed.get((witness.line + gap.shift, witness.column)) for witness in witnesses]
            parent = now[0].parent if now[0] else NO_PARENT
            for old, new in zip(witnesses, now, strict=True):
                if new is None or _ROLE(new) != _ROLE(old) or new.parent != parent:
                    return None
            if now[0] and now[0].end != gap.start + gap.shift:
                return None
            if parent != NO_PARENT and symbols[parent].kind is not saved[witnesses[0].parent].kind:
                return None
            parents.append(parent)
        return parents

    def _hidden_rivals(self, gaps: list[_Gap], parents: list[int], found: Extracted) -> Iterator[int]:
        """The saved facts hold one assignment for each field. When it is gone, these lines may hold the next best."""
        saved = self._base.symbols
        old_ends, new_ends = [gap.end for gap in gaps], [gap.end + gap.shift for gap in gaps]

        def standing(symbol: Symbol, gap_ends: list[int]) -> tuple[object, ...]:
            rank = merit(symbol) if symbol.kind is Kind.FIELD else None
            return symbol.name, rank, symbol.signature[:3], bisect_right(gap_ends, symbol.start)

        for old_parent, parent in {(saved[gap.before].parent, new) for gap, new in zip(gaps, parents, strict=True)}:
            if parent == NO_PARENT:
                continue
            own = [gap for gap in gaps if saved[gap.before].parent == old_parent]
            present = {standing(symbol, new_ends) for symbol in found.symbols if symbol.parent == parent}
            lost = [
                re.escape(symbol.name)
                for symbol in (saved[index] for index in self._members[old_parent])
                if parent != NO_PARENT or (symbol.owner and symbol.kind is Kind.FIELD)
                if not any(gap.start <= symbol.start < gap.end for gap in own)
                and standing(symbol, old_ends) not in present
            ]
            if lost:
                assignment = re.compile(rf"(?<!\w)(?:{'|'.join(lost)})\s*(?::|,.*=|[|?]*=(?!=))")
                for gap in own:
                    yield from (n for n in range(gap.start, gap.end) if assignment.search(self._base_lines[n]))

    def _restore_uses(self, gaps: list[_Gap], parents: list[int], found: Extracted) -> None:
        base = self._base
        for (start, end, shift, _, _), parent in zip(gaps, parents, strict=True):
            outer_end = END_OF_FILE if parent == NO_PARENT else found.symbols[parent].end << COLUMN_BITS
            found.imports += [
                replace(item, start=item.start + shift, end=item.end + shift)
                for item in base.imports
                if start <= item.start < end
            ]
            found.bindings += [
                item.moved(shift, outer_end if item.scope_end > end << COLUMN_BITS else None)
                for item in base.bindings.between(start, end)
            ]
        found.occurrences = found.occurrences.with_lines_of(base.occurrences, (gap[:3] for gap in gaps))
        found.put_in_order()

    def _restore_symbols(self, gaps: list[_Gap], parents: list[int], found: Extracted) -> None:
        saved, symbols = self._base.symbols, list[Symbol]()
        moved, assigned = {NO_PARENT: NO_PARENT}, set[int]()
        pending = list(zip(gaps, parents, strict=True))[::-1]
        for index, symbol in enumerate(found.symbols):
            if pending and symbol.start >= pending[-1][0].end + pending[-1][0].shift:
                gap, parent = pending.pop()
                first, last = (bisect_left(saved, line, key=_START) for line in (gap.start, gap.end))
                offset, method_end = len(symbols) - first, 0
                for old in saved[first:last]:
                    if old.parent < first and old.kind in (*CALLABLE_KINDS, Kind.PROPERTY):
                        method_end = old.end
                    elif old.parent < first and old.kind is Kind.FIELD and old.start < method_end:
                        assigned.add(len(symbols))
                    symbols.append(old.moved(gap.shift, moved[parent] if old.parent < first else old.parent + offset))
            moved[index] = len(symbols)
            symbols.append(symbol.moved(0, moved[symbol.parent]))
        found.symbols, found.assigned = symbols, assigned | {moved[index] for index in found.assigned}


@lru_cache(maxsize=2)
def _lines_of(text: str) -> list[str]:
    """One saved file serves many keystrokes."""
    return text.split("\n")


def _without(runs: Iterable[Shared], lines: list[int]) -> Iterator[Shared]:
    for start, end, shift in runs:
        for line in lines[bisect_left(lines, start) : bisect_left(lines, end)]:
            yield Shared(start, line, shift)
            start = line + 1
        yield Shared(start, end, shift)
