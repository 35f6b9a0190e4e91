"""Plans a rename from the uses of a symbol and of all that must keep the same name."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from caretd_index.frameworks.links import Implied
from caretd_index.indexing.document import Definition, Document
from caretd_index.references.mentions import Mention, Mentions, Relevance, find_mentions
from caretd_index.references.relatives import Relatives
from caretd_index.references.targets import LibraryName, Target, name_of
from caretd_index.references.uses import UseSearch
from caretd_index.rename.edits import RenameEdits
from caretd_index.rename.refusals import (
    clashes,
    has_unread_bases,
    is_marked_as_override,
    refusal_of_family,
    refusal_of_name,
)
from caretd_index.rename.results import Doubt, Objection, Refusal, Renamed, RenamePlan, Replacement, Review
from caretd_index.rename.spelling import bare
from caretd_index.semantics.facade import Local, Semantics
from caretd_index.semantics.values import Instance
from caretd_index.workers.pacing import Sliced, finish, with_pauses
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind
from caretd_parsers.syntax.lexing import Lexical


async def plan_rename(relatives: Relatives, targets: Sequence[Target], new_name: str, *, are_one: bool) -> RenamePlan:
    """With `are_one`, the targets are what one use means, and so share a name whether or not they are related."""
    semantics = relatives.xrefs.semantics
    if refusal := next(filter(None, map(_refusal_of_target, targets)), None):
        return RenamePlan(refusal=refusal)
    ours = [_named_by(semantics, each) for each in targets if not isinstance(each, LibraryName)]
    new = bare(new_name, ours[0].document.language)
    renamed = await with_pauses(_family_of(relatives, ours if are_one else ours[:1]))
    if not set(renamed).issuperset(ours):
        return RenamePlan(refusal=Refusal(Objection.SEVERAL, ours))
    if refusal := refusal_of_name(ours[0], new) or refusal_of_family(semantics, renamed):
        return RenamePlan(refusal=refusal)
    editor, uses = RenameEdits(semantics, renamed, new), await finish(UseSearch(relatives, renamed).uses())
    declarations = [each for target in renamed for each in _declarations_of(semantics, target)]
    await finish(map(editor.declare, declarations))
    await finish(map(editor.use, uses))
    if refusals := await finish(clashes(relatives, renamed, edits := editor.edits, new)):
        return RenamePlan(refusal=refusals[0])
    old = bare(name_of(ours[0]), ours[0].document.language)
    mentions = await find_mentions(relatives.xrefs, [old], declarations, uses)
    if isinstance(ours[0], Local):
        mentions = _in_scope(mentions, ours[0])
    mentions = mentions._replace(found=sorted([*mentions.found, *_beside_edits(edits, old)], key=lambda m: m[:3]))
    doubts = [each for target in renamed if isinstance(target, Definition) for each in _doubts_of(semantics, target)]
    doubts += await finish(_of_the_same_shape(semantics, renamed))
    moved = (PurePosixPath(each.document.path) for each in doubts if each.doubt is Doubt.NAMES_ITS_FILE)
    moves = {str(path): str(path.with_stem(new)) for path in moved}
    if taken := next(filter(None, map(semantics.snapshot.document, moves.values())), None):
        return RenamePlan(refusal=Refusal(Objection.CLASH, (), (taken, 0)))
    return RenamePlan(renamed, edits, moves, [*doubts, *editor.review], mentions)


def _refusal_of_target(target: Target) -> Refusal | None:
    if isinstance(target, LibraryName) or target.document.root.is_library:
        return Refusal(Objection.LIBRARY, [target])
    is_text = isinstance(target, Definition) and target.symbol.kind in (Kind.HEADING, Kind.KEY)
    is_text = is_text or isinstance(target, Implied)  # a framework derives other names and paths from its text
    return Refusal(Objection.NOT_CODE, [target]) if is_text or target.document.language is None else None


def _named_by(semantics: Semantics, target: Renamed) -> Renamed:
    """A constructor that has its class's name stands for the class."""
    if isinstance(target, Definition) and target.symbol.kind is Kind.CONSTRUCTOR:
        holder = semantics.holder_of(target)
        return semantics.canonical(holder) if holder and holder.symbol.name == target.symbol.name else target
    return target


def _family_of(relatives: Relatives, targets: Sequence[Renamed]) -> Sliced[list[Renamed]]:
    """With all that they override, and all that overrides any of those."""
    semantics, family = relatives.xrefs.semantics, list(dict.fromkeys(targets))
    for member in family:
        if isinstance(member, Local) or member.symbol.kind in TYPE_KINDS or not semantics.holder_of(member):
            continue
        related = list(semantics.overridden(member))
        for relative in relatives.subtypes(member):
            related += [relative.definition] if relative else []
            yield None
        alike = (semantics.canonical(each) for each in related if each.symbol.name == member.symbol.name)
        family += (each for each in dict.fromkeys(alike) if each not in family)
    return family


