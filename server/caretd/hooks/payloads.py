"""Each host's payload as the parameters of `caretd/_hook`, and the text as the output that the host expects."""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress
from typing import Any, NamedTuple

from caretd.hooks.commands import name_in_pattern, only_reads, search_in
from caretd.hooks.edits import PATCH_START, edits_by_patch, edits_by_tool

Json = dict[str, Any]

HOSTS = ("claude", "codex", "gemini", "opencode", "cursor", "copilot")
MAX_TEXT_LENGTH = 400_000  # of a prompt, a reply or a tool's output. A longer one loses its middle

_PROMPTS = ("UserPromptSubmit", "BeforeAgent", "beforeSubmitPrompt")
_TOOLS = ("PostToolUse", "AfterTool", "postToolUse")
_FAILED_TOOLS = ("PostToolUseFailure", "postToolUseFailure")
_STARTS = ("SessionStart", "sessionStart")
_NOTICES = ("PreCompress", "preCompact", "PreCompact")
_REPLIES = {"Stop": "last_assistant_message", "AfterAgent": "prompt_response", "afterAgentResponse": "text"}

_SHELLS = ("bash", "shell", "powershell", "run_shell_command", "run_in_terminal")
_GREPS = ("grep", "rg", "grep_search")
_EDITS = (
    "edit", "multiedit", "write", "create", "replace", "write_file", "apply_patch", "patch", "create_file",
    "replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file",
)  # fmt: skip
_OUTPUTS = ("tool_response", "tool_output", "tool_result", "error", "error_message")
_TEXTS = ("llmContent", "text_result_for_llm", "text", "content", "output", "stdout", "stderr", "filenames")
_OWN_CONTEXT = re.compile(r"\A\s*<hook_context>.*?</hook_context>\s*", re.DOTALL)
_EXIT_CODE = re.compile(r"^Exit Code: (-?[1-9]\d*)$", re.MULTILINE)
_REQUEST_SIZE = re.compile(rb'^\{"id":"([^"]+)".*?"tokens":\{"input":([1-9]\d*)', re.MULTILINE)
_TRANSCRIPT_TAIL = 1 << 20  # bytes
_COMPACTED = 0.6
_FRAME = re.compile(r'\.[A-Za-z]\w{0,9}(?::|", line |:line |\()\d')


class HostEvent(NamedTuple):
    """An event that caretd may have something to add to, or to remember."""

    folder: str
    params: Json


def read_event(host: str, payload: Json) -> HostEvent | None:
    """It may raise anything for a malformed payload."""
    # Cursor and Copilot also run the hooks in Claude Code's settings, beside their own.
    is_borrowed = host == "claude" and ("cursor_version" in payload or "timestamp" in payload)
    if is_borrowed or payload.get("tool_target_is_remote"):
        return None
    folder = payload.get("cwd") or next(iter(payload.get("workspace_roots") or ()), "")
    folder = folder or (os.getcwd() if host == "copilot" else "")  # VS Code runs a hook in the workspace
    session = payload.get("conversation_id") or payload["session_id"]
    if not (os.path.isabs(folder) and isinstance(session, str) and session):
        return None
    fields = _fields(host, payload, folder)
    common = {"host": host, "sessionId": f"{host}:{session}", "agent": payload.get("agent_id") or ""}
    return HostEvent(folder, fields | common) if fields else None


def output_for(host: str, payload: Json, text: str) -> str:
    """It only ever adds text: no key in it blocks, allows or rewrites anything."""
    name = payload["hook_event_name"]
    if host == "cursor":
        return json.dumps({"additional_context": text} | ({"continue": True} if name in _PROMPTS else {}))
    nested = {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}
    return json.dumps(nested | ({"additionalContext": text} if host == "copilot" else {}))


