"""A planned rename as text: its diff if there is room, and the places to review."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from caretd.answers.counting import Count
from caretd.answers.listing import Listing, counted, numbered_line
from caretd.answers.render.renderer import one_line
from caretd.features.navigation.mentions import mentions_text
from caretd.features.wording import CHOOSE_ONE, GAPS, described, label_of, not_searched, remark_on
from caretd_index.ide import Doubt, Mention, Objection, Refusal, Rename, Review

_DOUBTS = {
    Doubt.POSSIBLE: "it may be a use",
    Doubt.OTHER_SPELLING: "it is a use that spells the name in another way",
    Doubt.SHARED_IMPORT: "this import also gives a symbol that keeps the name",
    Doubt.NOTEBOOK: "it is a use in a notebook, which is not edited",
    Doubt.MAY_OVERRIDE: "it is renamed, but may override or implement a library's member",
    Doubt.SAME_SHAPE: "its type has the same members, so one may be passed for the other",
    Doubt.STORED: "it is renamed, but it is a model's field, so the database may need a migration",
    Doubt.CALLED_BY_NAME: "it is renamed, but the language calls it by its old name",
    Doubt.NAMES_ITS_FILE: "its file must take the new name too, as it does in the diff",
}
_MENTIONS = {
    "code": "the word is in code that could not be resolved",
    "string": "the word is in a string",
    "comment": "the word is in a comment",
    "text": "the word is in a template, settings or a document",
}
_MAX_CHOICES = 8
_SHARE_OF_EDITS = 0.7  # of the budget, unless the review leaves more


def why_of(place: Review | Mention) -> str:
    if isinstance(place, Mention):
        return _MENTIONS[place.kind]
    return _DOUBTS[place.doubt] + (f": {GAPS[place.gap]}" if place.gap else "")


def refusal_text(prefix: str, refusal: Refusal, new_name: str) -> str:
    """It starts with the parameter at fault."""
    symbols, new = [described(prefix, each) for each in refusal.symbols], f"`{one_line(new_name[:100])}`"
    place = f"{label_of(prefix, refusal.place[0])}:{refusal.place[1] + 1}" if refusal.place else ""
    first, more = "".join(symbols[:1]), ", …" * bool(symbols[_MAX_CHOICES:])
    meaning = f"already names {first}{f', as seen from {place}' if place else ''}" if first else f"is in use at {place}"
    return {
        Objection.INVALID: f"newName: {new} is not a valid name for {first}",
        Objection.KEYWORD: f"newName: {new} is a keyword",
        Objection.SAME_NAME: f"newName: {new} is its name already",
        Objection.CLASH: f"newName: {new} would clash, since it {meaning}",
        Objection.HIDES: f"newName: {new} would hide it from another package, which uses it at {place}",
        Objection.LIBRARY: f"name: {first}, is a library's symbol, and cannot be renamed here",
        Objection.NOT_CODE: f"name: {first} is not a symbol of a program; its references list the places",
        Objection.OVERRIDES_LIBRARY: f"name: {first} overrides a library's member, and must keep its name",
        Objection.UNNAMED: f"name: {first} has no name of its own to change",
        Objection.SEVERAL: f"name: several symbols have it ({'; '.join(symbols[:_MAX_CHOICES])}{more}); {CHOOSE_ONE}",
    }[refusal.objection]


def rename_text(found: Rename, prefix: str, new_name: str, diff: str | None, budget: int, count: Count) -> str:
    """With no `diff`, the edits are only counted."""
    plan, room = found.plan, budget
    edits = counted(sum(map(len, plan.edits.values())), "edit")
    if plan.edits:
        others = f" and {counted(len(plan.renamed) - 1, 'related declaration')}" * bool(plan.renamed[1:])
        head = f"Rename {described(prefix, plan.renamed[0])}{others} to `{one_line(new_name)}`: {edits} in "
        head += f"{counted(len(plan.edits), 'file')}. Nothing has been written.\n"
    else:
        head = f"No edit can be planned. {remark_on(prefix, found.targets)}".strip() + "\n"
    head += "".join(f"{line}\n" for line in not_searched(prefix, plan.mentions.unsearched))
    mentions = [each._replace(path=prefix + each.path) for each in plan.mentions.found]

    def review(room: int) -> str:
        places = _ReviewListing(plan.review, prefix)
        text = places.page(0, len(plan.review), max(room * 2 // 3 if mentions else room, 0), count).text
        text += mentions_text("Mentions to review,", mentions, room - count(text), budget, count)
        return text or ("Nothing is left to review.\n" if plan.edits and not (plan.review or mentions) else "")

    while room > 0:
        free = room - count(head)
        for_edits = max(free - count(review(int(free * (1 - _SHARE_OF_EDITS)))), 0)
        shown = diff or ""
        if count(shown) > for_edits:
            shown = _EditListing(found, prefix).page(0, len(plan.edits), for_edits, count).text
        text = head + shown + review(free - count(shown))
        if (tokens := count(text)) <= budget:
            return text
        room -= tokens - budget
    return ""


class _EditListing(Listing[str]):
    noun = "files"

    def __init__(self, found: Rename, prefix: str) -> None:
        lines = {document: sorted({each.line + 1 for each in edits}) for document, edits in found.plan.edits.items()}
        super().__init__([f"{label_of(prefix, each)}:{','.join(map(str, lines[each]))}" for each in lines])

    def head(self, shown: Sequence[str]) -> Iterator[str]:
        yield "The diff needs a larger budget; `caretd rename TARGET NEW | git apply` makes it whole. It edits:"

    def body(self, shown: Sequence[str]) -> Sequence[str]:
        return shown

    def foot(self, offset: int, shown: int) -> str:
        return f"({shown} of {len(self.entries)} files)" if shown < len(self.entries) else ""


class _ReviewListing(Listing[Review]):
    def __init__(self, places: Sequence[Review], prefix: str) -> None:
        reasons = list(dict.fromkeys(map(why_of, places)))
        super().__init__(sorted(places, key=lambda each: reasons.index(why_of(each))))
        self._prefix = prefix

    def head(self, shown: Sequence[Review]) -> Iterator[str]:
        yield ""

    def body(self, shown: Sequence[Review]) -> Iterator[str]:
        for why, places in groupby(shown, why_of):
            yield f"\nTo review, since {why}:"
            for document, in_file in groupby(places, lambda each: each.document):
                yield label_of(self._prefix, document)
                yield from dict.fromkeys(f"  {numbered_line(*each[:3])}" for each in in_file)

    def foot(self, offset: int, shown: int) -> str:
        left = len(self.entries) - shown
        return f"({counted(left, 'more place')} to review; a larger budget gives them)" if left else ""
