"""What a question is about, and what kind of task it sets."""

from __future__ import annotations

import re
from enum import Enum, auto
from typing import NamedTuple

from caretd.config.modes import Mode
from caretd.features.context.request import ContextRequest
from caretd.features.context.routing import cues
from caretd.features.context.routing.rules import has_selection
from caretd.memory.history.entities import code_names_in
from caretd.memory.history.words import content_words
from caretd_index.search.query import read_query

_MAX_REMARK = 400  # characters. A longer text is a report or a log, which names its own subject
_MAX_NAMES_IN_A_REMARK = 2
_WORD = re.compile(r"\w+")
_DONE_TO_IT = re.compile(r"\w+ it\b", re.IGNORECASE)
# What people say to do with any code, and what they call its parts. None of it names a thing in the project.
_TASK_WORDS = content_words(
    """add annotate annotation argument async avoid bad behave behaviour behavior best better bit block break broken bug
    call callee caller case catch change check class clean cleaner cleanup clear code comment complex complexity convert
    correct cover coverage crash debug describe doc docstring document documentation edge efficient error exception
    expensive explain extract fail failure fast faster file fix function go graceful gracefully handle handling happen
    help helper hint idiomatic implement implementation improve inline input issue line little log logging logic loop
    method mock modernize modernise move name nice optimise optimize parameter performance piece possible problem proper
    properly purpose quick quicker raise readable refactor remove rename replace return review rewrite robust safe safer
    selection short shorter simple simpler simplify slow small smaller snippet spec speed split step stuff suggest
    summarise summarize test thing throw tidy type understand unit update use used usage validate validation value
    variable walk way work write wrong"""
)


class About(Enum):
    """Where the answer to a question lies."""

    CURSOR = auto()
    EITHER = auto()  # "close idle pooled connections" may mean the code at the cursor, or describe some other
    ELSEWHERE = auto()


class Task(Enum):
    """What the answer must help with, beyond understanding the code."""

    TEST = auto()
    ERRORS = auto()
    USES = auto()  # an edit, or a question about the callers
    UNDERSTAND = auto()


_ELSEWHERE = (cues.WHEREABOUTS, cues.SEARCH_COMMAND, cues.THE_PROJECT, cues.THE_CONVERSATION, cues.GREETING)
_TASKS = {
    Task.TEST: re.compile(r"\b(?:unit.?)?(?:tests?|specs?|coverage)\b|测试|单测", re.IGNORECASE | re.ASCII),
    Task.ERRORS: re.compile(
        r"\b(?:errors?|exceptions?|fail\w*|raises?|throws?|catch\w*|crash\w*|panics?|robust)\b|错误|异常|报错",
        re.IGNORECASE | re.ASCII,
    ),
    Task.USES: re.compile(r"\b(?:call(?:s|ed|ers?)|use[sd]|usages?|breaks?)\b|调用|用到", re.IGNORECASE | re.ASCII),
}


class Question(NamedTuple):
    """A request's query, read beside its cursor."""

    about: About
    names: str  # the words in it that may name something, for a search
    task: Task


def read_question(request: ContextRequest, query: str, mode: Mode) -> Question:
    """`query` has the names that it refers back to, too. A remark that names little is about the cursor."""
    if len(query) > _MAX_REMARK or read_query(query).is_report:
        return Question(About.EITHER if has_selection(request) else About.ELSEWHERE, query, Task.ERRORS)
    code_names, is_edit = code_names_in(query), mode.intent == "change"
    words = (word for word in _WORD.findall(query) if content_words(word) - _TASK_WORDS)
    names = " ".join(dict.fromkeys([*code_names, *(word for word in words if not any(word in n for n in code_names))]))
    points_here = cues.POINTS_HERE.search(cues.THE_PROJECT.sub("", query)) or (
        _DONE_TO_IT.match(query) and not code_names
    )
    is_elsewhere = (code_names and not is_edit) or any(cue.search(query) for cue in _ELSEWHERE)
    is_searched = bool(names) and request.mode != "auto" and "cursor" not in mode.sources  # the client has said so
    may_be_elsewhere = is_searched or _may_describe_code(query, names)
    about = About.ELSEWHERE if is_elsewhere else About.EITHER if may_be_elsewhere else About.CURSOR
    task = next((task for task, cue in _TASKS.items() if cue.search(query)), Task.USES if is_edit else Task.UNDERSTAND)
    return Question(About.CURSOR if points_here or has_selection(request) else about, names, task)


def _may_describe_code(query: str, names: str) -> bool:
    """To tell of other code takes several words that name something, or else nothing but such words."""
    count = len([word for word in content_words(names) if "_" not in word])
    is_bare = len(_WORD.findall(query)) == len(_WORD.findall(names))
    return count > _MAX_NAMES_IN_A_REMARK or (count > 0 and (is_bare or bool(cues.HOW_IT_WORKS.search(query))))
