"""The daemon's process: `python -m caretd.daemon.server --root ROOT`. It takes the lock before it loads anything."""

from __future__ import annotations

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from caretd.daemon.address import DAEMON_MODULE, Registration, lock_path
from caretd.daemon.installation import Installation
from caretd.daemon.listener import Listener
from caretd.daemon.pulse import Pulse
from caretd.lsp.importing import quick_imports

_FAILING_SECONDS = 2  # a daemon that cannot listen has ended by then


def main(arguments: list[str]) -> int:
    """An editor may kill the whole process tree of the client that started us, so the daemon is made an orphan."""
    root = Path(arguments[-1])
    if sys.platform == "win32" and "--orphan" not in arguments:
        command = [sys.executable, "-P", "-m", DAEMON_MODULE, "--orphan", *arguments]
        with suppress(subprocess.TimeoutExpired):
            return subprocess.Popen(command, stderr=sys.stderr).wait(_FAILING_SECONDS)
        return 0
    try:
        listener = Listener(root)
    except BlockingIOError:
        return 0
    if sys.platform != "win32" and os.fork():
        os._exit(0)
    try:
        listener.listen(Registration(os.getpid(), Installation.on_disk(), str(lock_path(root))))
        pulse = Pulse(listener.registration.pulse_file)
        with quick_imports():
            from caretd.daemon.serving import serve_clients  # slow, so only the winner of the lock pays for it
        serve_clients(root, listener, pulse)
    finally:
        listener.release()
    return 0


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
