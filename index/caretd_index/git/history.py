"""The files that recent commits have changed together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from caretd_index.git.changes import NoChangesError
from caretd_index.vfs.reading import UnreadableError
from caretd_index.vfs.work_tree.checkout import Checkout

MAX_COMMITS = 500
MAX_FILES_IN_A_COMMIT = 30  # more is a sweep, which says nothing of any two
_LEAST_COMMITS = 3
_LEAST_SHARE = 0.6


class PastCommit(NamedTuple):
    """A commit on the main line. A merge stands for its whole branch."""

    parent: str  # "" where the history ends
    paths: Sequence[str]


class Companion(NamedTuple):
    """A file that most commits to another have changed too."""

    path: str
    changed: str
    together: int
    commits: int  # that changed the other


def read_history(root: Path, known: Mapping[str, str]) -> dict[str, PastCommit | None]:
    """For a worker: the newest first. `known` has the parents of those that need not be read again, which give None."""
    from caretd_index.git.repository import Repository  # only workers load dulwich

    found: dict[str, PastCommit | None] = {}
    with suppress(NoChangesError, UnreadableError, KeyError), closing(Repository(Checkout.around(root))) as repository:
        prefix, commit = repository.checkout.prefix_of(root), repository.refs.follow("HEAD")[1]
        while commit and commit not in found and len(found) < MAX_COMMITS:
            if commit in known:
                found[commit], commit = None, known[commit]
                continue
            parent = next(iter(repository.parents(commit)), "")
            paths = repository.changed_paths(parent, commit, MAX_FILES_IN_A_COMMIT + 1) if parent else []
            inside = [each.removeprefix(prefix) for each in paths if each.startswith(prefix)]
            found[commit], commit = PastCommit(parent, inside * (len(paths) <= MAX_FILES_IN_A_COMMIT)), parent
    return found


def companions_of(history: Collection[PastCommit], changed: Collection[str]) -> list[Companion]:
    """Those that have not changed themselves, the surest first."""
    commits, pairs = Counter[str](), Counter[tuple[str, str]]()
    for commit in history:
        for path in (each for each in commit.paths if each in changed):
            commits[path] += 1
            pairs.update((other, path) for other in commit.paths if other not in changed)
    found = [Companion(*pair, together, commits[pair[1]]) for pair, together in pairs.items()]
    usual = [each for each in found if each.together >= max(_LEAST_COMMITS, _LEAST_SHARE * each.commits)]
    best: dict[str, Companion] = {}
    for each in sorted(usual, key=lambda each: (-each.together / (each.commits + 1), each)):
        best.setdefault(each.path, each)
    return list(best.values())
