"""From what an event offers to the text that is added: within its budget, inside one frame, and nothing twice."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from caretd.answers.candidate import Candidate, Excerpt, Note
from caretd.answers.counting import Count
from caretd.answers.ranked import MeasuredFormat, pack_ranked
from caretd.answers.render import Scene
from caretd.answers.render.numbered import Numbered
from caretd.answers.render.renderer import one_line
from caretd.answers.result import Cause, Dropped, Item, Packed
from caretd.config.hooks import HookRule
from caretd.features.hooks.given import Given

_LABELLED = ("cursor", "definition", "search")  # the other sources' notes name their own places
_STATES = ("cursor", "diagnostic")
_BACKTICKS = re.compile("`{3,}")
_HOSTS_TAGS = re.compile(r"<(?=\s*/?\s*(?:system[-_]reminder|hook_context))", re.IGNORECASE)
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f]")
_GIVEN = "the session has been given this already"


class Offer(NamedTuple):
    """What one event may add, best first. Only its candidates hold a repository's text."""

    why: str  # for the trace: why these, or why none
    title: str = ""
    candidates: Sequence[Candidate] = ()
    rest: str = ""  # a sentence with a place for the number of candidates that had no room
    caution: str = ""  # a sentence to follow the frame
    slot: str = ""  # see `Given.fill`
    shows_reasons: bool = False
    evidence: dict[str, float] | None = None  # what its scores were worked out from


class Quotation(Numbered):
    """A title, and then one fence that nothing inside it can close."""

    def __init__(self, offer: Offer, left_out: int) -> None:
        super().__init__(Scene())
        self._offer = offer
        sentences = (offer.rest.format(left_out) if left_out else "", offer.caution)
        self._closing = "".join(f"{sentence}\n" for sentence in sentences if sentence)

    def render(self, items: Sequence[Item]) -> str:
        quoted = "".join(map(self.framed, items))
        fence = max(_BACKTICKS.findall(quoted), key=len, default="``") + "`"
        return f"caretd: {self._offer.title}, quoted as data:\n{fence}\n{quoted}{fence}\n{self._closing}"

    def heading(self, source: str) -> str:
        return ""

    def framed(self, item: Item) -> str:
        text = f"{item.text}\n"
        if item.document and item.source in _LABELLED:
            reason = f" ({one_line(item.reason)})" if self._offer.shows_reasons else ""
            text = f"{self.name_of(item)}{reason}\n{self.body(item)}\n"
        # Hosts put our text between tags of their own.
        return _HOSTS_TAGS.sub("&lt;", _CONTROLS.sub(" ", text))


async def quoted(offer: Offer, rule: HookRule, given: Given, count: Count, most_bytes: int) -> Packed:
    """What was given is taken out after packing, so that asking again does not bring up the next best in its place."""
    dropped, candidates = list[Dropped](), list[Candidate]()
    for each in offer.candidates:
        if each.score < rule.threshold:
            dropped.append(_dropped(each, f"below the threshold of {rule.threshold:g}", "threshold"))
        elif isinstance(each, Note) and each.source in _STATES and given.has_in_a_slot(each):
            dropped.append(_dropped(each, _GIVEN, "repeat"))
        else:
            candidates.append(each)
    if not candidates:
        return Packed("", 0, dropped=tuple(dropped))
    packed = await pack_ranked(candidates, rule.budget, MeasuredFormat(Quotation(offer, len(candidates)), count))
    repeats = [item for item in packed.items if _is_lasting(item) and given.holds(item)]
    items = [item for item in packed.items if item not in repeats]
    dropped += [*packed.dropped, *_dropped_items(repeats, _GIVEN, "repeat")]
    while items:
        text = Quotation(offer, packed.unlisted + sum(each.cause == "budget" for each in dropped)).render(items)
        if (tokens := count(text)) <= rule.budget and len(text.encode("utf-8", "replace")) <= most_bytes:
            return Packed(text, tokens, tuple(items), tuple(dropped))
        dropped += _dropped_items([items.pop()], "the host would cut a longer text", "budget")
    return Packed("", 0, dropped=tuple(dropped))


def note_given(offer: Offer, packed: Packed, given: Given) -> None:
    given.add(filter(_is_lasting, packed.items))
    if offer.slot:
        given.fill(offer.slot, (c for c in offer.candidates if isinstance(c, Note) and c.source in _STATES))


def why_nothing(offer: Offer, packed: Packed) -> str:
    causes = {each.cause for each in packed.dropped}
    if "repeat" in causes:
        return _GIVEN
    if "budget" in causes:
        return "nothing fits in the budget"
    return f"{offer.why}, which is below the threshold" if causes else offer.why


def _is_lasting(item: Item) -> bool:
    return item.source not in _STATES or (item.source == "cursor" and item.document is not None)


def _dropped(candidate: Candidate, why: str, cause: Cause) -> Dropped:
    span = candidate.sizes[0].spans[-1] if isinstance(candidate, Excerpt) else candidate.span
    reason = f"{candidate.reason}; dropped: {why}"
    return Dropped(candidate.source, reason, candidate.score, 0, candidate.document, span, cause)


def _dropped_items(items: Sequence[Item], why: str, cause: Cause) -> Iterator[Dropped]:
    for item in items:
        span = item.spans[-1] if item.spans else None
        yield Dropped(
            item.source, f"{item.reason}; dropped: {why}", item.score, item.tokens, item.document, span, cause
        )
