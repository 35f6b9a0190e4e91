"""The reasons not to rename: a bad name, one that a library has chosen, or one that would then mean two things."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from posixpath import dirname

from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_at, occurrences_of
from caretd_index.references.relatives import Relatives
from caretd_index.references.targets import name_of
from caretd_index.rename.results import Objection, Refusal, Renamed, Replacement
from caretd_index.rename.spelling import bare, is_valid
from caretd_index.semantics.facade import Local, Semantics, is_top_level
from caretd_index.semantics.values import Foreign, Instance, Site
from caretd_parsers import Language
from caretd_parsers.grammar.resolution import CallSyntax, Typing
from caretd_parsers.model.bindings import COLUMN_BITS
from caretd_parsers.model.expressions import Keyword, Member, Name, last_name, named_by
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS
from caretd_parsers.model.occurrences import Occurrence, Role


def refusal_of_name(target: Renamed, new: str) -> Refusal | None:
    """`new` is bare."""
    language, old = target.document.language, name_of(target)
    assert language
    if isinstance(target, Definition) and _is_unnamed(target, language):
        return Refusal(Objection.UNNAMED, [target])
    if not is_valid(new, language):
        return Refusal(Objection.INVALID, [target])
    has_sign = bare(old, language) != old
    if (new in language.keywords and not has_sign) or new in language.self_names:
        return Refusal(Objection.KEYWORD, [target])
    return Refusal(Objection.SAME_NAME, [target]) if new == bare(old, language) else None


def _is_unnamed(target: Definition, language: Language) -> bool:
    """It goes by a word of its declaration: `export default`, `module.exports`, an anonymous class's `new`, or `_`."""
    name = target.symbol.name
    is_export = name in ("default", "exports") and language.modules.default_exports and is_top_level(target)
    is_anonymous = target.symbol.kind in TYPE_KINDS and target.symbol.local and name in language.keywords
    return is_export or is_anonymous or (name == "_" and language.rules.is_static)


def refusal_of_family(semantics: Semantics, renamed: Sequence[Renamed]) -> Refusal | None:
    """A member that says that it overrides, and overrides none of ours, has its name from a library."""
    for member in (each for each in renamed if isinstance(each, Definition) and is_marked_as_override(each)):
        holder, language = semantics.holder_of(member), member.document.language
        if holder and language and not semantics.overridden(member):
            is_given = member.symbol.name in language.checks.plain_members | language.builtins.common
            if is_given or has_unread_bases(semantics, holder):
                return Refusal(Objection.OVERRIDES_LIBRARY, [member])
    return None


def is_marked_as_override(member: Definition) -> bool:
    symbol = member.symbol
    marks = [*map(last_name, symbol.decorators), *symbol.signature.partition(symbol.name or " ")[0].split()]
    return "override" in map(str.lower, marks)


def has_unread_bases(semantics: Semantics, type: Definition) -> bool:
    plain = type.document.language.checks.plain_bases if type.document.language else ()
    return not all(isinstance(each, Foreign) and each.name in plain for each in semantics.outer_bases(Instance(type)))


def clashes(
    relatives: Relatives, renamed: Sequence[Renamed], edits: Mapping[Document, Sequence[Replacement]], new: str
) -> Iterator[Refusal | None]:
    semantics, first = relatives.xrefs.semantics, renamed[0]
    old, home = name_of(first), first.document
    new = old.removesuffix(bare(old, home.language)) + new
    for target in renamed:
        yield from _beside_local(target, new) if isinstance(target, Local) else _beside(relatives, target, new)
    is_hidden = home.rules.typing is Typing.STRUCTURAL and not new[:1].isupper()
    for document, replacements in edits.items():
        if is_hidden and dirname(document.path) != dirname(home.path):
            yield Refusal(Objection.HIDES, [first], (document, replacements[0].line))
        places = (each for edit in replacements for each in occurrences_at(document, edit.line, edit.column))
        uses = [each for each in places if _is_bare(each)] if new in document.text else []
        for use in uses:
            yield _at_use(semantics, document, use, new)
        if isinstance(first, Definition) and is_top_level(first) and (uses or document is home):
            yield from _captured(semantics, document, new)


def _beside(relatives: Relatives, target: Definition, new: str) -> Iterator[Refusal | None]:
    semantics, document = relatives.xrefs.semantics, target.document
    rivals = [
        each
        for each in document.named(new)
        if each.parent == target.parent and each.symbol.owner == target.symbol.owner
    ]
    if holder := semantics.holder_of(target):
        types = [holder, *(yield from relatives.descendants(holder))]
        rivals += (member.definition for each in types for member in semantics.member(Instance(each), new))
    elif is_top_level(target):
        meant = semantics.meaning(document, new)
        rivals += (each for each in meant if isinstance(each, Definition))
        if statement := next((each for each in document.facts.imports if each.alias == new), None):
            yield Refusal(Objection.CLASH, (), (document, statement.start))
    yield from (Refusal(Objection.CLASH, [each]) for each in rivals if not _may_share_a_name(target, each))


def _may_share_a_name(one: Definition, other: Definition) -> bool:
    """As overloads do, and a Java method and field."""
    language, are_called = one.document.language, [each.symbol.kind in CALLABLE_KINDS for each in (one, other)]
    if all(are_called):
        is_unlike = len(one.symbol.parameters) != len(other.symbol.parameters)
        return language is not None and language.grammar.overloads and is_unlike
    return any(are_called) and one.document.rules.call_syntax is CallSyntax.METHOD


def _beside_local(target: Local, new: str) -> Iterator[Refusal]:
    """Any name inside its scope would be captured, and so would a further declaration of the same scope."""
    document, binding = target
    for other in document.facts.bindings.by_name()[new]:
        if other.declares and other.scope_end == binding.scope_end:
            yield Refusal(Objection.CLASH, [Local(document, other)])
    for each in filter(_is_bare, occurrences_of(document, new)):
        is_method = each.role is Role.CALL and document.rules.call_syntax is CallSyntax.METHOD
        if binding.scope_start <= each.line << COLUMN_BITS | each.column < binding.scope_end and not is_method:
            yield Refusal(Objection.CLASH, (), (document, each.line))


def _at_use(semantics: Semantics, document: Document, use: Occurrence, new: str) -> Refusal | None:
    """What the new name means there already."""
    role = Role.READ if use.role is Role.IMPORT else use.role
    found = semantics.resolve_expression(Site(document, use.line, use.column), Name(new), role)
    meant = semantics.resolve(document, use).definitions
    rivals = [each for each in found.definitions if not any(_may_share_a_name(own, each) for own in meant)]
    if rivals or (
        found.locals and not any(each.symbol.kind in TYPE_KINDS and document.rules.is_static for each in meant)
    ):
        return Refusal(Objection.CLASH, found.locals[:1] or rivals[:1], (document, use.line))
    is_imported = any(each.alias == new for each in document.facts.imports)
    return Refusal(Objection.CLASH, (), (document, use.line)) if is_imported else None


def _captured(semantics: Semantics, document: Document, new: str) -> Iterator[Refusal]:
    """The uses of a built-in of that name, which would come to mean the symbol."""
    for each in filter(_is_bare, occurrences_of(document, new)):
        found = semantics.resolve(document, each)
        if not (found.locals or found.definitions or each.role is Role.IMPORT):
            yield Refusal(Objection.CLASH, (), (document, each.line))


def _is_bare(occurrence: Occurrence) -> bool:
    return not isinstance(named_by(occurrence.expression), Member | Keyword)
