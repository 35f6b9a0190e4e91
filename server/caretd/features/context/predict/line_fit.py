"""Whether a line from elsewhere could stand at the cursor as it is. Hundreds are judged, so none is parsed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from math import log1p
from typing import NamedTuple

import numpy as np

from caretd.features.context.predict.model import Column
from caretd.features.context.predict.similarity_query import SimilarityQuery
from caretd_index.text.terms import IDENTIFIER, parts_of

_FEATURES = ("out_of_scope", "all_in_scope", "assigns", "assigns_again", "leaves", "leaves_after_condition", "on_topic")
_CONDITION = re.compile(r"\W*(?:if|elif|else|case|default|except|catch)\b.*[{:]$")
_LEAVING = re.compile(r"(?:return|raise|throw|break|continue|panic)\b")
_STRING = re.compile(r""""[^"]*"|'[^']*'|`[^`]*`""")
_ASSIGNMENT = re.compile(r"([\w, ]+):?=(?!=)")
_VARIABLE = re.compile(r"(?<![\w.$])[a-z_]\w*+(?![(:=])")


class _Statement(NamedTuple):
    needs: frozenset[str]  # variables
    assigns: frozenset[str]
    parts: tuple[str, ...]  # of its words
    leaves: bool


def fit_of_lines(texts: Sequence[str], query: SimilarityQuery) -> dict[str, Column]:
    follows_condition = bool(query.above and _CONDITION.match(query.above[0]))
    topic, rows = query.topic, []
    for needs, assigns, parts, leaves in map(_statement_in, texts):
        missing = len(needs - query.in_scope)
        rows.append((
            log1p(missing),
            bool(needs) and not missing,
            bool(assigns),
            not assigns.isdisjoint(query.in_function) and assigns.isdisjoint(query.undefined),
            leaves,
            leaves and follows_condition,
            sum([topic[part] for part in parts if part in topic]) / (len(parts) + 2),
        ))  # fmt: skip
    return dict(zip(_FEATURES, np.array(rows, float).T, strict=True))


@lru_cache(maxsize=4096)
def _statement_in(line: str) -> _Statement:
    code = _STRING.sub("", line)
    targets = found[1] if (found := _ASSIGNMENT.match(code)) else ""
    return _Statement(
        frozenset(_VARIABLE.findall(code, len(targets))),
        frozenset(IDENTIFIER.findall(targets)),
        tuple(dict.fromkeys(part for word in IDENTIFIER.findall(line) for part in parts_of(word))),
        _LEAVING.match(code) is not None,
    )
