"""The sentences of a turn that a summary may quote, and the questions that the turn settles."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from caretd.memory.history.entities import entities_in
from caretd.memory.history.trimming import CODE_BLOCK, trimmed
from caretd.memory.history.words import content_words, coverage
from caretd.memory.limits import MAX_POINTS
from caretd.memory.records import KeyPoint, PointKind, Turn

QUESTIONS: tuple[PointKind, ...] = ("open", "unanswered")


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.ASCII)


_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.) +|(?<=[。？！])|\n")
_OPEN = _cue(
    r"\b(?:open (?:question|issue|point)|still (?:open|unclear|unknown|(?:need|have) to (?:decide|figure|work out))|"
    r"(?:haven['’]t|have not|not yet|not) decided|undecided|unresolved|tbd|todo:|to be decided|"
    r"(?:not sure|unsure|unclear|don['’]t know|wonder(?:ing)?|(?:need|have) to (?:decide|find out|figure out))"
    r"(?: yet)? (?:whether|if|how|what|which|why|who|when))(?!\w)|"
    r"待定|待确认|待解决|未解决|遗留问题|悬而未决|[还尚]?[没未]有?(?:决定|确定|想好|定下)|还没定|不确定|不知道(?:要不要|是否|该)"
)
_PUT_OFF = _cue(
    r"\b(?:not sure|unsure|unclear|(?:don['’]t|do not) know|can['’]t (?:tell|say)|no idea|hard to say|later|tbd|"
    r"come back to|get back to|revisit|park|(?:leave|keep) (?:it|that|this) open|open question|"
    r"(?:need|have|['’]ll|will|let me)(?: to)? (?:check|ask|confirm|find out|look into|investigate|think))\b|"
    r"不确定|不清楚|不知道|不好说|说不准|回头|稍后|以后再|之后再|再说|再定|先放|先记|待定|[要得去](?:问|确认)"
)
_QUESTION = _cue(r"[?？]\W{0,3}$|[吗呢]。?$")
_REQUEST = _cue(
    r"^(?:\w+, )?(?:(?:can|could|would|will) you|(?:do you )?want me|would you like|shall i|anything else)\b|"
    r"帮我|帮忙|麻烦|^你?能不能|需要我|要我"
)
_DECISION = _cue(
    r"\b(?:decided|decision|agreed?|settled|let['’]s (?:use|go|keep|stick|switch|drop|stay|not)|"
    r"(?:go|going|went|stick|sticking) with|we(?:['’]ll| will| won['’]t| are going to)|(?:we|i) chose|from now on)\b|"
    r"决定|确定用|就用|改用|采用|定了|定为|敲定|就这么|结论|统一用"
)
_PREFERENCE = _cue(
    r"\b(?:prefer|i(?:['’]d| would) rather|i (?:like|hate|dislike|don['’]t like)|please (?:don['’]t|do not|always))\b|"
    r"^(?:always|never|don['’]t|do not|avoid)\b|喜欢|偏好|倾向|习惯|尽量|(?<!要)不要|别用|一律|务必"
)
_STATEMENT = _cue(
    r"\b(?:is|are|was|were|has|have|must|uses?|runs?|returns?|fails?|raises?|throws?|lives?|takes?|needs?|because)\b|"
    r"[是为有在]|必须|返回|抛出|使用|导致"
)
_HAS_SUBJECT = _cue(  # and so is not an order
    r"(?:\w+, )?(?:the|an?|our|my|we|i|it|they|there|this|that|these|all|every|\w+ (?:is|are|has|have|must|\w+s))\b|"
    r"(?![请把帮给写加再])[^\x00-\x7f]"
)
_VERDICT = _cue(
    r"^\W*(?:(?:yes|no|yeah|yep|nope|ok|okay|sure|because)\b|是的|不是|不用|不会|不行|对|会|要|可以|好|因为)"
)

_MAX_POINT_LENGTH = 240
_MAX_FROM_A_TURN = 8
_SAME_POINT = 0.9
_SUBSTANTIAL_REPLY = 8  # content words
_KEEPING_ORDER: tuple[PointKind, ...] = ("open", "decision", "preference", "unanswered", "fact")


def ends_in_question(text: str) -> bool:
    return bool(_QUESTION.search(text.rstrip()[-8:]))


def with_points_of(turn: Turn, points: Sequence[KeyPoint], replies_to: Turn | None) -> list[KeyPoint]:
    """The session's points after this turn. `replies_to` is the last turn that was not a tool's."""
    if turn.role == "tool":
        return list(points)
    new = sorted(dict.fromkeys(_points_in(turn)), key=_keeping_rank)[:_MAX_FROM_A_TURN]
    kept = []
    for point in points:
        after: KeyPoint | None = point
        if point.kind in QUESTIONS and replies_to and point.turn == replies_to.number and point.role != turn.role:
            after = _after_reply(point, turn)
            if after != point:
                # "I am not sure" is the fate of the question, and not a second question.
                new = [each for each in new if each.kind != "open" or not _PUT_OFF.search(each.text)]
        if after and not any(_supersedes(each, after) for each in new):
            kept.append(after)
    staying = set(sorted([*kept, *new], key=_keeping_rank)[:MAX_POINTS])
    return [point for point in (*kept, *new) if point in staying]


def _keeping_rank(point: KeyPoint) -> tuple[int, bool, int]:
    return _KEEPING_ORDER.index(point.kind), point.role != "user", -point.turn


def _points_in(turn: Turn) -> Iterator[KeyPoint]:
    sentences = [sentence.strip(" -*\r") for sentence in _SENTENCE_END.split(CODE_BLOCK.sub("", turn.text))]
    sentences = [sentence for sentence in sentences if sentence]
    for sentence, following in zip(sentences, [*sentences[1:], ""], strict=False):
        kind = _kind_of(sentence, turn)
        if kind == "unanswered" and (_PUT_OFF.search(following) or _OPEN.search(following)):
            kind = "open"
        if kind and len(content_words(sentence)) >= (2 if kind == "open" else 1):
            yield KeyPoint(trimmed(sentence, _MAX_POINT_LENGTH), kind, turn.number, turn.role, turn.topic)


def _kind_of(sentence: str, turn: Turn) -> PointKind | None:
    if _OPEN.search(sentence):
        return "open"
    if ends_in_question(sentence):
        return None if _REQUEST.search(sentence) else "unanswered"
    if _DECISION.search(sentence) and not _PUT_OFF.search(sentence):
        return "decision"
    if turn.role == "user" and _PREFERENCE.search(sentence):
        return "preference"
    is_statement = _STATEMENT.search(sentence)
    if turn.role == "user":
        return "fact" if (is_statement and _HAS_SUBJECT.match(sentence)) or entities_in(sentence) else None
    return "fact" if is_statement and entities_in(sentence) else None


def _after_reply(question: KeyPoint, reply: Turn) -> KeyPoint | None:
    """None when the reply answers it. In doubt it stays: a stale question costs less than a lost one."""
    if _PUT_OFF.search(reply.text) or _OPEN.search(reply.text):
        return question._replace(kind="open")
    if question.kind == "open":
        return question
    words = frozenset(reply.words.split())
    shared = coverage(content_words(question.text), words)
    is_answer = _VERDICT.match(reply.text) or shared >= 0.5 or (shared > 0 and len(words) >= _SUBSTANTIAL_REPLY)
    is_bare_assent = reply.role == "assistant" and not shared and re.match(r"(?i)\W*(?:ok|sure|好)", reply.text)
    return None if is_answer and not is_bare_assent else question


def _supersedes(new: KeyPoint, old: KeyPoint) -> bool:
    if new.text == old.text:
        return True
    settles = new.kind == "decision" and old.kind in QUESTIONS
    if not settles and new.kind != old.kind:
        return False
    new_words, old_words = content_words(new.text), content_words(_OPEN.sub(" ", old.text) if settles else old.text)
    if settles:
        return len(new_words & old_words) >= 2 and coverage(old_words, new_words) >= 0.5
    return min(coverage(new_words, old_words), coverage(old_words, new_words)) >= _SAME_POINT
