"""The symbols that one file uses, each with a weight."""

from __future__ import annotations

import zlib
from collections.abc import Generator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from caretd_index.indexing.document import Document, SymbolId
from caretd_index.indexing.tables import Tables
from caretd_index.references.outgoing import symbols_used_by
from caretd_index.semantics.facade import Semantics
from caretd_parsers.model.facts import CALLABLE_KINDS, NO_PARENT, TYPE_KINDS, Kind, Symbol

_MEMBER = 0.3  # a use of a member mostly comes with one of its type, which is the better summary
_OWN_USE = 0.15
_OWN_DECLARATION = 0.03  # so that what nobody uses is still ranked
_MINOR = 0.3
_PRIVATE = 0.25
_TRIES = 2  # for each name


class Links(NamedTuple):
    """Parallel arrays, sorted by symbol."""

    symbols: NDArray[np.int64]  # see `symbol_id`
    weights: NDArray[np.float64]


NO_LINKS = Links(np.empty(0, np.int64), np.empty(0))


def symbol_id(tables: Tables, id: SymbolId) -> int:
    """As a number for arrays: the file's, and a hash of the name. Overloads share one."""
    return tables.number_of(id.path) << 32 | zlib.crc32(id.qualified_name.encode(errors="replace"))


def links_of(semantics: Semantics, document: Document) -> Generator[None, None, Links]:
    """Yields between its steps."""
    tables, used = semantics.snapshot.tables, dict[int, float]()
    for definition in symbols_used_by(semantics, document, _TRIES):
        if definition:
            symbol, is_own = definition.symbol, definition.document is document
            used[symbol_id(tables, definition.id)] = _interest(symbol) * (_OWN_USE if is_own else 1)
        yield None
    declared = (symbol for symbol in document.facts.symbols if _is_major(symbol) and not symbol.local)
    weights = {
        symbol_id(tables, SymbolId(document.path, symbol.qualified_name, 0)): _OWN_DECLARATION * _interest(symbol)
        for symbol in declared
    }
    symbols = sorted(weights.keys() | used.keys())
    summed = [weights.get(symbol, 0) + used.get(symbol, 0) for symbol in symbols]
    return Links(np.array(symbols, np.int64), np.array(summed, np.float64))


def _is_major(symbol: Symbol) -> bool:
    return symbol.kind in TYPE_KINDS or symbol.kind in CALLABLE_KINDS


def _interest(symbol: Symbol) -> float:
    is_member = symbol.parent != NO_PARENT or bool(symbol.owner)
    kind = 1 if _is_major(symbol) or symbol.kind is Kind.PROPERTY else _MINOR
    return kind * (_PRIVATE if symbol.private else 1) * (_MEMBER if is_member else 1)
