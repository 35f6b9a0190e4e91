"""Where each host keeps its hooks, and what caretd's entries there are."""

from __future__ import annotations

import json
import os
import shlex
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from caretd.setup.entry import ServerEntry
from caretd.setup.hosts import NAME, Host

_TIMEOUT_SECONDS = 5  # the hook gives up by itself long before
_OR_NOTHING = "2>/dev/null || true"


class HookFile(NamedTuple):
    """A host's file of hooks. It has either our entries among the user's, or only our `text`."""

    host: str
    file: Path
    entries: dict[str, dict[str, Any]] = {}  # noqa: RUF012
    text: str = ""
    is_versioned: bool = False
    remark: str = ""  # what the user must know before they agree

    @property
    def needs_a_posix_shell(self) -> bool:
        return self.file.suffix == ".json"


def hook_files_for(entry: ServerEntry, hosts: dict[str, Host]) -> dict[str, HookFile]:
    program = entry.command[:-1]

    def command(host: str) -> str:
        """Gemini would take a shell's "not found" for a refusal of the prompt, once caretd is uninstalled."""
        variables = [f"{name}={shlex.quote(value)}" for name, value in entry.variables.items()]
        return " ".join(
            [*["/usr/bin/env"] * bool(variables), *variables, shlex.join([*program, "hook", host]), _OR_NOTHING]
        )

    def flat(host: str, matchers: dict[str, str], **more: Any) -> dict[str, dict[str, Any]]:
        hook = {**more, "command": command(host), "timeout": _TIMEOUT_SECONDS}
        return {event: ({"matcher": matcher} if matcher else {}) | hook for event, matcher in matchers.items()}

    def nested(host: str, matchers: dict[str, str], timeout: int = _TIMEOUT_SECONDS) -> dict[str, dict[str, Any]]:
        hooks = {"hooks": [{"type": "command", "command": command(host), "timeout": timeout}]}
        return {event: ({"matcher": matcher} if matcher else {}) | hooks for event, matcher in matchers.items()}

    usual = {"SessionStart": "", "UserPromptSubmit": "", "PostToolUse": "", "Stop": ""}
    claude = usual | {"PostToolUse": "Edit|MultiEdit|Write|Grep|Bash", "PostToolUseFailure": "Bash"}
    codex = usual | {"PostToolUse": "^(Bash|apply_patch)$"}
    gemini = dict.fromkeys(["SessionStart", "BeforeAgent", "AfterAgent", "PreCompress"], "")
    gemini["AfterTool"] = "^(replace|write_file|grep_search|run_shell_command)$"
    cursor = dict.fromkeys(["sessionStart", "beforeSubmitPrompt", "afterAgentResponse", "preCompact"], "")
    cursor |= {"postToolUse": "Write|Grep|Shell", "postToolUseFailure": "Shell"}
    copilot = dict.fromkeys(["SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "PreCompact"], "")
    plugin = (files(__package__) / "opencode.js").read_text("utf-8")
    launch = json.dumps({"command": [*program, "hook", "opencode"], "variables": entry.variables})
    untried = "These hooks follow the host's documents, and have not been run in it."
    found = [
        HookFile("claude", hosts["claude"].folder / "settings.json", nested("claude", claude)),
        HookFile(
            "codex",
            hosts["codex"].folder / "hooks.json",
            nested("codex", codex),
            remark="Codex skips a hook until you have trusted it: type /hooks there.",
        ),
        HookFile("gemini", hosts["gemini"].table.file, nested("gemini", gemini, 1000 * _TIMEOUT_SECONDS)),
        HookFile(
            "opencode", hosts["opencode"].folder / "plugins" / f"{NAME}.js", text=plugin.replace("{ LAUNCH }", launch)
        ),
        HookFile("cursor", hosts["cursor"].folder / "hooks.json", flat("cursor", cursor), "", True, untried),
        HookFile(
            "copilot",
            Path(os.environ.get("COPILOT_HOME") or Path.home() / ".copilot") / "hooks" / f"{NAME}.json",
            flat("copilot", copilot, type="command"),
            is_versioned=True,
            remark=f"Copilot's command and VS Code both read this file. {untried}",
        ),
    ]
    return {each.host: each for each in found}


def can_be_installed(hooks: HookFile) -> bool:
    """On Windows each host starts its hooks through another shell, and none of those has been tried."""
    return os.name == "posix" or not hooks.needs_a_posix_shell