def _declarations_of(semantics: Semantics, target: Renamed) -> list[Renamed]:
    if isinstance(target, Local):
        return [target]
    found, name = semantics.declarations_of(target), target.symbol.name
    if target.symbol.kind in TYPE_KINDS:
        members = (each for each in semantics.declared_by(target) if each.symbol.name in (name, f"~{name}"))
        made = (each for each in members if each.symbol.kind is Kind.CONSTRUCTOR or each.symbol.name != name)
        found += (each for constructor in made for each in semantics.declarations_of(constructor))
    return [*found]


def _doubts_of(semantics: Semantics, target: Definition) -> Iterator[Review]:
    document, symbol, holder = target.document, target.symbol, semantics.holder_of(target)
    place = document, symbol.line, symbol.column, len(symbol.name)
    assert document.language
    if symbol.kind is Kind.CONSTRUCTOR or document.rules.is_called_implicitly(symbol):
        yield Review(*place, Doubt.CALLED_BY_NAME)
    elif holder and symbol.kind is Kind.FIELD and semantics.models.orm_of(holder):
        yield Review(*place, Doubt.STORED)
    elif holder and symbol.kind not in TYPE_KINDS and not (symbol.static and document.rules.is_static):
        may_override = symbol.kind in CALLABLE_KINDS or not document.rules.is_static
        is_open = has_unread_bases(semantics, holder) and may_override and not symbol.private
        is_usual = may_override and symbol.name in document.language.checks.library_methods
        if is_open or is_usual or (is_marked_as_override(target) and not semantics.overridden(target)):
            yield Review(*place, Doubt.MAY_OVERRIDE)
    is_outer_type = symbol.kind in TYPE_KINDS and symbol.parent < 0
    if is_outer_type and document.path.endswith((".java", ".php")) and PurePosixPath(document.path).stem == symbol.name:
        yield Review(*place, Doubt.NAMES_ITS_FILE)


def _of_the_same_shape(semantics: Semantics, renamed: Sequence[Renamed]) -> Iterator[Review | None]:
    """In TypeScript, a type may stand for an interface that it does not name. Their members must then keep one name."""
    members = [each for each in renamed if isinstance(each, Definition) and _is_of_a_shape(each)]
    holders = list(filter(None, map(semantics.holder_of, members)))

    def fits(type: Definition, interface: Definition) -> bool:
        wanted = (each.definition.symbol for each in semantics.members(Instance(interface)))
        required = (each.name for each in wanted if not each.signature.partition(each.name)[2].startswith("?"))
        return interface.symbol.kind is not Kind.CLASS and all(semantics.member(Instance(type), n) for n in required)

    for other in semantics.definitions(members[0].symbol.name) if holders else ():
        holder = semantics.holder_of(other) if _is_of_a_shape(other) else None
        is_rival = holder is not None and semantics.canonical(other) not in renamed
        if holder and is_rival and any(fits(holder, each) or fits(each, holder) for each in holders):
            yield Review(
                other.document, other.symbol.line, other.symbol.column, len(other.symbol.name), Doubt.SAME_SHAPE
            )
        yield None


def _is_of_a_shape(member: Definition) -> bool:
    language, symbol = member.document.language, member.symbol
    is_structural = language is not None and language.checks.is_type_checked and not language.rules.is_static
    return is_structural and not (symbol.static or symbol.private or symbol.kind in (*TYPE_KINDS, Kind.CONSTRUCTOR))


def _beside_edits(edits: Mapping[Document, Sequence[Replacement]], old: str) -> Iterator[Mention]:
    """The word in a string on a line that is edited, which counts as a use and so gives no mention."""
    word = re.compile(rf"(?<!\w){re.escape(old)}(?!\w)")
    for document, replacements in edits.items():
        edited = {each[:2] for each in replacements}
        imports = {line for each in document.facts.imports if each.module for line in range(each.start, each.end)}
        for line in sorted({each.line for each in replacements} - imports):
            others = (each.start() for each in word.finditer(document.line(line)) if (line, each.start()) not in edited)
            strings = [column for column in others if document.lexical_at(line, column) is Lexical.STRING]
            yield from (
                Mention(
                    Relevance.CODE, document.path, line, column, len(old), Lexical.STRING, document.line(line), document
                )
                for column in strings[:1]
            )


def _in_scope(mentions: Mentions, local: Local) -> Mentions:
    """Nothing outside its function and the comment above that can mean a local."""
    function = local.document.enclosing(local.binding.line, local.binding.column)
    if function is None:
        return mentions._replace(found=[each for each in mentions.found if each.document is local.document])
    symbol = function.symbol
    start = symbol.start if symbol.doc_line < 0 else min(symbol.start, symbol.doc_line)
    return Mentions([m for m in mentions.found if m.document is local.document and start <= m.line < symbol.end])
