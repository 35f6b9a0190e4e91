"""The assistants: where each keeps its servers, in what shape, and its own commands for changing that."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from caretd.setup.entry import ServerEntry
from caretd.setup.vscode import profile_folders

NAME = "caretd"


class ServerTable(NamedTuple):
    """A table of servers in one of a host's files."""

    file: Path
    keys: tuple[str, ...]


class Host(NamedTuple):
    """A program that runs an agent, and starts the MCP servers that its settings name."""

    program: str
    folder: Path  # which exists once the host has run
    table: ServerTable  # where a new entry goes
    value: dict[str, Any]
    add: tuple[str, ...] = ()  # its program's arguments
    remove: tuple[str, ...] = ()
    merged: tuple[ServerTable, ...] = ()  # all that it reads, if there are several
    profiles: Callable[[Path], list[Path]] = lambda folder: []  # the folders that have such a file of their own

    def executable(self) -> str | None:
        """Windows also looks in the working folder, which may be a cloned repository."""
        found = shutil.which(self.program)
        return found if found and os.path.isabs(found) else None

    def is_installed(self) -> bool:
        return self.folder.is_dir() or self.executable() is not None


def hosts_for(entry: ServerEntry) -> dict[str, Host]:
    home, (program, *arguments) = Path.home(), entry.command
    plain: dict[str, Any] = {"command": program, "args": arguments} | _unless_empty("env", entry.variables)
    typed = {"type": "stdio"} | plain
    local = {"type": "local", "command": entry.command} | _unless_empty("environment", entry.variables)
    variables = [word for name, value in entry.variables.items() for word in ("--env", f"{name}={value}")]
    codex, continued = _folder("CODEX_HOME", home / ".codex"), _folder("CONTINUE_GLOBAL_DIR", home / ".continue")
    gemini, opencode = _folder("GEMINI_CLI_HOME", home) / ".gemini", _folder("XDG_CONFIG_HOME", home / ".config")
    opencode /= "opencode"
    opencode_files = [opencode / name for name in ("opencode.json", "opencode.jsonc")]
    vscode = platformdirs.user_config_path("Code", appauthor=False, roaming=True) / "User"
    for_user = ("--scope", "user")
    return {
        "claude": Host(
            "claude",
            _folder("CLAUDE_CONFIG_DIR", home / ".claude"),
            ServerTable(_folder("CLAUDE_CONFIG_DIR", home) / ".claude.json", ("mcpServers",)),
            typed,
            ("mcp", "add-json", *for_user, NAME, json.dumps(typed)),
            ("mcp", "remove", *for_user, NAME),
        ),
        "codex": Host(
            "codex",
            codex,
            ServerTable(codex / "config.toml", ("mcp_servers",)),
            plain,
            ("mcp", "add", NAME, *variables, "--", *entry.command),
            ("mcp", "remove", NAME),
        ),
        "cursor": Host("cursor", home / ".cursor", ServerTable(home / ".cursor" / "mcp.json", ("mcpServers",)), plain),
        "gemini": Host(
            "gemini",
            gemini,
            ServerTable(gemini / "settings.json", ("mcpServers",)),
            plain,
            ("mcp", "add", *for_user, *variables, NAME, program, "--", *arguments),
            ("mcp", "remove", *for_user, NAME),
        ),
        # `mcp add` takes other flags in version 2, where it writes `mcp.servers`. Every version reads `mcp`.
        "opencode": Host(
            "opencode",
            opencode,
            ServerTable(next(filter(Path.is_file, opencode_files), opencode_files[0]), ("mcp",)),
            local,
            merged=tuple(ServerTable(file, keys) for file in opencode_files for keys in (("mcp",), ("mcp", "servers"))),
        ),
        "vscode": Host("code", vscode, ServerTable(vscode / "mcp.json", ("servers",)), typed, profiles=profile_folders),
        "continue": Host(
            "cn", continued, ServerTable(continued / "mcpServers" / f"{NAME}.json", ("mcpServers",)), plain
        ),
    }


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default)


def _unless_empty(key: str, variables: dict[str, str]) -> dict[str, Any]:
    return {key: variables} if variables else {}
