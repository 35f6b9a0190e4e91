"""`open`: what the user pinned, and an outline of the other files that are open in the editor."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from caretd.answers.candidate import Candidate, Excerpt, Size, focus_on_name, headers_over, sizes_of
from caretd.answers.excerpts import is_border, merged, whole_statements
from caretd.answers.result import Span
from caretd.features.context import weights
from caretd.features.context.predict.nearby import NearbyCode
from caretd.features.context.request import Pin
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.text.terms import parts_of
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS

_MAX_FILES = 6
_MAX_SYMBOLS = 6
_MAX_COMPARED = 200
_OPENING_LINES = 12
_PIN_STEPS = 24  # to fill a whole budget
_OUTLINE_SHARE = 0.3  # of the budget


def offer_pins(snapshot: Snapshot, pins: Sequence[Pin], budget: int) -> Iterator[Candidate]:
    for pin in pins:
        if document := snapshot.document(pin.path):
            start, end = pin.lines or (0, document.line_count)
            span = whole_statements(document, start, end) or (start, min(end, document.line_count))
            if any(document.line(at).strip() for at in range(*span)):
                sizes = _sizes_of_pin(document, span, budget)
                yield Excerpt("open", "pinned by the user", weights.PINNED, document, sizes, fills_gaps=True)


def _sizes_of_pin(document: Document, span: Span, budget: int) -> tuple[Size, ...]:
    """Ever more of its lines, from the top. A long pin is also outlined, where that leaves room for other things."""
    start, end = span
    stops = list(islice(_stops(document, span, max(budget // _PIN_STEPS, 1)), _PIN_STEPS))
    outline: tuple[Span, ...] = ()
    if len(stops) > _PIN_STEPS * _OUTLINE_SHARE:
        inside = [d for d in _outline(document) if start <= d.symbol.line < end]
        signatures = merged(
            each for d in inside for each in (*headers_over(d), (d.symbol.signature_start, d.symbol.signature_end))
        )
        is_short = sum(document.tokens(*each) for each in signatures) <= budget * _OUTLINE_SHARE
        outline = signatures if is_short else ()
    steps: list[tuple[Span, ...]] = [((start, stop),) for stop in stops]
    steps[1:1] = [outline] if outline else []
    return tuple(
        Size("full" if spans == (span,) else "signature", spans, rank / len(steps))
        for rank, spans in enumerate(steps, 1)
    )


def _stops(document: Document, span: Span, step: int) -> Iterator[int]:
    """A line after each `step` tokens, between statements unless one is very long, and then the end."""
    spent = 0
    for line in range(span[0] + 1, span[1]):
        spent += document.tokens(line - 1, line)
        if spent >= 2 * step or (spent >= step and is_border(document, line)):
            yield line
            spent = 0
    yield span[1]


def offer_open(snapshot: Snapshot, around: NearbyCode | None) -> Iterator[Candidate]:
    own = around.document.path if around else None
    others = [document for document in reversed([*snapshot.buffers.values()]) if document.path != own]
    nearby = around.word_weights if around else {}
    for age, document in enumerate(others[:_MAX_FILES]):
        score = weights.OPEN_FILE / (1 + age / 2)
        outline = _outline(document)[:_MAX_COMPARED]
        relatedness = {d: sum(nearby.get(part, 0) for part in parts_of(d.symbol.name)) for d in outline}
        for rank, definition in enumerate(sorted(outline, key=lambda d: -relatedness[d])[:_MAX_SYMBOLS]):
            sizes = sizes_of(definition, doc_worth=0.05, body_worth=0.1)
            chance = min(0.5, score * (1 + 2 * relatedness[definition]) / (1 + rank))
            yield Excerpt("open", "its file is open in the editor", chance, document, sizes, focus_on_name(definition))
        if not outline and (span := whole_statements(document, 0, _OPENING_LINES)):
            yield Excerpt("open", "its file is open in the editor", score, document, (Size("full", (span,)),))


def _outline(document: Document) -> list[Definition]:
    return [
        Definition(document, number)
        for number, symbol in enumerate(document.facts.symbols)
        if (symbol.kind in CALLABLE_KINDS or symbol.kind in TYPE_KINDS) and not symbol.private
    ]
