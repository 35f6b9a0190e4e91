"""The requests, and a model's replies to them. Replies are kept in a file, so a run can be stopped and resumed."""

from __future__ import annotations

import csv
import hashlib
import json
from pathlib import Path

import httpx2

TOOLS = json.loads(Path(__file__).with_name("tools.json").read_text("utf-8"))

_MAX_REPLY_TOKENS = 80


def read_requests() -> list[dict[str, str]]:
    with Path(__file__).with_name("requests.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


class Model:
    def __init__(self, url: str, name: str, file: Path) -> None:
        self._url, self._name, self._file = url, name, file
        self._replies: dict[str, str] = json.loads(file.read_text("utf-8")) if file.exists() else {}

    def reply(self, system: str, *turns: str) -> str:
        """The turns alternate, from the user's."""
        messages = [{"role": "system", "content": system}]
        messages += [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(turns)]
        body = {"model": self._name, "messages": messages, "temperature": 0, "max_tokens": _MAX_REPLY_TOKENS}
        key = hashlib.sha256(json.dumps(body).encode()).hexdigest()[:16]
        if key not in self._replies:
            answer = httpx2.post(f"{self._url}/chat/completions", json=body, timeout=300, trust_env=False)
            self._replies[key] = answer.raise_for_status().json()["choices"][0]["message"]["content"]
            self._file.write_text(json.dumps(self._replies, indent=0), "utf-8")
        return self._replies[key]
