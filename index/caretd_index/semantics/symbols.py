"""How declarations relate: which of them are one symbol, and which override or implement another."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from posixpath import dirname

from caretd_index.indexing.document import Definition
from caretd_index.semantics.memo import Memo
from caretd_index.semantics.names.modules import Modules
from caretd_index.semantics.types.hierarchy import Hierarchy, are_one, is_in_extension, may_reopen
from caretd_index.semantics.types.written_types import TypeScope
from caretd_index.semantics.values import BoundMember, Instance
from caretd_parsers.grammar.resolution import Additions, CallSyntax, Typing
from caretd_parsers.model.expressions import Expression, Generic, Required, last_name, names_in
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind, Symbol
from caretd_parsers.model.occurrences import Role

_ONLY_TYPES = (Kind.INTERFACE, Kind.ALIAS)


class Symbols:
    """Relates the declarations of one snapshot."""

    def __init__(self, modules: Modules, hierarchy: Hierarchy, memo: Memo) -> None:
        self._modules, self._hierarchy, self._memo = modules, hierarchy, memo

    def canonical(self, definition: Definition) -> Definition:
        """The one declaration that stands for all of a symbol's: its prototype, its getter, its first assignment."""
        self._memo.reads.add(definition.symbol.name)
        return self._memo.plain(("canonical", definition), lambda: next(self._same_symbol(definition), definition))

    def in_twins(self, definition: Definition) -> list[Definition]:
        """Its namesakes in its own file, and in the `x.js` or `x.d.ts` beside that."""
        document = definition.document
        paths = (
            document.language.modules.twins(document.path) if document.language and not document.root.is_library else ()
        )
        files = [each for each in map(self._modules.snapshot.document, paths) if each] or [document]
        return [other for file in files for other in file.named(definition.symbol.name)]

    def overridden(self, member: Definition) -> Sequence[Definition]:
        """The members that it overrides or implements, nearest first."""
        found = self._find_overridden(member)
        return self._memo.plain(("overridden", member), lambda: list(dict.fromkeys(map(self.canonical, found))))

    def corresponds(self, member: Definition, other: Definition) -> bool:
        """Whether one of two members of the same name could override the other."""
        one, two, language = member.symbol, other.symbol, member.document.language
        if Kind.CONSTRUCTOR in (one.kind, two.kind) or one.kind in TYPE_KINDS or two.kind in TYPE_KINDS:
            return one.kind is two.kind is Kind.ALIAS  # an associated type
        if language is None or not language.rules.is_static:
            return True
        if not language.grammar.overloads:
            return is_callable(member) == is_callable(other)
        if one.static or two.static or len(one.parameters) != len(two.parameters):
            return False
        if is_callable(member) != is_callable(other):
            return False
        pairs = list(zip(one.parameters, two.parameters, strict=True))
        unlike = ((a.type, b.type) for a, b in pairs if last_name(a.type) != last_name(b.type))
        has_same_labels = all(a.label == b.label for a, b in pairs)
        return has_same_labels and all(self._is_open(a, member) or self._is_open(b, other) for a, b in unlike)

    def hides(self, member: Definition, inherited: Definition) -> bool:
        """By overriding it, or as a static method with the same parameters."""
        is_static = member.symbol.static and inherited.symbol.static
        return _same_parameters(member.symbol, inherited.symbol) if is_static else self.corresponds(member, inherited)

    def satisfies(self, type: Definition, interface: Definition) -> bool:
        """Whether it has every method of a Go interface."""
        wanted = [member.definition for member in self._hierarchy.members(Instance(interface))]
        return bool(wanted) and all(
            any(
                _same_shape(own.definition.symbol, method.symbol)
                for own in self._hierarchy.member(Instance(type), method.symbol.name)
            )
            for method in wanted
        )

    def interfaces_with(self, name: str) -> Iterator[Definition]:
        for definition in self._modules.definitions(name):
            parent, language = definition.parent, definition.document.language
            if (
                parent
                and parent.symbol.kind is Kind.INTERFACE
                and language
                and language.rules.typing is Typing.STRUCTURAL
            ):
                yield parent

    def _is_open(self, type: Expression | None, within: Definition) -> bool:
        """A type parameter, or an alias that may name the other's type."""
        name = last_name(type.arguments[0] if isinstance(type, Generic) and not last_name(type).isalpha() else type)
        if self._hierarchy.types.bound_of(name, within):
            return True
        meant = self._hierarchy.types.find(type, TypeScope(within.document, within))
        return any(isinstance(entity, Definition) and entity.symbol.kind is Kind.ALIAS for entity in meant)

    def _find_overridden(self, member: Definition) -> Iterator[Definition]:
        holder, name, language = self._hierarchy.holder_of(member), member.symbol.name, member.document.language
        if language is None:
            return
        if language.rules.typing is Typing.STRUCTURAL:
            interfaces = (
                each
                for each in self.interfaces_with(name)
                if holder and each != holder and self.satisfies(holder, each)
            )
            yield from (child for each in interfaces for child in each.children if child.symbol.name == name)
            return
        inherited: list[BoundMember] = []
        parent = member.parent
        if parent and parent.symbol.kind is Kind.EXTENSION and language.modules.implicit_modules:
            # In Rust only the block says which trait is meant, and the type may be anyone's.
            scope = TypeScope(parent.document, parent)
            traits = (trait for base in parent.symbol.bases for trait in self._hierarchy.types.read(base, scope))
            inherited = [found for trait in traits for found in self._hierarchy.member(trait, name)]
        elif holder:
            groups = self._hierarchy.declarations_of(Instance(holder), name)
            # A constant's body overrides its enum's members, and a protocol's extension the protocol's.
            is_default = holder.symbol.kind is Kind.INTERFACE and is_in_extension(member)
            is_below = is_default or (parent is not None and parent.symbol.kind is Kind.CONSTANT)
            above = (each for group in groups for each in group if each.distance or is_below)
            inherited = [each for each in above if not _is_bound_statically(each)]
            for declared in language.rules.declared_names(name, Role.CALL):  # a getter for a Kotlin property
                others = (each.definition for each in self._hierarchy.member(Instance(holder), declared))
                yield from (d for d in others if d.document.language is not language and name in used_names(d))
            if holder.symbol.kind not in TYPE_KINDS and holder.symbol.type:  # an object literal of a declared type
                types = self._hierarchy.types.read(holder.symbol.type, TypeScope(holder.document, holder))
                inherited += [found for type in types for found in self._hierarchy.member(type, name)]
            is_virtual = any(
                language.rules.is_virtual(each.symbol) for each in (member, *(m.definition for m in inherited))
            )
            inherited = inherited if is_virtual or self._hierarchy.outer_bases(Instance(holder)) else []
        yield from (
            found.definition
            for found in inherited
            if found.definition != member and self.corresponds(member, found.definition)
            if language.rules.overrides(member.symbol, found.definition.symbol)
        )

    def _same_symbol(self, definition: Definition) -> Iterator[Definition]:
        """The declarations of one symbol, the canonical one first."""
        document, symbol, language = definition.document, definition.symbol, definition.document.language
        if language is None or not language.rules.is_nameable(symbol):
            return
        if may_reopen(definition):
            yield from (other for other in self._modules.definitions(symbol.name) if are_one(definition, other))
        others = self.in_twins(definition)
        if language.rules.additions is Additions.DEFINITIONS:
            yield from self._declared_ahead(definition)
        elif (
            language.rules.typing is Typing.STRUCTURAL and symbol.name != "init"
        ):  # files for different systems, by build tags
            beside = self._modules.definitions(symbol.name)
            home = dirname(document.path), document.facts.package
            others = [d for d in beside if (dirname(d.document.path), d.document.facts.package) == home]
        elif language.rules.is_static and (
            may_reopen(definition) or (definition.parent and _has_parts(definition.parent))
        ):
            beside = self._modules.definitions(symbol.name)
            others = [
                d for d in beside if d.document.facts.package == document.facts.package and _has_parts(d.parent or d)
            ]
        for other in others or [definition]:
            is_apart = other.document is document and other.symbol.parent != symbol.parent
            if (is_apart and language.rules.additions is not Additions.DEFINITIONS) or not _are_alike(
                symbol, other.symbol, language.rules.keeps_methods_apart()
            ):
                continue
            if not language.grammar.overloads or (
                _same_parameters(symbol, other.symbol) and language.rules.is_nameable(other.symbol)
            ):
                yield other

    def _declared_ahead(self, definition: Definition) -> Sequence[Definition]:
        """The declarations in C's headers, in its class and in its own file."""
        document, symbol = definition.document, definition.symbol
        starred, is_hidden = self._modules.starred, symbol.private and symbol.parent < 0
        visible = [
            other for each in (document, *(() if is_hidden else starred(document))) for other in each.named(symbol.name)
        ]
        if len(visible) > 1:  # a header includes fewer files than those that include it
            visible.sort(
                key=lambda other: (bool(other.symbol.owner), len(starred(other.document)), other.document.path)
            )
        if symbol.kind in TYPE_KINDS:  # a template's specialisations too
            return [
                d for d in visible if d.symbol.kind in TYPE_KINDS and d.symbol.qualified_name == symbol.qualified_name
            ]
        found = [other for other in visible if _are_alike(symbol, other.symbol, True)]
        if symbol.owner and (holder := self._hierarchy.holder_of(definition)):
            found[:0] = (member.definition for member in self._hierarchy.member(Instance(holder), symbol.name))
        if not (document.language and document.language.grammar.overloads):
            return found
        # The two may spell a type in different ways, so the number of parameters is enough where it leaves no choice.
        rivals = [other for other in dict.fromkeys(found) if len(other.symbol.parameters) == len(symbol.parameters)]
        is_pair = len(rivals) == 2 and rivals[1] == definition and rivals[0].symbol.is_abstract > symbol.is_abstract
        is_pair = is_pair and bool(symbol.owner or rivals[0].document is not document)
        return rivals if is_pair else [other for other in found if _same_parameters(symbol, other.symbol)]


