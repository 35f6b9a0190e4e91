"""What a source offers to the packer. A score is the chance, from 0 to 1, that the model needs the thing."""

from __future__ import annotations

from typing import NamedTuple

from msgspec import Struct

from caretd.answers.result import Detail, Focus, Span
from caretd.config.modes import Source
from caretd_index.indexing.document import Definition, Document
from caretd_parsers.model.facts import CALLABLE_KINDS, NO_LINE


class Size(NamedTuple):
    """One way to show an excerpt."""

    detail: Detail
    spans: tuple[Span, ...]
    worth: float = 1.0  # the part of the excerpt's score that this size earns


class Excerpt(Struct, frozen=True, eq=False):
    """Whole lines of a document. The packer takes the smallest size first, and grows it while that pays."""

    source: Source
    reason: str
    score: float
    document: Document
    sizes: tuple[Size, ...]  # smallest first
    focus: Focus | None = None  # in every size; without one, the first line of the smallest is opened
    fills_gaps: bool = False  # it goes on around the lines that other items show


class Note(Struct, frozen=True, eq=False):
    """Text that is not just lines of a file: a fact, a turn, a diff. Notes of one source keep their order."""

    source: Source
    reason: str
    score: float
    texts: tuple[str, ...]  # shortest first; the last is the whole
    document: Document | None = None
    span: Span | None = None


Candidate = Excerpt | Note

# Past this many lines, a signature is also offered as just the line with its name.
_LONG_SIGNATURE = 3


def sizes_of(definition: Definition, *, doc_worth: float, body_worth: float) -> tuple[Size, ...]:
    """Name, signature, signature with doc line, and body, under the headers of what encloses the symbol.

    The two worths are what the doc line and the body add; a size that adds nothing is not offered.
    """
    symbol, headers = definition.symbol, headers_over(definition)
    signature = (symbol.signature_start, symbol.signature_end)
    worth = 1 - doc_worth - body_worth
    is_whole = signature == (symbol.start, symbol.end) and symbol.kind not in CALLABLE_KINDS
    sizes = [Size("full" if is_whole else "signature", (*headers, signature), worth)]
    if symbol.signature_end - symbol.signature_start > _LONG_SIGNATURE:
        sizes.insert(0, Size("name", (*headers, (symbol.line, symbol.line + 1)), worth * 0.6))
    doc = () if symbol.doc_line == NO_LINE else ((symbol.doc_line, symbol.doc_line + 1),)
    if doc and doc_worth:
        sizes.append(Size(sizes[-1].detail, (*headers, *doc, signature), worth + doc_worth))
    if body_worth and signature != (symbol.start, symbol.end):
        sizes.append(Size("full", (*headers, *doc, (symbol.start, symbol.end))))
    return tuple(sizes)


def focus_on_name(definition: Definition) -> Focus:
    symbol = definition.symbol
    return Focus(symbol.line, symbol.column, symbol.column + len(symbol.name), symbol.qualified_name)


def focus_on_line(document: Document, line: int) -> Focus:
    text = document.line(line)
    indent = len(text) - len(text.lstrip())
    return Focus(line, indent, indent)


def headers_over(definition: Definition) -> tuple[Span, ...]:
    """The lines that name the classes around a symbol."""
    parent = definition.parent
    if parent is None:
        return ()
    return (*headers_over(parent), (parent.symbol.line, parent.symbol.line + 1))
