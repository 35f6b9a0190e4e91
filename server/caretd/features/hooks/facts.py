"""Remembered facts as notes, and which of them apply to a prompt."""

from __future__ import annotations

from collections.abc import Sequence

from caretd.answers.candidate import Excerpt, Note
from caretd.features.hooks.need import topic_words
from caretd.memory.history.trimming import trimmed
from caretd.memory.records import Fact
from caretd.memory.staleness import changed_symbols, is_about
from caretd_index.indexing.snapshot import Snapshot

_MAX_FACTS = 4
_MAX_LENGTH = 400
_ABOUT_THE_CODE, _ABOUT_THE_PROMPT = 0.9, 0.7


def note_of(snapshot: Snapshot, fact: Fact, reason: str, score: float) -> Note:
    stale = f" (stale: {changed} changed since)" if (changed := ", ".join(changed_symbols(snapshot, fact))) else ""
    return Note("memory", reason, score, (f"Remembered, {fact.key}{stale}: {trimmed(fact.value_text, _MAX_LENGTH)}",))


def facts_that_apply(snapshot: Snapshot, facts: Sequence[Fact], prompt: str, code: Sequence[Excerpt]) -> list[Note]:
    """Those about the code that is shown, and those whose key, or two of whose words, the prompt has."""
    asked = set(topic_words(prompt))
    lines = ((each.document, each.focus.line if each.focus else each.sizes[0].spans[-1][0]) for each in code)
    inner = [found for document, line in lines if (found := document.enclosing(line))]
    subjects = [*inner, *filter(None, (each.parent for each in inner))]
    applying = []
    for fact in facts if asked or subjects else ():
        key = set(topic_words(fact.key))
        if subject := next((each for each in subjects if is_about(fact, each)), None):
            applying.append((fact, f"a fact about `{subject.symbol.qualified_name}`", _ABOUT_THE_CODE))
        elif (key and key <= asked) or len(asked & {*key, *topic_words(fact.value_text[:_MAX_LENGTH])}) > 1:
            applying.append((fact, "a fact that has the prompt's words", _ABOUT_THE_PROMPT))
    applying.sort(key=lambda entry: (-entry[2], -entry[0].priority))
    return [note_of(snapshot, *entry) for entry in applying[:_MAX_FACTS]]