def used_names(definition: Definition) -> Mapping[str, str]:
    parent = definition.parent
    return definition.document.rules.used_names(definition.symbol, parent.symbol if parent else None)


def is_callable(definition: Definition) -> bool:
    """A component of a Java record is its own accessor, unless the record declares one."""
    symbol, document = definition.symbol, definition.document
    if symbol.kind is not Kind.FIELD or document.rules.call_syntax is not CallSyntax.METHOD:
        return symbol.kind in CALLABLE_KINDS
    record, namesakes = definition.parent, (each for each in document.named(symbol.name) if each != definition)
    is_component = record is not None and any(each.name == symbol.name for each in record.symbol.parameters)
    return is_component and not any(each.parent == record and not each.symbol.parameters for each in namesakes)


def _is_bound_statically(member: BoundMember) -> bool:
    """Nothing overrides what an extension adds to a protocol."""
    is_of_interface = member.holder is not None and member.holder.type.symbol.kind is Kind.INTERFACE
    return is_of_interface and is_in_extension(member.definition)


def _has_parts(definition: Definition) -> bool:
    return definition.symbol.kind is not Kind.NAMESPACE and may_reopen(definition)


def _are_alike(one: Symbol, other: Symbol, has_closed_types: bool) -> bool:
    if one.qualified_name != other.qualified_name or Kind.EXTENSION in (one.kind, other.kind) or other.local:
        return False
    if isinstance(one.value, Required) and one.value != other.value:  # modules whose full names differ
        return False
    if has_closed_types and not (one.signature.startswith("#") and other.signature.startswith("#")):  # two macros
        are_callable = one.kind in CALLABLE_KINDS, other.kind in CALLABLE_KINDS
        are_types = one.kind in TYPE_KINDS, other.kind in TYPE_KINDS
        same_arity = len(one.type_parameters) == len(other.type_parameters)
        return are_callable[0] == are_callable[1] and are_types[0] == are_types[1] and same_arity
    return (one.kind in _ONLY_TYPES) == (other.kind in _ONLY_TYPES) and one.static == other.static


def _same_parameters(one: Symbol, other: Symbol) -> bool:
    def shape(symbol: Symbol) -> list[tuple[str, bool, str, tuple[str, ...]]]:
        return [(p.label, p.variadic, last_name(p.type), _argument_names(p.type)) for p in symbol.parameters]

    return one.kind not in CALLABLE_KINDS or shape(one) == shape(other)


def _argument_names(type: Expression | None) -> tuple[str, ...]:
    return tuple(last_name(argument) for argument in type.arguments) if isinstance(type, Generic) else ()


def _same_shape(method: Symbol, wanted: Symbol) -> bool:
    """By the last names of their types, since each package qualifies them in its own way."""

    def shape(symbol: Symbol) -> list[tuple[str, int]]:
        types = [symbol.type, *(parameter.type for parameter in symbol.parameters)]
        return [(last_name(type), len(_argument_names(type))) for type in types]

    is_generic = any(
        len(name) == 1
        for symbol in (method, wanted)
        for type in (symbol.type, *(p.type for p in symbol.parameters))
        for name in names_in(type)
    )
    fits = len(method.parameters) == len(wanted.parameters) if is_generic else shape(method) == shape(wanted)
    return method.kind in CALLABLE_KINDS and fits
