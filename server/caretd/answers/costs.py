"""What the parts of one answer are estimated to cost, in tokens."""

from __future__ import annotations

from functools import cache

from caretd.answers.candidate import Candidate, Note
from caretd.answers.counting import Count
from caretd.answers.excerpts import merged, runs_of
from caretd.answers.render import Renderer
from caretd.answers.result import Span
from caretd_index.indexing.document import Document

ELISION_TOKENS = 2


class Costs:
    """Token estimates for lines of code in one format."""

    def __init__(self, renderer: Renderer, count: Count, typed: tuple[Document, int] | None = None) -> None:
        """The `typed` line counts as free, so that no choice depends on how much of it is written."""
        self.count = cache(count)
        self._for_each_line = renderer.tokens_for_each_line
        self.of_frame = cache(lambda source, document: count(renderer.frame(source, document)))
        self.of_heading = cache(lambda source: count(renderer.heading(source)))
        self._typed_in, self._typed_line = (typed[0] if typed else None), (typed[1] if typed else 0)
        self.of_typed_line = self._typed_in.tokens(self._typed_line, self._typed_line + 1) if self._typed_in else 0

    def of_lines(self, document: Document, start: int, end: int) -> int:
        holds_typed_line = document is self._typed_in and start <= self._typed_line < end
        own = document.tokens(start, end) - holds_typed_line * self.of_typed_line
        return own + (end - start) * self._for_each_line

    def of_spans(self, document: Document, spans: tuple[Span, ...], have: set[int]) -> int:
        """What they add to an item that shows the lines `have`."""
        cost = 0
        for start, end in merged(spans):
            if have.isdisjoint(range(start, end)):
                cost += self.of_lines(document, start, end)
                cost += ELISION_TOKENS * (
                    bool(have or start != spans[0][0]) and start - 1 not in have and end not in have
                )
            else:
                missing = runs_of(set(range(start, end)) - have)
                cost += sum(self.of_lines(document, *span) for span in missing)
        return cost

    def alone(self, candidate: Candidate, size: int) -> int:
        """Without class headers, which are mostly shared."""
        if isinstance(candidate, Note):
            return self.count(candidate.texts[size])
        spans = candidate.sizes[size].spans
        has_doc = size and len(spans) > len(candidate.sizes[0].spans)
        doc = self.of_lines(candidate.document, *spans[-2]) if has_doc else 0
        return doc + self.of_lines(candidate.document, *spans[-1])
