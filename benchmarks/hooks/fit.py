"""Fits the weights by which a prompt is judged to need code: a logistic regression on the tuning prompts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.hooks.asking import answer_to, chatter, tasks
from benchmarks.search.served import git, served
from caretd.features.hooks import weights

Example = tuple[dict[str, float], bool]

_FIXES = 20  # commit messages from each project
_CHATTER_WEIGHT = 0.7  # each of these prompts is asked of every project
_FIX = "^fix[^ ]* [^ ]* [^ ]* [^ ]* [^ ]"  # with enough words to describe something
_STIFFNESS = 1.0
_STEPS = 30
_PRIOR = {"points_at_hit": 2, "gives_path": 3, "has_code": 2}  # few tuning prompts have these


def examples_from(tree: Path, reports: Sequence[str]) -> Iterator[Example]:
    """Only of the prompts that no earlier rule decides."""
    log = git(tree, "log", "--no-merges", f"--max-count={_FIXES}", "-i", f"--grep={_FIX}", "--format=%s")
    needing = [*tasks("tuning", tree.name), *log.decode().splitlines(), *reports]
    with served(tree, None, None) as client:
        for prompts, is_needed in ((needing, True), (chatter("tuning"), False)):
            evidence = (answer_to(client, prompt)["evidence"] for prompt in prompts)
            yield from ((each, is_needed) for each in evidence if each)


def write_weights(examples: Sequence[Example]) -> None:
    names = list(examples[0][0])
    rows = np.array([[evidence[name] for name in names] for evidence, _ in examples])
    wanted = np.array([is_needed for _, is_needed in examples], float)
    importance = np.where(wanted, 1, _CHATTER_WEIGHT)
    stiffness = np.array([0 if name == "base" else _STIFFNESS for name in names])
    prior = np.array([_PRIOR.get(name, 0) for name in names], float)
    fitted = np.zeros(len(names))
    for _ in range(_STEPS):
        chance = 1 / (1 + np.exp(-rows @ fitted))
        slope = rows.T @ (importance * (wanted - chance)) - stiffness * (fitted - prior)
        fitted += np.linalg.solve((rows.T * importance * chance * (1 - chance)) @ rows + np.diag(stiffness), slope)
    table = "".join(f'    "{name}": {weight:.2f},\n' for name, weight in zip(names, fitted, strict=True))
    file = Path(weights.__file__)
    file.write_text(re.sub(r"(?s)(?<=NEED: dict\[str, float\] = {\n).*?(?=})", table, file.read_text()))
