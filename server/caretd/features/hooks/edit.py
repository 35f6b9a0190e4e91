"""After an edit: the problems that it has caused."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Protocol

from caretd.answers.candidate import Note
from caretd.answers.listing import numbered_line
from caretd.answers.render.renderer import one_line
from caretd.features.check import code_of, message_of
from caretd.features.hooks.quoting import Offer
from caretd_index.git.baseline import Baseline
from caretd_index.git.changes import NoChangesError, TextChange, real_text
from caretd_index.ide import Analysis, Problem
from caretd_index.indexing.snapshot import Snapshot

MAX_PROBLEMS = 500


class ReportedEdit(Protocol):
    """What a host tells of a file's text before its tool ran."""

    original: str | None
    replacements: list[tuple[str, str]]
    is_new: bool


async def offer_for_edit(snapshot: Snapshot, baseline: Baseline, edits: Mapping[str, ReportedEdit]) -> Offer:
    """The base is the text before this edit, so that nothing older is blamed on it. Failing that, it is git's HEAD."""
    if not edits:
        return Offer("caretd does not read the edited file")
    changes = {path: change for path, edit in edits.items() if (change := _change_of(snapshot, path, edit))}
    if unknown := edits.keys() - changes.keys():
        with suppress(NoChangesError):
            changes |= {each.path: each for each in (await baseline.changes(snapshot)).files if each.path in unknown}
    slot = "\n".join(sorted(edits))
    if not changes:
        return Offer("no earlier text of the file is known that differs", slot=slot)
    try:
        checked = await Analysis(snapshot).check(await baseline.parsed(snapshot, list(changes.values())))
    except NoChangesError as error:
        return Offer(str(error))
    notes = list(_notes(checked.problems[:MAX_PROBLEMS]))
    why = "the edit has caused problems" if notes else "the check found no problem"
    return Offer(why, "problems that this edit has caused", notes, "{} more: `caretd check` lists them.", slot=slot)


def _change_of(snapshot: Snapshot, path: str, edit: ReportedEdit) -> TextChange | None:
    if (document := snapshot.document(path)) is None:
        return None
    new = real_text(snapshot, document)
    old = _undone(new, edit.replacements) or _as_read(edit.original or "")
    return TextChange(path, old or None, new) if old or edit.is_new else None


def _undone(text: str, replacements: Sequence[tuple[str, str]]) -> str:
    """Empty unless each replacement shows where it was made."""
    for old, new in reversed(replacements):
        if old != new and (not new or text.count(_as_read(new)) != 1):
            return ""
        text = text.replace(_as_read(new), _as_read(old))
    return text if replacements else ""


def _as_read(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _notes(problems: Sequence[Problem]) -> Iterable[Note]:
    explained = set[object]([None])
    for each in problems:
        message, cause = message_of(each), each.cause
        said = f"{one_line(each.document.path)}:{numbered_line(each.document, each.line, each.column)}\n  {message}"
        if cause and cause not in explained and code_of(each) in ("arguments", "unimplemented"):
            said += f"; {one_line(cause.document.path)}:{cause.symbol.line + 1} has {one_line(cause.symbol.signature)}"
            explained.add(cause)
        yield Note("diagnostic", message, 1.0, (said,), each.document, (each.line, each.line + 1))
