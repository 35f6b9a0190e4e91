"""How close a text is to a session's turns in meaning, as far as the search encoder can tell without a wait."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from caretd.memory.records import Turn
from caretd_index.embeddings.sentences import Sentences, UnitVector

PATIENCE_SECONDS = 0.5  # for a loaded encoder that is busy
OPENING = 500  # characters, which is about what an encoder reads


class Meaning(NamedTuple):
    """A text's embedding, and its closeness to each turn."""

    vector: UnitVector
    sentences: Sentences

    def closeness(self, turn: Turn) -> float | None:
        """The cosine. None for a turn that has no vector yet."""
        other = self.sentences.vector_of(_opening(turn.text))
        return None if other is None else float(self.vector @ other)


async def meaning_of(sentences: Sentences | None, text: str, patience: float | None = None) -> Meaning | None:
    if sentences is None or not (text := _opening(text)):
        return None
    await sentences.embed(text, PATIENCE_SECONDS + sentences.seconds_to_wake if patience is None else patience)
    vector = sentences.vector_of(text)
    return None if vector is None else Meaning(vector, sentences)


def embed_later(sentences: Sentences | None, texts: Iterable[str]) -> None:
    if sentences and sentences.is_ready:
        sentences.embed_later(map(_opening, texts))


def _opening(text: str) -> str:
    return text.strip()[:OPENING]
