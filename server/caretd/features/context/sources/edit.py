"""`edit`: recent edits as small diffs. Removed lines are counted but not shown, since they are yesterday's code."""

from __future__ import annotations

from collections.abc import Iterator

from caretd.answers.candidate import Candidate, Note
from caretd.features.context import weights
from caretd.features.context.situation import Situation
from caretd_index.git.uncommitted import MAX_EDITS, MAX_FILES
from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Edit, Snapshot

_MAX_EDIT_LINES = 40
_START_OF_LONG_EDIT = 12
_BESIDE_THE_CURSOR = 3
_FADING = 0.7
_SLOW_FADING = 0.97


def offer_edits(snapshot: Snapshot, situation: Situation | None, *, is_asked_for: bool) -> Iterator[Candidate]:
    """Those typed in the editor, and those on disk that are not committed."""
    edits = [edit for edit in snapshot.edits if is_asked_for or not (situation and _is_being_typed(edit, situation))]
    newest, fading = (weights.ASKED_FOR_EDIT, _SLOW_FADING) if is_asked_for else (weights.NEWEST_EDIT, _FADING)
    for age, edit in zip(reversed(range(len(edits))), edits, strict=True):
        if document := snapshot.document(edit.path):
            texts = tuple(dict.fromkeys(_diff(document, edit, context) for context in (0, 2)))
            reason = "the latest edit" if not age else f"edited lately, {age} before the latest edit"
            span = (edit.start, min(max(edit.end, edit.start + 1), document.line_count))
            yield Note("edit", reason, newest * fading**age, texts, document, span)
    if is_asked_for and (len(edits) >= MAX_EDITS or len({edit.path for edit in edits}) >= MAX_FILES):
        yield Note("edit", "there may be more edits", 1, ("These are the latest edits; `impact` lists every change.",))


def _is_being_typed(edit: Edit, situation: Situation) -> bool:
    is_near = edit.start - _BESIDE_THE_CURSOR <= situation.position.line < edit.end + _BESIDE_THE_CURSOR
    return is_near and edit.path == situation.document.path


def _diff(document: Document, edit: Edit, context: int) -> str:
    above, below = document.lines(edit.start - context, edit.start), document.lines(edit.end, edit.end + context)
    size, within = edit.end - edit.start, document.enclosing(edit.start)
    header = f"@@ -{edit.removed} +{size} lines @@ {within.symbol.qualified_name if within else ''}".rstrip()
    added = ["+" + line for line in document.lines(edit.start, min(edit.end, edit.start + _MAX_EDIT_LINES))]
    if size > _MAX_EDIT_LINES:
        added[_START_OF_LONG_EDIT:] = [f"... {size - _START_OF_LONG_EDIT} more lines, to line {edit.end}"]
    return "\n".join([header, *(" " + line for line in above), *added, *(" " + line for line in below)])
