"""Runs code-server on loopback with the packaged extension, and works its page as a user would."""

import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from playwright.sync_api import expect

from tests.support.lsp import wait_until

_EXTENSION = Path(__file__).parents[2] / "editors/vscode"
_PROBE = Path(__file__).parent / "vscode_probe"
_PYTHON = Path(__file__).parent / "vscode_python"
_START_MS = 120_000
_SETTINGS = {
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "extensions.ignoreRecommendations": True,
    "json.schemaDownload.enable": False,
    "npm.fetchOnlinePackageInfo": False,
    "typescript.disableAutomaticTypeAcquisition": True,
    "workbench.enableExperiments": False,
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "security.workspace.trust.startupPrompt": "never",
    "editor.quickSuggestions": {"other": "off"},
    "files.autoSave": "off",
    "git.enabled": False,
    "terminal.integrated.gpuAcceleration": "off",  # its text is then in the page
    # Without a graphics card, drawing is most of a test's time.
    "editor.cursorBlinking": "solid",
    "editor.minimap.enabled": False,
    "workbench.reduceMotion": "on",
    "workbench.editor.empty.hint": "hidden",
}


class ProbeError(Exception):
    """What the called API threw."""


class CodeServer:
    """Its settings, its extensions and caretd's files are all under `home`."""

    def __init__(self, prefix, home, settings=None):
        self.home = home
        self.password = secrets.token_hex()
        self.environment = os.environ | {
            # code-server's extension host needs the Node that comes with it.
            "PATH": os.pathsep.join([str(prefix / "bin"), str(home / ".local/bin"), os.environ["PATH"]]),
            "HOME": str(home),
            "PASSWORD": self.password,
            "EXTENSIONS_GALLERY": "{}",
            "PROBE_FOLDER": str(home),
            "CARETD_CACHE_DIR": str(home / "cache"),
            "CARETD_STATE_DIR": str(home / "state"),
            "CARETD_SEMANTIC": "off",
        }
        self._command = [
            *(prefix / "bin/node", prefix / "share/code-server/out/node/entry.js"),
            *("--user-data-dir", home / "data", "--extensions-dir", home / "extensions"),
            *("--disable-telemetry", "--disable-update-check"),
        ]
        # The extension host takes its PATH from a login shell, so caretd stands where pipx would put it.
        (home / ".local/bin").mkdir(parents=True)
        self.write_program(
            "caretd", f'exec "{Path(sys.executable).with_name("caretd")}" "$@" < <(tee -a "{home}/sent")'
        )
        (home / "data/User").mkdir(parents=True)
        (home / "data/User/settings.json").write_text(json.dumps(_SETTINGS | (settings or {})))

    def write_program(self, name, script):
        program = self.home / ".local/bin" / name
        program.write_text(f"#!/bin/bash\n{script}\n")
        program.chmod(0o700)

    def sent(self):
        """All that the editor has written to caretd."""
        return (self.home / "sent").read_text(errors="replace")

    def install_extensions(self):
        self.run("npm", "run", "package", cwd=_EXTENSION)
        shutil.copytree(_PROBE, self.home / "extensions/github.copilot-chat-0.0.0")
        shutil.copytree(_PYTHON, self.home / "extensions/ms-python.python-0.0.0")
        self.run(*self._command, "--install-extension", _EXTENSION / "caretd.vsix")

    def run(self, *command, cwd=None):
        done = subprocess.run(
            command, cwd=cwd, env=self.environment, input="", capture_output=True, text=True, timeout=180
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    @contextmanager
    def serve(self):
        command = [*self._command, "--bind-addr", "127.0.0.1:0", "--auth", "password", "--disable-proxy"]
        with subprocess.Popen(
            command, env=self.environment, stdout=subprocess.PIPE, text=True, start_new_session=True
        ) as process:
            try:
                addresses = (re.search(r"listening on (http://127\.0\.0\.1:\d+)", line) for line in process.stdout)
                self.url = next(filter(None, addresses))[1]
                yield self
            finally:
                os.killpg(process.pid, signal.SIGKILL)

    @contextmanager
    def open_window(self, browser, folder):
        """On a folder, or on a `.code-workspace` file."""
        with browser.new_context(
            viewport={"width": 1400, "height": 900}, permissions=["clipboard-read", "clipboard-write"]
        ) as context:
            context.set_default_timeout(60_000)
            context.request.post(f"{self.url}/login", form={"password": self.password})
            page = context.new_page()
            page.goto(f"{self.url}/?{'folder' if folder.is_dir() else 'workspace'}={folder}")
            yield Workbench(page, self.home)


class Workbench:
    def __init__(self, page, probe_folder):
        self.page = page
        self.status = page.locator('[id="caretd.caretd.status"]')
        self.side_view = page.locator(".sidebar")
        self.notifications = page.locator(".notification-list-item-message")
        self.results = self.side_view.get_by_role("tree").first.get_by_role("treeitem")
        self.heading = self.side_view.locator(".message")
        self._picker = page.locator(".quick-input-widget")
        self._probe_folder = probe_folder
        self._serials = count(1)
        expect(self.status).to_contain_text("ready", timeout=_START_MS)

    def command(self, title):
        self.page.keyboard.press("F1")
        self.pick(f">{title}", title)

    def pick(self, typed, label):
        self._picker.locator("input[type=text]").fill(typed)
        self.choice(label).click(position={"x": 10, "y": 10})  # a tooltip may cover its middle

    def answer(self, text):
        self._picker.locator("input[type=text]").fill(text)
        self.page.keyboard.press("Enter")

    def choice(self, label):
        return self._picker.locator(".monaco-list-row", has_text=label).first

    def choices(self):
        return self._picker.locator(".monaco-list-row")

    def go_to(self, name, line, column):
        self.probe("open", name, line - 1, column - 1)
        self.expect_cursor(Path(name).name, f"Ln {line}, Col ")

    def expect_cursor(self, name, position):
        expect(self.page.locator(".editor-group-container.active .tab.active")).to_contain_text(name)
        expect(self.page.locator('[id="status.editor.selection"]')).to_contain_text(position)

    def row(self, text):
        """A row of the side view, by its text or by the reason that stands under it."""
        rows = self.side_view.get_by_role("treeitem")
        return rows.filter(has_text=text).or_(self.side_view.get_by_role("treeitem", name=text)).first

    def result(self, text):
        return self.results.filter(has_text=text).first

    def unfold(self, row):
        row.locator(".monaco-tl-twistie").click()

    def probe(self, name, *args):
        """Runs one of the calls in vscode_probe/extension.js, inside the extension host."""
        call, answer = self._probe_folder / "call.json", self._probe_folder / f"reply-{next(self._serials)}.json"
        call.with_suffix(".new").write_text(json.dumps({"name": name, "args": args, "answer": str(answer)}))
        call.with_suffix(".new").replace(call)
        wait_until(answer.exists)
        reply = json.loads(answer.read_text())
        if "error" in reply:
            raise ProbeError(reply["error"])
        return reply["result"]
