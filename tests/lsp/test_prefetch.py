"""A cursor that comes to rest has its context worked out before it is asked for."""

import asyncio
import json

import pytest

from caretd.features.context import build
from caretd.lsp.server import serve
from caretd.session.hub import Hub
from caretd_index.text.terms import parts_of
from tests.support.live import until

APP = "from store import Store\n\n\ndef run(store: Store):\n    store.\n"


class Editor:
    """A client of a server in this process."""

    def __init__(self):
        self.reader, self.replies = asyncio.StreamReader(), {}

    def send(self, method, params, id=None):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params} | ({"id": id} if id else {})).encode()
        self.reader.feed_data(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))

    async def request(self, method, params):
        self.send(method, params, id := len(self.replies) + 1)
        await until(lambda: id in self.replies)
        return self.replies[id]

    def write(self, data):
        if "result" in (message := json.loads(data.partition(b"\r\n\r\n")[2])):
            self.replies[message["id"]] = message["result"]

    async def drain(self): ...

    def close(self): ...


@pytest.fixture
async def served(project, monkeypatch):
    monkeypatch.setattr("gc.freeze", lambda: None)
    root = project({"store.py": "class Store:\n    def fetch(self, key): ...\n", "app.py": APP})
    hub, editor, packed, packing = Hub(), Editor(), [], build.packing

    def noting(*arguments):
        packed.append((yield from packing(*arguments)))
        return packed[-1]

    monkeypatch.setattr(build, "packing", noting)
    serving = asyncio.create_task(serve(hub, editor.reader, editor))
    await editor.request("initialize", {"rootUri": root.as_uri(), "capabilities": {}})
    await until(lambda: hub.folders[root].workspace.is_ready)
    document = {"uri": (root / "app.py").as_uri()}
    editor.send("textDocument/didOpen", {"textDocument": document | {"text": APP}})
    yield editor, {"textDocument": document, "position": {"line": 4, "character": 10}}, packed, hub.folders[root]
    editor.reader.feed_eof()
    await serving
    await hub.close()


async def test_the_request_gets_what_was_prefetched_with_the_last_requests_settings(served):
    editor, place, packed, folder = served
    await editor.request("caretd/context", place | {"position": {"line": 1, "character": 0}, "budget": 300})
    editor.send("caretd/didMoveCursor", place)
    await until(lambda: len(packed) == 2)
    assert len(list(folder.traces.newest_first())) == 1
    answer = await editor.request("caretd/context", place | {"budget": 300})
    assert "def fetch(self, key)" in answer["text"]
    assert answer["text"] == packed[1].text
    assert len(packed) == 2
    assert len(list(folder.traces.newest_first())) == 2


@pytest.mark.parametrize("other", [{"budget": 20}, {"format": "xml"}, {"position": {"line": 0, "character": 0}}])
async def test_another_request_than_the_prefetched_one_gets_its_own_answer(served, other):
    editor, place, packed, _ = served
    editor.send("caretd/didMoveCursor", place)
    await until(lambda: packed)
    answer = await editor.request("caretd/context", place | {"mode": "completion"} | other)
    assert answer["text"] == packed[-1].text != packed[0].text


async def test_a_save_after_the_prefetch_shows(served, project):
    editor, place, packed, _ = served
    editor.send("caretd/didMoveCursor", place)
    await until(lambda: packed)
    project({"store.py": "class Store:\n    def fetch(self, key, default): ...\n"})
    answer = await editor.request("caretd/context", place | {"mode": "completion"})
    assert "def fetch(self, key, default)" in answer["text"]


async def test_an_idle_workspace_packs_its_files_and_then_gives_the_same_answer(served):
    editor, place, _, folder = served
    before = await editor.request("caretd/context", place | {"mode": "completion"})
    store = folder.workspace.tables.documents["store.py"]
    await folder._forget_unless_edited()
    assert "facts" in vars(store)
    await folder._forget_derived()
    assert "facts" not in vars(store)
    assert not parts_of.cache_info().currsize
    assert (await editor.request("caretd/context", place | {"mode": "completion"}))["text"] == before["text"]
