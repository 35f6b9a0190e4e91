"""How a host must start the MCP server so that it reaches the same daemon as the user's editor."""

from __future__ import annotations

import os
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

# Hosts pass on few variables. None of these holds a secret, as HF_TOKEN would.
_FOLDERS = (
    "CARETD_CACHE_DIR", "CARETD_CONFIG_DIR", "CARETD_STATE_DIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME",
    "XDG_STATE_HOME", "HF_HOME", "HF_HUB_CACHE",
)  # fmt: skip
_SETTINGS = ("CARETD_IDLE_SECONDS", "CARETD_SEMANTIC", "HF_ENDPOINT", "HF_HUB_DISABLE_XET", "HF_HUB_OFFLINE")


class ServerEntry(NamedTuple):
    """The command and environment of caretd's MCP server."""

    command: list[str]
    variables: dict[str, str]


def entry_for_this_installation() -> ServerEntry:
    """By its full path, since a host that is started from a desktop has another PATH."""
    script = Path(sysconfig.get_path("scripts"), "caretd.exe" if sys.platform == "win32" else "caretd")
    program = [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "caretd"]
    folders = {name: os.path.abspath(os.path.expanduser(value)) for name in _FOLDERS if (value := os.environ.get(name))}
    settings = {name: value for name in _SETTINGS if (value := os.environ.get(name))}
    return ServerEntry([*program, "mcp"], folders | settings)
