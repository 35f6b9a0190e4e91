"""The commands and their flags."""

from __future__ import annotations

import argparse
import re
from pathlib import Path
from typing import Any, NamedTuple

from caretd import __version__

_PLACE = re.compile(r"(.+?):([0-9]{1,9})(?::([0-9]{1,9}))?:?", re.DOTALL)
_DIRECTIONS = {
    "callers": "what calls it",
    "callees": "what it calls",
    "subtypes": "what extends, implements or overrides it",
    "supertypes": "what it extends, implements or overrides",
}


class FilePosition(NamedTuple):
    """A place as the command line gives it: `FILE:LINE[:COL]`."""

    file: Path
    line: int
    column: int | None


def parse_position(text: str) -> FilePosition:
    match = _PLACE.fullmatch(text)
    if match is None or "\0" in text:
        raise argparse.ArgumentTypeError(f"{text!r} is not FILE:LINE or FILE:LINE:COL")
    line, column = int(match[2]), match[3] and int(match[3])
    if line == 0 or column == 0:
        raise argparse.ArgumentTypeError("lines and columns count from 1")
    return FilePosition(Path(match[1]), line, column or None)


class _Target(argparse.Action):
    """Sets `place` or `name`."""

    def __call__(self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, text: Any, *_: Any) -> None:
        try:
            namespace.place, namespace.name = (parse_position(text), None) if _PLACE.fullmatch(text) else (None, text)
        except argparse.ArgumentTypeError as error:
            parser.error(str(error))


def _path(text: str) -> Path:
    if not text:  # as from a variable that is not set
        raise argparse.ArgumentTypeError("it is empty")
    return Path(text)


