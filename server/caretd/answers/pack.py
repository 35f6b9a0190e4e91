"""Choose what fits. Choosing works from cached counts; the rendered text is then counted, and that count rules."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from caretd.answers.candidate import Candidate, Excerpt, Note
from caretd.answers.costs import ELISION_TOKENS, Costs
from caretd.answers.counting import Count
from caretd.answers.render import Renderer
from caretd.answers.result import Cause, Dropped, Focus, Item, Packed
from caretd.answers.selection import Group, Selection, item_of
from caretd.config.modes import Mode, Source, SourceRule
from caretd_index.indexing.document import Document
from caretd_index.workers.pacing import Sliced, at_once

MAX_DROPPED = 40

# Slow-changing sources lead, so that a model's prefix cache survives typing; what matters most comes last.
_ORDER: tuple[Source, ...] = (
    "project", "tool", "memory", "map", "history", "open", "search", "edit", "similar", "caller",
    "diagnostic", "definition", "cursor",
)  # fmt: skip
_NO_RULE = SourceRule()


class Step(NamedTuple):
    """Taking a candidate at one size."""

    gain: float  # worth gained for each token
    candidate: Candidate
    size: int


@dataclass
class PackingMemo:
    """What was chosen before on one typed line, with the same mode, budget and format."""

    steady: dict[Hashable, tuple[Selection, list[Candidate]]] = field(default_factory=dict)  # each with its candidates
    last: tuple[object, Packed] | None = None


class TypedLine(NamedTuple):
    """The line being typed, and the candidates that change with each keystroke on it."""

    document: Document
    line: int
    candidates: Sequence[Candidate]
    memo: PackingMemo


def pack(
    candidates: Sequence[Candidate],
    mode: Mode,
    budget: int,
    renderer: Renderer,
    count: Count,
    typing: TypedLine | None = None,
) -> Packed:
    return at_once(packing(candidates, mode, budget, renderer, count, typing))


def packing(
    candidates: Sequence[Candidate],
    mode: Mode,
    budget: int,
    renderer: Renderer,
    count: Count,
    typing: TypedLine | None = None,
    most_dropped: int = MAX_DROPPED,
) -> Sliced[Packed]:
    """Give each source its share, then the remaining room to whatever the mode's strategy prefers.

    With headroom, all that is chosen blind to the line being typed, and what that line adds is placed after it.
    """
    offered = [*candidates, *(typing.candidates if typing else ())]
    typing = typing if mode.headroom else None
    costs = Costs(renderer, count, (typing.document, typing.line) if typing else None)
    late = set(typing.candidates) if typing else set()
    memo = typing.memo if typing else PackingMemo()
    chosen_from = tuple(_essence(candidate, typing.document) for candidate in candidates) if typing else ()
    question = (
        chosen_from,
        renderer.scene,
        [*map(_essence, typing.candidates if typing else ())],
        [*map(_focus, offered)],
    )
    if memo.last and memo.last[0] == question:
        return memo.last[1]
    late_steps = _steps([each for each in offered if each in late and each.score >= mode.threshold], mode, costs)
    steady = [candidate for candidate in offered if candidate not in late]
    steps = cache(lambda: _steps([each for each in steady if each.score >= mode.threshold], mode, costs))

    def choose(selection: Selection) -> Sliced[list[Group]]:
        allowance = selection.room
        headroom = selection.headroom = int(mode.headroom * allowance) if typing else 0
        if earlier := memo.steady.get((chosen_from, allowance)):
            selection.copy_from(earlier[0], dict(zip(earlier[1], steady, strict=True)))
        else:
            selection.room -= headroom
            yield from _fill(selection, steps(), mode, allowance)
            if typing:
                (kept := Selection(0, costs, key)).copy_from(selection, dict(zip(steady, steady, strict=True)))
                memo.steady[chosen_from, allowance] = kept, steady
        first = set(selection.groups.values())
        selection.room += headroom - (costs.of_typed_line if "cursor" in selection.spent else 0)
        for _, candidate, size in late_steps:
            selection.take(candidate, size)
        return sorted(selection.groups.values(), key=lambda g: (_ORDER.index(g.source), g not in first, g.score))

    def key(candidate: Candidate) -> Hashable:
        return _item_for(candidate), candidate in late

    packer = Packer(offered, budget, renderer, costs, mode.threshold)
    packed = yield from packer.fit(choose, key, most_dropped, _place_of)
    memo.last = question, packed
    return packed


def _fill(selection: Selection, steps: Sequence[Step], mode: Mode, allowance: int) -> Sliced[None]:
    shares = {source: rule.share for source, rule in mode.sources.items() if rule.share}
    reserved = sorted((step for step in steps if step.candidate.source in shares), key=partial(_priority, mode))
    yield
    for _, candidate, size in reserved:
        share = int(shares[candidate.source] * allowance)
        # A source's first item may pass its share, or a small budget would leave the cursor itself out.
        is_first = candidate.source not in selection.spent
        selection.take(candidate, size, None if is_first and not size else share - selection.spent[candidate.source])
    for _, candidate, size in steps:
        selection.take(candidate, size)
        yield


def _essence(candidate: Candidate, typed_in: Document | None = None) -> Hashable:
    """All that choosing goes by. The versions of `typed_in` differ only in the typed line, so they count as one."""
    document = candidate.document is typed_in or candidate.document
    shape = (
        (candidate.sizes, candidate.fills_gaps) if isinstance(candidate, Excerpt) else (candidate.texts, candidate.span)
    )
    return candidate.source, candidate.reason, candidate.score, document, shape


def _focus(candidate: Candidate) -> Focus | None:
    return candidate.focus if isinstance(candidate, Excerpt) else None


class Packer:
    """Chooses again, with less room, until the counted text fits."""

    def __init__(
        self, candidates: Sequence[Candidate], budget: int, renderer: Renderer, costs: Costs, threshold: float
    ) -> None:
        self._offered = {candidate: place for place, candidate in enumerate(candidates)}
        self._budget, self._renderer, self._costs, self._threshold = budget, renderer, costs, threshold

    def fit(
        self,
        choose: Callable[[Selection], Sliced[list[Group]]],
        key: Callable[[Candidate], Hashable],
        most_dropped: int = MAX_DROPPED,
        row: Callable[[Candidate], Hashable] = id,
    ) -> Sliced[Packed]:
        """Of the dropped candidates with one `row`, the best stands for all."""
        count = self._costs.count
        bare_tokens = count(self._renderer.render(()))
        allowance = self._budget - bare_tokens
        while True:
            selection = Selection(allowance, self._costs, key)
            items: list[Item] = []
            for group in (yield from choose(selection)) if allowance > 0 else ():
                kept = group.original or group
                if kept.item is None:
                    item = item_of(group, self._offered)
                    kept.item = replace(item, tokens=count(item.text))
                items.append(kept.item)
                yield
            items = self._renderer.in_order(items)
            text = self._renderer.render(items) if bare_tokens <= self._budget else ""
            yield
            tokens = count(text)
            yield
            if tokens <= self._budget:
                rows: dict[Hashable, Candidate] = {}
                for candidate in sorted((c for c in self._offered if c not in selection), key=lambda c: -c.score):
                    rows.setdefault(row(candidate), candidate)
                left_out, free = list(rows.values()), self._budget - tokens
                dropped = tuple(self._explain(candidate, selection, free) for candidate in left_out[:most_dropped])
                return Packed(text, tokens, tuple(items), dropped, unlisted=len(left_out) - len(dropped))
            # The estimate was low, as it is for other tokenizers and for formats that escape: scale it.
            estimate = min(allowance, allowance - selection.room)
            allowance = estimate * (self._budget - bare_tokens) // (tokens - bare_tokens) - 2

    def _explain(self, candidate: Candidate, selection: Selection, free: int) -> Dropped:
        cause: Cause
        tokens = self._costs.alone(candidate, 0)
        if candidate.score < self._threshold:
            cause, why = "threshold", f"below the mode's threshold of {self._threshold:g}"
        elif candidate in selection.repeats:
            cause, why = "repeat", "another item shows these lines"
        else:
            tokens = selection.refused.get(candidate, tokens)
            cause, why = "budget", _why_no_room(tokens, free, selection)
        span = candidate.span if isinstance(candidate, Note) else candidate.sizes[0].spans[-1]
        reason = f"{candidate.reason}; dropped: {why}"
        return Dropped(candidate.source, reason, candidate.score, tokens, candidate.document, span, cause)


def _why_no_room(needed: int, free: int, selection: Selection) -> str:
    if needed > free:
        return f"no room: with its frame it needs {needed} tokens, and the answer leaves {free}"
    if needed > free - selection.headroom:
        return f"no room: it needs {needed} tokens, and the mode keeps {selection.headroom} free for what is typed next"
    left = max(min(selection.room - selection.headroom, needed - 1), 0)
    return f"no room by the estimates that packing works from: it needs {needed} tokens, and they left {left}"


def _place_of(candidate: Candidate) -> Hashable:
    """A source may offer one place for several reasons."""
    start = candidate.texts if isinstance(candidate, Note) else candidate.sizes[0].spans[-1][0]
    return candidate.source, candidate.document, start


def by_source_and_file(candidate: Candidate) -> Hashable:
    return candidate.source, candidate.document, isinstance(candidate, Note)


def _item_for(candidate: Candidate) -> Hashable:
    """A search hit stands alone, with its own rank, reason and place."""
    return candidate if candidate.source == "search" else by_source_and_file(candidate)


def _priority(mode: Mode, step: Step) -> int:
    return -mode.sources.get(step.candidate.source, _NO_RULE).priority


def _steps(candidates: Sequence[Candidate], mode: Mode, costs: Costs) -> list[Step]:
    if mode.strategy == "strict-order":
        return sorted(_largest_first(sorted(candidates, key=lambda c: -c.score)), key=partial(_priority, mode))
    return _best_gain_first(candidates, mode.threshold, costs)


def size_count(candidate: Candidate) -> int:
    return len(candidate.sizes if isinstance(candidate, Excerpt) else candidate.texts)


def _largest_first(candidates: Sequence[Candidate]) -> list[Step]:
    return [Step(0, candidate, size) for candidate in candidates for size in reversed(range(size_count(candidate)))]


def _best_gain_first(candidates: Sequence[Candidate], threshold: float, costs: Costs) -> list[Step]:
    group_scores: defaultdict[Hashable, float] = defaultdict(float)
    for candidate in candidates:
        group_scores[_item_for(candidate)] += candidate.score
    steps: list[Step] = []
    for candidate in candidates:
        # Those who will share an item share the cost of its frame.
        part = candidate.score / (group_scores[_item_for(candidate)] or 1)
        overhead = part * costs.of_frame(candidate.source, candidate.document) + ELISION_TOKENS
        steps += _steps_of(candidate, overhead, threshold, costs)
    return sorted(steps, key=lambda step: -step.gain)


def _steps_of(candidate: Candidate, overhead: float, threshold: float, costs: Costs) -> list[Step]:
    """A small size that only pays as part of a larger one gets the larger one's gain, so both come up together."""
    points = [(0.0, 0.0)]
    for size in range(size_count(candidate)):
        if isinstance(candidate, Excerpt):
            worth = candidate.sizes[size].worth
        else:
            worth = (costs.alone(candidate, size) / max(1, costs.count(candidate.texts[-1]))) ** 0.5
        if size and worth * candidate.score - points[-1][1] < threshold:
            break
        points.append((max(costs.alone(candidate, size) + overhead, points[-1][0] + 1), worth * candidate.score))
    steps: list[Step] = []
    while (done := len(steps)) < len(points) - 1:
        spent, earned = points[done]
        gain, reach = max(
            ((worth - earned) / (cost - spent), at) for at, (cost, worth) in enumerate(points) if at > done
        )
        steps += [Step(gain, candidate, size) for size in range(done, reach)]
    return steps
