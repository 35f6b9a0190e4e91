"""Why a hit was found, in a sentence."""

from __future__ import annotations

from caretd_index.search.matches import MatchKind, QueryMatch
from caretd_index.search.ranking import Hit

_MAX_MATCHES = 2
_MAX_ORIGIN = 60
_NAMED = "declares `{name}`, which the query names"
_SERVING = "serves `{origin}`, which the query names"
_SENTENCES = {
    MatchKind.PHRASE: "line {line} has the phrase",
    MatchKind.PLACE: "the query points at line {line}",
    MatchKind.THE_NAME: _NAMED,
    MatchKind.THE_TEXT: "line {line} has the query's text, or the string that makes it",
    MatchKind.MESSAGE: "the string on line {line} makes a message in the query",
    MatchKind.INNERMOST_FRAME: "line {line} is the trace's innermost frame in this workspace",
    MatchKind.FRAME: "the query points at line {line}",
    MatchKind.LITERAL: "line {line} has `{origin}` as written",
    MatchKind.NAME_IN_TITLE: _NAMED,
    MatchKind.NAME_IN_PROSE: _NAMED,
    MatchKind.NAME_IN_CODE: "declares `{name}`, which the query's code may mean",
    MatchKind.PATH: "the query gives this file's path",
    MatchKind.WORDS_AS_NAME: "declares `{name}`, which the query's words spell",
    MatchKind.USED_BY_NAMED: "`{name}` is used by `{origin}`, which the query points at",
    MatchKind.USED_BY_MATCH: "`{name}` is used by matching code in {origin}",
    MatchKind.TESTED: "`{name}` is used by a matching test in {origin}",
    MatchKind.DOCUMENTED: "`{name}` is named by a matching page, {origin}",
}


def reason_for(hit: Hit) -> str:
    parts = list(dict.fromkeys(map(_sentence, hit.notable_matches)))[:_MAX_MATCHES]
    if len(parts) < _MAX_MATCHES and not any(
        match.kind in (MatchKind.THE_NAME, MatchKind.PHRASE) for match in hit.matches
    ):
        subject = f"`{hit.subject.symbol.qualified_name}` " if hit.subject else ""
        parts += [f"{subject}matches the query by {', '.join(hit.signals)}"] if hit.signals else []
    if hit.copies:
        parts.append(f"near copies left out: {hit.copies}")
    return "; ".join(parts) or "a weak match"


def _sentence(match: QueryMatch) -> str:
    name = match.definition.symbol.qualified_name if match.definition else ""
    origin = match.origin if len(match.origin) <= _MAX_ORIGIN else match.origin[:_MAX_ORIGIN] + "..."
    is_a_handler = origin and _SENTENCES[match.kind] is _NAMED
    return (_SERVING if is_a_handler else _SENTENCES[match.kind]).format(line=match.line + 1, name=name, origin=origin)
