import subprocess
import time
import uuid

import pytest

from caretd.hooks.payloads import read_event
from tests.support.hook_runs import tool
from tests.support.hooked import write_project
from tests.support.lsp import LspClient
from tests.support.repositories import git, replace_in


class Session:
    """A host's session. It reads payloads as the hook does, but has no deadline for a loaded machine to miss."""

    def __init__(self, client):
        self.client, self.root, self.id = client, client.root, uuid.uuid4().hex

    def answer(self, fields, host="claude", seconds=100):
        event = read_event(host, {"session_id": self.id, "cwd": str(self.root)} | fields)
        return event and self.client.request("caretd/_hook", event.params | {"expires": time.time() + seconds})

    def text(self, fields, host="claude"):
        return answer["text"] if (answer := self.answer(fields, host)) else ""

    def edit(self, path, old, new):
        replace_in(self.root / path, old, new)
        return self.text(tool("Edit", {"file_path": str(self.root / path), "old_string": old, "new_string": new}))

    def grep(self, words):
        command = f"grep {words} --exclude-dir=.git"
        hits = subprocess.run(command, shell=True, cwd=self.root, capture_output=True, text=True).stdout
        return self.text(tool("Bash", {"command": command}, {"stdout": hits}))

    def write(self, files):
        for path, text in files.items():
            (self.root / path).write_text(text)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    client = LspClient(write_project(tmp_path_factory.mktemp("shop")))
    yield client
    client.kill()


@pytest.fixture
def session(served):
    yield Session(served)
    git(served.root, "checkout", ".")
    git(served.root, "clean", "--force")
