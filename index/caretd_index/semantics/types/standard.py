"""The standard library's declarations behind values that are otherwise known by name alone.

They are read only where a call's result is wanted and the language's table of built-ins does not give it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.types.written_types import Standard, TypeScope, WrittenTypes
from caretd_index.semantics.values import BoundMember, External, Foreign, Instance, Value, Values
from caretd_parsers.model.expressions import LIST, MAP, names_in
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS

_MAX_BASE_DEPTH = 6
_LITERALS = {"python": {LIST: "list", MAP: "dict"}, "javascript": {LIST: "Array", "string": "String"}}


class StandardCallee(NamedTuple):
    """A function of the standard library, with the type arguments of its receiver."""

    member: BoundMember
    given: dict[str, Values]  # what its receiver says of the type parameters


class Types(Protocol):
    """The part of `Hierarchy` that reading the standard library needs."""

    types: WrittenTypes

    def member(self, value: Value, name: str) -> list[BoundMember]: ...

    def outer_bases(self, instance: Instance) -> list[Value]: ...


class StandardLibrary:
    """Finds the declared signatures of built-in functions and methods."""

    def __init__(self, hierarchy: Types) -> None:
        self._hierarchy, self._types = hierarchy, hierarchy.types

    def functions(self, user: Document, callee: External) -> list[StandardCallee]:
        """Or the class that it names."""
        found = self._types.in_standard_library(user, callee.path.split("."))
        kinds = CALLABLE_KINDS | TYPE_KINDS
        return [StandardCallee(BoundMember(each), {}) for each in found if each.symbol.kind in kinds]

    def methods(self, user: Document, receiver: Value, name: str) -> list[StandardCallee]:
        snapshot = self._types.modules.snapshot
        if snapshot.installed is None or not snapshot.reads_outside:
            return []
        holders = self._hierarchy.outer_bases(receiver) if isinstance(receiver, Instance) else [receiver]
        for _ in range(_MAX_BASE_DEPTH):
            found, bases = list[StandardCallee](), list[Value]()
            for holder in (holder for holder in holders if isinstance(holder, Foreign)):
                for type in self._declarations(user, holder):
                    given = dict(zip(self._parameters_of(type), holder.arguments, strict=False))
                    members = self._hierarchy.member(Instance(type, holder.arguments), name)
                    methods = (member for member in members if member.definition.symbol.kind in CALLABLE_KINDS)
                    found += (StandardCallee(method, given | {"Self": (receiver,)}) for method in methods)
                    scope = TypeScope(type.document, type, given)
                    bases += (base for written in type.symbol.bases for base in self._types.read(written, scope))
            if found or not bases:
                return found
            holders = bases
        return []

    def _declarations(self, user: Document, value: Foreign) -> Sequence[Definition]:
        """Several, where an interface is declared in parts."""
        if isinstance(value, Standard) and value.declaration and not _is_in_parts(value.declaration):
            return [value.declaration]
        name = _LITERALS.get(user.language.family if user.language else "", {}).get(value.name, value.name)
        found = self._types.in_standard_library(user, (value.path or name).split(".")) if name.isidentifier() else []
        return [definition for definition in found if definition.symbol.kind in TYPE_KINDS]

    def _parameters_of(self, type: Definition) -> Sequence[str]:
        """A Python class need not list them, if its bases do."""
        scope = TypeScope(type.document, type)
        named = dict.fromkeys(name for base in type.symbol.bases for name in names_in(base))
        listed = [parameter.name for parameter in type.symbol.type_parameters]
        return listed or [name for name in named if self._types.is_type_variable(name, scope)]


def _is_in_parts(type: Definition) -> bool:
    return type.document.path.endswith(".d.ts")
