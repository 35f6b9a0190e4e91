"""What a call calls, what it gives, and what it expects of its arguments."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from caretd_index.indexing.document import Definition
from caretd_index.semantics.lookup import Lookup
from caretd_index.semantics.names.scoping import builtins_of, is_super
from caretd_index.semantics.types import containers
from caretd_index.semantics.types.hierarchy import Hierarchy
from caretd_index.semantics.types.overloads import choose_overloads, parameters_of, takes, with_type_arguments
from caretd_index.semantics.types.standard import StandardCallee, StandardLibrary
from caretd_index.semantics.types.written_types import Standard, TypeScope
from caretd_index.semantics.values import (
    FROM_LIBRARY,
    UNTYPED,
    BoundMember,
    Declared,
    External,
    Foreign,
    Instance,
    Module,
    Site,
    Unknown,
    Value,
    Values,
    distinct,
    is_ours,
    known,
)
from caretd_parsers.grammar.builtins import Gives
from caretd_parsers.grammar.resolution import Typing
from caretd_parsers.model import expressions as form
from caretd_parsers.model.expressions import CLASS_OF, FUNCTION, Expression, last_name, names_in
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind
from caretd_parsers.model.occurrences import Role


class Evaluator(Protocol):
    """The part of `Inference` that calls need, which breaks the import cycle."""

    def evaluate(self, site: Site, expression: Expression | None) -> Values: ...

    def attribute(self, site: Site, holder: Value, name: str) -> Values: ...

    def receivers(self, site: Site, member: form.Member) -> Values: ...

    def value_of(self, member: BoundMember, subject: Instance | None = None) -> Values: ...

    def declared_value(self, member: BoundMember, subject: Instance | None, **given: Values) -> Values: ...

    def containers_of(self, value: Value) -> list[Foreign]: ...

    def is_local(self, site: Site, name: str) -> bool: ...


class Callees(NamedTuple):
    """The values that a call may run."""

    values: Values  # functions, classes and other things that can be called
    built_in: Sequence[Value] = ()  # receivers on which it is a method that is not ours


class Calls:
    """Type inference for calls: overloads, generics and results."""

    def __init__(self, hierarchy: Hierarchy, lookup: Lookup, inference: Evaluator) -> None:
        self._hierarchy, self._lookup, self._inference = hierarchy, lookup, inference
        self._standard = StandardLibrary(hierarchy)

    def callees(self, site: Site, callee: Expression | None) -> Callees:
        """With the standard library's declarations, where it is read."""
        found = self._own_callees(site, callee)
        standard = [
            each for value in (*found.values, *found.built_in) for each in self._in_standard(site, found, value, callee)
        ]
        declared = (Declared(member.definition, member.holder) for member, _ in standard)
        return found._replace(values=(*found.values, *declared))

    def _in_standard(self, site: Site, found: Callees, value: Value, callee: Expression | None) -> list[StandardCallee]:
        if value in found.built_in:
            return self._standard.methods(site.document, value, last_name(callee))
        return self._standard.functions(site.document, value) if isinstance(value, External) else []

    def _own_callees(self, site: Site, callee: Expression | None) -> Callees:
        callee, inference = _without_type_arguments(callee), self._inference
        if isinstance(callee, form.Name) and not inference.is_local(site, callee.name):
            if found := self._lookup.bare_members(site, callee.name, Role.CALL):
                own = self._lookup.own_instance(site)
                return Callees(tuple(value for member in found for value in inference.value_of(member, own)))
        elif isinstance(callee, form.Member):
            return self._methods(site, self._receivers(site, callee) or UNTYPED, callee.name)
        return Callees(inference.evaluate(site, callee))

    def _receivers(self, site: Site, callee: form.Member) -> Values:
        """`Shop::Client` is found as a type, where another of a library's files reopens `Shop` for it."""
        values, base = self._inference.receivers(site, callee), callee.base
        if known(values) or not (isinstance(base, form.Member) and base.name[:1].isupper()):
            return values
        types = (
            value.type for value in self._inference.evaluate(site, form.Typed(base)) if isinstance(value, Instance)
        )
        return tuple(Declared(type) for type in types if type.document.root.is_library) or values

    def choose(self, site: Site, members: Sequence[BoundMember], call: form.Call) -> Sequence[BoundMember]:
        language = site.document.language
        is_type = len(members) == 1 and members[0].definition.symbol.kind in TYPE_KINDS
        if is_type or not (language and language.grammar.overloads):
            return members
        members = with_type_arguments(members, call)
        return choose_overloads(self._hierarchy, members, call.arguments, partial(self._inference.evaluate, site))

    def result(self, site: Site, call: form.Call) -> Iterator[Value]:
        language = site.document.language
        values, receivers = self._own_callees(site, call.callee)
        functions = {
            BoundMember(v.definition, v.receiver): v for v in values if _is_function(v) and isinstance(v, Declared)
        }
        chosen = self.choose(site, list(functions), call) if len(functions) > 1 else list(functions)
        for member in chosen or functions:
            yield from self._returned_by(site, call, member, functions[member].subject)
        for receiver in receivers:
            given = self._inference.attribute(site, receiver, last_name(call.callee))
            if all(isinstance(each, Foreign) and not each.name for each in known(given)):
                methods = self._standard.methods(site.document, receiver, last_name(call.callee))
                given = self._given_by_standard(site, call, methods) or given
            if isinstance(receiver, Foreign) and receiver.name in (form.LIST, *builtins_of(site.document).strings):
                given = _or_by_name(site, last_name(call.callee), given)
            yield from self._from_library(site, call) if given == (Foreign(""),) else given
        others = [value for value in values if not _is_function(value)]
        results = [result for value in others for result in self._result_of_value(site, call, value)]
        if results and language and language.rules.is_static:
            results = list(known(tuple(results))) or results
        yield from results

    def expected(self, site: Site, expression: form.Expected | form.Passed) -> Iterable[Value]:
        builtins = builtins_of(site.document)
        if isinstance(expression, form.Passed) and expression.position < 0:
            types = (v for v in self._inference.evaluate(site, expression.callback) if isinstance(v, Foreign))
            return [value for type in types if type.name == form.RECEIVER for value in type.arguments[0]]
        if isinstance(expression, form.Passed):
            signatures = [
                self._signature_of(site, value) for value in self._inference.evaluate(site, expression.callback)
            ]
            taken = [each[expression.position] for each in signatures if each and expression.position < len(each) - 1]
            return [value for values in taken for value in values] or UNTYPED
        values, receivers = self._own_callees(site, expression.callee)
        found = [each for value in values for each in self._parameter_of(site, value, expression)]
        method = last_name(expression.callee)
        for receiver in receivers:
            if method in builtins.scoping:
                found.append(Foreign(FUNCTION, ((receiver,), UNTYPED)))
            for view in self._inference.containers_of(receiver):
                found += containers.callback_of(builtins, view, method)
        return found or UNTYPED

    def signatures(self, value: Value) -> list[BoundMember]:
        """The declarations whose parameters a call of this value fills."""
        if not isinstance(value, Declared):
            return []
        if value.definition.symbol.kind in CALLABLE_KINDS:
            return [BoundMember(value.definition, value.receiver)]
        own = [BoundMember(value.definition)] if value.definition.symbol.parameters else []
        return [*own, *self._lookup.constructors(value.definition)]

    def operators(self, site: Site, callee: Value) -> list[BoundMember]:
        """The methods that brackets after a value or a class call."""
        found = (each for name in builtins_of(site.document).calls for each in self._hierarchy.member(callee, name))
        is_class = isinstance(callee, Declared) and callee.definition.symbol.kind in TYPE_KINDS
        is_object = isinstance(callee, Declared) and "object" in callee.definition.symbol.signature.split()[:3]
        return [each for each in found if is_object or each.definition.symbol.static == is_class]

    def _methods(self, site: Site, holders: Values, name: str) -> Callees:
        values, built_in = list[Value](), list[Value]()
        for holder in holders:
            subject = Instance(holder.definition) if isinstance(holder, Declared) else holder
            if not isinstance(subject, Instance | Foreign):
                values += self._inference.attribute(site, holder, name)
                continue
            found = self._lookup.members(site.document, holder, name, Role.CALL)
            for member in found or self._lookup.extensions(site.document, holder, name)[0]:
                if site.document.rules.gives_its_receiver(name, member.definition.symbol):
                    values.append(holder)
                else:
                    values += self._inference.value_of(member, subject if isinstance(subject, Instance) else None)
                found = [member]
            if not found and isinstance(holder, Declared):
                modules = self._hierarchy.types.modules
                found = [*map(BoundMember, modules.in_library_namespace(site.document, holder.definition, name))]
                values += (value for member in found for value in self._inference.value_of(member))
            if not found and isinstance(subject, Instance) and name == builtins_of(site.document).constructs:
                values.append(Declared(subject.type))
            elif not found:
                built_in.append(holder)
        is_partial = values and len(holders) > 1  # a member that only some of a union have
        return Callees(tuple(dict.fromkeys(values)), [] if is_partial else built_in)

    def _result_of_value(self, site: Site, call: form.Call, callee: Value) -> Values:
        language, explicit = site.document.language, self._type_arguments(site, call)
        if explicit and explicit[0] and isinstance(explicit[0][0], Module):  # `load<typeof import("a")>()`
            return explicit[0]
        if isinstance(callee, Declared):
            return (self._constructed(site, call, callee.definition, explicit),)
        if isinstance(callee, External):
            return self._of_external(site, call, callee, explicit)
        if isinstance(callee, Unknown) or language is None:
            return (callee,)
        if signature := containers.signature_of(language.builtins, callee):
            return signature[-1]
        for member in () if is_super(site.document, call) else self.operators(site, callee):
            return self._inference.declared_value(member, None)
        # `super()`, `cls()`, an enum's variant, or a field that is read with brackets
        names_a_class = last_name(call.callee) in language.self_names | language.super_names
        is_function_type = isinstance(callee, Instance) and callee.type.symbol.kind is Kind.ALIAS
        reads_fields = (language.rules.is_static or language.rules.calls_without_brackets) and not is_function_type
        return (callee,) if names_a_class or (reads_fields and callee != Foreign(FUNCTION)) else UNTYPED

    def _constructed(self, site: Site, call: form.Call, type: Definition, explicit: tuple[Values, ...]) -> Value:
        if type.symbol.kind not in TYPE_KINDS:
            return UNTYPED[0]
        if described := self._described(site, call, type):
            return described[0]
        if explicit or not type.symbol.type_parameters:
            values = self._hierarchy.types.instances(type, explicit)
            return values[0] if values else UNTYPED[0]
        given = next((self._unified(site, call, each) for each in self.signatures(Declared(type))), {})
        return Instance(type, tuple(given.get(parameter.name, UNTYPED) for parameter in type.symbol.type_parameters))

    def _described(self, site: Site, call: form.Call, type: Definition) -> Values:
        """A library's descriptor that is given a class, as in `owner = Instance(User)`, reads as one of those."""
        if not (type.document.root.is_library and self._hierarchy.member(Instance(type), "__get__")):
            return ()
        given = (self._unified(site, call, each) for each in self.signatures(Declared(type)))
        held = (value for each in given for values in each.values() for value in values)
        return tuple(value for value in held if isinstance(value, Instance))

    def _of_external(self, site: Site, call: form.Call, callee: External, explicit: tuple[Values, ...]) -> Values:
        builtins, language, path = builtins_of(site.document), site.document.language, callee.path.split(".")
        is_standard = len(path) == 1 or path[0] in builtins.modules  # a library's `max` is not the built-in one
        gives = builtins.functions.get(".".join(path[-2:])) or (
            builtins.functions.get(path[-1]) if is_standard else None
        )
        if gives is Gives.INSTANCE and explicit:
            return explicit[0]
        if gives is Gives.WRAPPED and explicit:
            return containers.given(builtins, gives, explicit[0][0] if explicit[0] else UNTYPED[0])
        if gives and call.arguments:
            arguments = self._inference.evaluate(site, call.arguments[0])
            if known(values := distinct(each for v in arguments for each in containers.given(builtins, gives, v))):
                return values
        if path[-1] in builtins.factories and len(path) > 1:
            return (Foreign(path[-2], (UNTYPED,), ".".join(path[:-1])),)
        is_class = path[-1][:1].isupper() and not (language and language.rules.typing is Typing.STRUCTURAL)
        is_method = language is not None and language.rules.is_static and callee.steps > 0 and path[-2][:1].isupper()
        if (is_class and not is_method) or (len(path) == 1 and path[0] in _plain_types(site)):
            return (Foreign(path[-1], explicit, callee.path),)
        functions = self._standard.functions(site.document, callee)
        return _or_by_name(
            site, callee.path, self._given_by_standard(site, call, functions) or self._from_library(site, call)
        )

    def _given_by_standard(self, site: Site, call: form.Call, callees: Sequence[StandardCallee]) -> Values:
        """By the first overload that takes the arguments and says anything."""
        for member, given in [each for each in callees if takes(each.member, call.arguments)] or callees[:1]:
            definition, symbol = member.definition, member.definition.symbol
            if symbol.kind in TYPE_KINDS:
                return (Standard(symbol.name, (), "", definition),)
            explicit = zip(
                (each.name for each in symbol.type_parameters), self._type_arguments(site, call), strict=False
            )
            given = self._unified(site, call, member) | {n: v for n, v in given.items() if known(v)} | dict(explicit)
            is_open = last_name(symbol.type) in {each.name for each in symbol.type_parameters} - given.keys()
            if symbol.type and not is_open and (values := known(self._inference.declared_value(member, None, **given))):
                return values
        return ()

    def _from_library(self, site: Site, call: form.Call) -> Values:
        """Where types are closed, a library gives a type of ours only if it is given one."""
        language = site.document.language
        if not (language and language.rules.is_static) or isinstance(call.callee, form.Generic):
            return FROM_LIBRARY
        if (
            language.rules.typing is Typing.STRUCTURAL
        ):  # few of Go's are generic, and those that are come from `builtins`
            return (Foreign(""),)
        is_given_ours = any(a == form.CLOSURE or is_ours(self._inference.evaluate(site, a)) for a in call.arguments)
        return FROM_LIBRARY if is_given_ours or language.builtins.infers_results else (Foreign(""),)

    def _returned_by(self, site: Site, call: form.Call, function: BoundMember, subject: Instance | None) -> Values:
        symbol = function.definition.symbol
        if symbol.kind is Kind.CONSTRUCTOR:
            return (subject,) if subject else UNTYPED
        explicit = self._type_arguments(site, call)
        given = dict(zip((parameter.name for parameter in symbol.type_parameters), explicit, strict=False))
        values = self._inference.declared_value(function, subject, **(self._unified(site, call, function) | given))
        language = function.definition.document.language
        if values == UNTYPED and not symbol.type and language and language.modules.default_exports:
            has_prototype = self._hierarchy.has_members(function.definition)  # `new Queue()`, of a function
            return (Instance(function.definition),) if has_prototype else values
        return values

    def _type_arguments(self, site: Site, call: form.Call) -> tuple[Values, ...]:
        written = call.callee.arguments if isinstance(call.callee, form.Generic) else ()
        return tuple(self._inference.evaluate(site, form.Typed(argument)) for argument in written)

    def _unified(self, site: Site, call: form.Call, function: BoundMember) -> dict[str, Values]:
        """What the arguments say of the type parameters in the result."""
        definition, symbol = function.definition, function.definition.symbol
        scope, is_constructor = (
            TypeScope(definition.document, definition),
            symbol.kind in (Kind.CONSTRUCTOR, Kind.CLASS),
        )
        given: dict[str, Values] = {}
        own = self._hierarchy.given_by(function.holder)
        for parameter, argument in zip(parameters_of(function), call.arguments, strict=False):
            names = set(names_in(parameter.type))
            names = names if is_constructor else names.intersection(names_in(symbol.type))
            if variables := {n for n in names if n not in own and self._hierarchy.types.is_variable(n, scope)}:
                self._unify(site, parameter.type, self._inference.evaluate(site, argument), variables, given)
        return given

    def _unify(
        self, site: Site, written: Expression | None, values: Values, variables: set[str], given: dict[str, Values]
    ) -> None:
        builtins = builtins_of(site.document)
        if isinstance(written, form.Name) and written.name in variables and known(values):
            given.setdefault(written.name, values)
        for option in written.options if isinstance(written, form.Either) else ():
            self._unify(site, option, values, variables, given)
        if not isinstance(written, form.Generic):
            return
        name = FUNCTION if last_name(written) in builtins.function_types else last_name(written)
        for value in values:
            actual: Sequence[Values] = ()
            if name in builtins.transparent:
                actual = [(value,)]
            elif isinstance(value, Declared) and value.definition.symbol.kind in TYPE_KINDS:
                if name in (CLASS_OF, FUNCTION) or name in builtins.class_types:
                    actual = [*[UNTYPED] * (len(written.arguments) - 1), (Instance(value.definition),)]
            elif isinstance(value, Declared) and name == FUNCTION:
                result = self._inference.declared_value(BoundMember(value.definition, value.receiver), value.subject)
                actual = [*[UNTYPED] * (len(written.arguments) - 1), result]
            elif isinstance(value, Instance | Foreign):
                mro = self._hierarchy.mro(value) if isinstance(value, Instance) else ()
                ours = [base.arguments for base, _ in mro if base.type.symbol.name == name]
                actual = next(iter(ours or [view.arguments for view in self._inference.containers_of(value)]), ())
            if len(actual) == len(written.arguments):
                for inner, inner_values in zip(written.arguments, actual, strict=True):
                    self._unify(site, inner, inner_values, variables, given)

    def _parameter_of(self, site: Site, callee: Value, expected: form.Expected) -> Values:
        if (signature := containers.signature_of(builtins_of(site.document), callee)) and not expected.label:
            return signature[expected.position] if expected.position < len(signature) - 1 else UNTYPED
        found: list[Value] = []
        for member in self.signatures(callee):
            parameters = parameters_of(member)
            if expected.label:
                parameters = [p for p in parameters if expected.label == (p.label or p.name)]
            else:  # a trailing closure skips what has a default
                rest = parameters[expected.position :]
                parameters = (
                    rest[-1:] if rest and rest[0].optional and last_name(rest[-1].type) == FUNCTION else rest[:1]
                )
            for parameter in parameters:
                found += self._hierarchy.types.read(parameter.type, self._hierarchy.scope_of(member))
        return tuple(found) or UNTYPED

    def _signature_of(self, site: Site, callback: Value) -> tuple[Values, ...] | None:
        if not (isinstance(callback, Instance) and callback.type.symbol.kind is Kind.INTERFACE):
            return containers.signature_of(builtins_of(site.document), callback)
        methods = [m for m in self._hierarchy.members(callback) if not m.definition.symbol.static]
        only = methods[0] if len(methods) == 1 else BoundMember(callback.type, callback)  # or it is a delegate
        scope = self._hierarchy.scope_of(only)
        return (*(self._hierarchy.types.read(p.type, scope) for p in only.definition.symbol.parameters), UNTYPED)


def _or_by_name(site: Site, callee: str, given: Values) -> Values:
    """What the name of a built-in shows of a result that is otherwise unknown."""
    builtins = builtins_of(site.document)
    if known(given):
        return given
    if callee in builtins.list_makers:
        return (Foreign(form.LIST, (FROM_LIBRARY,)),)
    return (Foreign("", (), callee),) if builtins.is_closed(callee) else given


def _is_function(value: Value) -> bool:
    return isinstance(value, Declared) and value.definition.symbol.kind in CALLABLE_KINDS


def _without_type_arguments(callee: Expression | None) -> Expression | None:
    return callee.base if isinstance(callee, form.Generic) else callee


def _plain_types(site: Site) -> set[str]:
    """Those whose names are also functions, as `str` and `list` are."""
    builtins = builtins_of(site.document)
    sequences = (
        name
        for name, gives in builtins.functions.items()
        if gives is Gives.SAME and name in ("dict", "list", "set", "tuple")
    )
    return {*builtins.strings, *builtins.booleans, *(name for names in builtins.numbers for name in names), *sequences}