def _natural(text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 up")
    return int(text)


def command_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="caretd", description="What a model should see, for a cursor and a budget.")
    parser.add_argument("--version", action="version", version=f"caretd {__version__}")
    root_help = "the workspace (default: the nearest folder upward with .git or caretd.toml)"
    parser.add_argument("--root", type=_path, metavar="DIR", help=root_help)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, job: str, *, module: str = "", json: bool = False) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=job, description=job)
        added.set_defaults(module=module or name)
        added.add_argument("--root", type=_path, metavar="DIR", default=argparse.SUPPRESS, help=root_help)
        if json:
            added.add_argument("--json", action="store_true", help="print the whole result as JSON")
        return added

    def question(name: str, job: str) -> argparse.ArgumentParser:
        added = command(name, job, module="ask", json=True)
        added.add_argument("--budget", type=_natural, metavar="N", help="the most tokens to print (default: 2000)")
        added.add_argument("--format", metavar="F", help="markdown, xml, comments, numbered, qwen and others")
        added.add_argument("--explain", action="store_true", help="also say why each item was kept or dropped")
        return added

    context = question("context", "context for a cursor, or for the editor's cursor")
    context.add_argument("place", nargs="?", type=parse_position, metavar="FILE:LINE[:COL]", help="counted from 1")
    context.add_argument("--mode", metavar="M", help="auto (the default), completion, edit, chat and others")
    context.add_argument("--query", metavar="Q", help="the question or instruction; - reads standard input")
    context.add_argument("--encoding", metavar="E", help="o200k_base (the default) or cl100k_base")
    context.add_argument("--exclude", action="append", metavar="SOURCE", help="leave a source out; may be repeated")
    context.add_argument("--session", metavar="ID", help="draw on this session's memory")
    context.add_argument("--window", type=_natural, metavar="N", help="the model's window, in place of a budget")
    search = question("search", "find the code for a name, a question, a traceback or a bug report")
    query_help = 'a "quoted phrase" must match as written; - reads standard input'
    search.add_argument("query", metavar="QUERY", help=query_help)
    search.add_argument("--limit", type=_natural, metavar="N", help="the most results (default: 10)")
    search.add_argument("--offset", type=_natural, metavar="N", help="skip this many results")
    paths_help = "only in these files, or with ! not in them; may be repeated"
    search.add_argument("--paths", action="append", metavar="GLOB", help=paths_help)
    search.add_argument("--language", metavar="L", help="only in this language, such as python or typescript")
    search.add_argument("--per-file", type=_natural, metavar="N", help="the most results from one file")
    question("symbol", "a symbol's definition and its uses").add_argument("name", metavar="NAME")
    question("map", "the repository's central signatures").add_argument("focus", nargs="*", metavar="FILE")

    def navigation(name: str, job: str) -> argparse.ArgumentParser:
        added = command(name, job, module="navigate", json=True)
        added.add_argument("--budget", type=_natural, metavar="N", help="the most tokens to print (default: 2000)")
        return added

    target_help = "a name, such as total, Invoice.total or bill.py:total; or FILE:LINE[:COL]"
    refs = navigation("refs", "every use of a symbol, or its callers, callees, subtypes or supertypes")
    refs.add_argument("target", action=_Target, metavar="TARGET", help=target_help)
    relations = refs.add_mutually_exclusive_group()
    for direction, meaning in _DIRECTIONS.items():
        relations.add_argument(f"--{direction}", dest="direction", action="store_const", const=direction, help=meaning)
    relations.add_argument(
        "--namesakes", action="store_true", help="also list the lines where the name means something else"
    )
    refs.add_argument("--depth", type=_natural, metavar="N", help="how many steps to follow (default: 1)")
    refs.add_argument("--offset", type=_natural, metavar="N", help="skip this many")
    refs.add_argument("--limit", type=_natural, metavar="N", help="the most to list")
    outline = navigation("outline", "a file's symbols, with their lines")
    outline.add_argument("file", type=Path, metavar="FILE")
    outline.add_argument("--offset", type=_natural, metavar="N", help="skip this many")
    read = navigation("read", "a symbol whole, a library's too")
    read.add_argument("target", action=_Target, metavar="TARGET", help=target_help)
    read.add_argument("--from-line", type=_natural, metavar="N", help="go on from this line of a long symbol")
    check = navigation("check", "what your changes break for certain; the exit status is 3 if there is any")
    check.add_argument("base", nargs="?", metavar="BASE", help="a revision or range (default: HEAD)")
    check.add_argument("--paths", action="append", metavar="GLOB", help="only problems in these files; may be repeated")
    rename = navigation("rename", "print the diff that renames a symbol, and the places to review; nothing is written")
    rename.set_defaults(module="rename")
    rename.add_argument("target", action=_Target, metavar="TARGET", help=target_help)
    rename.add_argument("new", metavar="NEW", help="the new name")
    impact = navigation("impact", "what has changed, what that affects, and the tests to run")
    base_help = "a revision or range (default: HEAD), or - for a unified diff on standard input"
    impact.add_argument("base", nargs="?", metavar="BASE", help=base_help)
    impact.add_argument("--depth", type=_natural, metavar="N", help="how many steps of users to list (default: 2)")
    impact.add_argument("--tests", type=_natural, metavar="N", help="how many test files to list (default: about 10)")

    routes = command("routes", "the application's routes, each with its handler", json=True)
    routes.add_argument("query", nargs="?", metavar="TEXT", help="only routes that hold this, or that serve this URL")
    routes.add_argument("--budget", type=_natural, metavar="N", help="the most tokens to print (default: 2000)")
    routes.add_argument("--offset", type=_natural, metavar="N", help="skip this many")

    lsp = command("lsp", "the language server, on standard input and output")
    lsp.add_argument("--no-daemon", action="store_true", help="serve from this process")
    lsp.add_argument("--navigation", action="store_true", help="also offer definitions, references and hierarchies")
    lsp.add_argument("--stdio", action="store_true", help="ignored")
    command("mcp", "the MCP server, on standard input and output")
    setup = command("setup", "register the MCP server and the hooks with your assistants")
    hosts_help = "claude, codex, cursor, gemini, opencode, vscode or continue (default: all that are installed)"
    setup.add_argument("hosts", nargs="*", metavar="HOST", help=hosts_help)
    setup.add_argument("--yes", action="store_true", help="do not ask before each change")
    setup.add_argument("--dry-run", action="store_true", help="only show the changes")
    setup.add_argument("--remove", action="store_true", help="undo them")
    setup.add_argument("--no-hooks", action="store_true", help="register the MCP server alone")
    hook = command("hook", "answer one event of an assistant; `caretd setup` has it call this")
    hook.add_argument("host", metavar="HOST", help="claude, codex, gemini, opencode, cursor or copilot")
    command("index", "build the index, and wait until it is stored", module="state")
    command("status", "the daemon's state", module="state", json=True)
    command("stop", "end the daemon")
    command("doctor", "check the installation, and say what to do")
    cache = command("cache", "show the room that indexes take, or free it")
    cache.add_argument("--prune", action="store_true", help="remove those of workspaces that are gone or long unused")
    cache.add_argument("--clear", action="store_true", help="remove all that no daemon is using")
    cache.add_argument("--adopt", metavar="DIR", help="move here the facts of the workspace that was at DIR")

    trace = command("trace", "show a past request, or totals", json=True)
    trace.add_argument("request_id", nargs="?", metavar="ID", help="default: the latest")
    trace.add_argument("--totals", action="store_true", help="totals by mode and source")
    replay = command("replay", "run past requests under two modes or configurations, and compare", json=True)
    replay.add_argument("--mode", action="append", metavar="M", help="once or twice")
    replay.add_argument("--config", action="append", type=Path, metavar="FILE", help="once or twice")
    replay.add_argument("--last", type=_natural, default=20, metavar="N", help="how many requests (default: 20)")
    inspect = command("inspect", "browse requests in a local page")
    inspect.add_argument("--port", type=_natural, default=0, metavar="N", help="default: any free one")
    inspect.add_argument("--no-browser", action="store_true", help="only print the address")
    return parser
