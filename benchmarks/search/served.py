"""A real server on a tree, for the gauges that ask over LSP."""

from __future__ import annotations

import json
import subprocess
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from benchmarks.lsp_client import Json, LspClient
from benchmarks.search.suites import Lines
from benchmarks.server import Server

_EVERY_HIT_WHOLE = 100_000  # tokens


def json_lines(file: Path) -> list[Json]:
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def git(repository: Path, *arguments: str) -> bytes:
    return subprocess.run(["git", "-C", repository, *arguments], check=True, stdout=subprocess.PIPE).stdout


def export(repository: Path, tree: str, target: Path) -> Path:
    """`tree` is a revision, or `REVISION:FOLDER`."""
    with tarfile.open(fileobj=BytesIO(git(repository, "archive", tree))) as archive:
        archive.extractall(target, filter=lambda entry, at: tarfile.data_filter(entry, at) if entry.isfile() else None)
    return target


@contextmanager
def served(root: Path, model: str | None, reranker: str | None) -> Iterator[LspClient]:
    """Ready, with every vector made."""
    with tempfile.TemporaryDirectory() as home:
        settings = {"model": model, "reranker": reranker}
        Path(home, "config").mkdir()
        Path(home, "config", "caretd.toml").write_text(
            "[semantic]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items() if value)
        )
        with Server(root.resolve(), "", Path(home), semantic=model is not None) as server:
            server.wait_until_ready()
            while (semantic := server.client.status()["semantic"])["state"] not in ("off", "ready"):
                if semantic["state"] == "failed":
                    raise SystemExit(semantic["detail"])
                time.sleep(0.5)
            yield server.client
            if "no reranking" in (detail := server.client.status()["semantic"].get("detail", "")):
                raise SystemExit(detail)


def hits_for(client: LspClient, query: str, limit: int) -> list[Lines]:
    items = client.request("caretd/search", {"query": query, "limit": limit, "budget": _EVERY_HIT_WHOLE})["items"]
    return [last_run(client.root, item) for item in items]


def last_run(root: Path, item: Json) -> Lines:
    """An item's last unbroken lines, without the headers that stand above them."""
    end = item["range"]["end"]["line"] + 1
    source = (root / item["path"]).read_text("utf-8", "replace").split("\n")[:end]
    pairs = list(zip(reversed(item["text"].split("\n")), reversed(source), strict=False))
    length = next((at for at, (shown, saved) in enumerate(pairs) if at and shown.strip() != saved.strip()), len(pairs))
    return Lines(item["path"], end - length, end)
