"""Files whose code lies in regions: scripts are parsed where they stand, and a template is translated first."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from msgspec.structs import replace

from caretd_parsers.grammar.language import Language
from caretd_parsers.grammar.reader import Noted
from caretd_parsers.lowering.extraction import Extracted, extract
from caretd_parsers.lowering.packing import pack_occurrences
from caretd_parsers.model.bindings import COLUMN_BITS, Binding, Origin
from caretd_parsers.model.expressions import Expression, Name
from caretd_parsers.model.facts import FileFacts, Region
from caretd_parsers.syntax.chunking import paragraph_cuts, statement_cuts
from caretd_parsers.syntax.parsing import assemble
from caretd_parsers.syntax.places import Places
from caretd_parsers.syntax.repair import Draft


class Span(NamedTuple):
    """Offsets in code points."""

    start: int
    end: int


class Translation:
    """Code that means what a template does. Each piece of it remembers the text that it stands for."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.pieces: list[str] = []
        self.origins: list[Span] = []
        self.expressions: list[Span] = []

    def copy(self, span: Span) -> None:
        self.expressions.append(span)
        self.respell(self.text[span.start : span.end], span)

    def respell(self, name: str, span: Span) -> None:
        self.pieces.append(name)
        self.origins.append(span)

    def add(self, code: str, at: int) -> None:
        """Code that the template only implies. A scope that starts or ends in it does so at `at`."""
        self.respell(code, Span(at, at))


class Composition:
    """The facts of one file, gathered from its regions."""

    def __init__(self, text: str, language: Language, scripts: Sequence[Span], terminator: str = "") -> None:
        self.text, self._lines = text, text.split("\n")
        self._places = Places(text)
        code = only(text, scripts, terminator)
        lines = code.split("\n")
        self._draft = Draft(language, code, lines)
        self.found: Extracted = extract(language, self._draft.source, lines, self._draft.tree)
        self._error_lines = set(self._draft.error_lines)
        self._scripts = [self._region(language, span, False) for span in scripts]
        self._regions = list(self._scripts)

    def position(self, offset: int) -> int:
        line, column = self._places.of(offset)
        return line << COLUMN_BITS | column

    def leave_unread(self, span: Span) -> None:
        """Any name on these lines may be a use."""
        first, last = (self.position(offset) >> COLUMN_BITS for offset in span)
        self._error_lines.update(range(first, last + 1))

    def add_template(self, language: Language, translation: Translation) -> None:
        """The translation is one closure, so it declares locals and no symbols."""
        code = "".join(translation.pieces)
        lines = code.split("\n")
        draft = Draft(language, code, lines)
        found, origins = extract(language, draft.source, lines, draft.tree), _Origins(translation, lines)
        noted = [name for row in found.occurrences.rows.tolist() if (name := origins.of_name(found, row))]
        packed = pack_occurrences(noted, self.text.encode("ascii", "replace"))
        self.found.occurrences = self.found.occurrences.joined(packed)
        self.found.bindings += [self._moved(binding, origins) for binding in found.bindings]
        self._regions += [self._region(language, span, True) for span in translation.expressions]
        for line in draft.error_lines:
            self.leave_unread(origins.of_line(line))

    def bind_in_template(self, name: str, value: Expression | None) -> None:
        """A name that every expression of the template sees, and no script does."""
        regions = sorted(self._regions, key=lambda region: region.start)
        for is_in_template, group in groupby(regions, key=lambda region: region.is_in_template):
            run = list(group)
            start, end = max(run[0].start - 1, 0), run[-1].end + 1
            if is_in_template:
                place = divmod(start, 1 << COLUMN_BITS)
                self.found.bindings.append(Binding(name, Origin.RECEIVER, *place, start, start, end, None, value))

    def facts(self, language: Language) -> FileFacts:
        def split(start: int, end: int) -> Sequence[int]:
            if any(each.start >> COLUMN_BITS <= start < end <= each.end >> COLUMN_BITS for each in self._scripts):
                return statement_cuts(self._draft.tree.root_node, self._lines, start, end)
            return paragraph_cuts(self._lines, start, end)

        self.found.put_in_order()
        facts = assemble(language, self._lines, self.found, split, tuple(sorted(self._error_lines)))
        return replace(facts, regions=tuple(sorted(self._regions, key=lambda region: region.start)))

    def _region(self, language: Language, span: Span, is_in_template: bool) -> Region:
        return Region(language.name, self.position(span.start), self.position(span.end), is_in_template)

    def _moved(self, binding: Binding, origins: _Origins) -> Binding:
        at, start = (binding.line << COLUMN_BITS | binding.column), self.position(origins.of_start(binding.scope_start))
        line, column = divmod(self.position(origins.of_start(at)), 1 << COLUMN_BITS)
        visible_from, end = (self.position(origins.of_end(each)) for each in (binding.visible_from, binding.scope_end))
        end = max(start, visible_from, end)
        return replace(binding, line=line, column=column, scope_start=start, visible_from=visible_from, scope_end=end)


class _Origins:
    """From positions in a translation to offsets in its template."""

    def __init__(self, translation: Translation, lines: list[str]) -> None:
        self._text, self._pieces, self._origins = translation.text, translation.pieces, translation.origins
        self._starts = list(accumulate(map(len, self._pieces), initial=0))[:-1]
        self._line_starts = _line_starts(lines)

    def of_start(self, position: int) -> int:
        return self._origin(self._offset(position), 0)

    def of_end(self, position: int) -> int:
        return self._origin(max(self._offset(position) - 1, 0), 1)

    def of_line(self, line: int) -> Span:
        start, end = self.of_start(line << COLUMN_BITS), self.of_end((line + 1) << COLUMN_BITS)
        return Span(min(start, end), max(start, end))

    def of_name(self, found: Extracted, row: Sequence[int]) -> Noted | None:
        line, column, length, role, expression = found.occurrences.unpacked(row)
        offset = self._line_starts[line] + column
        at = bisect_right(self._starts, offset) - 1
        piece, (start, end), inside = self._pieces[at], self._origins[at], offset - self._starts[at]
        if start == end or inside + length > len(piece):  # implied, or added by a repair
            return None
        if length == len(piece) and piece != self._text[start:end]:
            return start, end, role, expression or Name(piece)
        return start + inside, start + inside + length, role, expression

    def _offset(self, position: int) -> int:
        line, column = divmod(position, 1 << COLUMN_BITS)
        return self._line_starts[min(line, len(self._line_starts) - 1)] + column

    def _origin(self, offset: int, beyond: int) -> int:
        at = bisect_right(self._starts, offset) - 1
        start, end = self._origins[at]
        return min(start + offset - self._starts[at] + beyond, end)


def _line_starts(lines: Iterable[str]) -> list[int]:
    return list(accumulate((len(line) + 1 for line in lines), initial=0))


def only(text: str, spans: Sequence[Span], terminator: str = "") -> str:
    """Every character of the spans keeps its line and column. `terminator` takes the place of the one after each."""
    parts, at = [], 0
    for start, end in spans:
        parts += ["\n" * text.count("\n", at, start), " " * (start - max(at, text.rfind("\n", at, start) + 1))]
        ending = terminator if text[end : end + 1] != "\n" else ""
        parts += [text[start:end], ending]
        at = end + len(ending)
    return "".join(parts) + "\n" * text.count("\n", at)
