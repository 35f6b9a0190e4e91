"""The models themselves. Only worker processes import this."""

from __future__ import annotations

import os
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from caretd_index.embeddings.model_files import ModelError, ModelFiles

_MAX_TOKENS = 160  # the time for a passage grows with this, and its first lines say most
_MAX_STATIC_TOKENS = 512
_MAX_PAIR_TOKENS = 256


class Transformer:
    """A sentence encoder or a cross-encoder in ONNX. Texts go in one at a time, so none is padded."""

    def __init__(self, files: ModelFiles) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
        try:
            import onnxruntime
        except ModuleNotFoundError:
            raise ModelError("ONNX Runtime is not installed; set semantic.model to a Model2Vec model") from None

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4  # errors are raised anyway
        self._session = onnxruntime.InferenceSession(str(files.weights), options, providers=["CPUExecutionProvider"])
        self._inputs = [described.name for described in self._session.get_inputs()]
        self._tokenizer = _tokenizer(files)
        self._pools_first_token = files.pools_first_token

    def embed(self, text: str) -> NDArray[np.float32]:
        states = self._run(text, _MAX_TOKENS)
        if states.ndim == 1:  # the model has pooled them
            return states
        pooled: NDArray[np.float32] = states[0] if self._pools_first_token else states.mean(axis=0)
        return pooled

    def relevance(self, query: str, text: str) -> float:
        logits = self._run((query, text), _MAX_PAIR_TOKENS)
        if logits.size > 2:
            raise ModelError("the model gives no score for a pair of texts, so it is not a cross-encoder")
        return float(logits.flat[-1] - (logits.flat[0] if logits.size == 2 else 0))

    def _run(self, text: str | Sequence[str], most_tokens: int) -> NDArray[np.float32]:
        encoding = self._tokenizer.encode(text, padding=None, truncation=Truncation(max_length=most_tokens))
        known = {
            "input_ids": encoding.ids,
            "attention_mask": encoding.attention_mask,
            "token_type_ids": encoding.type_ids,
        }
        feed = {name: np.array([known[name]], np.int64) for name in self._inputs if name in known}
        return np.asarray(self._session.run(None, feed)[0][0], np.float32)


class StaticModel:
    """Model2Vec: a text's vector is the mean of its tokens' vectors."""

    def __init__(self, files: ModelFiles) -> None:
        tensors = load_file(files.weights)
        if "embeddings" not in tensors:
            raise ModelError(f"{files.weights} is not a Model2Vec model: it has no `embeddings` tensor")
        self._table = tensors["embeddings"]
        # With a quantised vocabulary, tokens share rows and each has a weight of its own.
        self._rows = tensors.get("mapping", np.arange(len(self._table)))
        self._weights = tensors.get("weights", np.ones(len(self._rows))).astype(np.float32)
        self._tokenizer = _tokenizer(files)
        self._unknown = {self._tokenizer.token_to_id(token) for token in ("[UNK]", "<unk>")}

    def embed(self, text: str) -> NDArray[np.float32]:
        ids = self._tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids
        known = np.array([token for token in ids[:_MAX_STATIC_TOKENS] if token not in self._unknown], np.intp)
        total: NDArray[np.float32] = self._weights[known] @ self._table[self._rows[known]].astype(np.float32)
        return total


def _tokenizer(files: ModelFiles) -> CompiledTokenizer:
    return Tokenizer.from_file(str(files.tokenizer)).compile()
