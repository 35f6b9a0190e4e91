"""Prompts, and the hook's answers to them from a real server."""

from __future__ import annotations

import time
import uuid
from pathlib import Path

from benchmarks.lsp_client import Json, LspClient

_PROMPTS = Path(__file__).with_name("prompts")


def chatter(part: str) -> list[str]:
    """Prompts that need no code. A model wrote and labelled them."""
    return (_PROMPTS / f"chatter_{part}.txt").read_text("utf-8").splitlines()


def tasks(part: str, project: str) -> list[str]:
    """Prompts that describe some code of a project. A model wrote and labelled them."""
    rows = (line.split("\t") for line in (_PROMPTS / f"tasks_{part}.tsv").read_text("utf-8").splitlines())
    return [prompt for name, prompt in rows if name == project]


def answer_to(client: LspClient, prompt: str) -> Json:
    """As the first prompt of a session."""
    event = {"host": "claude", "sessionId": uuid.uuid4().hex, "event": "prompt", "text": prompt}
    return client.request("caretd/_hook", event | {"expires": time.time() + 60})
