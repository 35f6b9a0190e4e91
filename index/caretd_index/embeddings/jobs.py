"""What the worker processes run. Each job loads what it needs, so a restarted worker carries on."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from caretd_index.embeddings.content import CONTENT_VERSION, Key, as_prose
from caretd_index.embeddings.directions import quantised
from caretd_index.embeddings.model_files import ModelError, ModelFiles

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

    from caretd_index.embeddings.models import StaticModel, Transformer
    from caretd_index.embeddings.reader import VectorReader
    from caretd_index.embeddings.store import VectorStore

_UNREADABLE = 0.25  # the share of unknown tokens


class Destination(NamedTuple):
    """Where one workspace keeps one model's vectors."""

    folder: Path
    model: ModelFiles
    dimensions: int


def embed_query(model: ModelFiles, text: str) -> bytes:
    return quantised(_load(model).embed(as_prose(text)))


def embed_sentences(model: ModelFiles, texts: list[str]) -> list[bytes]:
    """Empty for a text in a script that the model does not know, as all such texts would seem alike."""
    texts = [text.encode("utf-8", "replace").decode() for text in texts]
    return [quantised(_load(model).embed(text)) if _is_readable(model, text) else b"" for text in texts]


def embed_chunks(model: ModelFiles, contents: dict[Key, str]) -> dict[Key, bytes]:
    return {key: embed_query(model, content) for key, content in contents.items()}


def score_pairs(model: ModelFiles, query: str, contents: list[str]) -> list[float]:
    from caretd_index.embeddings.models import Transformer

    if not isinstance(scorer := _load(model), Transformer):
        raise ModelError("a static model cannot rerank: choose a cross-encoder in ONNX")
    return [scorer.relevance(as_prose(query), as_prose(content)) for content in contents]


def search_vectors(model: ModelFiles, folder: Path, query: bytes, most: int, keys: Sequence[Key]) -> dict[Key, float]:
    """The cosines of the `most` nearest vectors, and of those under `keys`."""
    return _reader(folder / _name_of(model)).cosines(query, most, keys)


def gather_vectors(destination: Destination, keys: array[Key], others: Sequence[Path]) -> set[Key]:
    """Copies what the store lacks from other workspaces' folders. Returns the keys that none of them has."""
    store = _store(destination)
    for folder in others:
        if not store.copy(keys, folder / _name_of(destination.model)):
            break
    return store.absent(keys)


def write_vectors(destination: Destination, vectors: dict[Key, bytes]) -> None:
    _store(destination).add(vectors)


def settle_store(destination: Destination, in_use: array[Key], must_purge: bool) -> bool:
    """Whether it has all that are in use. It has not after damage."""
    store = _store(destination)
    store.settle(in_use, must_purge)
    return not store.absent(in_use)


def mend_store(destination: Destination) -> None:
    _store(destination).mend()


@cache
def _load(model: ModelFiles) -> StaticModel | Transformer:
    from caretd_index.embeddings.models import StaticModel, Transformer

    return StaticModel(model) if model.is_static else Transformer(model)


def _is_readable(model: ModelFiles, text: str) -> bool:
    tokenizer = _tokenizer(model)
    ids = tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids
    unknown = {tokenizer.token_to_id(token) for token in ("[UNK]", "<unk>")}
    return sum(token in unknown for token in ids) < _UNREADABLE * len(ids)


@cache
def _tokenizer(model: ModelFiles) -> CompiledTokenizer:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(str(model.tokenizer)).compile()


@cache
def _store(destination: Destination) -> VectorStore:
    from caretd_index.embeddings.store import VectorStore

    return VectorStore(destination.folder / _name_of(destination.model), destination.dimensions)


@cache
def _reader(folder: Path) -> VectorReader:
    from caretd_index.embeddings.reader import VectorReader

    return VectorReader(folder)


def _name_of(model: ModelFiles) -> str:
    return f"{model.digest}.{CONTENT_VERSION}"
