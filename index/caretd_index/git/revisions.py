"""Finds the commits that a revision or a range names. See git's `gitrevisions`."""

from __future__ import annotations

import re
from contextlib import suppress

from caretd_index.git.changes import NoChangesError
from caretd_index.git.repository import Repository, parse_approxidate

_REVISION = re.compile(r"([^~^:]*?)(?:@\{([^}]+)\})?((?:\^\{(?:commit|tree|tag|object|)\}|[~^]\d*)*)")
_STEP = re.compile(r"([~^])(?!\{)(\d*)")
_SHORT_ID = re.compile(r"(?:.*-g)?([0-9a-f]{4,64})")  # alone, or as `git describe` ends
_SWITCH = re.compile(r"checkout: moving from (\S+) to")
_SHALLOW = "this clone is shallow, and `git fetch --deepen=50` brings more"
_PLACES = ("{}", "refs/{}", "refs/tags/{}", "refs/heads/{}", "refs/remotes/{}", "refs/remotes/{}/HEAD")


def commits_to_compare(repository: Repository, base: str) -> tuple[str, str]:
    """As `git diff BASE` takes them. The first is "" before the first commit, and the second for the work tree."""
    if base in ("HEAD", "@") and not repository.refs.follow("HEAD")[1]:
        return "", ""
    left, dots, right = base.partition("..." if "..." in base else "..")
    old, new = _commit_of(repository, left or "HEAD"), dots and _commit_of(repository, right or "HEAD")
    if dots == "..." and not (old := repository.merge_base(old, new)):
        raise _no_commit(repository, base, "the two have no common ancestor")
    return old, new


def _commit_of(repository: Repository, revision: str) -> str:
    if not (parts := _REVISION.fullmatch(revision)) or (parts[2] or "").lower() == "push":
        raise _no_commit(repository, revision, "that form is not understood, so give what `git rev-parse` makes of it")
    name, selector = "HEAD" if parts[1] == "@" else parts[1], parts[2]
    id = _selected(repository, name, selector) if selector else _id_of(repository, name)
    commit = id and repository.commit(id)
    for sign, digits in _STEP.findall(parts[3]):
        number = int(digits or 1)
        parent, times = (1, number) if sign == "~" else (number, min(number, 1))
        for _ in range(times):
            if not (commit := commit and "".join(repository.parents(commit)[parent - 1 : parent])):
                break
    if not commit:
        raise _no_commit(repository, revision)
    return commit


def _id_of(repository: Repository, name: str) -> str:
    if ref := _ref_of(repository, name):
        return repository.refs.follow(ref)[1]
    ids = repository.ids_starting_with(short[1]) if (short := _SHORT_ID.fullmatch(name.lower())) else []
    commits = set(filter(None, map(repository.commit, ids)))
    return commits.pop() if len(commits) == 1 else ""


def _ref_of(repository: Repository, name: str) -> str:
    return next((ref for place in _PLACES if repository.refs.follow(ref := place.format(name))[1]), "")


def _selected(repository: Repository, name: str, selector: str) -> str:
    """For `name@{selector}`."""
    refs = repository.refs
    branch = refs.follow("HEAD")[0] if name in ("", "HEAD") else f"refs/heads/{name}"
    if selector.lower() in ("u", "upstream"):
        return refs.follow(_upstream_of(repository, branch.removeprefix("refs/heads/")))[1]
    if re.fullmatch(r"-[1-9]\d*", selector) and not name:
        left = [found[1] for entry in refs.log("HEAD") if (found := _SWITCH.match(entry.message))]
        return _id_of(repository, "".join(left[-int(selector) - 1 :][:1]))
    log = refs.log(ref) if (ref := _ref_of(repository, name or branch)) else []
    if selector.isdecimal():
        return "".join(entry.id for entry in log[int(selector) :][:1])
    with suppress(ValueError):
        time = parse_approxidate(selector)
        return next((entry.id for entry in log if entry.time <= time), "")
    return ""


def _upstream_of(repository: Repository, branch: str) -> str:
    config = repository.checkout.config
    remote, merged = config.get(f"branch.{branch}.remote"), config.get(f"branch.{branch}.merge")
    for refspec in ["*:*"] if remote == "." else config.get_all(f"remote.{remote}.fetch"):
        source, _, target = refspec.removeprefix("+").partition(":")
        start, star, end = source.partition("*")
        if merged == source or (star and merged.startswith(start) and merged.endswith(end)):
            return target.replace("*", merged.removeprefix(start).removesuffix(end))
    raise NoChangesError(f"{branch[:80]!r} has no upstream branch")


def _no_commit(repository: Repository, revision: str, cause: str = "") -> NoChangesError:
    causes = filter(None, (cause, _SHALLOW if repository.shallow else ""))
    return NoChangesError("; ".join([f"{revision[:80]!r} names no single commit of this repository", *causes]))
