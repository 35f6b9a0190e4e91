"""From all the names that a compiler has resolved to a seeded sample of cases."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from benchmarks.references.gauge import Case, Line

WANTED = {"function": 24, "type": 24, "value": 24, "method": 60, "field": 28}

_MAX_USES, _MAX_LINES = 100, 400


class Mention(NamedTuple):
    """One name in the code, and the symbol that the compiler takes it for."""

    path: str
    line: int
    column: int
    name: str
    symbol: str
    declares: str = ""  # the symbol's kind, where this is one of its declarations


def sample(mentions: Iterable[Mention], seed: str, wanted: dict[str, int] = WANTED) -> Iterator[Case]:
    """Symbols of distinct names, with 2 to 100 uses of which one is in another file."""
    uses, named, declared = defaultdict(set[Line]), defaultdict(set[Line]), defaultdict(list[Mention])
    for mention in sorted(set(mentions)):
        if mention.declares:
            declared[mention.symbol].append(mention)
        else:
            uses[mention.symbol].add(mention[:2])
            named[mention.name].add(mention[:2])
    pool, taken, names = list(declared.values()), Counter[str](), set[str]()
    random.Random(seed).shuffle(pool)
    for declarations in pool:
        (path, line, column, name, symbol, kind), own = declarations[0], {each[:2] for each in declarations}
        mine = uses[symbol] - own
        fits = 2 <= len(mine) <= _MAX_USES and len(named[name]) <= _MAX_LINES and any(at[0] != path for at in mine)
        if fits and taken[kind] < wanted.get(kind, 0) and name not in names:
            taken[kind] += 1
            names.add(name)
            yield Case(kind, name, (path, line, column), mine, named[name] - mine - own)
