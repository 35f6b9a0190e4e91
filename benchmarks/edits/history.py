"""Replays a project's commits, and counts those that `check` blames. Each is printed, to be read."""

from __future__ import annotations

import argparse
import subprocess
import tempfile
from pathlib import Path

from benchmarks.figures import positive
from benchmarks.server import Server


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.edits.history", description=__doc__)
    parser.add_argument("clone", type=Path, help="a clone to spare, since its commits are checked out in turn")
    parser.add_argument("glob", help="the commits must change such files, as '*.go'")
    parser.add_argument("--commits", type=positive, default=60)
    parser.add_argument("--skip", type=int, default=0, help="so many of the newest")
    parser.add_argument("--control", action="store_true", help="also check each with one of its files left as it was")
    flags = parser.parse_args()
    root, blamed, spoilt = flags.clone.resolve(), 0, list[bool]()
    # A commit on the main line is one that the project has accepted, with its whole branch if it is a merge.
    listed = ["--first-parent", f"--max-count={flags.commits}", f"--skip={flags.skip}", "origin/HEAD", "--", flags.glob]
    commits = _git(root, "rev-list", *listed).split()
    _git(root, "checkout", "--force", "--detach", commits[0])
    with tempfile.TemporaryDirectory() as home, Server(root, "", Path(home)) as server:
        for commit in commits:
            _git(root, "checkout", "--force", "--detach", commit)
            server.wait_until_ready()
            answer = server.client.request("caretd/check", {"base": "HEAD~1", "budget": 400})
            blamed += bool(answer["total"])
            if answer["total"] or not answer["complete"]:
                print(_git(root, "log", "-1", "--format=%h %s"), answer["text"], *answer["warnings"], flush=True)
            changed = _git(root, "diff", "--name-only", "--diff-filter=M", "HEAD~1", "--", flags.glob).splitlines()
            if flags.control and changed[1:]:
                _git(root, "checkout", "HEAD~1", "--", changed[0])
                spoilt.append(bool(server.client.request("caretd/check", {"base": "HEAD~1"})["total"]))
    if flags.control:
        print(f"With a file left out, {sum(spoilt)} of the {len(spoilt)} that change several do")
    print(f"{blamed} of {len(commits)} commits of {root.name} draw a problem")


def _git(root: Path, *arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=root, check=True, capture_output=True, text=True).stdout


if __name__ == "__main__":
    main()
