"""The tools. Their docstrings and field descriptions are all that an agent has to choose by."""

from __future__ import annotations

from typing import Annotated, Literal

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BeforeValidator, Field

from caretd.mcp.roots import Daemon

# One for all agents in a workspace that name none, so that a fact outlives the conversation that stored it.
_DEFAULT_SESSION = "default"
_NO_CURSOR = "No editor has reported a cursor. For particular code, pass path and line, or a query."
_CONTEXT_BUDGET = 2600
_NUMBERED = {"format": "numbered"}
_ALL = 10_000  # the budget is what shortens a list

_Budget = Annotated[int | None, Field(ge=1, description="Most tokens in the answer; about 2000 if omitted.")]
_Session = Annotated[str, Field(description="Keeps one task's memory apart. Omit for shared memory.")]
_Name = Annotated[str | None, Field(description="total, Invoice.total, bill.py:total, or a library's: httpx.get.")]
_Path = Annotated[str | None, Field(description="A file.")]
_Line = Annotated[int | None, Field(ge=1, description="A line of path.")]
_Offset = Annotated[int, Field(ge=0, description="Skip this many, for the next page.")]
_Relation = Literal["uses", "callers", "callees", "subtypes", "supertypes"]


def get_context(
    daemon: Daemon,
    path: Annotated[str | None, Field(description="A file. Omit to use the editor's cursor.")] = None,
    line: _Line = None,
    column: Annotated[int | None, Field(ge=1, description="Omit for the end of the line.")] = None,
    query: Annotated[str | None, Field(description="The user's question or the task, in their words.")] = None,
    budget: _Budget = None,
    mode: Annotated[
        str,
        Field(
            description="Omit to have it chosen. completion: what the next line needs. edit: callers, tests, errors. "
            "chat: remembered facts. retrieval: search hits. hybrid: some of each."
        ),
    ] = "auto",
    session_id: _Session = _DEFAULT_SESSION,
) -> str:
    """See what the developer is looking at: the code at their cursor, unsaved changes included, with recent edits
    and the definitions that it uses. Call this first when they say "this", "here" or "what I just changed". With
    path and line: the same for any place."""
    mode = mode or "auto"
    params = {"query": query, "mode": mode, "sessionId": session_id or _DEFAULT_SESSION, **_NUMBERED}
    params |= daemon.place(path, line, column)
    advice = "Nothing to show. Try another place, query or mode, or a larger budget."
    # Without this an agent could take other code for what the developer is looking at.
    no_cursor = "" if path or query or mode != "auto" else _NO_CURSOR
    return daemon.answer("caretd/context", params, budget, advice, no_cursor, _CONTEXT_BUDGET)


def search_code(
    daemon: Daemon,
    query: Annotated[str, Field(min_length=1, description="A question, names, a traceback, an issue or a log.")],
    limit: Annotated[int, Field(ge=1, description="Most snippets; 10 if omitted.")] = 10,
    budget: _Budget = None,
    paths: Annotated[list[str] | None, Field(description='Globs; ! excludes: ["src/**", "!*.md"].')] = None,
    language: Annotated[str | None, Field(description="Such as python or go.")] = None,
    per_file: Annotated[int | None, Field(ge=1, description="Most snippets from one file.")] = None,
    offset: _Offset = 0,
) -> str:
    """Find where a task belongs. Paste the whole bug report, traceback or error message, or ask what the code does:
    "where are retries scheduled". Gives ranked snippets. In a one-line query, a phrase in double quotes finds every
    line that has it exactly."""
    advice = "Nothing matched. Try other words or a larger budget, or call repo_map to learn the project's terms."
    params = {"query": query, "limit": limit, "paths": paths, "language": language or None, **_NUMBERED}
    return daemon.answer("caretd/search", params | {"perFile": per_file, "offset": offset}, budget, advice)


def find_symbol(
    daemon: Daemon,
    name: Annotated[str, Field(min_length=1, description="total or Invoice.total.")],
    budget: _Budget = None,
) -> str:
    """A quick look at a symbol: its definition and some uses. For all of either, call read_code or
    find_references."""
    advice = "Names are exact; call search_code if you are unsure of it."
    return daemon.answer("caretd/symbol", {"name": name, **_NUMBERED}, budget, advice)


def find_references(
    daemon: Daemon,
    name: _Name = None,
    path: _Path = None,
    line: _Line = None,
    relation: Annotated[
        _Relation,
        BeforeValidator(lambda given: given or "uses"),
        Field(description="uses if omitted. The subtypes of a method are its overrides."),
    ] = "uses",
    depth: Annotated[int | None, Field(ge=1, description="Steps of a relation to follow; 1 if omitted.")] = None,
    namesakes: Annotated[bool | None, Field(description="Also list the lines that mean something else.")] = None,
    rename_to: Annotated[str | None, Field(description="Gives the diff that renames it. Writes nothing.")] = None,
    offset: _Offset = 0,
    budget: _Budget = None,
) -> str:
    """List every use of a name, in place of grep: aliases are followed, namesakes left out, and each line that grep
    would find is accounted for, in templates and settings too. A use is exact, by dispatch, or only possible, which you
    should check. Give name, or path and line. Call it before you rename or change a signature."""
    if rename_to:
        return daemon.answer("caretd/rename", _target(daemon, name, path, line) | {"newName": rename_to}, budget)
    params = _target(daemon, name, path, line) | {"offset": offset, "limit": _ALL}
    if relation == "uses" and (depth or 1) == 1:
        return daemon.answer("caretd/references", params | {"namesakes": namesakes}, budget)
    direction = "callers" if relation == "uses" else relation
    return daemon.answer("caretd/hierarchy", params | {"direction": direction, "depth": depth}, budget)


