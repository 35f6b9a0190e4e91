"""A symbol whole, in pages when it is long: for `caretd/read`."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from caretd.answers.counting import Count
from caretd.answers.listing import counted
from caretd.answers.result import Item, Span
from caretd.features.wording import CHOOSE_ONE, after_a_miss, described, label_of, remark_on
from caretd_index.ide import Body, Document, Readable

_MAX_NAMED = 10


class _Titled(NamedTuple):
    title: str
    document: Document
    span: Span


class Reading(NamedTuple):
    """One page of the answer."""

    text: str
    tokens: int
    items: list[Item]
    next_line: int | None = None


def reading_of(folders: Mapping[str, Readable], from_line: int | None, budget: int, count: Count) -> Reading:
    """As many whole as fit. If not even the first does, a page of that. Each folder is under its prefix."""
    bodies = [_titled(prefix, body) for prefix, each in folders.items() for body in each.bodies]
    prefix, (_, targets, mentions) = max(folders.items(), key=lambda entry: bool(entry[1].bodies))
    remarks = [f"{each}\n" for each in (remark_on(prefix, targets), *after_a_miss(prefix, targets, mentions)) if each]
    if from_line is not None and bodies:
        asked = next((each for each in bodies if each.span[0] <= from_line < each.span[1]), None)
        if asked is None:
            start, end = bodies[0].span
            remarks = [f"Line {from_line + 1} is not in {bodies[0].title}, which has lines {start + 1}-{end}.\n"]
        bodies = [asked._replace(span=(from_line, asked.span[1]))] if asked else []

    def text_of(whole: int, lines: int | None = None) -> str:
        shown = [_numbered(each, each.span[1] - each.span[0] if lines is None else lines) for each in bodies[:whole]]
        return "".join([*remarks, "\n".join(shown), _others(bodies[whole:])])

    if not bodies:
        return Reading(*_if_it_fits(text_of(0), budget, count), [])
    first = bodies[0]
    length = min(first.span[1] - first.span[0], budget)
    fits = count(text_of(1, length)) <= budget
    if fits and length == first.span[1] - first.span[0]:
        whole = 1 + bisect_left(
            range(2, min(len(bodies), _MAX_NAMED) + 1), True, key=lambda n: count(text_of(n)) > budget
        )
        return Reading(
            *_if_it_fits(text_of(whole), budget, count), [_item(each, each.span[1], count) for each in bodies[:whole]]
        )
    lines = bisect_left(range(1, length + 1), True, key=lambda n: count(text_of(1, n)) > budget)
    end = first.span[0] + lines
    return Reading(*_if_it_fits(text_of(1, lines), budget, count), [_item(first, end, count)] if lines else [], end)


def _titled(prefix: str, body: Body) -> _Titled:
    document, span, subject = body
    if isinstance(subject, int):
        return _Titled(f"{label_of(prefix, document)}, where line {subject + 1} lies in no symbol", document, span)
    return _Titled(described(prefix, subject), document, span)


def _numbered(body: _Titled, lines: int) -> str:
    start, end = body.span
    rows = [
        f"{number}: {text}".rstrip() for number, text in enumerate(body.document.lines(start, start + lines), start + 1)
    ]
    if left := end - start - lines:
        advice = f"read on from line {start + lines + 1}" if lines else "give a larger budget"
        rows.append(f"({counted(left, 'more line')}, to line {end}; {advice})")
    return "\n".join([body.title, *rows, ""])


def _others(bodies: Sequence[_Titled]) -> str:
    named = "".join(f"  {body.title}\n" for body in bodies[:_MAX_NAMED])
    rest = f"  and {len(bodies) - _MAX_NAMED} more; qualify the name\n" if bodies[_MAX_NAMED:] else ""
    return f"\nNot shown, of the same name ({CHOOSE_ONE}):\n{named}{rest}" if bodies else ""


def _item(body: _Titled, end: int, count: Count) -> Item:
    text = "\n".join(body.document.lines(body.span[0], end))
    return Item("definition", body.title, 1.0, text, "full", body.document, ((body.span[0], end),), count(text))


def _if_it_fits(text: str, budget: int, count: Count) -> tuple[str, int]:
    return (text, tokens) if (tokens := count(text)) <= budget else ("", 0)
