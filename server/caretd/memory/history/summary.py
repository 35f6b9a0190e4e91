"""The rolling summary: the client's or the helper model's, then sentences quoted from later turns."""

from __future__ import annotations

from caretd.memory.limits import SUMMARY_TOKENS
from caretd.memory.records import Fold, KeyPoint, PointKind, Session
from caretd_index.text.tokens import count_tokens

_LABELS: dict[PointKind, str] = {
    "open": "Open question",
    "unanswered": "Open question",
    "decision": "Decision",
    "fact": "Fact",
    "preference": "Preference",
}
_KINDS = tuple(_LABELS)
# Facts are many and would leave no room for the few preferences, which are shown after them.
_CHOOSING_ORDER: tuple[PointKind, ...] = ("open", "unanswered", "decision", "preference", "fact")
# Unanswered questions are a guess, so they may not take the whole summary.
_MAX_TOKENS_OF_QUESTIONS = SUMMARY_TOKENS * 2 // 3


def written_summary(session: Session) -> Fold:
    """The client's own wins over the helper model's."""
    head = session.head
    return Fold(head.summarised_turns, head.client_summary) if head.client_summary else session.fold


def summary_points(session: Session, before_turn: int, topic: int) -> list[KeyPoint]:
    """What fits in the summary, of the turns after the written summary and before this one."""

    def rank(point: KeyPoint) -> tuple[bool, int, bool, int]:
        is_question = point.kind in ("open", "unanswered")
        is_demoted = point.topic != topic and point.kind == "fact"
        age = point.turn if is_question else -point.turn
        return is_demoted, _CHOOSING_ORDER.index(point.kind), not is_question and point.role != "user", age

    chosen, spent, covered = [], 0, written_summary(session).last_turn
    for point in sorted((p for p in session.points if covered < p.turn < before_turn), key=rank):
        cost = count_tokens(line_of(point)) + 1
        if spent + cost <= (_MAX_TOKENS_OF_QUESTIONS if point.kind == "unanswered" else SUMMARY_TOKENS):
            chosen.append(point)
            spent += cost
    return sorted(chosen, key=lambda point: (_KINDS.index(point.kind), point.turn))


def line_of(point: KeyPoint) -> str:
    label = _LABELS[point.kind]
    return point.text if point.text.lower().startswith(label.lower()) else f"{label}: {point.text}"


def summary_of(session: Session, verbatim_turns: int) -> str:
    before_turn = session.head.turn_count - verbatim_turns + 1
    lines = [line_of(point) for point in summary_points(session, before_turn, session.head.topic)]
    return "\n".join(filter(None, [written_summary(session).text, *lines]))
