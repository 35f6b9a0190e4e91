"""The postings of one file. Workers compute them, and the store keeps them."""

from __future__ import annotations

from array import array
from collections import defaultdict
from functools import lru_cache
from itertools import count

import numpy as np
from numpy.typing import NDArray

from caretd_index.storage.postings import spread
from caretd_index.text.terms import FIELD_SHIFT, IDENTIFIER, Field, key_of, keys_of, words_of
from caretd_parsers import language_named
from caretd_parsers.model.facts import FileFacts
from caretd_parsers.model.occurrences import Role, Rows

CALL_OR_TYPE = (Role.CALL, Role.TYPE)
WEIGHT_BITS = 8
FULL_WEIGHT = (1 << WEIGHT_BITS) - 1

# BM25's constants. A fixed typical length keeps a file's postings independent of every other file.
_SATURATION = 1.2
_LENGTH_EFFECT = 0.6
_TYPICAL_CHUNK_WORDS = 130

_LINE_END = b"\0"
_WORDS_ONLY = bytes(
    0 if byte == ord("\n") else byte if byte > 127 or chr(byte).isalnum() or byte == ord("_") else ord(" ")
    for byte in range(256)
)


def postings_of(text: str, facts: FileFacts) -> NDArray[np.uint64]:
    """Sorted and distinct `key << 32 | place`, for every `Field`."""
    keys, lines = _keys_by_line(text)
    is_word = keys >> FIELD_SHIFT == Field.WORD
    mentions = _pack(keys[~is_word], lines[~is_word])
    rows = facts.occurrences.in_roles(CALL_OR_TYPE)
    references = _pack(keys_of(Field.REFERENCE, names_at(text, line_starts_of(text), rows)), rows["line"])
    postings = np.concatenate(
        [mentions, references, _folded_mentions(text, facts), _word_postings(facts, keys[is_word], lines[is_word])]
    )
    postings.sort()
    distinct: NDArray[np.uint64] = postings[np.diff(postings, prepend=np.uint64(0)) != 0]
    return distinct


def _folded_mentions(text: str, facts: FileFacts) -> NDArray[np.uint64]:
    """Where letter case does not matter, a name is also found by what all of its spellings share."""
    language = language_named(facts.language)
    if language is None or not language.rules.folded("A"):
        return np.empty(0, np.uint64)
    names = names_at(text, line_starts_of(text), rows := facts.occurrences.rows)
    return _pack(keys_of(Field.MENTION, [language.rules.folded(name) or name for name in names]), rows["line"])


def line_starts_of(text: str) -> NDArray[np.uint32]:
    """With one more, past the end."""
    characters = np.frombuffer(f"\n{text}\n".encode("ascii", "replace"), np.uint8)
    return np.flatnonzero(characters == ord("\n")).astype(np.uint32)


def names_at(text: str, line_starts: NDArray[np.uint32], rows: Rows) -> list[str]:
    starts = line_starts[rows["line"]] + rows["column"]
    return [text[start:end] for start, end in zip(starts.tolist(), (starts + rows["length"]).tolist(), strict=True)]


def _keys_by_line(text: str) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
    """The mention and the search words of every identifier, each with its line."""
    # Splitting bytes is several times quicker than a regular expression, which then reads each distinct run once.
    runs = text.encode(errors="replace").translate(_WORDS_ONLY).replace(_LINE_END, b" " + _LINE_END + b" ").split()
    numbers = defaultdict(count(1).__next__, {_LINE_END: 0})
    sequence = np.fromiter(map(numbers.__getitem__, runs), np.intp, len(runs))
    keys = list(map(_keys_in, numbers))
    flat = np.frombuffer(b"".join(keys), np.uint32)
    sizes = np.fromiter(map(len, keys), np.intp, len(keys)) // flat.itemsize
    starts = sizes.cumsum() - sizes
    return flat[spread(starts[sequence], sizes[sequence])], (sequence == 0).cumsum().repeat(sizes[sequence])


def _word_postings(facts: FileFacts, keys: NDArray[np.uint32], lines: NDArray[np.intp]) -> NDArray[np.uint64]:
    if not (facts.chunks and len(keys)):
        return np.empty(0, np.uint64)
    chunk_of_line = np.searchsorted([chunk.start for chunk in facts.chunks], np.arange(lines[-1] + 1), "right") - 1
    chunks = chunk_of_line.clip(min=0)[lines]
    pairs, frequency = np.unique(_pack(keys, chunks << WEIGHT_BITS), return_counts=True)
    length = np.bincount(chunks)[pairs.astype(np.uint32) >> WEIGHT_BITS]
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * length / _TYPICAL_CHUNK_WORDS)
    weights: NDArray[np.uint64] = np.ceil(FULL_WEIGHT * frequency / (frequency + damping)).astype(np.uint64)
    return pairs | weights


def _pack(keys: NDArray[np.integer], places: NDArray[np.integer]) -> NDArray[np.uint64]:
    packed: NDArray[np.uint64] = keys.astype(np.uint64) << np.uint64(32) | places.astype(np.uint64)
    return packed


def _lookup_parts(identifier: str) -> list[str]:
    """An ORM's `author__name` names two fields."""
    return identifier.split("__") if "__" in identifier.strip("_") else []


@lru_cache(maxsize=100_000)
def _keys_in(run: bytes) -> bytes:
    keys = array("I")
    for identifier in IDENTIFIER.findall(run.decode()):
        keys.append(key_of(Field.MENTION, identifier))
        keys.extend([key_of(Field.MENTION, part) for part in _lookup_parts(identifier)])
        keys.extend([key_of(Field.WORD, word) for word in words_of(identifier)])
    return keys.tobytes()
