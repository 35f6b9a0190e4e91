"""From a question and the editor's state to a mode and a confidence. The first rule that fits decides."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from caretd.features.context.request import ContextRequest
from caretd.features.context.routing import cues
from caretd.memory.history.entities import code_names_in


class Guess(NamedTuple):
    """What one rule makes of a request."""

    mode: str
    confidence: float
    why: str


def guess_mode(question: str, request: ContextRequest) -> Guess | None:
    return next(_guesses(question, request), None)


def has_selection(request: ContextRequest) -> bool:
    return request.selection is not None and request.selection.start != request.selection.end


def _guesses(question: str, request: ContextRequest) -> Iterator[Guess]:
    command = cues.COURTESY.sub("", question)
    is_selecting, names = has_selection(request), code_names_in(question)
    # "Could you rename it?" is a command, whatever its last character.
    is_question = bool(cues.QUESTION.search(command.rstrip("?？吗 ") if cues.POLITE.search(question) else question))

    if found := cues.THE_CONVERSATION.search(question):
        yield Guess("chat", 0.9, f"{_quoted(found)} asks about the conversation")
    if request.path and (found := cues.COMPLETE.search(command)) and not cues.DISCUSSION.search(command):
        yield Guess("completion", 0.9, f"{_quoted(found)} asks to go on from the cursor")
    if found := cues.RUN_COMMAND.search(command):
        yield Guess("tool", 0.9 if request.tools else 0.8, f"{_quoted(found)} asks to run something")
    if tool := _tool_named(question, request):
        yield Guess("tool", 0.9, f"it names the tool `{tool}`")
    if found := cues.EDIT_COMMAND.search(command):
        yield Guess("edit", 0.9 if request.path or names else 0.8, f"{_quoted(found)} asks for a change")
    # "This is slow, cache it": the order may follow a remark. Lines in the middle are more likely pasted code.
    if (clause := cues.COURTESY.sub("", cues.CLAUSE_END.split(command)[-1])) != command and not is_question:
        if found := cues.RUN_COMMAND.search(clause):
            yield Guess("tool", 0.85 if request.tools else 0.6, f"{_quoted(found)} asks to run something")
        if (found := cues.EDIT_COMMAND.search(clause)) and not cues.DISCUSSION.search(command):
            yield Guess("edit", 0.85, f"{_quoted(found)} asks for a change")
    if is_question and (found := cues.RECENT_CHANGES.search(question)):
        yield Guess("chat", 0.85, f"{_quoted(found)} asks about recent edits")
    if found := cues.SEARCH_COMMAND.search(command) or cues.WHEREABOUTS.search(command):
        yield Guess("retrieval", 0.9, f"{_quoted(found)} asks where code is")
    if (found := cues.THE_PROJECT.search(question)) and (is_question or cues.DISCUSSION.search(command)):
        yield Guess("retrieval", 0.85, f"it is a question about {_quoted(found)}")
    if (found := cues.HOW_IT_WORKS.search(command)) and names and not is_selecting:
        yield Guess("retrieval", 0.8, f"it asks how `{names[0]}` works")
    if found := cues.DISCUSSION.search(command):
        yield Guess("chat", 0.85, f"{_quoted(found)} asks for an explanation")
    if not is_question and (found := cues.EDIT_IN_CHINESE.search(command)):
        yield Guess("edit", 0.85, f"{_quoted(found)} asks for a change")
    if request.tools and (found := cues.TOOL_STATE.search(command)):
        yield Guess("tool", 0.8, f"{_quoted(found)} asks for something that a tool does")
    if names and question.strip("`() ") == names[0]:
        yield Guess("retrieval", 0.8, "the query is only a name")
    if found := cues.GREETING.search(question):
        yield Guess("chat", 0.75, f"{_quoted(found)} is conversation")
    if is_question and names and not is_selecting and not cues.POINTS_HERE.search(question):
        # It may need the code as much as the conversation.
        yield Guess("chat", 0.6, f"it is a question that names `{names[0]}`")
    if is_question:
        yield Guess("chat", 0.75, "it is a question")
    if request.path and (found := cues.WISH.search(question)):
        yield Guess("edit", 0.75, f"{_quoted(found)} says how the code ought to be")
    if is_selecting:
        yield Guess("edit", 0.7, "it is a remark on selected code")


def _tool_named(question: str, request: ContextRequest) -> str | None:
    """A tool with a plain word for a name, such as `search`, counts only after "use" or "call"."""
    words = re.findall(r"[\w-]+", question, re.ASCII)
    called = {word for verb, word in pairwise(words) if verb.lower() in ("use", "call", "invoke")}
    named = (tool.name for tool in request.tools if tool.name in (called if tool.name.isalpha() else words))
    return next(named, None)


def _quoted(found: re.Match[str]) -> str:
    return f'"{found[0].strip(" ,.;:")}"'
