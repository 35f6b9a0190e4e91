"""What a type inherits, and which members it has."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import repeat
from operator import attrgetter, itemgetter
from weakref import proxy

from caretd_index.indexing.document import Definition, adding_to, owned_by, spelt_like
from caretd_index.semantics.memo import Memo
from caretd_index.semantics.names.modules import Entities, Modules
from caretd_index.semantics.types.written_types import TOO_DEEP, TypeScope, WrittenTypes
from caretd_index.semantics.values import BoundMember, Declared, Entity, Instance, Module, Site, Value, Values
from caretd_parsers.grammar.resolution import Additions, Inheritance
from caretd_parsers.model.expressions import Expression, Member, Name, Qualifier, Required, chain_of, names_in, path_of
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, BaseKind, Kind

Mro = Sequence[tuple[Instance, int]]

_SYMBOL = attrgetter("symbol")
_AFTER_MIXINS = (BaseKind.EXTENDED, BaseKind.IMPLEMENTED)
_IN_PARTS = frozenset({"partial", "expect", "actual"})  # in C#, and for each of Kotlin's platforms


class Hierarchy:
    """The bases and members of the types in one snapshot."""

    def __init__(
        self,
        modules: Modules,
        memo: Memo,
        value_of: Callable[[Site, Expression | None], Values],
    ) -> None:
        self.types = WrittenTypes(modules, memo, proxy(self))  # a cycle would wait for the collector
        self.value_of = value_of
        self._modules, self._memo = modules, memo

    def member(self, value: Value, name: str) -> list[BoundMember]:
        """The nearest declaration of a member, with the overloads beside it."""
        return next(self.declarations_of(value, name), [])

    def declarations_of(self, value: Value, name: str) -> Iterator[list[BoundMember]]:
        """Those of each type that has any, nearest first."""
        if isinstance(value, Declared) and value.definition.symbol.kind is Kind.NAMESPACE:
            if inside := self._in_namespace(value.definition, name):
                yield [BoundMember(definition) for definition in inside]
            return
        self._memo.reads.add(name)
        excluded, required, has_mixins = set[Value](), list[list[BoundMember]](), False
        for holder, distance in self._holders(value):
            type = holder.type
            has_mixins = has_mixins or bool(type.symbol.base_kinds)
            for member in (member for member in type.symbol.excluded if member.name == name):
                excluded.update(self.types.read(member.base, TypeScope(type.document, type)))
            if not (found := self._named_in(type, name)) or (excluded and Instance(type) in excluded):
                continue
            group = [BoundMember(definition, holder, distance) for definition in found]
            if type.symbol.kind is not Kind.INTERFACE:
                yield group
            elif has_mixins and distance and all(each.symbol.is_abstract for each in found):
                required.append(group)  # what a mixin only requires, a type further up may give
            else:  # a protocol's own requirement goes first, and for a type that adopts it, its default
                defaults = [member for member in group if is_in_extension(member.definition)]
                groups = [member for member in group if member not in defaults], defaults
                yield from filter(None, reversed(groups) if distance else groups)
        yield from required

    def class_mixins(self, type: Definition) -> list[Value]:
        """What gives members to the class itself, nearest first."""
        bases = (each for holder, _ in self.mro(Instance(type)) for each in reversed(self._kinds_of_bases(holder)))
        return [base for base, kind in bases if kind is BaseKind.CLASS_MIXIN]

    def members(self, value: Value) -> Iterator[BoundMember]:
        """Every member, nearest first. One that is overridden is left out, but an overload is not."""
        if isinstance(value, Module):
            yield from map(BoundMember, self._modules.exports(value))
        seen: dict[tuple[str, int], Instance] = {}
        for holder, distance in self._holders(value):
            for name, definitions in self._own_members(holder.type).items():
                for definition in definitions:
                    if seen.setdefault((name, len(definition.symbol.parameters)), holder) is holder:
                        yield BoundMember(definition, holder, distance)

    def has_members(self, definition: Definition) -> bool:
        """As an object literal does, or a table or an alias that functions are declared on."""
        symbol = definition.symbol
        if symbol.kind is Kind.ALIAS:
            return bool(symbol.bases or self._own_members(definition))
        has_children = any(not child.symbol.local for child in definition.children)
        return bool(has_children or symbol.bases or definition.document.named(owned_by(symbol.name)))

    def declared_by(self, type: Definition) -> list[Definition]:
        """A type's members, without those that it inherits."""
        return [definition for definitions in self._own_members(type).values() for definition in definitions]

    def mro(self, instance: Instance) -> Mro:
        """The instance and all that it inherits from, nearest first, each with its distance."""
        alone: Mro = [(instance, 0)]
        return self._memo.get(("mro", instance), partial(self._mro, instance), alone, alone)

    def bases(self, instance: Instance, only: BaseKind | None = None) -> Values:
        return tuple([base for base, kind in self._kinds_of_bases(instance) if only in (None, kind)])

    def outer_bases(self, instance: Instance) -> list[Value]:
        """The bases in its MRO that are not ours, or not known."""
        bases = (base for subtype, _ in self.mro(instance) for base in self.bases(subtype))
        return [base for base in bases if not isinstance(base, Instance)]

    def scope_of(self, member: BoundMember, subject: Instance | None = None) -> TypeScope:
        given = self.given_by(member.holder)
        if member.holder and (block := member.definition.parent) and block.symbol.kind is Kind.EXTENSION:
            names = [*names_in(block.symbol.type)][1:]  # `impl<U> Box<U>` has its own names for the parameters
            given |= dict(zip(names, member.holder.arguments, strict=False))
        if subject:
            given["Self"] = (subject,)
        return TypeScope(member.definition.document, member.definition, given)

    def given_by(self, instance: Instance | None) -> dict[str, Values]:
        if instance is None or not instance.arguments:
            return {}
        names = (parameter.name for parameter in instance.type.symbol.type_parameters)
        return dict(zip(names, instance.arguments, strict=False))

    def type_around(self, definition: Definition | None) -> Definition | None:
        """The type whose instance is `self` inside this symbol."""
        while definition:
            symbol = definition.symbol
            if symbol.kind in TYPE_KINDS:
                return definition
            if name := symbol.name if symbol.kind is Kind.EXTENSION else _receiver_of(definition):
                return next((each for each in self._added_to(definition, name) if isinstance(each, Definition)), None)
            parent = definition.parent
            if parent and parent.symbol.kind in (Kind.VARIABLE, Kind.CONSTANT):  # an object literal, or an enum's
                enum = parent.parent if parent.parent and parent.parent.symbol.kind is Kind.ENUM else None
                return enum if enum and symbol.kind in CALLABLE_KINDS else parent
            definition = parent
        return None

    def holder_of(self, member: Definition) -> Definition | None:
        """The type that it is a member of."""
        parent = member.parent
        if member.symbol.kind in TYPE_KINDS:
            return parent if parent and parent.symbol.kind in TYPE_KINDS else None
        is_member = member.symbol.owner or (parent and parent.symbol.kind is not Kind.NAMESPACE)
        return self.type_around(member) if is_member else None

    def parts_of(self, type: Definition) -> Sequence[Definition]:
        """A type's declaration, and the blocks that add to it."""
        alone: Sequence[Definition] = [type]
        return self._memo.get(("parts", type), partial(self._parts_of, type), alone, alone)

    def _holders(self, value: Value) -> Mro:
        if isinstance(value, Declared) and value.definition.symbol.kind not in (Kind.METHOD, Kind.CONSTRUCTOR):
            return self.mro(Instance(value.definition))
        return self.mro(value) if isinstance(value, Instance) else ()

    def _mro(self, instance: Instance) -> Mro:
        mro, seen, bases = [(instance, 0)], {instance.type}, dict[Definition, list[Definition]]()
        prepended: list[tuple[Definition, Definition]] = []
        for subtype, distance in mro:
            written = self._kinds_of_bases(subtype)
            mixins = sorted((each for each in reversed(written) if each[1] <= BaseKind.MIXIN), key=itemgetter(1))
            bases[subtype.type] = []
            for base, kind in (*mixins, *(each for each in written if each[1] in _AFTER_MIXINS)):
                if isinstance(base, Instance):
                    bases[subtype.type].append(base.type)
                    prepended += [(base.type, subtype.type)] * (kind is BaseKind.PREPENDED)
                    mro += [(base, distance + 1)] * (base.type not in seen)
                    seen.add(base.type)
        if len(mro) == 1:
            return mro
        order = instance.type.document.rules.member_order(instance.type, Inheritance(bases.__getitem__, _SYMBOL))
        for mixin, type in prepended:
            order.remove(mixin)
            order.insert(order.index(type) if type in order else 0, mixin)
        entries = {entry[0].type: entry for entry in mro}
        return [entries[type] for type in order]

    def _kinds_of_bases(self, instance: Instance) -> Sequence[tuple[Value, BaseKind]]:
        too_deep: Sequence[tuple[Value, BaseKind]] = [(TOO_DEEP[0], BaseKind.EXTENDED)]
        return self._memo.get(("bases", instance), partial(self._bases, instance), (), too_deep)

    def _bases(self, instance: Instance) -> Sequence[tuple[Value, BaseKind]]:
        given = self.given_by(instance)
        return [
            (base, kind)
            for part in self.parts_of(instance.type)
            for written, kind in zip(
                part.symbol.bases, part.symbol.base_kinds or repeat(BaseKind.EXTENDED), strict=False
            )
            for base in self._base(written, TypeScope(part.document, part, given))
        ]

    def _named_in(self, type: Definition, name: str) -> list[Definition]:
        """Its own members of this name, or else its methods of this name in another letter case."""
        members, document = self._own_members(type), type.document
        if (found := members.get(name)) or not (folded := document.rules.folded(name)):
            return found or []
        self._memo.reads.add(spelt_like(folded))
        others = (each for other in members if document.rules.folded(other) == folded for each in members[other])
        return [each for each in others if each.symbol.kind in CALLABLE_KINDS]

    def _base(self, written: Expression, scope: TypeScope) -> Values:
        if isinstance(written, Required):
            return tuple(Instance(v.definition) for v in self.value_of(scope.site, written) if isinstance(v, Declared))
        # A Ruby module is a namespace and a mixin at once.
        values = [Instance(v.definition) if isinstance(v, Declared) else v for v in self.types.read(written, scope)]
        return tuple(value for value in values if not (isinstance(value, Instance) and value.type == scope.within))

    def _own_members(self, type: Definition) -> dict[str, list[Definition]]:
        return self._memo.get(("members", type), partial(self._find_members, type), {}, {})

    def _find_members(self, type: Definition) -> dict[str, list[Definition]]:
        members: dict[str, list[Definition]] = {}
        for definition in (child for part in self.parts_of(type) for child in part.children):
            if definition.document.rules.is_nameable(definition.symbol):
                members.setdefault(definition.symbol.name, []).append(definition)
            if definition.symbol.kind is Kind.ENUM and definition.document.rules.is_unscoped(definition.symbol):
                members |= {constant.symbol.name: [constant] for constant in definition.children}
        language = type.document.language
        declared = set(members) if language and language.rules.additions is Additions.DEFINITIONS else ()
        for definition in self._declared_outside(type, owned_by(type.symbol.name)):
            if definition.symbol.name not in declared:  # the body of a method that its class declares
                members.setdefault(definition.symbol.name, []).append(definition)
        return members

    def _in_namespace(self, namespace: Definition, name: str) -> list[Definition]:
        """By the member's name, since thousands of files may reopen one namespace."""
        if not may_reopen(namespace):
            self._memo.reads.add(name)
            own = [definition for definition in namespace.document.named(name) if definition.parent == namespace]
            own = [definition for definition in own if definition.symbol.kind is not Kind.EXTENSION]
            passed = self._modules.imported(namespace.document, self._modules.imports(namespace.document, name))
            return own or [entity for entity in passed if isinstance(entity, Definition)]
        joined = f"{namespace.symbol.name}::{name}"  # `class Outer::Inner` and `namespace a::b` are named by their ends
        return [
            definition
            for definition in self._modules.definitions(name)
            if _lies_in(definition, namespace)
            or any(word.endswith(joined) for word in definition.symbol.signature.split()[:2])
        ]

    def _parts_of(self, type: Definition) -> Sequence[Definition]:
        name = type.symbol.name
        namesakes = self._modules.definitions(name) if may_reopen(type) else type.document.named(name)
        reopened = (other for other in namesakes if other != type and are_one(type, other))
        return [type, *reopened, *self._declared_outside(type, adding_to(name))]

    def _declared_outside(self, type: Definition, key: str) -> list[Definition]:
        document = type.document
        return [
            definition
            for definition in (document.named(key) if document.root.is_library else self._modules.definitions(key))
            if any(_is_part_of(type, entity) for entity in self._added_to(definition, type.symbol.name))
        ]

    def _added_to(self, addition: Definition, name: str) -> Entities:
        """The type that an extension, or a member declared outside, calls `name`."""
        symbol = addition.symbol
        written = (symbol.type if symbol.kind is Kind.EXTENSION else _qualifier_of(addition)) or Name(name)
        find = partial(self.types.find, written, TypeScope(addition.document, addition.parent))
        return self._memo.get(("added to", addition.document, addition.parent, written), find, (), ())


