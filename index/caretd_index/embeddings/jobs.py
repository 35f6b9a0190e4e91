"""What the worker processes run. Each job loads what it needs, so a restarted worker carries on."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from caretd_index.embeddings.content import Key, as_prose
from caretd_index.embeddings.directions import quantised
from caretd_index.embeddings.model_files import ModelError, ModelFiles

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

    from caretd_index.embeddings.models import StaticModel, Transformer

_UNREADABLE = 0.25  # the share of unknown tokens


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
