"""The symbols that the cursor's code could use, each with the paths by which it could reach them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np

from caretd.features.context.predict.model import Column, FeatureTable
from caretd_index.indexing.document import Definition
from caretd_index.semantics.values import BoundMember

_MAX_BY_ONE_ROUTE = 150


class AccessPath(NamedTuple):
    """One way in which the cursor's code could reach some symbols, such as an import."""

    reason: str  # completes "`name` is ..."
    features: Mapping[str, float]
    rows: list[int]


class SymbolPool:
    """The candidate symbols for one cursor."""

    def __init__(self, most_by_one_route: int = _MAX_BY_ONE_ROUTE) -> None:
        self._most_by_one_route = most_by_one_route
        self.definitions: list[Definition] = []
        self.access_paths: list[AccessPath] = []
        self._rows: dict[Definition, int] = {}
        self._distances: list[int] = []
        self.reachable_count: int | None = None  # how many of the first need no new import, if not all

    def add(self, members: Iterable[BoundMember], reason: str, **features: float) -> None:
        rows, known = list[int](), self._rows
        for member in islice(filter(_is_offered, members), self._most_by_one_route):
            rows.append(row := known.setdefault(member.definition, len(known)))
            if row == len(self.definitions):
                self.definitions.append(member.definition)
                self._distances.append(member.distance)
        if rows:
            self.access_paths.append(AccessPath(reason, features, rows))

    def table(self, popularity: Column) -> FeatureTable:
        """Where several paths give one feature, the largest value stands."""
        size = len(self.definitions)
        columns: dict[str, Column] = {"inherited_from_afar": np.log1p(self._distances)}
        for access in self.access_paths:
            rows = np.array(access.rows)
            share = (popularity[rows] + 0.5) / (popularity[rows] + 0.5).sum()
            for feature, value in [*access.features.items(), ("share_of_uses", np.log1p(100 * share))]:
                column = columns.setdefault(feature, np.zeros(size))
                column[rows] = np.maximum(column[rows], value)
        return FeatureTable(size, columns)

    def strongest_paths(self, weights: Mapping[str, float]) -> dict[Definition, AccessPath]:
        """For each symbol, the likeliest way for the cursor's code to reach it."""
        access_paths = sorted(
            self.access_paths, key=lambda access: sum(weights.get(f, 0) * v for f, v in access.features.items())
        )
        return {self.definitions[row]: access for access in access_paths for row in access.rows}


def _is_offered(member: BoundMember) -> bool:
    """Of a library, only what is meant for its users; and of the standard library, nothing."""
    definition = member.definition
    root, language = definition.document.root, definition.document.language
    if not root.is_library:
        return True
    is_hidden = definition.symbol.private and language is not None and language.rules.is_static
    return not (root.is_standard or is_hidden)
