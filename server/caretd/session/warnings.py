"""What makes all answers from a folder less sure than they look."""

from __future__ import annotations

from collections.abc import Iterable

from caretd.config.denials import EVERYTHING
from caretd.reasons import in_words
from caretd.session.editor import Editor
from caretd.session.folder import Folder
from caretd_index.indexing.document import Document
from caretd_index.indexing.loading.likely_imports import likely_imports
from caretd_index.vfs.gate import NESTED
from caretd_index.vfs.secrets.masking import shows_mask

_MAX_FILES = 3  # of one kind, since a warning takes room in an agent's answer


def is_whole(folder: Folder) -> bool:
    """Whether nothing is known to be missing that any answer could depend on. `warnings_of` says what is."""
    is_locked = folder.live_config.error and EVERYTHING in folder.config.deny
    return folder.workspace.coverage().is_whole and not is_locked


def warnings_of(folder: Folder, editor: Editor) -> list[str]:
    workspace = folder.workspace
    out_of_step = [
        f"{where.path}: its text may differ from the editor's, since a change was lost ({why}); save or reopen it"
        for where, why in editor.out_of_step.items()
        if where.folder is folder
    ]
    broken = [f"{path}: {in_words(doubt)}" for path, doubt in workspace.broken_manifests.items()]
    holes = {path: why for path, why in workspace.coverage().unlisted.items() if why != NESTED}
    unlisted = [f"{path or '.'} is not read: {in_words(why)}" for path, why in holes.items()]
    lagging = [f"{path}: {in_words(why)}" for path, why in workspace.lagging().items()]
    return [
        *filter(None, [folder.live_config.error]),
        *_few(out_of_step),
        *_few(broken),
        *_few(unlisted),
        *_few(lagging),
    ]


def skipped_warnings(folder: Folder, near: Document | None = None) -> list[str]:
    """Of source files that are not indexed: all, or those that a document stands beside or seems to import."""
    skipped = folder.workspace.skipped_source
    paths = likely_imports(near, skipped) if near and skipped else skipped
    return _few([f"{path} is not indexed: {in_words(skipped[path])}" for path in paths])


def _few(warnings: list[str]) -> list[str]:
    more = [f"and {len(warnings) - _MAX_FILES} more such files"] if len(warnings) > _MAX_FILES else []
    return sorted(warnings)[:_MAX_FILES] + more


def mask_warnings(text: str, documents: Iterable[Document]) -> list[str]:
    """An agent that takes a mask for the file's own text may write it back over the secret."""
    masking = (document for document in documents if document.summary.masks)
    paths = sorted({each.path for each in masking if shows_mask(text, each.text, each.summary.masks)})
    named = ", ".join(paths[:_MAX_FILES]) + (" and other files" if paths[_MAX_FILES:] else "")
    return [f"secrets in {named} are masked here as REDACTED or underscores; never write a mask back"] if paths else []
