"""Runs one command. Exit status: 0, 1 for a failure, 2 for a wrong call."""

from __future__ import annotations

import errno
import os
import sys
from importlib import import_module
from pathlib import Path

from caretd.cli.flags import FilePosition, command_parser
from caretd.cli.streams import prepare_output
from caretd.daemon.address import DaemonError
from caretd.daemon.client import INVALID_PARAMS, RequestError
from caretd.paths import real_path
from caretd.places import find_root, is_project

_LIBRARY_FOLDERS = frozenset({"site-packages", "node_modules", ".cargo", "gems"})  # their tool may be a checkout


def main(argv: list[str] | None = None) -> int:
    if argv is None and sys.getfilesystemencoding() != "utf-8" and os.name == "posix":
        _start_again_in_utf8()
    words = sys.argv[1:] if argv is None else argv
    if words[:1] == ["hook"] and not {"-h", "--help"}.intersection(words):  # status 2 would block a host's prompt
        from caretd.hooks.answering import answer

        answer("".join(words[1:2]))
    parser = command_parser()
    arguments = parser.parse_args(argv)
    if arguments.root and arguments.command != "stop" and not os.path.isdir(arguments.root):
        parser.error(f"argument --root: {arguments.root} is not a folder")
    prepare_output()
    arguments.is_root_chosen = bool(arguments.root)
    try:
        if arguments.root:
            arguments.root = real_path(arguments.root)
        elif arguments.command != "lsp":
            arguments.root = default_root(getattr(arguments, "place", None))
        status: int = import_module(f"caretd.cli.commands.{arguments.module}").run(arguments)
        sys.stdout.flush()
    except (RequestError, DaemonError, OSError) as error:
        if _is_closed_pipe(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        print(f"caretd {arguments.command}: {error}", file=sys.stderr)
        is_wrong_call = isinstance(error, RequestError) and error.code == INVALID_PARAMS and not error.data
        return 2 if is_wrong_call else 1
    except KeyboardInterrupt:
        return 130
    return status


def default_root(place: FilePosition | None) -> Path:
    """A file in another project, or in a nested checkout, is looked at in its own workspace."""
    try:
        root = find_root(Path.cwd())
    except FileNotFoundError:
        raise OSError("the current folder has been deleted; go to another, or name one with --root") from None
    own = find_root(real_path(place.file).parent) if place else root
    if own == root or (place and _LIBRARY_FOLDERS.intersection(real_path(place.file).parts)):
        return root
    if own.is_relative_to(root):
        from caretd_index.vfs.gate import Gate  # slow to import

        is_apart = os.path.lexists(own / ".git") and bool(Gate(root).refusal(own.relative_to(root).as_posix(), True))
    else:
        is_apart = is_project(own)
    return own if is_apart else root


def _is_closed_pipe(error: Exception) -> bool:
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None and error.winerror is None  # how its C library reports one
    return isinstance(error, BrokenPipeError)


def _start_again_in_utf8() -> None:
    """Editors and the daemon name files in UTF-8 whatever the locale. The variable is for our workers."""
    os.execve(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]], os.environ | {"PYTHONUTF8": "1"})
