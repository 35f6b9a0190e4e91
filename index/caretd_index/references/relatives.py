"""One step up or down among types, and among the members that override one another."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from caretd_index.frameworks.application import Application
from caretd_index.indexing.document import Definition, extending
from caretd_index.references.aliases import add_aliases
from caretd_index.references.targets import Certainty, LibraryName
from caretd_index.references.xrefs import CrossReferences
from caretd_index.semantics.facade import Semantics
from caretd_index.semantics.values import Entity, External, Foreign, Gap, Instance
from caretd_index.workers.pacing import Sliced, at_once
from caretd_parsers.grammar.resolution import Typing
from caretd_parsers.model.facts import TYPE_KINDS, Kind

_MANY_NAMESAKES = 50  # of a member, past which its overrides are found faster from its class's subclasses


class Relative(NamedTuple):
    """A supertype, subtype or override of a symbol."""

    definition: Definition
    certainty: Certainty = Certainty.EXACT


class Relatives:
    """The type hierarchy of one snapshot."""

    def __init__(self, semantics: Semantics) -> None:
        self.xrefs, self._semantics = CrossReferences(semantics), semantics
        self._descendants: dict[Definition, list[Definition]] = {}

    @cached_property
    def application(self) -> Application:
        return Application(self._semantics)

    def subtypes(self, symbol: Definition | LibraryName) -> Iterator[Relative | None]:
        """What extends, implements or satisfies a type; or overrides or implements a member."""
        if isinstance(symbol, Definition) and symbol.document.language is None:  # a schema's
            yield from map(_linked, self.application.implementations(symbol))
            return
        if isinstance(symbol, LibraryName):
            is_member = len(symbol.path) > 1 and symbol.path[-2][:1].isupper()
            yield from self._overrides_of_library(symbol) if is_member else self._subtypes(symbol)
        elif _is_type(symbol):
            yield from self._subtypes(symbol)
            if _is_structural(symbol):
                yield from self._satisfying(symbol)
        else:
            yield from self._overrides(symbol)

    def supertypes(self, symbol: Definition) -> Iterator[Relative | None]:
        semantics = self._semantics
        yield from map(_linked, self.application.implemented(symbol))
        if not _is_type(symbol):
            yield from map(Relative, self._nearest_overridden(symbol))
            return
        yield from (Relative(base.type) for base in semantics.bases(Instance(symbol)) if isinstance(base, Instance))
        if (language := symbol.document.language) and language.rules.typing is Typing.STRUCTURAL:
            names = {member.definition.symbol.name for member in semantics.members(Instance(symbol))}
            holders = (member.parent for name in sorted(names) for member in semantics.definitions(name))
            interfaces = dict.fromkeys(holder for holder in holders if holder and _is_structural(holder))
            for interface in [*interfaces, *(each for one in interfaces for each in self._embedders(one))]:
                is_satisfied = (
                    interface != symbol and _is_structural(interface) and semantics.satisfies(symbol, interface)
                )
                yield self._satisfaction(interface, interface) if is_satisfied else None

    def library_bases_of(self, symbol: Definition) -> set[str]:
        """The names of the types outside the workspace that a type, or the type of a member, inherits from."""
        semantics = self._semantics
        type = symbol if _is_type(symbol) else semantics.holder_of(symbol)
        mro = semantics.mro(Instance(type)) if type else ()
        return {base.name for subtype, _ in mro for base in semantics.bases(subtype) if isinstance(base, Foreign)}

    def dispatch_between(self, one: Definition, other: Definition) -> bool:
        """Whether a use of one may run the other, or must be renamed with it."""
        semantics = self._semantics
        is_alike = one.symbol.name == other.symbol.name
        if _is_type(one) or _is_type(other):
            return False
        if other in semantics.overridden(one) or one in semantics.overridden(other):
            return True
        return is_alike and any(
            self._implements_through_a_subtype(*pair, other) for pair in ((one, other), (other, one))
        )

    def super_may_reach(self, caller: Definition, meant: Definition | None, member: Definition) -> bool:
        """Whether `member` matters to a call through `super` in the class `caller`, which resolves to `meant`."""
        semantics = self._semantics
        if meant and member in semantics.overridden(meant):
            return True
        holder = semantics.holder_of(member)
        if holder is None or holder == caller or not caller.document.rules.chains_super():
            return False
        orders = ([base.type for base, _ in semantics.mro(Instance(each))] for each in self._embedders(caller))
        return any(holder in order[order.index(caller) :] for order in orders if caller in order)

    def descendants(self, type: Definition) -> Sliced[list[Definition]]:
        """All that inherit from it by naming it, at any distance."""
        if type not in self._descendants:
            found, seen = [type], {type}
            for each in found:
                for subtype in self._subtypes(each):
                    if subtype and subtype.definition not in seen:
                        found.append(subtype.definition)
                        seen.add(subtype.definition)
                    yield None
            self._descendants[type] = found[1:]
        return self._descendants[type]

    def _subtypes(self, type: Definition | LibraryName) -> Iterator[Relative | None]:
        semantics = self._semantics

        def is_it(entity: Entity) -> bool:
            if isinstance(type, LibraryName):
                return isinstance(entity, External) and type.matches(entity.path)
            return isinstance(entity, Definition) and semantics.canonical(entity) == semantics.canonical(type)

        names = [type.path[-1] if isinstance(type, LibraryName) else type.symbol.name]
        yield from add_aliases(semantics, names, is_it)
        own = None if isinstance(type, LibraryName) else semantics.canonical(type).id
        for name, document in [(n, each) for n in names for each in semantics.snapshot.declaring(extending(n))]:
            for base in (yield from self.xrefs.bases(document, name)):
                found = base.resolved
                is_meant = own in found.symbols or any(is_it(External(path)) for path in found.external)
                may_be_meant = found.gap and not found.symbols and name == names[0] and base.subtype != own
                subtype = semantics.snapshot.definition(base.subtype) if is_meant or may_be_meant else None
                if subtype and (is_meant or _may_extend(subtype, type)):
                    yield Relative(
                        subtype, Certainty.EXACT if is_meant and len(found.symbols) < 2 else Certainty.POSSIBLE
                    )
            yield None

    def _satisfying(self, interface: Definition) -> Iterator[Relative | None]:
        """Whatever satisfies it has its rarest method, or embeds something that has."""
        semantics = self._semantics
        names = [member.definition.symbol.name for member in semantics.members(Instance(interface))]
        rarest = min(names, key=semantics.snapshot.namesakes, default="")
        for holder in dict.fromkeys(filter(None, map(semantics.holder_of, semantics.definitions(rarest)))):
            for type in (holder, *self._embedders(holder)):
                is_satisfied = type != interface and semantics.satisfies(type, interface)
                yield self._satisfaction(type, interface) if is_satisfied else None

    def _satisfaction(self, found: Definition, interface: Definition) -> Relative:
        """An interface that embeds a library's has methods that we cannot check."""
        return Relative(found, Certainty.POSSIBLE if self.library_bases_of(interface) else Certainty.EXACT)

    def _embedders(self, type: Definition) -> list[Definition]:
        return at_once(self.descendants(type))

    def _overrides(self, member: Definition) -> Iterator[Relative | None]:
        semantics = self._semantics
        names = [member.symbol.name, *semantics.other_cases(member.document, member.symbol.name)]
        names += (name for name, user in semantics.used_names(member).items() if user != member.document.facts.language)
        holder = semantics.holder_of(member)
        is_inherited_by_name = member.document.rules.typing is not Typing.STRUCTURAL
        is_common = semantics.snapshot.namesakes(member.symbol.name) > _MANY_NAMESAKES
        if holder and holder.symbol.kind is Kind.CLASS and is_inherited_by_name and is_common:
            below = yield from self.descendants(holder)
            found = [each for type in below for each in semantics.declared_by(type) if each.symbol.name in names]
        else:
            found = [each for name in names for each in semantics.definitions(name)]
        for other in dict.fromkeys(map(semantics.canonical, found)):
            is_override = member in self._nearest_overridden(other) or (
                other.symbol.name == member.symbol.name
                and member not in semantics.overridden(other)
                and self._implements_through_a_subtype(other, member, member)
            )
            yield Relative(other) if is_override else None

    def _overrides_of_library(self, member: LibraryName) -> Iterator[Relative | None]:
        for other in self._semantics.definitions(member.path[-1]):
            is_override = not _is_type(other) and member.path[-2] in self.library_bases_of(other)
            yield Relative(other) if is_override and not self._semantics.overridden(other) else None

    def _nearest_overridden(self, member: Definition) -> list[Definition]:
        semantics, language = self._semantics, member.document.language
        overridden = semantics.overridden(member)
        if language and language.rules.typing is Typing.STRUCTURAL:  # two interfaces may each satisfy the other
            return list(overridden)
        further = {each for nearer in overridden for each in semantics.overridden(nearer)}
        return [each for each in overridden if each not in further]

    def _implements_through_a_subtype(self, method: Definition, declared: Definition, fixed: Definition) -> bool:
        """As when `class C extends A implements I` leaves `I`'s method to `A`.

        `fixed` is the one of the two that many calls share, so its type's descendants are searched.
        """
        semantics = self._semantics
        interface, holder = declared.parent, semantics.holder_of(method)
        if not (interface and holder and interface.symbol.kind is Kind.INTERFACE and holder.symbol.kind is Kind.CLASS):
            return False
        if not semantics.corresponds(method, declared):
            return False
        is_nominal = not _is_structural(interface)
        for subtype in map(Instance, self._embedders(interface if fixed == declared and is_nominal else holder)):
            if any(found.definition == method for found in semantics.member(subtype, method.symbol.name)):
                is_named = any(base.type == interface for base, _ in semantics.mro(subtype))
                if is_named or (not is_nominal and semantics.satisfies(subtype.type, interface)):
                    return True
        return False


def _linked(found: tuple[Definition, Gap | None]) -> Relative:
    return Relative(found[0], Certainty.POSSIBLE if found[1] else Certainty.EXACT)


def _is_type(definition: Definition) -> bool:
    symbol = definition.symbol
    is_table = symbol.kind in (Kind.VARIABLE, Kind.CONSTANT, Kind.NAMESPACE) and definition.parent is None
    return symbol.kind in TYPE_KINDS or is_table


def _is_structural(type: Definition) -> bool:
    language = type.document.language
    return type.symbol.kind is Kind.INTERFACE and language is not None and language.rules.typing is Typing.STRUCTURAL


def _may_extend(subtype: Definition, base: Definition | LibraryName) -> bool:
    one, other = subtype.document.language, None if isinstance(base, LibraryName) else base.document.language
    return other is None or (one is not None and one.family == other.family)
