"""What differs between languages in how a name finds its declaration."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from caretd_parsers.model.expressions import Call
from caretd_parsers.model.facts import Kind, Symbol
from caretd_parsers.model.occurrences import Role

Type = TypeVar("Type", bound=Hashable)


class Typing(Enum):
    """How far a value's declared type says which members it has."""

    DYNAMIC = auto()  # it may have others at run time
    NOMINAL = auto()
    STRUCTURAL = auto()  # also, a type implements every interface whose methods it has


class LocalScope(Enum):
    """What makes a local name, and where it holds."""

    DECLARED = auto()  # from its declaration on
    HOISTED = auto()  # declared, and holding above its declaration too
    ASSIGNED = auto()  # there are no declarations: from its first assignment on
    FUNCTION = auto()  # an assignment anywhere makes it local to the whole function


class MemberScope(Enum):
    """Where a class's members can be named without a receiver."""

    NOWHERE = auto()
    CLASS_BODY = auto()  # and not in its methods
    METHODS = auto()


class CallSyntax(Enum):
    """What brackets after a name mean."""

    VALUE = auto()  # they call whatever the name holds
    METHOD = auto()  # they never call a variable, and a bare name is always declared or inherited
    OPTIONAL = auto()  # naming a method calls it already
    APPLY = auto()  # as OPTIONAL, and they also take an element of a collection


class Additions(Enum):
    """How code outside a type's declaration can add members to it, beyond naming it as their owner."""

    NONE = auto()
    DEFINITIONS = auto()  # a member that the type declares is defined elsewhere
    REOPENING = auto()
    EXTENSIONS = auto()  # to a library's types too


class Inheritance(NamedTuple, Generic[Type]):
    """The graph above one type."""

    bases: Callable[[Type], Sequence[Type]]  # in the order of `BaseKind`, and else of `Symbol.bases`
    symbol: Callable[[Type], Symbol]


@dataclass(frozen=True, eq=False)
class ResolutionRules:
    """A language picks one of each choice, and overrides the methods in which it differs."""

    typing: Typing = Typing.DYNAMIC
    local_scope: LocalScope = LocalScope.DECLARED
    member_scope: MemberScope = MemberScope.NOWHERE
    call_syntax: CallSyntax = CallSyntax.VALUE
    additions: Additions = Additions.NONE
    implicit_names: str = ""  # a regular expression for the members that syntax calls

    @cached_property
    def is_static(self) -> bool:
        return self.typing is not Typing.DYNAMIC

    @cached_property
    def binds_by_assignment(self) -> bool:
        return self.local_scope in (LocalScope.ASSIGNED, LocalScope.FUNCTION)

    @cached_property
    def hoists(self) -> bool:
        return self.local_scope in (LocalScope.HOISTED, LocalScope.FUNCTION)

    @cached_property
    def calls_without_brackets(self) -> bool:
        return self.call_syntax in (CallSyntax.OPTIONAL, CallSyntax.APPLY)

    def member_order(self, type: Type, inheritance: Inheritance[Type]) -> list[Type]:
        """The type and its ancestors, in the order in which a member is looked for."""
        own, *rest = order = linearised(type, inheritance.bases)
        if any(inheritance.symbol(each).base_kinds for each in order):
            return order
        return [own, *sorted(rest, key=lambda base: inheritance.symbol(base).kind is Kind.INTERFACE)]

    def overrides(self, member: Symbol, inherited: Symbol) -> bool:
        """Whether a member overrides an inherited one that it corresponds to, and does not just hide it."""
        return True

    def is_virtual(self, method: Symbol) -> bool:
        """Whether its header shows that methods like it override one another, and do not just hide."""
        return True

    def hides_overloads(self) -> bool:
        """Whether a member hides all inherited ones of its name, unless its file imports that name."""
        return False

    def may_name(self, symbol: Symbol, role: Role, call: Call | None) -> bool:
        """Whether a use of this form can mean the symbol, where symbols of several kinds may share a name."""
        return True

    def is_global(self, symbol: Symbol) -> bool:
        """Whether a top-level symbol needs no import in the files that see its own."""
        return not symbol.private

    def is_nameable(self, member: Symbol) -> bool:
        """Whether its own type has it by its name."""
        return not member.local

    def keeps_methods_apart(self) -> bool:
        """Whether a method and a field of one name are two members."""
        return self.is_static

    def inherits_constructors(self) -> bool:
        """Whether making a class that declares no constructor runs one of its base's."""
        return not self.is_static

    def is_self_the_class(self, member: Symbol) -> bool:
        """Whether `self` is the class itself inside this member."""
        return False

    def methods_see_outer_locals(self) -> bool:
        """Whether a named function can use the variables and parameters of the file or the class around it."""
        return True

    def enums_see_their_constants(self) -> bool:
        """Whether an enum's body names its constants without a receiver, though a class's body cannot."""
        return False

    def annotations_bind_assignments(self) -> bool:
        """Whether a variable's declared type holds for all that is assigned to it later."""
        return True

    def chains_super(self) -> bool:
        """Whether `super` means the next type in the receiver's member order, which may be no base of its own class."""
        return False

    def constructs_through(self, keyword: str) -> bool:
        """Whether calling this word for the own class or its base runs a constructor, as `super(1)` does."""
        return True

    def folded(self, name: str) -> str | None:
        """What all spellings of a name share, if its letter case may not matter."""
        return None

    def gives_its_receiver(self, name: str, member: Symbol) -> bool:
        """Whether a call does, which reaches this member by a name that is not its own."""
        return False

    def declared_names(self, name: str, role: Role) -> Iterable[str]:
        """The other names under which a member may be declared that this language uses as `name`."""
        return ()

    def used_names(self, symbol: Symbol, parent: Symbol | None) -> Mapping[str, str]:
        """The other names of a symbol that this language declares, each with the language that uses it."""
        return {}

    def file_of_class(self, name: str) -> str:
        """The stem of a file in another language whose top-level names may be used as members of this class."""
        return ""

    def is_called_implicitly(self, symbol: Symbol) -> bool:
        """Whether the language calls it where its name does not stand, as with an operator."""
        is_code = symbol.kind in (Kind.FUNCTION, Kind.METHOD, Kind.PROPERTY)
        return is_code and re.fullmatch(self.implicit_names, symbol.name) is not None

    def is_unscoped(self, enum: Symbol) -> bool:
        """Whether an enum's constants are visible beside it."""
        return False


def linearised(type: Type, bases_of: Callable[[Type], Sequence[Type]]) -> list[Type]:
    """Depth first from the left, but each type after all that extend it."""
    ordered: list[Type] = []
    pending, seen = [(type, False)], set()
    while pending:
        type, is_done = pending.pop()
        if is_done:
            ordered.append(type)
        elif type not in seen:
            seen.add(type)
            pending += [(type, True), *((base, False) for base in bases_of(type))]
    return ordered[::-1]
