"""For a prompt: the editor's cursor at "this", the code that it names or describes, and the facts that apply."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from caretd.answers.candidate import Candidate, Excerpt, Note, Size, focus_on_name, sizes_of
from caretd.answers.ranges import Point, Range
from caretd.answers.render.renderer import one_line
from caretd.features.context.routing import cues
from caretd.features.hooks.facts import facts_that_apply
from caretd.features.hooks.need import chance_of, evidence_of, is_only_a_chore, opening_of, topic_words
from caretd.features.hooks.quoting import Offer
from caretd.features.hooks.windows import sizes_around
from caretd.features.search.excerpts import excerpts_of
from caretd.memory.records import Fact
from caretd_index.ide import Analysis, Definition, Document
from caretd_index.indexing.purposes import Purpose, purpose_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.search.engine import SearchPage
from caretd_index.search.matches import MatchKind
from caretd_index.search.places import match_places
from caretd_index.search.query import SearchQuery, read_query
from caretd_parsers import language_of
from caretd_parsers.model.facts import TYPE_KINDS, Kind

_NAMED, _AT_CURSOR = 0.95, 0.9
_MAX_NAMES, _MAX_NAMESAKES, _MAX_FILES_OF_A_NAME = 6, 3, 40
_MAX_MEMBERS = 30
_MAX_HITS = 5
_MAX_BEHIND = 3.0  # log-odds, from the best hit
_MAX_REMARK = 400  # characters. In a longer prompt, "this" means something that the prompt holds

_KIND = "function|method|class|struct|interface|type|component|module|model|enum|trait|constant|variable|property"
_CALLED_A_SYMBOL = re.compile(rf"\b(?:(?:{_KIND}) (?=(\w{{3,}}))|(\w{{3,}})(?= (?:{_KIND})\b))")
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b(?![./-]\w)")
_BRAND = re.compile(r"[a-z]?[A-Z]+[a-z]+[A-Z]\w*|i[A-Z]\w+|[a-z]+OS")  # GitHub is written as a class would be
_THIS = re.compile(
    r"\b(?:this|these|here|(?:the|my) (?:selection|cursor)|selected|highlighted)\b"
    r"(?! (?:morning|afternoon|evening|week\w*|month|year|time|sprint|session|conversation|chat|thread|project|repo\w*|"
    r"code ?base|branch|pr|pull request|commit|plan|idea|task|ticket|issue|answer|message|e-?mail|sentence|paragraph|"
    r"text|machine|way|days|steps|changes?|i?s (?:an?|the|my|what)|are)\b|['’]s)|这个|这些|这里|这段|这行|选中",
    re.IGNORECASE | re.ASCII,
)
_CODE_NOUN = re.compile(rf"\b(?:this|these) (?:\w+ )?(?:{_KIND}|code|line|loop|block|file|call|query|test|regex)", re.I)
_TROUBLE = re.compile(r"\b(?:bugs?|wrong|broken|fails?|crash\w*|slow|throws?|errors?|not work|n['’]t work)", re.I)


class EditorCursor(NamedTuple):
    """Where the user is in their editor."""

    document: Document
    position: Point
    selection: Range | None


async def offer_for_prompt(snapshot: Snapshot, text: str, cursor: EditorCursor | None, facts: Sequence[Fact]) -> Offer:
    query = replace(read_query(text), phrases=())
    offer = await _code_for(snapshot, query, cursor)
    likely = [each for each in offer.candidates if isinstance(each, Excerpt) and each.score >= 0.5]
    notes = facts_that_apply(snapshot, facts, opening_of(query), likely)
    title = "code and notes that may bear on this prompt"
    return offer._replace(title=title, candidates=[*notes, *offer.candidates])


async def _code_for(snapshot: Snapshot, query: SearchQuery, cursor: EditorCursor | None) -> Offer:
    if is_only_a_chore(opening_of(query)) and not query.frames[1:]:
        return Offer("the prompt only asks to run something")
    is_remark = len(query.text) <= _MAX_REMARK and not query.frames[1:]
    named = [*_named_symbols(snapshot, query), *_named_places(snapshot, query)] if is_remark else []
    if cursor and is_remark and _points_at_the_cursor(query.text):
        return Offer("the prompt points at the cursor", "", [*_at_cursor(snapshot, cursor), *named], slot="cursor")
    if named:
        return Offer("the prompt names code", "", named)
    if not topic_words(opening_of(query)) and not query.frames:
        return Offer("the prompt names and describes no code")
    found = await Analysis(snapshot).search(query, SearchPage(_MAX_HITS), None)
    if not found.hits:
        return Offer("no code has the prompt's words")
    evidence = evidence_of(snapshot, query, found.hits)
    chance = chance_of(evidence)
    excerpts = [
        structs.replace(excerpt, score=chance)
        for excerpt, hit in zip(excerpts_of(found), found.hits, strict=True)
        if hit.score >= found.hits[0].score - _MAX_BEHIND
    ]
    return Offer(f"the chance that the prompt needs code is {chance:.2f}", "", excerpts, evidence=evidence)


def _points_at_the_cursor(prompt: str) -> bool:
    """ "Explain this" does, and "this is great" does not."""
    if not _THIS.search(prompt):
        return False
    clauses = [cues.COURTESY.sub("", clause) for clause in cues.CLAUSE_END.split(prompt) if _THIS.search(clause)]
    asking = (cues.EDIT_COMMAND, cues.EDIT_IN_CHINESE, cues.DISCUSSION, cues.QUESTION, cues.WHEREABOUTS, cues.WISH)
    is_asking = any(cue.search(clause) for cue in (*asking, cues.COMPLETE) for clause in clauses)
    return is_asking or bool(_CODE_NOUN.search(prompt) or _TROUBLE.search(prompt))


def _at_cursor(snapshot: Snapshot, cursor: EditorCursor) -> Iterator[Candidate]:
    document, position, selection = cursor
    first = last = position.line
    if selection:
        first, last = selection.start.line, max(selection.start.line, selection.end.line - (not selection.end.column))
    first, last = (min(line, document.line_count - 1) for line in (first, last))
    place = f"{one_line(document.path)}:{first + 1}" + f"-{last + 1}" * (last > first)
    unsaved = "" if snapshot.is_saved(document) else ", which has unsaved changes"
    reason = "the prompt points at the editor's cursor"
    said = f"The user's {'selection' if selection else 'cursor'} is at {place}{unsaved}."
    yield Note("cursor", reason, _AT_CURSOR, (said,))
    yield Excerpt("cursor", reason, _AT_CURSOR, document, sizes_around(document, first, last))


def _named_symbols(snapshot: Snapshot, query: SearchQuery) -> Iterator[Excerpt]:
    text, is_about_code = query.text, _is_about_code(query.text)
    files = (frame.path for frame in query.frames if frame.path and language_of(frame.path[-1]))
    paths = {part for path in files for part in re.split(r"\W", " ".join(path))}
    names = [
        name.parts
        for name in query.names
        if not paths.issuperset(name.parts)
        if not (text.isalpha() and text[1:].islower())  # "continue" is no name, though a symbol may have it
        if is_about_code or f"`{name.parts[0]}" in text or not _BRAND.fullmatch(".".join(name.parts))
    ]
    names += [(before or after,) for after, before in _CALLED_A_SYMBOL.findall(text) if topic_words(before or after)]
    found = [each for parts in list(dict.fromkeys(names))[:_MAX_NAMES] for each in _definitions(snapshot, parts)]
    for word in _CAPITALISED.findall(text)[:_MAX_NAMES] if is_about_code and found else ():
        found += (each for each in _definitions(snapshot, (word,)) if each.symbol.kind in TYPE_KINDS)
    for definition in dict.fromkeys(found):
        reason = f"declares `{definition.symbol.qualified_name}`, which the prompt names"
        yield Excerpt("definition", reason, _NAMED, definition.document, _sizes(definition), focus_on_name(definition))


def _is_about_code(prompt: str) -> bool:
    command = cues.COURTESY.sub("", prompt)
    asking = (cues.EDIT_COMMAND, cues.WHEREABOUTS, cues.SEARCH_COMMAND, cues.HOW_IT_WORKS, _TROUBLE)
    return any(cue.search(command) for cue in asking) or bool(re.match(r"explain|what does|why", command, re.I))


def _definitions(snapshot: Snapshot, parts: tuple[str, ...]) -> list[Definition]:
    """None if the name could mean many things."""
    *qualifiers, name = parts
    if snapshot.namesakes(name) > _MAX_FILES_OF_A_NAME and not qualifiers:
        return []
    holders = snapshot.declaring(name)
    if len(holders) > _MAX_FILES_OF_A_NAME:
        owners = set(snapshot.declaring(qualifiers[-1]))
        holders = [each for each in holders if each in owners or qualifiers[-1] in each.path][:_MAX_FILES_OF_A_NAME]
    found = [
        each
        for document in holders
        for each in document.named(name)
        if each.symbol.kind not in (Kind.HEADING, Kind.KEY, Kind.CONSTRUCTOR) and not each.symbol.local
        if set(qualifiers[-1:])
        <= {*re.split(r"\W", f"{document.path} {each.symbol.owner} {each.symbol.qualified_name}")}
    ]
    found = [each for each in found if purpose_of(each.document) is Purpose.SOURCE] or found
    return found if len(found) <= _MAX_NAMESAKES else []


def _sizes(definition: Definition) -> tuple[Size, ...]:
    """A type that has no room whole is given as its members' signatures."""
    sizes = list(sizes_of(definition, doc_worth=0.1, body_worth=0.5))
    if len(sizes) > 1 and (members := _signatures(definition.children)):
        *before, signature = sizes[-2].spans
        sizes.insert(-1, Size("signature", (*before, *members, signature)))
    return tuple(sizes)


def _signatures(definitions: Sequence[Definition]) -> list[tuple[int, int]]:
    return [(each.symbol.line, each.symbol.line + 1) for each in definitions if not each.symbol.local][:_MAX_MEMBERS]


def _named_places(snapshot: Snapshot, query: SearchQuery) -> Iterator[Excerpt]:
    """`path:line`. For a path alone, the search finds which part of the file is meant."""
    lined = replace(query, frames=tuple(frame for frame in query.frames if frame.line is not None))
    for match in match_places(snapshot, lined):
        if match.kind in (MatchKind.PLACE, MatchKind.FRAME) and match.strength > 0.5:
            reason, sizes = f"the prompt names line {match.line + 1}", sizes_around(match.document, match.line)
            yield Excerpt("definition", reason, _NAMED, match.document, sizes)
