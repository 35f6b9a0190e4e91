"""Has a model score prompts. That takes seconds each, so every score is kept on disk."""

from __future__ import annotations

import hashlib
import json
import subprocess
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import CACHE

_SCORES = CACHE / "model-scores.jsonl"


class Prompt(NamedTuple):
    context: str
    prefix: str  # the buffer up to the cursor
    hidden: str  # the rest of the cursor's line
    prefix_tokens: int  # how much of the prefix the model sees


class Score(NamedTuple):
    line: bool  # greedy decoding would write the hidden text exactly
    first_name: bool  # or its first name, at least
    nats: float  # the loss


class Scorer(ExitStack):
    def __init__(self, python: str, model: str, precision: str) -> None:
        super().__init__()
        self._python, self._model = python, (model, precision)
        kept = _SCORES.read_text("utf-8").splitlines() if _SCORES.exists() else []
        self._scores = {key: Score(*score) for key, *score in map(json.loads, kept)}

    def score(self, prompt: Prompt) -> Score:
        key = hashlib.sha256(json.dumps([*self._model, *prompt]).encode()).hexdigest()[:24]
        if key not in self._scores:
            process = self._process
            print(json.dumps(prompt), file=process.stdin, flush=True)
            if not (process.stdout and (reply := process.stdout.readline())):
                raise SystemExit(f"the model ended with status {process.wait()}")
            self._scores[key] = Score(*json.loads(reply))
            with _SCORES.open("a", encoding="utf-8") as file:
                print(json.dumps([key, *self._scores[key]]), file=file)
        return self._scores[key]

    @cached_property
    def _process(self) -> subprocess.Popen[str]:
        command = [self._python, "-P", str(Path(__file__).with_name("model.py")), *self._model]
        return self.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
