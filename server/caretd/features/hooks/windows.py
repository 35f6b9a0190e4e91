"""Some lines of a file, in the sizes that they may be shown at."""

from __future__ import annotations

from caretd.answers.candidate import Size, headers_over
from caretd.features.search.excerpts import under_headers
from caretd_index.ide import Document
from caretd_parsers.model.facts import CALLABLE_KINDS

_REACHES = (2, 8)  # lines on each side
_OPENING = 12  # lines, of a selection that has no room whole


def sizes_around(document: Document, first: int, last: int | None = None) -> tuple[Size, ...]:
    """Smallest first, up to the whole function that holds them."""
    end = (first if last is None else last) + 1
    around = document.enclosing(first)
    whole = around if around and around.symbol.kind in CALLABLE_KINDS and end <= around.symbol.end else None
    top, bottom = (whole.symbol.start, whole.symbol.end) if whole else (0, document.line_count)
    spans = [(first, min(end, first + _OPENING))]
    spans += ((max(first - reach, top), min(end + reach, bottom)) for reach in _REACHES)
    sizes = [Size("signature", under_headers(document, span)) for span in dict.fromkeys(spans)]
    return (*sizes, Size("full", (*headers_over(whole), (top, bottom)))) if whole else tuple(sizes)
