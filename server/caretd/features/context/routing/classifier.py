"""The mode whose examples a question resembles: kernel ridge regression, fitted to whichever encoder is loaded."""

from __future__ import annotations

import asyncio
import re
import tomllib
from collections import defaultdict
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from caretd.features.context.request import ContextRequest
from caretd.memory.history.entities import code_names_in
from caretd.memory.history.meaning import OPENING, Meaning
from caretd_index.embeddings.sentences import Sentences, UnitVector

# These four were chosen by leaving out one example at a time.
_SHARPNESS = 2.0
_WORDING = 0.5  # an encoder hears the subject more than the intent, which small words carry
_RIDGE = 0.3
_SCALE = 9.0  # makes probabilities of the scores

_WORD = re.compile(r"[a-z]+|\w")
_FITTED: WeakKeyDictionary[Sentences, asyncio.Task[Classifier]] = WeakKeyDictionary()


class Resemblance(NamedTuple):
    """The mode that a question is most like, and the nearest example."""

    mode: str
    probability: float
    example: str  # the closest of that mode


@cache
def examples() -> dict[str, str]:
    """Each one's mode."""
    table = tomllib.loads((files(__package__) / "examples.toml").read_text("utf-8"))
    return {text: mode for mode, texts in table.items() for text in texts}


async def resemblance_of(request: ContextRequest, meaning: Meaning, patience: float) -> Resemblance | None:
    """None until the examples have their vectors, and the classifier is fitted to them."""
    sentences = meaning.sentences
    if sentences not in _FITTED:
        if not all(map(sentences.has, examples())):
            sentences.embed_later(examples())
            return None
        vectors = {text: vector for text in examples() if (vector := sentences.vector_of(text)) is not None}
        if len(vectors) < len(examples()) / 2:
            return None
        _FITTED[sentences] = asyncio.create_task(asyncio.to_thread(Classifier, vectors))
    if not (fitting := _FITTED[sentences]).done():
        await asyncio.wait([fitting], timeout=max(patience, 0))
    return fitting.result().classify(request, meaning.vector) if fitting.done() else None


class Classifier:
    """Routes a question by its embedding."""

    def __init__(self, vectors: dict[str, UnitVector]) -> None:
        self._texts, self._vectors = list(vectors), np.array(list(vectors.values()))
        self._modes = list(dict.fromkeys(examples()[text] for text in vectors))
        self._labels = np.array([[examples()[text] == mode for mode in self._modes] for text in vectors], float)
        self._sizes = np.array([len(_wording(text)) for text in vectors])
        self._rows_with: defaultdict[str, list[int]] = defaultdict(list)
        for row, text in enumerate(vectors):
            for term in _wording(text):
                self._rows_with[term].append(row)
        kernel = np.array([self._likeness(text, vector) for text, vector in vectors.items()])
        self._weights = np.linalg.solve(kernel + _RIDGE * np.eye(len(kernel)), self._labels)

    def classify(self, request: ContextRequest, vector: UnitVector) -> Resemblance:
        question = request.query[:OPENING]
        likeness = self._likeness(question, vector)
        is_possible = {
            "completion": request.path is not None,
            "edit": request.path is not None or bool(code_names_in(question)),
            "tool": bool(request.tools),
        }
        odds = np.exp(_SCALE * likeness @ self._weights) * [is_possible.get(mode, True) for mode in self._modes]
        best = int(odds.argmax())
        closest = int((likeness * self._labels[:, best]).argmax())
        return Resemblance(self._modes[best], float(odds[best] / odds.sum()), self._texts[closest])

    def _likeness(self, text: str, vector: UnitVector) -> NDArray[np.float64]:
        """To each example."""
        terms, shared = _wording(text), np.zeros(len(self._texts))
        for term in terms & self._rows_with.keys():
            shared[self._rows_with[term]] += 1
        by_wording = shared / np.sqrt(self._sizes * max(len(terms), 1))
        likeness: NDArray[np.float64] = np.exp(_SHARPNESS * (self._vectors @ vector - 1)) + _WORDING * by_wording
        return likeness


def _wording(text: str) -> set[str]:
    """Its words, its pairs of words, and its first word as such."""
    words = _WORD.findall(text.lower())
    return {*words, *map(" ".join, pairwise(["^", *words]))}