def is_in_extension(member: Definition) -> bool:
    parent = member.parent
    return parent is not None and parent.symbol.kind is Kind.EXTENSION


def may_reopen(definition: Definition) -> bool:
    """Whether other files may add to it under the same header."""
    symbol, language = definition.symbol, definition.document.language
    if symbol.kind is Kind.NAMESPACE:
        return language is not None and language.modules.global_types
    if language and language.rules.additions is Additions.REOPENING:
        return symbol.kind in TYPE_KINDS
    return not _IN_PARTS.isdisjoint(symbol.signature.partition(symbol.name or " ")[0].split())


def are_one(one: Definition, other: Definition) -> bool:
    """Whether two blocks belong to the same namespace, partial class or merged interface."""
    first, second = one.symbol, other.symbol
    if first.name != second.name or one.document.facts.package != other.document.facts.package:
        return False
    if may_reopen(one) and may_reopen(other):
        is_namespace = Kind.NAMESPACE in (first.kind, second.kind)
        are_types = first.kind in TYPE_KINDS and second.kind in TYPE_KINDS
        return is_namespace or (are_types and _name_in_package(one) == _name_in_package(other))
    is_beside = one.document is other.document and first.parent == second.parent
    return is_beside and first.kind is second.kind is Kind.INTERFACE and first.type_parameters == second.type_parameters


