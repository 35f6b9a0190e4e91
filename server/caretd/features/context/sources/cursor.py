"""`cursor`: the current file, growing outward from the cursor or the selection."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from caretd.answers.candidate import Excerpt, Size, headers_over
from caretd.answers.excerpts import is_border, merged, whole_statements
from caretd.answers.ranges import Range
from caretd.answers.result import Focus, Span
from caretd.features.context import weights
from caretd.features.context.situation import Situation
from caretd_index.indexing.document import Document

# Lines above, lines below, and the worth of seeing that much.
_WINDOWS = ((3, 1, 0.5), (8, 2, 0.68), (16, 4, 0.8), (28, 6, 0.88), (48, 12, 0.94), (96, 24, 0.98), (240, 60, 1.0))
_MAX_BELOW_WHILE_TYPING = 5  # what follows the cursor can never be reused from a prefix cache
_WHOLE_FUNCTION_UP_TO = 12  # lines more than the window
_STRIDE = 4
_SIZES_OF_A_PLACE = 3


def offer_cursor(situation: Situation, selection: Range | None, *, is_typing: bool) -> Iterator[Excerpt]:
    document, line, enclosing = situation.document, situation.position.line, situation.enclosing
    first, last = line, line + 1
    if selection:
        first = min(first, selection.start.line)
        last = max(last, min(selection.end.line + bool(selection.end.column), document.line_count))
    headers: tuple[Span, ...] = ()
    whole = (0, document.line_count)
    if enclosing:
        symbol = enclosing.symbol
        headers = (*headers_over(enclosing), (symbol.signature_start, symbol.signature_end))
        whole = (symbol.start, max(symbol.end, last))

    sizes = [Size("signature", (_grown(document, line, line + 1),), 0.2)]
    sizes.append(Size("signature", (*headers, _grown(document, first, last)), 0.35))
    for above, below, worth in _WINDOWS:
        below = min(below, _MAX_BELOW_WHILE_TYPING) if is_typing else below
        # The top edge moves in strides, so that it mostly stays put while lines are added.
        start, end = min(first, max(0, (first - above) // _STRIDE * _STRIDE)), min(last + below, document.line_count)
        if 0 < start - whole[0] <= _WHOLE_FUNCTION_UP_TO:
            start = whole[0]
        if 0 < whole[1] - end <= (below if is_typing else _WHOLE_FUNCTION_UP_TO):
            end = whole[1]
        span = _shrunk(document, (start, end), sizes[-1].spans[-1])
        if span != sizes[-1].spans[-1]:
            is_whole = span[0] <= whole[0] and whole[1] <= span[1]
            sizes.append(Size("full" if is_whole else "signature", (*headers, span), worth))
    where = f"in `{enclosing.symbol.qualified_name}`" if enclosing else "at the top level"
    reason, column = f"the {'selection' if selection else 'cursor'} is {where}", situation.position.column
    focus = Focus(line, column, column, enclosing.symbol.qualified_name if enclosing else "")
    yield Excerpt("cursor", reason, 1.0, document, tuple(sizes), focus)

    if imports := merged(document.top_level_imports):
        yield Excerpt("cursor", "the file's imports", weights.IMPORTS, document, (Size("full", imports),))


def offer_place(situation: Situation, selection: Range | None) -> Iterator[Excerpt]:
    """For a question about something else, only where the user is."""
    window = next(offer_cursor(situation, selection, is_typing=False))
    yield replace(window, sizes=window.sizes[:_SIZES_OF_A_PLACE])


def _grown(document: Document, start: int, end: int) -> Span:
    first, last = whole_statements(document, start, end) or (start, end)
    return min(first, start), max(last, end)


def _shrunk(document: Document, span: Span, keep: Span) -> Span:
    """The most of `span` that lies between statement borders, and all of `keep`."""
    start = next(
        (at for at in range(span[0], keep[0]) if document.line(at).strip() and is_border(document, at)), keep[0]
    )
    ends = (at for at in range(span[1], keep[1], -1) if document.line(at - 1).strip() and is_border(document, at))
    return start, next(ends, keep[1])
