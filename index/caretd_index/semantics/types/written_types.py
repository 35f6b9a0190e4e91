"""What a written type means in its place."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.memo import Memo
from caretd_index.semantics.names.modules import Entities, Modules
from caretd_index.semantics.names.scoping import builtins_of, in_scope, may_name, of_namespace
from caretd_index.semantics.values import (
    UNTYPED,
    BoundMember,
    Declared,
    Entity,
    External,
    Foreign,
    Gap,
    Instance,
    Module,
    Shape,
    Site,
    Unknown,
    Value,
    Values,
    distinct,
    known,
)
from caretd_parsers.grammar.resolution import Additions, MemberScope, Typing
from caretd_parsers.model import expressions as form
from caretd_parsers.model.expressions import (
    CLASS_OF,
    FUNCTION,
    GUARD,
    LIST,
    MAP,
    RECEIVER,
    TUPLE,
    Expression,
    last_name,
)
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind
from caretd_parsers.model.occurrences import Role

_OWN_TYPE = frozenset({"Self", "this", "self", "static"})
_NO_VALUE = frozenset({"None", "never", "nil", "null", "undefined", "void"})
_LAST_WORD = re.compile(r"(?:_[A-Za-z]|[A-Z])[a-z]*$")
CIRCULAR: Values = (Unknown(Gap.CIRCULAR),)
TOO_DEEP: Values = (Unknown(Gap.LIMIT),)


class TypeScope(NamedTuple):
    """Where a type is written, and what the type parameters around it stand for."""

    document: Document
    within: Definition | None = None
    given: Mapping[str, Values] = {}

    @property
    def site(self) -> Site:
        return Site(self.document, self.within.symbol.line if self.within else 0)


class Standard(Foreign, frozen=True, cache_hash=True):
    """A value of a type that was read in the standard library. It stays foreign, and so out of answers."""

    declaration: Definition | None = None


class Members(Protocol):
    """What a type's name may depend on, beyond the files."""

    def member(self, value: Value, name: str) -> list[BoundMember]: ...

    def type_around(self, definition: Definition | None) -> Definition | None: ...

    def has_members(self, definition: Definition) -> bool: ...

    def value_of(self, site: Site, expression: Expression | None) -> Values: ...


