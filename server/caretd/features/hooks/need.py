"""How likely a prompt is to need the code that a search finds for it. Most that is said to an agent needs none."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from caretd.features.context.routing import cues
from caretd.features.hooks.weights import NEED
from caretd.memory.history.words import content_words
from caretd_index.indexing.purposes import Purpose, purpose_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.search.matches import MatchKind
from caretd_index.search.query import SearchQuery, Zone
from caretd_index.search.ranking import Hit
from caretd_index.text.terms import IDENTIFIER, Field, parts_of

_MAX_OPENING = 600  # characters, in which a prompt says what it wants
_MAX_TITLE = 100
_MAX_HITS = 3
_MAX_PASSAGE_LENGTH = 6000
_ENOUGH = 4  # words in common, beyond which more say nothing new

# What people say about the work, the conversation and the agent. None of it names a thing in a project.
_TALK = content_words(
    """agree ahead alright amazing answer apologies appreciate approach awesome bad best better bit brief briefly bye
    careful carry cheers code continue cool day detail easy enough exactly excellent explain fair fine finish first fix
    forget glad great guess happy hard hello help hey hi hmm hold hope idea keep last later leave lgtm little lot love
    mind moment morning never nevermind nice night nope nothing oh oops opinion option perfect plan previous probably
    proceed quick quickly ready second seem short shorter simple sorry sound step stop stuff suggest summarise summarize
    summary thanks thought today tomorrow tonight understand undo wait welcome whatever work worry wow wrong yeah yep
    calculated computed defined happens implemented located"""
)
_FAULT = re.compile(
    r"\b(?:bugs?|broken|breaks?|crash\w*|fix\w*|fails?|failing|errors?|exceptions?|wrong|incorrect\w*|missing|twice|"
    r"hangs?|leaks?|slow|ignore[sd]|instead of|no longer|regression|(?:does|do|is|are|ca|wo)n['’]?t|"
    r"(?:does|do|is|are) not|cannot|never|should)\b|报错|错误|崩溃|失败|不生效|不对",
    re.IGNORECASE | re.ASCII,
)
_OURS = re.compile(
    r"\b(?:we|our|users?|the (?:\w+ ){0,3}(?:page|form|endpoint|view|button|handler|api|function|class|logic|code))\b|"
    r"\bwhat happens\b|\bwhen\b|我们|页面|接口",
    re.IGNORECASE | re.ASCII,
)
_HOW = re.compile(
    r"^(?:how (?:is|are|do we|does the|do the|does \w+ work)|why (?:is|are|does) the|find)\b", re.IGNORECASE
)
_GENERAL = re.compile(
    r"\b(?:what(?:['’]s| is| are) (?:an? |the (?:best|difference)|\w+\W*$)|difference between|in general|pros and cons|"
    r"how (?:do|can|should|would) (?:i|you)|stand for|best practices?|recommend\w*|vs\.?|versus|should i|tips|"
    r"(?:write|draft|give|tell) (?:me|an?) (?!test|func|method|class|migration)|are you|do you|your|my)\b",
    re.IGNORECASE | re.ASCII,
)
_PROCESS = re.compile(
    r"\b(?:commit(?:s|ted)?|branch(?:es)?|pull request|pr|rebase|push(?:ed)?|git|changelog|standup|meeting|colleague|"
    r"merge[ds]?|docker|manager|you|i(?:['’](?:m|ll|ve))?(?! (?:want|need|would|get|see|click|call|run)\b)|thanks?)\b",
    re.IGNORECASE | re.ASCII,
)
_POINTING = (MatchKind.PLACE, MatchKind.MESSAGE, MatchKind.FRAME, MatchKind.INNERMOST_FRAME, MatchKind.THE_TEXT)


def opening_of(query: SearchQuery) -> str:
    return (query.written_in(Zone.TITLE, Zone.PROSE, Zone.ERROR) or query.text)[:_MAX_OPENING]


def topic_words(text: str) -> list[str]:
    return sorted(word for word in content_words(text) - _TALK if "_" not in word and not word.isdigit())


def is_only_a_chore(prompt: str) -> bool:
    """Each of its clauses asks to run something, or says nothing of its own."""
    clauses = [cues.COURTESY.sub("", clause) for clause in cues.CLAUSE_END.split(prompt.strip())]
    chores = [clause for clause in clauses if cues.RUN_COMMAND.search(clause)]
    return bool(chores) and not any(topic_words(clause) for clause in clauses if clause not in chores)


def evidence_of(snapshot: Snapshot, query: SearchQuery, hits: Sequence[Hit]) -> dict[str, float]:
    """What the prompt's wording shows, and how much it has in common with the best hits."""
    opening = opening_of(query)
    command, words, best = cues.COURTESY.sub("", opening), topic_words(opening), hits[:_MAX_HITS]
    counts = dict(zip(words, snapshot.counts(Field.WORD, words).tolist(), strict=True))
    names = [f"{hit.passage.document.path} {hit.subject.symbol.qualified_name if hit.subject else ''}" for hit in best]
    texts = [
        _parts_in(f"{name} {hit.passage.text[:_MAX_PASSAGE_LENGTH]}") for name, hit in zip(names, best, strict=True)
    ]
    in_text = max((counts.keys() & text for text in texts), key=len)
    in_name = max((counts.keys() & _parts_in(name) for name in names), key=len)
    pairs = {pair for pair in pairwise(_parts_in(opening)) if counts.keys() >= set(pair)}
    kinds = {match.kind for hit in best for match in hit.notable_matches}
    evidence = {
        "base": 1,
        "words_in_hit": min(len(in_text), _ENOUGH),
        "words_in_name": min(len(in_name), _ENOUGH),
        "phrase_in_hit": any(not pairs.isdisjoint(pairwise(text)) for text in texts),
        "hit_is_source": purpose_of(best[0].passage.document) is Purpose.SOURCE,
        "unknown_words": sum(not count for count in counts.values()) / (len(counts) or 1),
        "points_at_hit": not kinds.isdisjoint(_POINTING),
        "gives_path": MatchKind.PATH in kinds,
        "has_code": bool(query.frames or query.written_in(Zone.CODE, Zone.LOG, Zone.ERROR)),
        "length": math.log10(min(len(query.text), 4 * _MAX_OPENING) / 50),
        "asks_where": bool(cues.WHEREABOUTS.search(command) or _HOW.search(command)),
        "asks_for_change": bool(cues.EDIT_COMMAND.search(command) or cues.EDIT_IN_CHINESE.search(command)),
        "reports_fault": bool(_FAULT.search(opening)),
        "about_the_project": bool(_OURS.search(command) or cues.THE_PROJECT.search(opening)),
        "general_question": bool(_GENERAL.search(command.partition("\n")[0])),
        "about_the_process": bool(
            _PROCESS.search(command.partition("\n")[0][:_MAX_TITLE]) or cues.THE_CONVERSATION.search(command)
        ),
    }
    return {name: round(float(value), 3) for name, value in evidence.items()}


def chance_of(evidence: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-sum(NEED[name] * value for name, value in evidence.items())))


def _parts_in(text: str) -> list[str]:
    return [part for identifier in IDENTIFIER.findall(text) for part in parts_of(identifier)]
