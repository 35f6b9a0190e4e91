"""Connects to a workspace's daemon, starting it when nobody answers and replacing it when it is out of date."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from caretd.daemon.address import DAEMON_MODULE, DaemonError
from caretd.daemon.channel import Channel, open_channel
from caretd.daemon.installation import Installation
from caretd.places import cache_home, find_root, make_private, state_folder, state_home, user_config_file

if TYPE_CHECKING:
    from subprocess import Popen

_START_SECONDS = 60
_RESPAWN_SECONDS = 0.5
_MAX_LOG_SIZE = 1 << 20


def connect(root: Path) -> Channel:
    """Any number of clients may start a daemon at once: all but the one that gets the lock leave at once."""
    if channel := _channel_unless_outdated(root):
        return channel
    if (project := find_root(root)) != root:  # so that an agent at the top sees an editor on a subfolder
        return connect(project)
    daemon, started = _spawn(root), time.monotonic()
    deadline = started + _START_SECONDS
    while (channel := open_channel(root)) is None:
        if daemon.poll() or time.monotonic() > deadline:
            raise DaemonError(f"the daemon did not start; see {log_file(root)}")
        if daemon.returncode == 0 and time.monotonic() > started + _RESPAWN_SECONDS:
            daemon, started = _spawn(root), time.monotonic()
        time.sleep(0.005)
    return channel


def log_file(root: Path) -> Path:
    return state_folder(find_root(root)) / "daemon.log"


def _channel_unless_outdated(root: Path) -> Channel | None:
    channel = open_channel(root)
    if channel and channel.registration and channel.registration.installation.yields_to(Installation.on_disk()):
        from caretd.daemon.ending import ask_to_end

        ask_to_end(channel)
        return None
    return channel


def _spawn(root: Path) -> Popen[bytes]:
    import subprocess
    import threading

    log = None
    with suppress(OSError):  # a daemon without a log is better than none
        make_private(state_folder(root))
        log = os.open(log_file(root), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        if os.lseek(log, 0, os.SEEK_END) > _MAX_LOG_SIZE:  # on Windows, a child does not inherit O_APPEND
            os.ftruncate(log, 0)
            os.lseek(log, 0, os.SEEK_SET)
    # The daemon leaves the working folder, so relative settings are resolved here.
    folders = {"CACHE": cache_home(), "STATE": state_home(), "CONFIG": user_config_file().parent}
    variables = {f"CARETD_{name}_DIR": str(folder) for name, folder in folders.items()}
    variables["PYTHONUTF8"] = "1"  # its clients may have any locale, and name files in UTF-8
    daemon = start_apart(
        [sys.executable, "-P", "-m", DAEMON_MODULE, "--root", str(root)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL if log is None else log,
        cwd=Path(sys.executable).anchor,
        env=os.environ | variables,
    )
    if log is not None:
        os.close(log)
    threading.Thread(target=daemon.wait, daemon=True).start()  # or a long-lived client would keep it as a zombie
    return daemon


def start_apart(command: list[str], **options: Any) -> Popen[bytes]:
    """So that neither Ctrl-C nor the end of this client's terminal or job reaches it."""
    import subprocess

    if sys.platform == "win32":
        # With no console at all, the Python that a virtual environment's launcher starts would open one.
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        with suppress(PermissionError):  # a job may forbid leaving it
            return subprocess.Popen(command, creationflags=flags | subprocess.CREATE_BREAKAWAY_FROM_JOB, **options)
        return subprocess.Popen(command, creationflags=flags, **options)
    return subprocess.Popen(command, start_new_session=True, **options)
