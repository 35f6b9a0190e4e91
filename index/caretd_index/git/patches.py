"""Both versions of each file in a unified diff, whether or not the workspace has had it applied."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from typing import TYPE_CHECKING

from caretd_index.git.changes import NoChangesError, TextChange, TextChanges
from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.vfs.masking import masked
from caretd_index.vfs.reading import normalised

if TYPE_CHECKING:
    from unidiff.patch import PatchedFile

_NO_FILE = "/dev/null"

Hunk = tuple[int, list[str], list[str]]  # its first line, the lines that stand there, and those that replace them


def changes_in(diff: str, snapshot: Snapshot, refusal: Callable[[str], object], prefix: str = "") -> TextChanges:
    """`prefix` is the workspace's folder in the repository, which git writes before each path."""
    from unidiff.errors import UnidiffParseError
    from unidiff.patch import PatchSet

    try:
        patches = PatchSet(normalised(diff.removeprefix("\ufeff")))
    except UnidiffParseError as error:
        raise NoChangesError(f"it is not a unified diff: {str(error).strip()[:200]}") from None
    if not patches and diff.strip():
        raise NoChangesError("it is not a unified diff: no file is named in it. With git, leave colour off")
    files, unread, warnings = list[TextChange](), [], []
    for patch in patches:
        source, target = (_path_of(name, snapshot, prefix) for name in (patch.source_file, patch.target_file))
        named = [path for path in (source, target) if path]
        if patch.is_binary_file or any(path.startswith(("../", "/")) or refusal(path) for path in named):
            unread += named[-1:]
        elif versions := _versions(patch, snapshot, source, target):
            old, new = versions
            if source == target or not (source and target):
                files.append(TextChange(named[0], old, new))
            else:
                files += [TextChange(source, old, None), TextChange(target, None, new)]
        elif named:
            warnings.append(f"{named[-1]} is left out: neither side of the diff matches the file as it is")
    return TextChanges(files, unread, warnings)


def _path_of(name: str, snapshot: Snapshot, prefix: str) -> str:
    if name == _NO_FILE:
        return ""
    if name.startswith('"'):  # git writes other letters than ASCII's as escaped bytes
        name = name[1:-1].encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")
    path = posixpath.normpath(name)
    top, _, rest = path.partition("/")
    path = rest if rest and not snapshot.document(path) and (len(top) == 1 or snapshot.document(rest)) else path
    return path if snapshot.document(path) else path.removeprefix(prefix)


def _versions(patch: PatchedFile, snapshot: Snapshot, source: str, target: str) -> tuple[str | None, str | None] | None:
    sides = [
        (
            (
                hunk.source_start - bool(hunk.source_length),
                [line.value.removesuffix("\n") for line in hunk.source_lines()],
            ),
            (
                hunk.target_start - bool(hunk.target_length),
                [line.value.removesuffix("\n") for line in hunk.target_lines()],
            ),
        )
        for hunk in patch
    ]
    if not (source and target):
        whole = "".join(f"{line}\n" for old, new in sides for line in (old if source else new)[1])
        present = snapshot.document(source or target)
        text = present.text if present else whole
        return (text, None) if source else (None, text)
    if (now := snapshot.document(target)) and (
        old := _applied(now, [(*new, old[1]) for old, new in sides])
    ) is not None:
        return old, now.text
    if (now := snapshot.document(source)) and (
        new := _applied(now, [(*old, new[1]) for old, new in sides])
    ) is not None:
        return now.text, new
    return None


def _applied(document: Document, hunks: list[Hunk]) -> str | None:
    """A hunk is looked for where it says, and then ever further away."""
    lines, result, done = document.text.split("\n"), [], 0
    for start, present, replacement in hunks:
        places = sorted(range(done, len(lines) - len(present) + 1), key=lambda at: abs(at - start))
        at = next((at for at in places if _stands_at(document, at, present)), None)
        if at is None:
            return None
        result += [*lines[done:at], *replacement]
        done = at + len(present)
    return "\n".join([*result, *lines[done:]])


def _stands_at(document: Document, line: int, lines: list[str]) -> bool:
    """The diff holds the secrets that the document has masked."""
    text, offset = "\n".join(lines), document.offset(line) if lines else 0
    masks = [(start - offset, end - offset) for start, end in document.summary.masks if 0 <= start - offset < len(text)]
    return "\n".join(document.lines(line, line + len(lines))) == masked(text, masks)
