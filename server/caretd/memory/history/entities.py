"""The exact strings that a conversation must not lose: symbols, paths, errors, tickets, numbers and dates."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import cast

from caretd.memory.history.trimming import CODE_BLOCK
from caretd.memory.limits import MAX_ENTITIES
from caretd.memory.masking import is_mask
from caretd.memory.records import Entity, EntityKind, Speaker, Turn

_MONTH = (
    "(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|"
    "Nov(?:ember)?|Dec(?:ember)?)"
)
_SUFFIX = (
    "pyi?|[cm]?[jt]sx?|go|java|kt|rs|rb|php|cs|cpp|hpp|cc|[ch]|swift|lua|sh|sql|md|rst|txt|toml|ya?ml|json|xml|ini|"
    "cfg|conf|env|lock|html|s?css|vue|proto|csv|log|tf"
)
_UNIT = (
    r"%|(?:ms|s|secs?|seconds?|mins?|minutes?|h|hours?|days?|weeks?|[kKMGT]i?B|bytes|px|rps|qps|QPS|k|x)\b|"
    "毫秒|秒|分钟|小时|天|周|次|条|行|倍"
)
# ASCII matching gives word boundaries between Chinese and a name. Every repeat is bounded or starts at a boundary.
_ENTITY = re.compile(
    rf"""
      (?P<path>\bhttps?://[\w./:%?=&\#~+-]{{1,160}}[\w/]
        | (?<![\w./@-])(?:[\w./@-]{{1,160}}\.(?:{_SUFFIX})\b(?::\d{{1,6}})?
          | (?:\.{{0,2}}|~)/[A-Za-z_.][\w./{{}}-]{{0,160}}[\w/}}]
          | [A-Za-z_][\w.-]{{0,40}}/(?:[\w.-]{{1,40}}/[\w./-]{{0,120}}(?<!\.) | (?![\w.])))
        | \b(?:Dockerfile|Makefile)\b)
    | (?P<date>\b\d{{4}}[-/]\d\d?[-/]\d\d?\b | (?:\b\d{{4}}\ ?年\ ?)?\b\d\d?\ ?月\ ?\d\d?\ ?[日号]
        | \b{_MONTH}\ \d\d?(?:st|nd|rd|th)?\b(?:,\ \d{{4}})? | \b\d\d?\ {_MONTH}\b(?:\ \d{{4}})?)
    | (?P<ticket>\b(?!UTF-|SHA-|ISO-|AES-)[A-Z][A-Z0-9]{{1,9}}-\d{{1,7}}(?:-\d{{1,7}})?\b | (?<![\w&])\#\d{{1,7}}\b
        | \b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{{7,40}}\b)
    | (?P<error>\b[A-Z]\w{{0,60}}(?:Error|Exception|Warning)\b | \b(?:E|TS|CS|ORA)\d{{3,5}}\b | \bERR_\w{{1,60}}
        | \bE(?:CONN[A-Z]+|NO(?:ENT|SPC|MEM|TFOUND)|ACCES|PERM|PIPE|TIMEDOUT|ADDRINUSE)\b | \bSIG[A-Z]{{3,4}}\b
        | \bHTTP\ [45]\d\d\b)
    | `(?P<quoted>[^`\n]{{2,60}})`
    | (?P<symbol>(?<![\w-])--[a-z][\w-]{{1,40}}
        | \b[A-Za-z_]\w{{1,79}}(?:(?:\.|::)[A-Za-z_]\w{{1,79}}){{1,5}}\b
        | \b(?=\w{{0,79}}(?:[A-Za-z0-9]_|_[A-Za-z]|[a-z0-9][A-Z]|[A-Z]{{2}}[a-z]{{2}}))[A-Za-z_]\w{{2,79}}\b
        | \b[A-Za-z_]\w{{1,79}}(?=\((?!s\))))
    | (?P<number>(?<![\w.,])(?:v?\d{{1,4}}\.\d{{1,4}}\.\d{{1,4}}(?:\.\d{{1,4}})? | v\d{{1,4}}(?:\.\d{{1,4}})?\b
        | \d{{1,12}}(?:[.,]\d{{1,6}}){{0,3}}\ ?(?:{_UNIT}) | \d{{1,12}}(?:[.,]\d{{1,6}}){{1,3}}\b | \d{{2,20}}\b))
    """,
    re.VERBOSE | re.ASCII,
)
_DECLARED = re.compile(
    r"\b(?:def|class|func|fn|fun|function|interface|struct|enum|type) (?:\([^()\n]{1,60}\) )?(?!__)(\w{3,80}) ?[(:{<=]",
    re.ASCII,
)
_MAX_DECLARED = 4
_MAX_FROM_A_TURN: dict[Speaker, int] = {"user": 40, "assistant": 20, "tool": 6}
_ROLE_WEIGHT: dict[Speaker, float] = {"user": 1.0, "assistant": 0.6, "tool": 0.25}
_BARE_NUMBER_WEIGHT = 0.7


def entities_in(text: str) -> dict[str, EntityKind]:
    """In order of first mention."""
    found: dict[str, EntityKind] = {}
    for match in _ENTITY.finditer(text):
        name, kind = match[match.lastgroup or 0], match.lastgroup
        if kind == "quoted":
            name = name.strip().removesuffix("()")
            kind = inner.lastgroup if (inner := _ENTITY.fullmatch(name)) else "symbol"
        if name and not is_mask(name):
            found.setdefault(name, cast(EntityKind, kind))
    return found


def code_names_in(text: str) -> list[str]:
    """The entities that a search of the code could find."""
    return [name for name, kind in entities_in(text).items() if kind in ("symbol", "path", "error")]


def with_entities_of(turn: Turn, entities: Iterable[Entity]) -> list[Entity]:
    known = {entity.text: entity for entity in entities}
    for text, kind, speaker in _mentions(turn):
        old = known.get(text) or Entity(text, kind, turn.number, turn.number, 0, speaker, turn.topic)
        role = max(old.role, speaker, key=_ROLE_WEIGHT.__getitem__)
        known[text] = old._replace(last_turn=turn.number, mentions=old.mentions + 1, role=role, topic=turn.topic)
    # Among equals the earliest stay, but never at the cost of this turn's, or a full list would stop learning.
    ranked = sorted(known.values(), key=lambda entity: (entity.last_turn != turn.number, -weight_of(entity)))
    kept = set(ranked[:MAX_ENTITIES])
    return [entity for entity in known.values() if entity in kept]


def _mentions(turn: Turn) -> Iterator[tuple[str, EntityKind, Speaker]]:
    """Pasted code is full of names that nobody is talking about: all but those it declares count as tool output."""
    code = "\n".join(CODE_BLOCK.findall(turn.text))
    said = entities_in(CODE_BLOCK.sub("", turn.text))
    for name in _DECLARED.findall(code)[:_MAX_DECLARED]:
        said.setdefault(name, "symbol")
    pasted = {text: kind for text, kind in entities_in(code).items() if text not in said}
    groups: list[tuple[dict[str, EntityKind], Speaker]] = [(said, turn.role), (pasted, "tool")]
    for found, role in groups:
        ranked = sorted(found.items(), key=lambda each: (each[1] != "error", each[1] == "number"))
        yield from ((text, kind, role) for text, kind in ranked[: _MAX_FROM_A_TURN[role]])


def weight_of(entity: Entity) -> float:
    """From 0 to 1. Age does not count: the point of the list is that early names last."""
    role = "assistant" if entity.role == "tool" and entity.kind == "error" else entity.role
    return (
        _ROLE_WEIGHT[role]
        * (_BARE_NUMBER_WEIGHT if entity.text.isdigit() else 1)
        * (0.85 + 0.05 * min(entity.mentions, 3))
    )
