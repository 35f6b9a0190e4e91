"""Both versions of each file in a diff, whether or not the workspace has had it applied."""

from __future__ import annotations

import posixpath
import stat
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, product
from pathlib import Path

from caretd_index.git.changes import TextChange, TextChanges, real_text
from caretd_index.git.diffs import Patch, Side, patches_in
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.vfs.gate import Gate
from caretd_index.vfs.reasons import Cause, Reason
from caretd_index.vfs.work_tree.checkout import Checkout

_MAX_STRIPPED = 20  # folders, from the front of a name

TextOf = Callable[[str], str | None]


def changes_in(diff: str, snapshot: Snapshot, gate: Gate, skipped: Mapping[str, Reason]) -> TextChanges:
    written, patches, unread = patches_in(diff), list[Patch](), dict[str, Reason]()
    quoted = {line for patch in written for hunk in patch.hunks for side in hunk for line in side.lines}

    @cache
    def text_of(path: str) -> str | None:
        """With the secrets that the diff holds anyway. A patch could move others to where no mask covers them."""
        if (document := snapshot.document(path)) is None:
            return None
        lines = zip(real_text(snapshot, document).split("\n"), document.text.split("\n"), strict=True)
        return "\n".join(real if real in quoted else masked for real, masked in lines)

    for patch in map(_Places(gate.root, {*snapshot.saved.documents, *snapshot.buffers, *skipped}).placed, written):
        paths = [path for path in (patch.source, patch.target) if path]
        refusals = (gate.refusal(path) or skipped.get(path) for path in paths if not snapshot.document(path))
        reason = next(filter(None, refusals), None) or _oddity(patch)
        patches += [] if reason or (patch.source == patch.target and not patch.hunks) else [patch]
        if reason := reason or (Reason(Cause.MODE, f"{patch.mode:o}") if patch.has_new_mode else None):
            unread |= {path: reason for path in paths[patch.is_copy :] if not gate.is_secret(path)}
    files = list[TextChange]()
    for series in _series_of(patches):
        if (changes := next(_readings(series, text_of), None)) is None:
            unread |= {patch.target or patch.source: Reason(Cause.MISFIT) for patch in series}
        files += changes or ()
    return TextChanges(files, unread)


def _oddity(patch: Patch) -> Reason | None:
    if patch.mode and not stat.S_ISREG(patch.mode):
        return Reason(Cause.LINK if stat.S_ISLNK(patch.mode) else Cause.SUBMODULE)
    return Reason(Cause.BINARY) if patch.is_binary else None


class _Places:
    """Turns a diff's names into the workspace's paths."""

    def __init__(self, root: Path, known: set[str]) -> None:
        self._root, self._prefix, self._known = f"{root.as_posix()}/", Checkout.around(root).prefix_of(root), known
        self._by_name: dict[str, list[str]] = {}
        for path in known:
            self._by_name.setdefault(posixpath.basename(path), []).append(path)

    def placed(self, patch: Patch) -> Patch:
        if patch.is_exact:
            return replace(patch, source=self._from_top(patch.source), target=self._from_top(patch.target))
        # These are two versions of one file, and either may have a folder or a name of its own.
        names = [posixpath.normpath(name).removeprefix(self._root) for name in (patch.target, patch.source) if name]
        depths = range(_MAX_STRIPPED + 1 if patch.source and patch.target else 2)
        tails = (name.split("/", depth)[-1] for depth in depths for name in names)
        top, _, rest = names[0].partition("/")
        path = next((tail for tail in tails if tail in self._known), "")
        if not path and patch.source and patch.target:  # it may have been made in a subfolder
            namesakes = self._by_name.get(posixpath.basename(names[0]), ())
            alike = [each for each in namesakes if each.endswith(f"/{names[0]}")]
            path = alike[0] if len(alike) == 1 else ""
        path = path or self._from_top(rest if rest and len(top) == 1 else names[0])
        return replace(patch, source=patch.source and path, target=patch.target and path)

    def _from_top(self, path: str) -> str:
        """Git counts from the repository's top, unless it was given `--relative`."""
        if not path or path.startswith(self._prefix):
            return path.removeprefix(self._prefix)
        return path if path in self._known else "../" * self._prefix.count("/") + path


def _series_of(patches: Sequence[Patch]) -> list[list[Patch]]:
    """The patches of each file, through its renames. A diff of several commits has several."""
    series: dict[str, list[Patch]] = {}
    for patch in patches:
        paths = [path for path in (patch.source, patch.target)[patch.is_copy :] if path]
        own = next((series[path] for path in paths if path in series), [])
        own.append(patch)
        series |= {path: own for path in paths if path not in series}
    return list({id(each): each for each in series.values()}.values())


def _readings(series: list[Patch], text_of: TextOf) -> Iterator[list[TextChange]]:
    """The changes for each way in which the patches fit the workspace, the likeliest first."""
    growth = sum(len(new.lines) - len(old.lines) for patch in series for old, new in patch.hunks)
    states = (True, False) if growth >= 0 else (False, True)  # the side with more lines fits less often by chance
    for may_shift, is_applied, is_oldest_first in product((False, True), states, (True, False)):
        texts: dict[str, str | None] = {}
        ordered = reversed(series) if is_applied == is_oldest_first else series
        if all(_apply(_reversed(each) if is_applied else each, texts, text_of, may_shift) for each in ordered):
            pairs = {path: (text_of(path), text)[:: -1 if is_applied else 1] for path, text in texts.items()}
            yield [TextChange(path, old, new) for path, (old, new) in pairs.items() if (old, new) != (None, None)]


def _reversed(patch: Patch) -> Patch:
    hunks = [(new, old) for old, new in patch.hunks]
    return Patch(patch.target, "" if patch.is_copy else patch.source, hunks=hunks)


def _apply(patch: Patch, texts: dict[str, str | None], text_of: TextOf, may_shift: bool) -> bool:
    """`texts` holds the files that have been patched so far. False if the patch does not fit."""
    text, taken = (texts.get(path, text_of(path)) for path in (patch.source, patch.target))
    if not patch.source:
        text = "".join(f"{line}\n" for _, new in patch.hunks for line in new.lines)
    elif patch.target and text is not None:
        text = _with_hunks(text, patch.hunks, may_shift)
    if text is None or (patch.target != patch.source and taken is not None):
        return False
    texts |= {patch.source: None} if patch.source and not patch.is_copy else {}
    texts |= {patch.target: text} if patch.target else {}
    return True


def _with_hunks(text: str, hunks: Sequence[tuple[Side, Side]], may_shift: bool) -> str | None:
    """A hunk is looked for where it says, moved as far as the one before it was, and then at the nearest place."""
    lines, result, done, shift = text.split("\n"), [], 0, 0
    padded, offsets = f"\n{text}\n", list(accumulate((len(line) + 1 for line in lines), initial=0))
    for (start, present), (_, replacement) in hunks:
        at, sought = min(max(start + shift, done), len(lines)), "\n".join(["", *present, ""])
        if not padded.startswith(sought, here := offsets[at]):
            if not may_shift:
                return None
            before = padded.rfind(sought, offsets[done], here + len(sought))
            after = padded.find(sought, here, 2 * here - before + len(sought) if before >= 0 else None)
            if max(before, after) < 0:
                return None
            at = bisect_left(offsets, max(before, after))
        result += [*lines[done:at], *replacement]
        done, shift = at + len(present), at - start
    return "\n".join([*result, *lines[done:]])
