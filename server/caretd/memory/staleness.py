"""Whether the symbols that a fact names are still as they were when it was set."""

from __future__ import annotations

import hashlib
import json
import re
from functools import lru_cache

from caretd.memory.history.entities import entities_in
from caretd.memory.records import Fact
from caretd_index.indexing.document import Definition
from caretd_index.indexing.snapshot import Snapshot
from caretd_parsers.model.facts import Kind

_MAX_SYMBOLS = 8
_MAX_DEFINITIONS = 5  # a name with more is too common to say which is meant
_SEPARATOR = re.compile(r"\.|::")
_CAPITALISED = re.compile(r"\b[A-Z][a-z]\w+", re.ASCII)


def fingerprints_of(snapshot: Snapshot, key: str, value: str) -> dict[str, list[str]]:
    """A plain word counts as a symbol's name only as the key, in backticks, before "(" or with a capital."""
    text = f"{key} {value}"
    entities = [name for name, kind in entities_in(text).items() if kind in ("symbol", "error")]
    qualifiers = {part for name in entities for part in _SEPARATOR.split(name)[:-1]}
    capitalised = [name for name in _CAPITALISED.findall(text) if name not in qualifiers]
    found = {}
    for name in dict.fromkeys([key, *entities, *capitalised]):
        # A key such as `parse_header.returns` is about its first part.
        for candidate in dict.fromkeys([name, name.rpartition(".")[0]] if name == key else [name]):
            if 0 < len(definitions := _definitions(snapshot, candidate)) <= _MAX_DEFINITIONS:
                found[candidate] = sorted(map(_digest, definitions))
                break
        if len(found) == _MAX_SYMBOLS:
            break
    return found


def changed_symbols(snapshot: Snapshot, fact: Fact) -> list[str]:
    changed = []
    for name, digests in json.loads(fact.fingerprints).items():
        definitions = _definitions(snapshot, name)
        # While the index is catching up, a missing definition may only be unread.
        is_known = snapshot.complete or len(definitions) >= len(digests)
        if is_known and not set(digests) <= set(map(_digest, definitions)):
            changed.append(name)
    return changed


def is_about(fact: Fact, definition: Definition) -> bool:
    return any(_is_named(definition, name) for name in _names_in(fact.fingerprints))


@lru_cache(maxsize=1024)
def _names_in(fingerprints: str) -> tuple[str, ...]:
    return tuple(json.loads(fingerprints))


def _definitions(snapshot: Snapshot, name: str) -> list[Definition]:
    return [each for each in snapshot.definitions(_SEPARATOR.split(name)[-1]) if _is_named(each, name)]


def _is_named(definition: Definition, name: str) -> bool:
    symbol = definition.symbol
    if not name.endswith(symbol.name) or symbol.kind is Kind.HEADING:
        return False
    *qualifiers, last = _SEPARATOR.split(name)
    return last == symbol.name and (not qualifiers or qualifiers[-1] in _scopes(definition))


def _scopes(definition: Definition) -> list[str]:
    symbol = definition.symbol
    return re.split(r"\W+", f"{definition.document.path} {symbol.owner} {symbol.qualified_name}")


def _digest(definition: Definition) -> str:
    """Moving a symbol, or changing only its spacing, leaves this the same."""
    lines = definition.document.lines(definition.symbol.start, definition.symbol.end)
    return hashlib.sha256("".join("".join(lines).split()).encode("utf-8", "replace")).hexdigest()[:16]
