"""A mock of the Hugging Face hub on loopback, with one tiny model under every name."""

import hashlib
import json
import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.search.models import static_model


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        token, folder = self.headers["Authorization"], self.server.folder
        self.server.tokens.add(token)
        self.server.may_answer.wait()
        status, headers = 200, {"X-Repo-Commit": "c" * 40}
        if "private" in self.path and not token:
            status, headers, body = 401, {"X-Error-Code": "RepoNotFound"}, b""
        elif "/resolve/" in self.path:
            body = (folder / self.path.rpartition("/")[2]).read_bytes()
        else:
            files = [{"type": "file", "path": file.name, "size": 1, "oid": "0"} for file in folder.iterdir()]
            body = json.dumps(files).encode()
        self.send_response(status)
        for name, value in (headers | {"ETag": hashlib.sha1(body).hexdigest(), "Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET  # noqa: N815


@contextmanager
def running_hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.tokens = tmp_path / "model", set()
        server.may_answer = threading.Event()
        server.may_answer.set()
        server.folder.mkdir()
        static_model(server.folder)
        (server.folder / "config.json").write_text("{}")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.may_answer.set()
        server.shutdown()


def await_first_download(hub, monkeypatch):
    """The default model is at the hub, which holds its answers back."""
    for name in [name for name in os.environ if name.startswith("HF_") or "proxy" in name.lower()]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
    monkeypatch.setenv("HF_HOME", str(hub.folder.parent / "home"))
    monkeypatch.setenv("CARETD_SEMANTIC", "")
    hub.may_answer.clear()