def _is_part_of(type: Definition, entity: Entity) -> bool:
    return entity == type or (isinstance(entity, Definition) and are_one(type, entity))


def _name_in_package(definition: Definition) -> str:
    """C# writes a namespace as a block or as a header."""
    return definition.symbol.qualified_name.removeprefix(f"{definition.document.facts.package}.")


def _lies_in(definition: Definition, namespace: Definition) -> bool:
    parent = definition.parent
    if parent and parent.symbol.kind is Kind.ENUM and parent.document.rules.is_unscoped(parent.symbol):
        parent = parent.parent
    return parent is not None and are_one(namespace, parent) and not definition.symbol.owner


def _qualifier_of(member: Definition) -> Expression | None:
    """The `a::B` of `void a::B::c() {`."""
    symbol, occurrences = member.symbol, member.document.facts.occurrences
    if member.document.rules.additions is Additions.DEFINITIONS:
        for _, column, _, _, named in map(
            occurrences.unpacked, occurrences.between(symbol.line, symbol.line + 1).tolist()
        ):
            if column == symbol.column and isinstance(named, Member) and isinstance(named.base, Qualifier):
                return chain_of(path_of(named.base.path))
    return None


def _receiver_of(definition: Definition) -> str:
    """C#'s extension methods have an owner, but stay static members of the class around them."""
    return "" if definition.symbol.static and definition.parent else definition.symbol.owner
