"""Finds the declarations behind a bare name or a member. It evaluates nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.names.locals import Locals, in_scope_at
from caretd_index.semantics.names.modules import Entities, Modules
from caretd_index.semantics.names.scoping import in_scope, of_namespace
from caretd_index.semantics.symbols import Symbols, is_callable, used_names
from caretd_index.semantics.types.hierarchy import Hierarchy
from caretd_index.semantics.types.written_types import TypeScope
from caretd_index.semantics.values import BoundMember, Declared, External, Foreign, Instance, Site, Value
from caretd_parsers.grammar.resolution import Additions, MemberScope, Typing
from caretd_parsers.model.bindings import COLUMN_BITS, Origin
from caretd_parsers.model.expressions import LIST, Name, chain_of
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind
from caretd_parsers.model.occurrences import Role

_CODE_KINDS = CALLABLE_KINDS | {Kind.PROPERTY}


class Lookup:
    """Name and member lookup for one snapshot."""

    def __init__(self, modules: Modules, hierarchy: Hierarchy, symbols: Symbols, locals: Locals) -> None:
        self._modules, self._hierarchy, self._symbols, self._locals = modules, hierarchy, symbols, locals
        self._enclosing: dict[Site, Definition | None] = {}

    def enclosing(self, site: Site) -> Definition | None:
        if site not in self._enclosing:
            self._enclosing[site] = site.document.enclosing(site.line, site.column)
        return self._enclosing[site]

    def type_scope(self, site: Site) -> TypeScope:
        within = self.enclosing(site)
        if within and within.symbol.owner and site.document.rules.additions is Additions.DEFINITIONS:
            is_result = site.column is not None and site[1:] < (within.symbol.line, within.symbol.column)
            within = within.parent if is_result and not within.symbol.type_parameters else within  # `A B::c() {`
        return TypeScope(site.document, within)

    def is_on_class(self, site: Site) -> bool:
        """Whether `self` is the class itself here."""
        within = self.enclosing(site)
        return within is not None and site.document.rules.is_self_the_class(within.symbol)

    def own_instance(self, site: Site) -> Instance | None:
        type = self._hierarchy.type_around(self.enclosing(site))
        return Instance(type) if type else None

    def members(self, user: Document, holder: Value, name: str, role: Role) -> list[BoundMember]:
        """The nearest declaration, with all its overloads that are not overridden. It may have another name."""
        found = self._declared(user, holder, name, role is Role.CALL)
        is_hidden = found and found[0].definition.symbol.private and found[0].definition.document is not user
        for declared in user.rules.declared_names(name, role) if not found or is_hidden or role is Role.WRITE else ():
            members = self._hierarchy.member(holder, declared)
            if meant := [m for m in members if used_names(m.definition).get(name) == user.facts.language]:
                return meant
        return found

    def _declared(self, user: Document, holder: Value, name: str, is_called: bool) -> list[BoundMember]:
        language = user.language
        if not (language and language.rules.is_static):
            found = self._hierarchy.member(holder, name)
            is_static = isinstance(holder, Declared) or bool(
                is_called and language and language.modules.names_modules_in_full
            )
            if len(found) > 1 and user.rules.keeps_methods_apart():
                found = _of_kind(found, is_called) or found
            if fitting_side := [each for each in found if each.definition.symbol.static == is_static]:
                return fitting_side
            mixins = self._hierarchy.class_mixins(holder.definition) if isinstance(holder, Declared) else ()
            return next(filter(None, (self._hierarchy.member(each, name) for each in mixins)), found)
        groups = list(self._hierarchy.declarations_of(holder, name))
        if groups and isinstance(holder, Declared) and user.rules.additions is Additions.EXTENSIONS:
            is_called |= not any(each.definition.symbol.static for each in groups[0])  # `Pot::height` is no field
        fitting = [kept for group in groups if (kept := _of_kind(group, is_called))]
        if not fitting or language.rules.typing is Typing.STRUCTURAL:
            return groups[0] if groups else []
        if not (language.grammar.overloads and is_called):
            # In Rust, a type's own method goes before a trait's.
            return [each for each in fitting[0] if not _implements_a_trait(each.definition)] or fitting[0]
        found = fitting[0]
        if user.rules.hides_overloads() and not self._modules.imports(found[0].definition.document, name):
            return found
        for inherited in (member for group in fitting[1:] for member in group):
            if not any(self._symbols.hides(nearer.definition, inherited.definition) for nearer in found):
                found.append(inherited)
        return found

    def bare_members(self, site: Site, name: str, role: Role) -> list[BoundMember]:
        """A bare name as a member of a class around the site, in languages that allow that."""
        language, within = site.document.language, self.enclosing(site)
        if language and language.rules.member_scope is MemberScope.CLASS_BODY:
            return self._in_class_body(site, within, name)
        enum = within.parent if within and within.symbol.kind is Kind.CONSTANT else within
        is_in_enum = enum and enum.symbol.kind is Kind.ENUM and site.document.rules.enums_see_their_constants()
        if enum and is_in_enum and (constants := [each for each in enum.children if each.symbol.name == name]):
            return [BoundMember(each) for each in constants]
        if not (
            language and (language.rules.member_scope is MemberScope.METHODS or self._may_be_of_component(site, name))
        ):
            return []
        for receiver in self._receivers_of_closures(site):
            if found := self.members(site.document, receiver, name, role):
                return found
        type = self._hierarchy.type_around(within) if language.rules.member_scope is MemberScope.METHODS else None
        while type:
            found = self.members(
                site.document, Declared(type) if self.is_on_class(site) else Instance(type), name, role
            )
            if found and found[0].definition.symbol.kind is not Kind.CONSTRUCTOR:
                return found
            is_extension = within and within.symbol.owner and within.parent
            around = self._hierarchy.type_around(within.parent) if within and is_extension else None
            type, within = around or self._hierarchy.type_around(type.parent), None
        return []

    def outer(self, site: Site, name: str) -> Entities:
        """A name that is neither a local variable nor a member."""
        document, within = site.document, self.enclosing(site)
        local = [d for d in document.named(name) if d.symbol.local and d.symbol.line <= site.line and _sees(site, d)]
        # `int a::B::c() {` sees the names of the namespace `a`.
        is_apart = within and within.symbol.owner and document.rules.additions is Additions.DEFINITIONS
        home = self._hierarchy.type_around(within) if is_apart else None
        found = local[-1:] or in_scope(self._modules, document, home or within, name)
        found = self.through_inheritance(document, name, found)
        if not found and document.rules.member_scope is MemberScope.METHODS:
            return self._hierarchy.types.find(Name(name), TypeScope(document, within))
        return of_namespace(found, is_type=False) if len(found) > 1 else found

    def through_inheritance(self, document: Document, name: str, imported: Entities) -> Entities:
        """An import from a type of ours may name a member that the type only inherits."""
        language = document.language
        if not (
            language
            and language.rules.member_scope is MemberScope.METHODS
            and any(isinstance(each, External) for each in imported)
        ):
            return imported
        for statement in self._modules.imports(document, name):
            holders = self._hierarchy.types.find(chain_of(statement.module.split(".")), TypeScope(document))
            types = [Declared(each) for each in holders if isinstance(each, Definition)]
            if members := [member for type in types for member in self._hierarchy.member(type, statement.name)]:
                return [member.definition for member in members]
        return imported

    def constructors(self, type: Definition) -> list[BoundMember]:
        """Its own, or else the nearest that it inherits."""
        for instance, distance in self._hierarchy.mro(Instance(type)):
            own = (each for each in self._hierarchy.declared_by(instance.type) if each.symbol.kind is Kind.CONSTRUCTOR)
            if found := [BoundMember(constructor, instance, distance) for constructor in own]:
                return found
            if instance.type.symbol.parameters or not (
                type.document.rules.inherits_constructors() or type.symbol.name == "new"
            ):
                break
        return []

    def extensions(self, user: Document, holder: Value, name: str) -> tuple[list[BoundMember], Sequence[Definition]]:
        """What the workspace adds under this name to a type that is not its own: for certain, and perhaps."""
        language = user.language
        if not (language and language.rules.additions is Additions.EXTENSIONS):
            return [], ()
        types = [holder, *(self._hierarchy.outer_bases(holder) if isinstance(holder, Instance) else ())]
        names = {"Array" if each.name == LIST else each.name for each in types if isinstance(each, Foreign)}
        added = {
            definition: extended
            for definition in self._modules.definitions(name)
            if definition.document.language is language and (extended := _extended_by(definition))
            if not self._extends_ours(definition, extended)
        }
        # What is added to a number or a string serves no other kind of type.
        plain = {*language.builtins.strings, *(name for names in language.builtins.numbers for name in names)}
        perhaps = [each for each in added if added[each] not in plain or names & {"", *plain}]
        return [BoundMember(definition) for definition in added if added[definition] in names], perhaps

    def _may_be_of_component(self, site: Site, name: str) -> bool:
        """A template sees its script's own names first, then the component's members, then any that are global."""
        if not site.is_in_template:
            return False
        is_own = any(definition.parent is None for definition in site.document.named(name))
        return not (is_own or self._modules.imports(site.document, name))

    def _receivers_of_closures(self, site: Site) -> Iterator[Value]:
        """What `this` is in each closure around the site that has its own, as in Kotlin's `apply`."""
        for binding in self._locals.visible(site, "this"):
            if binding.declares:
                inside = Site(site.document, *divmod(binding.visible_from, 1 << COLUMN_BITS))
                yield from self._hierarchy.value_of(inside, Name("this"))

    def _extends_ours(self, addition: Definition, name: str) -> bool:
        found = self._hierarchy.types.find(Name(name), TypeScope(addition.document, addition.parent))
        return any(isinstance(entity, Definition) and entity.symbol.kind is not Kind.ALIAS for entity in found)

    def _in_class_body(self, site: Site, within: Definition | None, name: str) -> list[BoundMember]:
        if within and within.symbol.kind not in TYPE_KINDS:
            symbol = within.symbol
            body = symbol.signature_end if symbol.signature_end < symbol.end else symbol.line
            is_in_body = symbol.kind in _CODE_KINDS and site.line >= body
            within = None if is_in_body else within.parent
        members = within.children if within and within.symbol.kind in TYPE_KINDS else ()
        found = [member for member in members if member.symbol.name == name and member.symbol.line < site.line]
        if (
            within
            and found
            and any(
                binding.line > within.symbol.line and (binding.is_hoisted or binding.origin is Origin.PARAMETER)
                for binding in in_scope_at(site)
            )
        ):
            return []  # a comprehension or a lambda does not see them
        return [BoundMember(member) for member in found if site.document.enclosing(member.symbol.line) == member]


def _of_kind(members: list[BoundMember], is_called: bool) -> list[BoundMember]:
    """A field and a method may share a name."""
    return [
        member
        for member in members
        if (is_callable(member.definition) if is_called else member.definition.symbol.kind not in CALLABLE_KINDS)
    ]


def _implements_a_trait(member: Definition) -> bool:
    parent = member.parent
    return parent is not None and parent.symbol.kind is Kind.EXTENSION and bool(parent.symbol.bases)


def _extended_by(member: Definition) -> str:
    parent = member.parent
    return parent.symbol.name if parent and parent.symbol.kind is Kind.EXTENSION else member.symbol.owner


def _sees(site: Site, local_type: Definition) -> bool:
    parent = local_type.parent
    return parent is None or parent.symbol.start <= site.line < parent.symbol.end
