"""`tool`: the client's tools, their latest results, and the latest calls that failed."""

from __future__ import annotations

import json
from collections.abc import Iterator

from caretd.answers.candidate import Candidate, Note
from caretd.features.context.conversation import session_of, sizes_of_text
from caretd.features.context.request import ContextRequest, ToolSchema
from caretd.features.tool_calls.examples import example_call
from caretd.memory.history.words import content_words
from caretd.memory.sessions import Sessions

_TOOL = 0.6
_LATEST_RESULT = 0.9
_LATEST_FAILURE = 0.9
_FADING = 0.6
_MAX_RESULTS = 3
_MAX_GIST_LENGTH = 120


def offer_tools(sessions: Sessions | None, request: ContextRequest) -> Iterator[Candidate]:
    asked = content_words(request.query[-2000:]) if request.tools else frozenset()
    for tool in request.tools:
        shared = len(asked & content_words(f"{tool.name} {tool.description[:1000]}"))
        reason = "a tool that the question is about" if shared else "one of the client's tools"
        yield Note("tool", reason, 1 - (1 - _TOOL) / (1 + shared) ** 2, _sizes_of(tool))
    results = [turn for turn in session_of(sessions, request, facts=False).turns if turn.role == "tool"][-_MAX_RESULTS:]
    for age, turn in zip(reversed(range(len(results))), results, strict=True):
        reason = "an earlier tool result" if age else "the latest tool result"
        yield Note("tool", reason, _LATEST_RESULT * _FADING**age, sizes_of_text("result", turn.text))
    failures = sessions.failed_calls(request.session_id) if sessions and request.session_id else []
    for age, call in zip(reversed(range(len(failures))), failures, strict=True):
        texts = f"A call failed: {call.problems}", f"A call failed: {call.problems}\nThe reply was: {call.reply}"
        yield Note("tool", "a call that failed", _LATEST_FAILURE * _FADING**age, texts)


def _sizes_of(tool: ToolSchema) -> tuple[str, ...]:
    """A schema is shown whole or not at all, since a part of one would invite a wrong call."""
    description = tool.description.strip()
    gist = description.partition("\n")[0][:_MAX_GIST_LENGTH]
    brief, described = (f"{tool.name}: {text}" if text else tool.name for text in (gist, description))
    whole = f"{described}\n{tool.schema}".rstrip()
    example = example_call(tool.name, json.loads(tool.schema)) if tool.schema else ""
    return tuple(dict.fromkeys([brief, whole, f"{whole}\nExample: {example}" if example else whole]))
