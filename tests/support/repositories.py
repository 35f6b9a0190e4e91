"""Real git repositories."""

import os
import subprocess

GIT = os.environ.get("CARETD_TEST_GIT", "git")  # reftable needs version 2.45


def git(root, *arguments, check=True, input=None):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"]
    variables = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    command = [GIT, *identity, "-c", "gc.auto=0", *map(str, arguments)]
    return subprocess.run(
        command, cwd=root, env=variables, check=check, input=input, capture_output=True, encoding="utf-8"
    ).stdout


def not_ignored_by_git(root):
    """As if no file were tracked."""
    return set(filter(None, git(root, "ls-files", "-zo", "--exclude-standard").split("\0")))


def committed(root):
    git(root, "init")
    git(root, "add", "--all")
    git(root, "commit", "--allow-empty", "--message", "all")
    return root


def replace_in(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")
