"""Where a workspace's daemon listens, and what it has noted there about itself."""

from __future__ import annotations

import json
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from caretd.daemon.installation import Installation
from caretd.places import cache_home, digest_of

if TYPE_CHECKING:
    from psutil import Process

DAEMON_MODULE = "caretd.daemon.server"

_SOCKETS = Path("/tmp")  # macOS allows a socket's path 104 bytes, half of which its own TMPDIR would take


class DaemonError(Exception):
    """The daemon cannot be reached. The message says why."""


class Registration(NamedTuple):
    """Python has no Unix sockets on Windows. There, any user can reach the port, so each side shows a password."""

    pid: int
    installation: Installation
    pulse_file: str
    port: int = 0
    client_password: str = ""
    daemon_password: str = ""

    def process(self) -> Process | None:
        """None once it has ended, even if another program has its number by now."""
        import psutil

        with suppress(psutil.Error):
            if DAEMON_MODULE in (process := psutil.Process(self.pid)).cmdline():
                return process
        return None


def registration_of(root: Path) -> Registration | None:
    with suppress(OSError, ValueError, TypeError):
        pid, installation, *rest = json.loads(lock_path(root).read_bytes())
        return Registration(pid, Installation(*installation), *rest)
    return None


def is_serving(root: Path) -> bool:
    """A daemon listens for a second before it can answer. It then ends its registration with a line end."""
    with suppress(OSError):
        return lock_path(root).read_bytes().endswith(b"\n")
    return False


def lock_path(root: Path) -> Path:
    """The daemon holds this file locked, and keeps its registration in it."""
    return _private_folder() / f"{digest_of(root, cache_home())}.lock"


def socket_path(root: Path) -> Path:
    return lock_path(root).with_suffix(".sock")


def _private_folder() -> Path:
    """It ignores the environment, which editors and agents vary."""
    if sys.platform == "win32":
        import platformdirs

        folder = platformdirs.user_state_path("caretd", appauthor=False) / "daemons"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    else:
        folder = _SOCKETS / f"caretd-{os.getuid()}"
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
        if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o077:
            raise DaemonError(f"{folder} must be a folder of your own that nobody else can enter; remove it")
    return folder
