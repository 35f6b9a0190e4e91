"""A vector is only a direction, so a byte for each dimension holds it."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray


def quantised(vector: NDArray[np.floating]) -> bytes:
    return np.rint(vector * (127 / (np.abs(vector).max() or 1))).astype(np.int8).tobytes()


def cosines(query: bytes, vectors: bytes) -> list[float]:
    """Of vectors laid end to end. They are summed as whole numbers, so every process gets the same result."""
    asked = np.frombuffer(query, np.int8).astype(np.int32)
    rows = np.frombuffer(vectors, np.int8).reshape(-1, len(asked))
    squares = np.einsum("ij,ij->i", rows, rows, dtype=np.int32) * float(asked @ asked)
    found: list[float] = (np.einsum("ij,j->i", rows, asked) / np.sqrt(np.maximum(squares, 1))).tolist()
    return found