class WrittenTypes:
    """Resolves type annotations to the values that have them."""

    def __init__(self, modules: Modules, memo: Memo, members: Members) -> None:
        self.modules, self._memo, self._members = modules, memo, members

    def read(self, written: Expression | None, scope: TypeScope) -> Values:
        """The values that have this type."""
        match written:
            case form.Name() | form.Member():
                return self._applied(written, (), scope)
            case form.Generic(base, arguments):
                return self._applied(base, tuple([self.read(argument, scope) for argument in arguments]), scope)
            case form.Either(options):
                return distinct(value for option in options for value in self.read(option, scope))
            case form.Record():
                return (Shape(written, scope.site),)
            case form.TypeOf(value):
                work_out = partial(self._members.value_of, scope.site, value)  # a result may be typed by its own call
                return self._memo.get(("type of", scope.site, value), work_out, CIRCULAR, TOO_DEEP)
            case form.Literal(""):
                return ()
        return UNTYPED

    def find(self, written: Expression | None, scope: TypeScope, arity: int | None = None) -> Entities:
        """What the name or path means. Nothing, if it is not declared."""
        if isinstance(written, form.Generic):
            return self.find(written.base, scope, len(written.arguments))
        if isinstance(written, form.Name):
            found = self._named(written.name, scope)
        elif isinstance(written, form.Member) and (own := _associated_type(written, scope.within)):
            return own
        elif isinstance(written, form.Member):
            found = [
                inner for outer in self._holders(written.base, scope) for inner in self.inside(outer, written.name)
            ]
        elif isinstance(written, form.Required) and not written.export:
            return (self.modules.entered(Module(scope.document, written.module)),)
        else:
            return (Unknown(Gap.UNTYPED),)
        if scope.document.rules.additions is Additions.DEFINITIONS:
            found = [*dict.fromkeys(each for entity in found for each in self._completed(entity, found))]
        return _with_arity(of_namespace(found, is_type=True), arity) if len(found) > 1 else found

    def _completed(self, type: Entity, visible: Entities) -> Entities:
        """The type that `typedef struct a a;`, or `struct A;` in a class, declares ahead."""
        if not (isinstance(type, Definition) and type.symbol.kind is Kind.ALIAS) or type.symbol.type:
            return (type,)
        whole = [
            each
            for each in self.modules.definitions(type.symbol.name)
            if each.symbol.kind in (Kind.CLASS, Kind.ENUM) and each.symbol.qualified_name == type.symbol.qualified_name
            if type.document in (each.document, *self.modules.starred(each.document))
        ]
        return [each for each in whole if each in visible] or whole or (type,)

    def bound_of(self, name: str, within: Definition | None) -> tuple[Expression | None] | None:
        """The bound of the type parameter of this name, if there is one."""
        while within:
            for parameter in within.symbol.type_parameters:
                if parameter.name == name:
                    return (parameter.type,)
            within = within.parent
        return None

    def is_variable(self, name: str, scope: TypeScope) -> bool:
        return bool(self.bound_of(name, scope.within)) or self.is_type_variable(name, scope)

    def _applied(self, base: Expression | None, arguments: tuple[Values, ...], scope: TypeScope) -> Values:
        builtins, name = builtins_of(scope.document), last_name(base)
        if isinstance(base, form.Name):
            if known(scope.given.get(name, ())):
                return scope.given[name]
            if name in (LIST, MAP, TUPLE, FUNCTION, CLASS_OF, GUARD, RECEIVER):
                return _classes_of(arguments[0]) if name == CLASS_OF else (Foreign(name, arguments),)
            if name in _OWN_TYPE and (own := scope.given.get("Self") or self._own_instance(scope)):
                return own
            if (bound := self.bound_of(name, scope.within)) and (bound[0] or not self.is_type_variable(name, scope)):
                read = partial(self.read, bound[0], scope._replace(given={}))
                return self._memo.get((scope.within, "bound", name), read, UNTYPED, TOO_DEEP)
        found = self.find(base, scope, len(arguments))
        ours = [entity for entity in found if isinstance(entity, Definition | Module) and not _is_constructor(entity)]
        is_overridden = any(isinstance(e, Definition) and not e.document.root.is_library for e in ours)
        if not is_overridden:
            if name in _NO_VALUE:
                return ()
            if name in builtins.open_types:
                return UNTYPED
            if name == "Self":
                return scope.given.get("Self") or self._own_instance(scope) or UNTYPED
            if arguments and name in builtins.transparent and all(map(builtins.is_typing, _paths_of(found))):
                return distinct(value for each in arguments[: None if name == "Union" else 1] for value in each)
            if arguments and name in builtins.class_types:
                return _classes_of(arguments[0])
        if ours:
            return distinct(value for entity in ours for value in self.instances(entity, arguments))
        if unknown := [entity for entity in found if isinstance(entity, Unknown)]:
            return (unknown[0],)
        if len(name) == 1 and not found:  # a type parameter of something that has no symbol, such as a closure
            return UNTYPED
        if not found and scope.document.rules.additions is Additions.DEFINITIONS and self._may_be_pasted(name):
            return UNTYPED
        return (Foreign(name, arguments, next((e.path for e in found if isinstance(e, External)), "")),)

    def _may_be_pasted(self, name: str) -> bool:
        """Whether a macro may have made it from the name of one of our types, as in `PotPtr` or `pot_t`."""
        stem = _LAST_WORD.sub("", name)
        return stem != name and any(each.symbol.kind in TYPE_KINDS for each in self.modules.definitions(stem))

    def is_type_variable(self, name: str, scope: TypeScope) -> bool:
        """A class may list a `TypeVar` as its parameter, whose bound then stands with the variable."""
        meant = self.modules.meaning(scope.document, name)
        return any(isinstance(entity, Definition) and _is_type_variable(entity) for entity in meant)

    def _own_instance(self, scope: TypeScope) -> Values:
        own = self._members.type_around(scope.within)
        return (Instance(own),) if own else ()

    def instances(self, type: Definition | Module, arguments: tuple[Values, ...]) -> Values:
        if isinstance(type, Module):
            return (type,)
        symbol, instance = type.symbol, Instance(type, arguments)
        if symbol.kind is Kind.NAMESPACE:
            return (Declared(type),)
        if symbol.kind is not Kind.ALIAS and (symbol.kind in TYPE_KINDS or self._members.has_members(type)):
            is_foreign = type.document.root.is_standard and not self.modules.snapshot.shows_standard_library
            return (Standard(symbol.name, arguments, "", type) if is_foreign else instance,)
        if symbol.parent >= 0 and type.document.facts.symbols[symbol.parent].kind is Kind.ENUM:
            return (instance,)  # a variant, in a pattern
        return self._memo.get(("alias", instance), partial(self._aliased, instance), CIRCULAR, TOO_DEEP)

    def _aliased(self, alias: Instance) -> Values:
        definition, symbol = alias.type, alias.type.symbol
        given = dict(zip((parameter.name for parameter in symbol.type_parameters), alias.arguments, strict=False))
        scope = TypeScope(definition.document, definition, given)
        if symbol.kind is not Kind.ALIAS:  # a variable in a type's place
            value = symbol.value
            if isinstance(value, form.Call) and _is_type_variable(definition):
                value = value.arguments[0] if value.arguments else None
            return UNTYPED if symbol.kind in CALLABLE_KINDS else self.read(value, scope)
        target = self.read(symbol.type, scope)
        language = definition.document.language
        if not self._members.has_members(definition) and not (language and language.rules.typing is Typing.STRUCTURAL):
            return target
        return (alias, *(value for value in known(target) if not isinstance(value, Shape)))

    def _holders(self, base: Expression | None, scope: TypeScope) -> Entities:
        if isinstance(base, form.Name) and (base.name in _OWN_TYPE or self.bound_of(base.name, scope.within)):
            module = self.modules.meaning(scope.document, base.name) if base.name == "self" else ()
            values = self.read(base, scope)
            return module or [*map(_as_holder, values)]
        found = self.find(base, scope)
        if not found and isinstance(base, form.Name):  # a path that is spelt out in full needs no import
            return (self.modules.entered(Module(scope.document, base.name)),)
        return found

    def inside(self, holder: Entity, name: str) -> Entities:
        if self.modules.snapshot.shows_standard_library and isinstance(holder, External) and holder.module:
            standard = self.in_standard_library(holder.module.importer, [*holder.path.split("."), name])
            return standard or self.modules.inside(holder, name)
        if (
            isinstance(holder, External)
            and holder.module
            and holder.module.importer.rules.additions is Additions.DEFINITIONS
        ):
            joined = f"{holder.path.rpartition('.')[2]}::{name}"  # `namespace a::b {` declares no `a`
            if nested := [
                each
                for each in self.modules.definitions(name)
                if each.symbol.signature.endswith(joined) and each.symbol.kind is Kind.NAMESPACE
            ]:
                return nested[:1]
        if isinstance(holder, Module | External):
            return self.modules.inside(holder, name)
        if isinstance(holder, Unknown):
            return (holder,)
        found = [
            bound.definition for value in self.instances(holder, ()) for bound in self._members.member(value, name)
        ]
        found = found or self.modules.in_library_namespace(holder.document, holder, name)
        is_standard = (
            holder.symbol.kind is Kind.NAMESPACE and holder.symbol.name in builtins_of(holder.document).modules
        )
        return found or (External(f"{holder.symbol.name}.{name}") if is_standard else Unknown(Gap.NO_SUCH_MEMBER),)

    def in_standard_library(self, importer: Document, path: Sequence[str], detours: int = 3) -> list[Definition]:
        """What a path that begins with a module or a built-in name means there."""
        entities, rest = self.modules.in_standard_library(importer, path)
        found: list[Definition] = []
        for entity in entities:
            if isinstance(entity, External) and detours:
                found += self.in_standard_library(importer, [*entity.path.split("."), *rest], detours - 1)
                continue
            inner: Entities = [entity]
            for name in rest:
                inner = [each for outer in inner for each in self._in_standard(outer, name)]
            found += (each for each in inner if isinstance(each, Definition))
        return found

    def _in_standard(self, holder: Entity, name: str) -> Entities:
        if not isinstance(holder, Definition):
            return self.modules.inside(holder, name) if isinstance(holder, Module) else ()
        scope = TypeScope(holder.document, holder)
        values = (Instance(holder),) if holder.symbol.kind in TYPE_KINDS else self.read(holder.symbol.type, scope)
        types = [Instance(v.declaration) if isinstance(v, Standard) and v.declaration else v for v in values]
        return [member.definition for type in types for member in self._members.member(type, name)]

    def _named(self, name: str, scope: TypeScope) -> Entities:
        document, within = scope.document, scope.within
        inner = [d for d in document.named(name) if d.symbol.kind in TYPE_KINDS and (d.parent or d.symbol.local)]
        if document.rules.member_scope is MemberScope.NOWHERE:
            inner = [each for each in inner if each.symbol.local or not _is_nested_type(each)]
        around = within if inner else None
        while around:
            if nested := [definition for definition in inner if definition.parent == around]:
                return nested
            around = around.parent
        if within and within.symbol.kind is Kind.INTERFACE and document.root.is_library:
            within = within.parent  # it does not lie in a namespace of its own name
        found = self._inherited_type(name, scope) or in_scope(self.modules, document, within, name)
        if found and not any(may_name(document, each, Role.TYPE) for each in found):
            return self.modules.global_types(document, name) or found  # a template's argument may be a function
        return found or [definition for definition in inner if not (definition.symbol.local and definition.parent)]

    def _inherited_type(self, name: str, scope: TypeScope) -> Entities:
        """A type inside a class that the place belongs to, or inside a base, which may be in another file."""
        language, within = scope.document.language, scope.within
        if not (within and language and language.rules.member_scope is MemberScope.METHODS):
            return ()
        if not any(_is_nested_type(definition) for definition in self.modules.definitions(name)):
            return ()
        own = self._members.type_around(within)
        while own:
            if found := _types_among(self._members.member(Instance(own), name)):
                return found
            own = self._members.type_around(own.parent)
        return ()


