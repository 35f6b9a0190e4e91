"""What is likely at one cursor, for the sources to share. Its documents are those of the analysis."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from caretd.answers.candidate import Candidate
from caretd.answers.pack import PackingMemo
from caretd.features.context import weights
from caretd.features.context.predict.analysis import analysis_at
from caretd.features.context.predict.continuations import Continuations
from caretd.features.context.predict.symbols import Evidence
from caretd.features.context.situation import Situation
from caretd_index.indexing.document import Definition
from caretd_index.indexing.snapshot import Edit, Snapshot
from caretd_index.workers.pacing import Sliced

Answer = TypeVar("Answer")

_MAX_COMPLETIONS = 3
_MAX_MEMBERS, _LIBRARY_MEMBER, _FADING = 120, 0.015, 0.99


class Likely(NamedTuple):
    """A symbol with the chance that the next line uses it."""

    definition: Definition
    chance: float
    reason: str
    is_called: bool = True  # false for a type that is only named


class Prediction:
    """The likely symbols and lines for one cursor, each worked out once."""

    def __init__(self, snapshot: Snapshot, situation: Situation) -> None:
        self.buffer, self.typed_line = situation.document, situation.document.line(situation.position.line)
        self._analysis = analysis = analysis_at(snapshot, situation)
        self.snapshot, self.situation, self.around = (
            analysis.snapshot,
            situation.moved_to(analysis.document),
            analysis.around,
        )
        self.semantics, self._answers = analysis.semantics, analysis.answers  # both are replaced when a library loads
        self._others_edits = tuple(edit for edit in snapshot.edits if edit.path != situation.document.path)
        self._edits: dict[str, list[Edit]] = {}
        for edit in self._others_edits:
            self._edits.setdefault(edit.path, []).append(edit)

    def restored(self, candidate: Candidate) -> Candidate:
        """One from the cursor's own file must quote the buffer."""
        return replace(candidate, document=self.buffer) if candidate.document is self._analysis.document else candidate

    def offered(self, question: Hashable, offer: Callable[[], Iterable[Candidate]]) -> list[Candidate]:
        """A source's candidates, which stay the same while the cursor is in the same kind of place on its line."""
        situation = self.situation
        asked = question, situation.kind, situation.receiver, situation.calls, self._others_edits
        return [self.restored(candidate) for candidate in self.remembered(asked, lambda: list(offer()))]

    def packing_memo(self, settings: object) -> PackingMemo:
        """That of the last request on this line, if it had equal settings."""
        memos: list[tuple[object, PackingMemo]] = self.remembered(PackingMemo, list)
        if not memos or memos[0][0] != settings:
            memos[:] = [(settings, PackingMemo())]
        return memos[0][1]

    def preparing(self) -> Sliced[None]:
        """Does the longest steps one by one, so that other requests can come between them."""
        continuations = self.continuations
        yield
        _ = continuations.next_calls
        yield
        _ = self.evidence
        yield

    @property
    def continuations(self) -> Continuations:
        return self._analysis.continuations

    @property
    def evidence(self) -> Evidence:
        if self.situation.kind == "member":
            return self._analysis.member_evidence(self.situation.receiver)
        return self._analysis.expression_evidence

    def remembered(self, question: Hashable, work_out: Callable[[], Answer]) -> Answer:
        """For as long as only the cursor's line changes."""
        answers = self._answers
        if question not in answers:
            answers[question] = work_out()
        answer: Answer = answers[question]
        return answer

    @property
    def next_symbols(self) -> list[Likely]:
        """What the code at the cursor will name next, the likeliest first. The word being typed plays no part."""
        is_member = self.situation.kind == "member"
        return self.remembered((Likely, is_member, self.situation.receiver, self._others_edits), self._next_symbols)

    def _next_symbols(self) -> list[Likely]:
        paths, chances = self.evidence.paths, self.evidence.chances
        if self.situation.kind == "member":  # a model cannot guess a library's members, so all are worth spare tokens
            members = (each for each in self.evidence.ranked if each.document.root.is_library)
            floors = {each: _LIBRARY_MEMBER * _FADING**rank for rank, each in enumerate(islice(members, _MAX_MEMBERS))}
            chances = chances | {each: chances.get(each, 0) + floor for each, floor in floors.items()}
        likely = (self._with_edits(Likely(d, chance, paths[d].reason)) for d, chance in chances.items())
        return sorted(likely, key=lambda each: -each.chance)

    def _with_edits(self, likely: Likely) -> Likely:
        symbol, edits = likely.definition.symbol, self._edits.get(likely.definition.document.path, ())
        if not any(edit.start < symbol.end and symbol.start < max(edit.end, edit.start + 1) for edit in edits):
            return likely
        raised = likely.chance * weights.EDITED_ODDS
        return likely._replace(
            chance=raised / (raised + 1 - likely.chance), reason=f"{likely.reason}, and was just edited"
        )

    def completions(self) -> list[Likely]:
        """The likeliest symbols that begin with the word being typed."""
        typed, around = self.situation.partial, self.around
        if self.situation.kind != "member":
            plain_words = chain(around.keywords, (binding.name for binding in around.locals))
            if any(word.startswith(typed) for word in plain_words):
                return []
        paths, chances = self.evidence.paths, self.evidence.chances
        least = min(chances.values(), default=0) / 2
        matching = {d: chances.get(d, least) for d, name in self.evidence.ranked.items() if name.startswith(typed)}
        # Each letter makes it less likely that the word is something that we do not know.
        total = sum(matching.values()) + 0.2 ** len(typed)
        best = sorted(matching, key=lambda definition: -matching[definition])[:_MAX_COMPLETIONS]
        return [Likely(d, matching[d] / (total or 1), paths[d].reason) for d in best]