def _fields(host: str, payload: Json, folder: str) -> Json | None:
    name = payload["hook_event_name"]
    if name in _PROMPTS:
        is_the_users = payload.get("source", "user") in ("user", "sdk")
        prompt = _OWN_CONTEXT.sub("", payload["prompt"])
        if host == "opencode" and prompt[:1] == prompt[-1:] == '"':  # as `opencode run` passes on its argument
            prompt = prompt[1:-1]
        return {"event": "prompt", "text": _shortened(prompt)} if is_the_users and prompt.strip() else None
    if name in _STARTS:
        source = payload.get("source")
        return {"event": "compaction"} if source == "compact" else {"event": "start", "isCleared": source == "clear"}
    if name in _NOTICES:
        # Gemini sends this before each request, and says nothing when it has then compacted.
        is_routine = host == "gemini" and payload.get("trigger") == "auto"
        return None if is_routine and not _has_shrunk(payload["transcript_path"]) else {"event": "compacting"}
    if name in _REPLIES:
        reply = payload.get(_REPLIES[name])
        return {"event": "reply", "text": _shortened(reply)} if reply else None
    return _after_tool(host, payload, folder) if name in _TOOLS + _FAILED_TOOLS else None


def _has_shrunk(transcript: str) -> bool:
    """Whether Gemini's last request was much shorter than the one before it."""
    with open(transcript, "rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - _TRANSCRIPT_TAIL))
        sizes = [int(size) for size in dict(_REQUEST_SIZE.findall(file.read())).values()]
    return len(sizes) > 1 and sizes[-1] < _COMPACTED * sizes[-2]


def _after_tool(host: str, payload: Json, folder: str) -> Json | None:
    tool, given = payload["tool_name"].lower(), _decoded(payload["tool_input"])
    given = given if isinstance(given, dict) else {"input": given}
    result = next((_decoded(payload[key]) for key in _OUTPUTS if payload.get(key)), "")
    details = result if isinstance(result, dict) else {}
    has_failed = payload["hook_event_name"] in _FAILED_TOOLS
    if host == "gemini" and details.get("error"):  # it would give the model that error alone
        return None
    if tool in _SHELLS:
        folder = os.path.join(folder, _first(given, "workdir", "dir_path", "working_directory"))
        has_failed = has_failed or bool(details.get("exitCode") or payload.get("exit_code"))
        return _after_command(host, given["command"], _text_of(result), folder, has_failed)
    if has_failed:
        return None
    if tool in _GREPS and (name := name_in_pattern(_first(given, "pattern", "query"))):
        path = os.path.join(folder, _first(given, "path", "dir_path"))
        return {"event": "search", "name": name, "paths": [path], "text": _shortened(_text_of(result))}
    edits = edits_by_tool(given, details, folder) if tool in _EDITS else []
    return {"event": "edit", "edits": edits} if edits else None


def _after_command(host: str, command: str, output: str, folder: str, has_failed: bool) -> Json | None:
    if PATCH_START in command:
        edits = [] if has_failed else edits_by_patch(command, folder)
        return {"event": "edit", "edits": edits} if edits else None
    output = _shortened(output)
    if only_reads(command):
        search = search_in(command, folder)
        return search and {"event": "search", "name": search.name, "paths": search.paths, "text": output}
    has_failed = has_failed or (host == "gemini" and _EXIT_CODE.search(output) is not None)
    # Codex gives no exit status, and `pytest | tail` has that of `tail`.
    may_have_failed = has_failed or host in ("codex", "cursor", "copilot") or any(mark in command for mark in "|;")
    if may_have_failed and _FRAME.search(output):
        return {"event": "failure", "text": output, "hasFailed": has_failed}
    return None


def _first(given: Json, *keys: str) -> str:
    return next((given[key] for key in keys if given.get(key)), "")


def _decoded(value: Any) -> Any:
    """Cursor and Copilot put an object's JSON in a string."""
    if isinstance(value, str) and value.startswith("{"):
        with suppress(ValueError):
            return decoded if isinstance(decoded := json.loads(value), dict) else value
    return value


def _text_of(result: Any) -> str:
    if isinstance(result, dict):
        result = [result[key] for key in _TEXTS if result.get(key)]
    return "\n".join(map(_text_of, result)) if isinstance(result, list) else str(result)


def _shortened(text: str) -> str:
    if len(text) <= MAX_TEXT_LENGTH:
        return text
    # By whole lines, since half of a secret would no longer be recognised as one.
    head, tail = text[: MAX_TEXT_LENGTH // 2 - 3], text[-MAX_TEXT_LENGTH // 2 + 3 :]
    return "\n[…]\n".join([head.rpartition("\n")[0], tail.partition("\n")[2]])