def _paths_of(found: Entities) -> list[str]:
    return [entity.path for entity in found if isinstance(entity, External)]


def _associated_type(written: form.Member, within: Definition | None) -> Entities:
    """Each of a type's `impl` blocks may have its own `Self::Output`."""
    while within and written.base == form.Name("Self"):
        if within.symbol.kind is Kind.EXTENSION:
            return [each for each in within.document.named(written.name) if each.parent == within]
        within = within.parent
    return ()


def _as_holder(value: Value) -> Entity:
    if isinstance(value, Foreign) and value.path:
        return External(value.path)
    return value.type if isinstance(value, Instance) else Unknown(Gap.UNTYPED)


def _types_among(members: Iterable[BoundMember]) -> Entities:
    return [member.definition for member in members if member.definition.symbol.kind in TYPE_KINDS]


def _is_nested_type(definition: Definition) -> bool:
    parent = definition.parent if definition.symbol.kind in TYPE_KINDS else None
    return parent is not None and parent.symbol.kind is not Kind.NAMESPACE


def _is_constructor(entity: Definition | Module) -> bool:
    """TypeScript's `lib` declares the variable `Promise` in one file, and the type in another."""
    if not (isinstance(entity, Definition) and entity.document.root.is_standard):
        return False
    return last_name(entity.symbol.type) == f"{entity.symbol.name}Constructor"


def _is_type_variable(definition: Definition) -> bool:
    return isinstance(value := definition.symbol.value, form.Call) and last_name(value) == "TypeVar"


def _classes_of(instances: Values) -> Values:
    return tuple(Declared(value.type) if isinstance(value, Instance) else UNTYPED[0] for value in instances)


def _with_arity(found: Entities, arity: int | None) -> Entities:
    """C# tells `Result` from `Result<T>`."""
    return [e for e in found if isinstance(e, Definition) and len(e.symbol.type_parameters) == (arity or 0)] or found
