"""Which line of a look-alike place is what comes at the cursor: the one whose neighbours match the cursor's."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Set
from functools import cached_property, lru_cache
from itertools import chain, count, groupby

import numpy as np
from msgspec import Struct

from caretd.features.context import weights
from caretd.features.context.predict.line_fit import fit_of_lines
from caretd.features.context.predict.lookalikes import Lookalike, Lookalikes
from caretd.features.context.predict.matching_lines import MatchingLines
from caretd.features.context.predict.model import Column, FeatureTable
from caretd.features.context.predict.related_files import RelatedFiles
from caretd.features.context.predict.similarity_query import (
    LINES_ABOVE,
    LINES_BELOW,
    REACH_ABOVE,
    REACH_BELOW,
    SimilarityQuery,
)
from caretd_index.indexing.document import Document
from caretd_index.indexing.purposes import is_test
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.indexing.usage import calls_between
from caretd_index.text.terms import IDENTIFIER

_REACH = 7
_UNASKED_RARITY = 5.0
_SHORTEST_LINE = 8
_MAX_RANKED = 120
_MAX_MATCHING_LINES = 30
_IS_NO_STATEMENT = re.compile(r"(?:import|from|def|func|class|export|public|private|protected)\b|[#*/@]|.*,$").match


class Line(Struct, frozen=True, gc=False):
    """A line of similar code that might come at the cursor."""

    document: Document
    number: int
    text: str  # stripped
    indent: int
    place: int  # index of its look-alike


class Continuations:
    """The candidate next lines, each with its chance."""

    def __init__(self, snapshot: Snapshot, query: SimilarityQuery) -> None:
        self._snapshot, self._query, self._number_of = snapshot, query, snapshot.tables.number_of
        related = RelatedFiles(snapshot, query.document)
        self.lookalikes, self._matching = Lookalikes(snapshot, query, related), MatchingLines(snapshot, query, related)
        self._rarity, self.places = self.lookalikes.rarity, self.lookalikes.places.copy()
        self.lines = [line for at in range(len(self.places)) for line in self._lines_of(at, _REACH, _REACH)]
        self._add_matching_lines()

    def _lines_of(self, place: int, above: int, below: int) -> list[Line]:
        (document, line, *_), query = self.places[place], self._query
        in_sight = range(query.line - REACH_ABOVE, query.line + REACH_BELOW) if document is query.document else ()
        return [
            Line(document, number, stripped, text.find(stripped[0]), place)
            for number, text in enumerate(document.lines(line - above, line + below), max(0, line - above))
            if (stripped := text.strip()) and number not in in_sight
        ]

    def _add_matching_lines(self) -> None:
        """Each as a place of its own."""
        seen, found = {line.text for line in self.lines}, list[tuple[Document, int]]()
        for document, line in self._matching.best_first():
            if (text := document.line(line).strip()) not in seen and not _IS_NO_STATEMENT(text):
                seen.add(text)
                found.append((document, line))
                if len(found) == _MAX_MATCHING_LINES:
                    break
        files = np.array([self._number_of(document.path) for document, _ in found], np.int64)
        strengths = self.lookalikes.strength_at(files, np.array([line for _, line in found], np.int64)).tolist()
        for place, *measures in zip(found, strengths, self.lookalikes.related.strength_of(files).tolist(), strict=True):
            self.places.append(Lookalike(*place, *measures))
            self.lines += self._lines_of(len(self.places) - 1, 1, 1)

    @cached_property
    def chances(self) -> Column:
        return self.table.chances(weights.CONTINUATION)

    @cached_property
    def likeliest(self) -> list[tuple[Line, float]]:
        """A line that stands in several places comes once, from its best place, with the chances of all."""
        totals: defaultdict[str, float] = defaultdict(float)
        best: dict[str, Line] = {}
        chances = self.chances.tolist()
        for at in (-self.chances).argsort(kind="stable")[:_MAX_RANKED].tolist():
            line = self.lines[at]
            totals[line.text] += chances[at]
            best.setdefault(line.text, line)
        return [(best[text], totals[text]) for text in sorted(totals, key=totals.__getitem__, reverse=True)]

    @cached_property
    def next_calls(self) -> dict[str, float]:
        """For each name, the chance that the continuation calls it."""
        votes: defaultdict[str, float] = defaultdict(float)
        for names, chance in zip(self._called, self.chances.tolist(), strict=True):
            for name in names:
                votes[name] += chance
        return votes

    @cached_property
    def nearby_calls(self) -> dict[str, float]:
        """For each name, the summed strength of the look-alike places that call it."""
        votes: defaultdict[str, float] = defaultdict(float)
        for place, name in {
            (line.place, n): None for line, names in zip(self.lines, self._called, strict=True) for n in names
        }:
            votes[name] += self.places[place].strength ** 2
        return votes

    @cached_property
    def _called(self) -> list[Collection[str]]:
        """The names that each line calls."""
        called: list[Collection[str]] = []
        for document, group in groupby(self.lines, lambda line: line.document):
            numbers, names = [line.number for line in group], defaultdict[int, dict[str, None]](dict)
            rows = calls_between(document, min(numbers), max(numbers) + 1)
            rows = rows[np.isin(rows["line"], numbers, kind="table")] if len(rows) > 4 * len(numbers) else rows
            for number, name in zip(rows["line"].tolist(), document.names_of(rows), strict=True):
                names[number][name] = None
            called += (names.get(number, ()) for number in numbers)
        return called

    @cached_property
    def table(self) -> FeatureTable:
        if not self.lines:
            return FeatureTable(0, {})
        texts = {text: at for at, text in enumerate(dict.fromkeys(line.text for line in self.lines))}
        row = np.array([texts[line.text] for line in self.lines])
        place = np.array([line.place for line in self.lines])
        likeness, columns = self._compare(list(texts))
        columns = {feature: column[row] for feature, column in columns.items()}
        columns |= self._neighbours(likeness[row], place)
        columns |= {feature: column[place] for feature, column in self._of_places().items()}
        columns["bias"] = np.ones(len(row))
        columns["repeats"] = np.log(np.bincount(row)[row])
        lines = np.array([line.number for line in self.lines])
        columns["off_centre"] = np.abs(lines - np.array([found.line for found in self.places])[place]) / _REACH
        files = np.array([self._number_of(found.document.path) for found in self.places])
        columns["matching_line"] = self._matching.strength_at(files[place], lines)
        columns["alone"] = (place >= len(self.lookalikes.places)).astype(float)
        indents = np.array([line.indent for line in self.lines])
        columns["same_indent"] = (indents == self._query.indent).astype(float)
        columns["outdented"] = (indents < self._query.indent).astype(float)
        return FeatureTable(len(row), columns)

    def _of_places(self) -> dict[str, Column]:
        own, places = self._query.document, self.places
        folder, in_test = own.path.rpartition("/")[0], is_test(own.path)
        declaring = {own, *self._snapshot.buffers.values(), *self._snapshot.saved.filed_under(self._query.function)}
        functions = [found.document in declaring and found.document.enclosing(found.line) for found in places]
        return {
            "place": np.array([found.strength for found in places]),
            "relatedness": np.array([found.relatedness for found in places]),
            "own_file": np.array([found.document is own for found in places], float),
            "same_folder": np.array([found.document.path.rpartition("/")[0] == folder for found in places], float),
            "in_test": np.array([is_test(found.document.path) != in_test for found in places], float),
            "same_function": np.array([bool(f and f.symbol.name == self._query.function) for f in functions], float),
        }

    def _compare(self, texts: list[str]) -> tuple[Column, dict[str, Column]]:
        """How like each line of the query each text is, and what speaks for the text by itself."""
        query = self._query
        asked = [*_padded(query.above, LINES_ABOVE), *_padded(query.below, LINES_BELOW)]
        words = list(map(_words_in, [*texts, *asked]))
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        word = np.fromiter(map(numbers.__getitem__, chain.from_iterable(words)), np.intp)
        owner = np.arange(len(words)).repeat(list(map(len, words)))

        def total(values: Column) -> Column:
            return np.bincount(owner, values[word], len(words)).astype(float)

        def among(names: Set[str]) -> Column:
            marks = np.zeros(len(numbers))
            marks[[numbers[name] for name in numbers.keys() & names]] = 1
            return total(marks)[: len(texts)]

        rarity = np.full(len(numbers), _UNASKED_RARITY)
        for name in numbers.keys() & self._rarity:
            rarity[numbers[name]] = self._rarity[name]
        mass, is_asked = total(rarity), owner >= len(texts)
        in_query = np.zeros((len(numbers), len(asked)))
        in_query[word[is_asked], owner[is_asked] - len(texts)] = rarity[word[is_asked]]
        use, column = in_query.astype(bool)[word].nonzero()
        cells = np.bincount(owner[use] * len(asked) + column, rarity[word[use]], len(words) * len(asked))
        shared = cells.reshape(len(words), len(asked))[: len(texts)]
        likeness = shared / (mass[: len(texts), None] + mass[len(texts) :] - shared + 4)
        rows, present = dict(zip(texts, count())), np.zeros(len(texts))
        for at, text in enumerate(asked):
            if text in rows:
                likeness[rows[text], at] += 0.15
                present[rows[text]] = 1

        size = np.bincount(owner, minlength=len(words))[: len(texts)]
        unknown = size - among(query.known)
        openers = (language.line_comment if (language := query.document.language) else "#", "*", "/*")
        return likeness, {
            "unknown_words": np.log1p(unknown),
            "all_known": (unknown == 0).astype(float),
            "words": np.log1p(size),
            "in_function": among(query.in_function) / (size + 1),
            "defines_missing": np.sign(among(query.undefined)),
            "uses_import": np.sign(among(query.unused_imports)),
            "uses_local": np.sign(among(query.unused_locals)),
            "at_hand": among(query.at_hand.keys()) / (size + 1),
            "no_statement": np.array([bool(_IS_NO_STATEMENT(text)) for text in texts], float),
            "resembles_neighbour": likeness.max(axis=1),
            "already_there": present,
            **fit_of_lines(texts, query),
            "trivial": np.array([len(text) < _SHORTEST_LINE or text.startswith(openers) for text in texts], float),
        }

    def _neighbours(self, likeness: Column, place: np.ndarray) -> dict[str, Column]:
        reach = LINES_ABOVE + 2
        # Blank rows between the places keep one's lines from being the neighbours of another's.
        rows = np.arange(len(place)) + (place + 1) * reach
        padded = np.zeros((rows[-1] + reach + 1, likeness.shape[1]))
        padded[rows] = likeness
        steps = np.arange(1, reach + 1)[:, None]
        up, down = padded[:, :LINES_ABOVE].take(rows - steps, 0), padded[:, LINES_ABOVE:].take(rows + steps, 0)
        columns = {}
        for side, found in (("above", up), ("below", down)):
            ranks = np.arange(found.shape[2])
            # A match counts for less the further it is from where it would stand if the two places were the same.
            tolerance = 0.7 ** np.abs(np.arange(reach)[:, None] - ranks)
            columns[f"next_{side}"] = found[0, :, 0]
            columns[f"second_{side}"] = found[1, :, 1]
            columns[f"near_{side}"] = (found[:, :, 0] * tolerance[:, :1]).max(axis=0)
            columns[f"all_{side}"] = (found * tolerance[:, None, :]).max(axis=0) @ (0.8**ranks)
        columns["both_sides"] = np.sqrt(columns["all_above"] * columns["all_below"])
        return columns


@lru_cache(maxsize=4096)
def _words_in(line: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(IDENTIFIER.findall(line)))


def _padded(lines: list[str], size: int) -> list[str]:
    return lines + [""] * (size - len(lines))