def read_code(
    daemon: Daemon,
    name: _Name = None,
    path: _Path = None,
    line: _Line = None,
    from_line: Annotated[int | None, Field(ge=1, description="Go on from this line of a long symbol.")] = None,
    offset: Annotated[int, Field(ge=0, description="For an outline's next page.")] = 0,
    budget: _Budget = None,
) -> str:
    """Read code without opening whole files. path alone gives the file's outline with line ranges. name, or path and
    line, gives that symbol whole, with numbered lines."""
    if path and not (name or line or from_line):
        return daemon.answer("caretd/outline", daemon.place(path, None) | {"offset": offset}, budget)
    params = _target(daemon, name, path, line or (from_line if path and not name else None))
    return daemon.answer("caretd/read", params | {"fromLine": from_line and from_line - 1}, budget)


def get_impact(
    daemon: Daemon,
    base: Annotated[str | None, Field(description="A git revision or range; HEAD if omitted.")] = None,
    depth: Annotated[int | None, Field(ge=0, description="Steps of users to list; 2 if omitted.")] = None,
    tests: Annotated[int | None, Field(ge=1, description="Test files to list; about 10 if omitted.")] = None,
    budget: _Budget = None,
) -> str:
    """After you edit: what you have broken for certain, the symbols that changed since base, the code that uses them,
    what else must change, and the commands that run the nearest tests."""
    return daemon.answer("caretd/impact", {"base": base or None, "depth": depth, "tests": tests}, budget)


def repo_map(
    daemon: Daemon,
    focus: Annotated[list[str] | None, Field(description="Files for the map to lean toward.")] = None,
    routes: Annotated[
        str | None, Field(description="List HTTP routes with this text or URL instead; / for all.")
    ] = None,
    budget: _Budget = None,
) -> str:
    """What the project is built with, how it is tested, and the signatures that the rest depends on most. Use it once,
    in code that you do not know."""
    if routes:
        return daemon.answer("caretd/routes", {"query": routes, "limit": _ALL}, budget, "No routes to show.")
    uris = [daemon.file(path).as_uri() for path in focus or () if path]
    advice = "No signatures to show: the workspace has no source files, or the budget is too small."
    return daemon.answer("caretd/repoMap", {"focus": uris, **_NUMBERED}, budget, advice)


def remember(
    daemon: Daemon,
    key: Annotated[str, Field(min_length=1, description="A short name. Using it again replaces the value.")],
    value: Annotated[str, Field(min_length=1, description="The fact, in a sentence or two.")],
    ttl_seconds: Annotated[int | None, Field(ge=1, description="Forget it after this long.")] = None,
    session_id: _Session = _DEFAULT_SESSION,
) -> str:
    """Store a decision, constraint or preference that must outlast this conversation; not code. get_context gives it
    back in chat mode, and at any symbol that it names."""
    params = {"sessionId": session_id or _DEFAULT_SESSION, "key": key, "value": value, "ttlSeconds": ttl_seconds}
    receipt = daemon.request("caretd/memory/set", params)
    if not receipt["stored"]:
        raise ToolError(f"Not stored: {receipt['note']}. Call again with another key, or call forget first.")
    remarks = "; ".join(filter(None, [receipt.get("note"), *receipt.get("warnings", ())]))
    return f"Remembered: {remarks}." if remarks else "Remembered."


def forget(
    daemon: Daemon,
    key: Annotated[str | None, Field(description="The fact's key.")] = None,
    everything: Annotated[bool | None, Field(description="Delete the whole session, which others may share.")] = None,
    session_id: Annotated[_Session, Field(min_length=1)] = _DEFAULT_SESSION,
) -> str:
    """Delete a stored fact for good."""
    if bool(key) == bool(everything):
        raise ToolError("Nothing was deleted. Give either key for one fact, or everything: true for the whole session.")
    receipt = daemon.request("caretd/memory/forget", {"sessionId": session_id, "key": key or None})
    if receipt["forgotten"]:
        return "Forgotten."
    return "There was nothing to forget. get_context in chat mode shows the stored keys."


def _target(daemon: Daemon, name: str | None, path: str | None, line: int | None) -> dict[str, object]:
    if line is not None:
        return daemon.place(path, line) | {"name": name or None}
    if not name:
        raise ToolError("Give name, or path and line.")
    return {"name": f"{path}:{name}" if path else name}
