"""What one name in the code refers to: a definition, something else, or unknown with the reason."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.inference import Inference
from caretd_index.semantics.lookup import Lookup
from caretd_index.semantics.names.locals import Locals
from caretd_index.semantics.names.modules import Entities, Modules
from caretd_index.semantics.names.scoping import builtins_of, is_super, may_name, modules_named, of_namespace
from caretd_index.semantics.types.hierarchy import Hierarchy
from caretd_index.semantics.types.orms import QUERY
from caretd_index.semantics.values import (
    BoundMember,
    Declared,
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
)
from caretd_index.text.terms import IDENTIFIER
from caretd_parsers.grammar.resolution import Additions, CallSyntax, MemberScope, Typing
from caretd_parsers.model import expressions as form
from caretd_parsers.model.bindings import Binding, Origin
from caretd_parsers.model.expressions import LIST, MAP, Expression, last_name
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Import, Kind
from caretd_parsers.model.occurrences import Role


class Local(NamedTuple):
    """A variable or a parameter."""

    document: Document
    binding: Binding


class Resolution(Struct, frozen=True):
    """With none of these, the name is something else that has no declaration: a built-in, a module, a key."""

    definitions: tuple[Definition, ...] = ()
    guesses: tuple[Definition, ...] = ()  # it may be one of these, though nothing shows that it is
    locals: tuple[Local, ...] = ()
    external: tuple[str, ...] = ()  # dotted paths into libraries that are not read
    gap: Gap | None = None  # it may be any symbol of its name, for this reason

    @property
    def variables(self) -> list[Local | Definition]:
        """Its locals and its symbols alike."""
        return [*self.locals, *self.definitions]

    def __or__(self, other: Resolution) -> Resolution:
        return Resolution(
            tuple(dict.fromkeys(self.definitions + other.definitions)),
            self.guesses + other.guesses,
            self.locals + other.locals,
            self.external + other.external,
            self.gap or other.gap,
        )


_SOMETHING_ELSE = Resolution()
_UNDECLARED = (Unknown(Gap.UNDECLARED),)


class Resolver:
    """Name resolution: from an occurrence to what it refers to."""

    def __init__(
        self, modules: Modules, hierarchy: Hierarchy, lookup: Lookup, locals: Locals, inference: Inference
    ) -> None:
        self._modules, self._hierarchy, self._lookup, self._locals = modules, hierarchy, lookup, locals
        self._inference = inference

    def resolve(self, site: Site, expression: Expression | None, role: Role) -> Resolution:
        """`expression` ends in the name, or is a call of it."""
        call = expression if isinstance(expression, form.Call) else None
        written = call.callee if call else expression
        named = written.base if isinstance(written, form.Generic) else written
        if isinstance(named, form.Keyword):
            return self._keyword(site, named)
        if isinstance(named, form.Required):
            return self._of_entities(site, modules_named(self._modules, named), None)
        if not isinstance(named, form.Name | form.Member):
            return Resolution(gap=Gap.SYNTAX)
        is_import = role is Role.IMPORT or (role is Role.READ and self._is_imported_here(site, named.name))
        if is_import and (imported := self._import(site, named.name, role)):
            return imported
        if role is Role.INHERIT:
            return self._of_entities(
                site, self._hierarchy.types.find(written, self._lookup.type_scope(site)) or _UNDECLARED, None
            )
        if role is Role.TYPE:
            return self._type(site, named, len(written.arguments) if isinstance(written, form.Generic) else 0)
        if isinstance(named, form.Member):
            return self._member(site, named, role, call)
        return self._name(site, named.name, role, call)

    def constructors(self, site: Site, type: Definition, expression: Expression | None) -> Sequence[Definition]:
        """Those that a call of the type may run."""
        return self._chosen(site, type, self._inference.calls.signatures(Declared(type)), expression)

    def run_by(self, site: Site, call: Expression | None, found: Resolution) -> Iterator[Definition]:
        """The constructors and call operators that run where a name which means `found` is called."""
        calls, rules = self._inference.calls, site.document.rules
        values: Values = tuple(Declared(each) for each in found.definitions if each.symbol.kind in TYPE_KINDS)
        if not (values or found.external or any(each.symbol.kind in CALLABLE_KINDS for each in found.definitions)):
            values = self._called_value(site, call)
        # Scala's `new` is read as an empty list of type arguments.
        is_new = isinstance(call, form.Call) and isinstance(call.callee, form.Generic) and not call.callee.arguments
        for value in values:
            operators = [] if is_new else calls.operators(site, value)
            type = value.definition if isinstance(value, Declared) else None
            is_made = (
                type and type.symbol.kind in TYPE_KINDS and not (operators and rules.call_syntax is CallSyntax.APPLY)
            )
            yield from self._chosen(site, type, [*calls.signatures(value), *operators] if is_made else operators, call)

    def _called_value(self, site: Site, call: Expression | None) -> Values:
        language, name = site.document.language, last_name(call)
        if not (language and isinstance(call, form.Call)) or language.rules.call_syntax is CallSyntax.OPTIONAL:
            return ()
        is_keyword = is_super(site.document, call) or (
            name in language.self_names and language.rules.constructs_through(name)
        )
        return () if is_keyword else self._inference.evaluate(site, form.named_by(call))

    def _chosen(
        self, site: Site, type: Definition | None, found: list[BoundMember], call: Expression | None
    ) -> list[Definition]:
        if isinstance(call, form.Call) and len(found) > 1:
            found = list(self._inference.calls.choose(site, found, call)) or found
        return [member.definition for member in found if member.definition != type]

    def _name(self, site: Site, name: str, role: Role, call: form.Call | None) -> Resolution:
        document, language = site.document, site.document.language
        is_called = role is Role.CALL
        binding = self._locals.declaration(site, name)
        if binding and (not is_called or self._inference.is_local(site, name)):
            field = document.declared_at(binding.line, binding.column, name.lstrip("$"))  # a parameter that is one too
            return Resolution((field,)) if field else Resolution(locals=(Local(document, binding),))
        if language and name == language.builtins.constructs and self._lookup.is_on_class(site):  # Ruby's bare `new`
            return self._member(site, form.Member(form.Name("self"), name), role, call)
        if language and is_called and name in language.self_names | language.super_names:
            if not document.rules.constructs_through(name):
                return _SOMETHING_ELSE
            values = self._inference.evaluate(site, form.Name(name))
            types = [
                v.type if isinstance(v, Instance) else v.definition
                for v in values
                if isinstance(v, Instance | Declared)
            ]
            return Resolution(tuple(each for type in types[:1] for each in self.constructors(site, type, call)))
        members = self._lookup.bare_members(site, name, role)
        if chosen := (self._inference.calls.choose(site, members, call) if call else members):
            if len(chosen) == 1 and not call and last_name(chosen[0].definition.symbol.type) == name:
                return self._named_as_its_type(site, chosen[0].definition)
            return _of_members(site, name, chosen)
        entities = [each for each in self._lookup.outer(site, name) if may_name(document, each, role, call)]
        if is_called and language and language.modules.default_exports:  # `require` gives one function, too
            entities = [
                each
                for e in entities
                for each in (self._modules.exported(e, "default") if isinstance(e, Module) else ()) or (e,)
            ]
        if entities:
            return self._of_entities(site, entities, call)
        if language and (language.builtins.has(name) or name in language.self_names):
            return _SOMETHING_ELSE
        own = (
            self._lookup.own_instance(site) if language and language.rules.member_scope is MemberScope.METHODS else None
        )
        return self._inherited_from_outside(site, own, name, members) if own else Resolution(gap=Gap.UNDECLARED)

    def _named_as_its_type(self, site: Site, field: Definition) -> Resolution:
        """Beside a field `Colour Colour`, C#'s `Colour.Red` means the type."""
        name = field.symbol.name
        occurrences, after = site.document.facts.occurrences, (site.column or 0) + len(name) + 1
        rows = (row for row in occurrences.between(site.line, site.line + 1).tolist() if row[1] == after)
        following = next((form.named_by(occurrences.unpacked(row).expression) for row in rows), None)
        if not isinstance(following, form.Member):
            return Resolution((field,))
        type = self._type(site, form.Name(name))
        members = [m for each in type.definitions for m in self._hierarchy.member(Instance(each), following.name)]
        if not members:
            return Resolution(guesses=(field, *type.definitions))
        return type if members[0].definition.symbol.static else Resolution((field,))

    def _inherited_from_outside(self, site: Site, own: Instance, name: str, unfitting: list[BoundMember]) -> Resolution:
        language, types = site.document.language, [own]
        while outer := self._hierarchy.type_around(types[-1].type.parent):
            types.append(Instance(outer))
        bases = [base for type in types for base in self._hierarchy.outer_bases(type) if isinstance(base, Foreign)]
        guesses = tuple(member.definition for member in unfitting)
        if bases and language and language.rules.call_syntax is CallSyntax.METHOD:
            return Resolution(external=_paths(bases, name))
        return Resolution(guesses=guesses, external=_paths(bases, name), gap=Gap.UNDECLARED)

    def _type(self, site: Site, written: form.Name | form.Member, arity: int = 0) -> Resolution:
        scope, types, name = self._lookup.type_scope(site), self._hierarchy.types, written.name
        if (
            isinstance(written, form.Name)
            and types.bound_of(name, scope.within)
            and not types.is_type_variable(name, scope)
        ):
            return _SOMETHING_ELSE
        found = types.find(written, scope, arity)
        if found:
            return self._of_entities(site, found, None)
        builtins = builtins_of(site.document)
        if binding := self._locals.declaration(site, name):
            return Resolution(locals=(Local(site.document, binding),))
        return _SOMETHING_ELSE if builtins.has(name) else Resolution(gap=Gap.UNDECLARED)

    def _member(self, site: Site, member: form.Member, role: Role, call: form.Call | None) -> Resolution:
        found = self._in_holders(site, self._inference.receivers(site, member), member.name, role, call)
        if isinstance(member.base, form.Expected) and site.is_in_template and not found.definitions:
            return self._property(site, member.base.callee, member.name) or found
        return found

    def _property(self, site: Site, tag: Expression | None, name: str) -> Resolution | None:
        """An attribute that no named type declares: it can only be something of that name in the component's file."""
        files = [value.definition.document for value in self._inference.evaluate(site, tag) if type(value) is Declared]
        named = (d for file in files for d in file.named(name) if d.symbol.kind not in CALLABLE_KINDS | TYPE_KINDS)
        guesses = tuple(definition for definition in named if not definition.symbol.local)
        return Resolution(guesses=guesses) if guesses else None

    def _in_holders(self, site: Site, holders: Values, name: str, role: Role, call: form.Call | None) -> Resolution:
        each = [self._in_holder(site, holder, name, role, call) for holder in holders]
        if len(each) == 1:
            return each[0]
        if any(found.definitions for found in each) or any(
            isinstance(h, Shape) and name in h.record.keys for h in holders
        ):  # a member that only some of a union have
            each = [found for found in each if found.gap is not Gap.NO_SUCH_MEMBER]
        return _joined(each) if each else Resolution(gap=Gap.UNTYPED)

    def _in_holder(self, site: Site, holder: Value, name: str, role: Role, call: form.Call | None) -> Resolution:
        document, language = site.document, site.document.language
        if isinstance(holder, Unknown) or language is None:
            return Resolution(gap=holder.gap if isinstance(holder, Unknown) else Gap.UNTYPED)
        if isinstance(holder, Module | External):
            found = self._of_entities(site, of_namespace(self._modules.inside(holder, name), is_type=False), call)
            # A library's object may hold one of ours, as a framework's `request.user` does.
            if isinstance(holder, Module) or not holder.steps or language.rules.is_static or found.definitions:
                return found
            is_standard = holder.path.partition(".")[0] in language.builtins.modules
            return found if is_standard else found | Resolution(gap=Gap.LIBRARY)
        if isinstance(holder, Shape):
            return _SOMETHING_ELSE if name in holder.record.keys else Resolution(gap=Gap.NO_SUCH_MEMBER)
        members = self._lookup.members(document, holder, name, role)
        certain, perhaps = self._lookup.extensions(document, holder, name)
        for candidates in (members, certain):
            if chosen := (self._inference.calls.choose(site, candidates, call) if call else candidates):
                return _of_members(site, name, chosen)
        type = holder.definition if isinstance(holder, Declared) else isinstance(holder, Instance) and holder.type
        if type and name == language.builtins.constructs:
            return Resolution(tuple(self.constructors(site, type, call)) or (type,))
        unfitting = [member.definition for member in members]
        return self._missing(site, holder, name, unfitting) | Resolution(guesses=tuple(perhaps))

    def _missing(self, site: Site, holder: Value, name: str, unfitting: list[Definition]) -> Resolution:
        language, builtins = site.document.language, builtins_of(site.document)
        if isinstance(holder, Foreign) and holder.path == QUERY:  # a project adds scopes and methods of its own
            model = next(Declared(each.type) for each in holder.arguments[0] if isinstance(each, Instance))
            own = (
                each.definition
                for each in self._hierarchy.member(model, name)
                if language and language.family == "ruby"
            )
            scopes = tuple(each for each in own if each.symbol.static)
            return Resolution(scopes, gap=None if scopes else Gap.LIBRARY)
        if isinstance(holder, Foreign):
            # A library's wrapper may pass on the members of what it holds.
            is_wrapper = holder.path or holder.name in builtins.wrappers
            may_pass_on = builtins.transparent and is_wrapper and name not in builtins.methods
            inside = (value for values in holder.arguments[:1] for value in values) if may_pass_on else ()
            held = tuple(member.definition for value in inside for member in self._hierarchy.member(value, name))
            return Resolution(guesses=held, external=_paths([holder], name))
        instance = Instance(holder.definition) if isinstance(holder, Declared) else holder
        if not isinstance(instance, Instance) or language is None:
            return Resolution(gap=Gap.NO_SUCH_MEMBER)
        if language.rules.typing is Typing.STRUCTURAL:  # an embedded type is a field too
            mro = self._hierarchy.mro(instance)[1:]
            if embedded := tuple(base.type for base, _ in mro if base.type.symbol.name == name):
                return Resolution(guesses=embedded)
        outer = self._hierarchy.outer_bases(instance)
        bases = [base for base in outer if isinstance(base, Foreign)]
        is_closed = language.rules.is_static and language.rules.additions is not Additions.EXTENSIONS
        is_class_object = holder != instance and builtins.class_types  # Java's `Class<Pot>` reads as `Pot`
        is_inherited = (is_closed and len(bases) == len(outer) and (bases or is_class_object)) or (
            bases and name in builtins.library_methods
        )
        if name in builtins.common or name in builtins.universal or is_inherited:
            return Resolution(external=_paths(bases, name))
        return Resolution(
            guesses=tuple(unfitting), external=_paths(bases, name), gap=None if unfitting else Gap.NO_SUCH_MEMBER
        )

    def _keyword(self, site: Site, keyword: form.Keyword) -> Resolution:
        name, builtins = keyword.name, builtins_of(site.document)
        values, receivers = self._inference.calls.callees(site, keyword.callee)
        if any(isinstance(value, Foreign) and _is_plain(value, builtins.strings) for value in values):
            return self._name(site, name, Role.READ, None)  # a map's key, or a case of a number or a string
        is_built_in = last_name(keyword.callee) in builtins.universal and Declared not in map(type, values)
        if is_built_in and site.document.rules.is_static:
            original = keyword.callee.base if isinstance(keyword.callee, form.Member) else form.Name("this")
            return self._member(site, form.Member(original, name), Role.WRITE, None)  # a data class's `copy`
        found = [self._keyword_of(site, value, name) for value in values]
        resolution = _joined(found) if found else _SOMETHING_ELSE if receivers else Resolution(gap=Gap.UNTYPED)
        language = site.document.language
        if (
            not resolution.definitions and language and language.rules.call_syntax is CallSyntax.METHOD
        ):  # it may be a constant after all
            return resolution | self._name(site, name, Role.READ, None)
        return resolution

    def _keyword_of(self, site: Site, callee: Value, name: str) -> Resolution:
        if not isinstance(callee, Declared):
            return (
                _SOMETHING_ELSE
                if isinstance(callee, External | Module)
                else self._in_holder(site, callee, name, Role.WRITE, None)
            )
        for member in self._inference.calls.signatures(callee):
            document, symbol = member.definition.document, member.definition.symbol
            for parameter in (p for p in symbol.parameters if name == (p.label or p.name.lstrip("$"))):
                for binding in self._locals.told_in(member.definition, parameter.name, Origin.PARAMETER)[:1]:
                    return self._name(Site(document, binding.line, binding.column), parameter.name, Role.READ, None)
        if callee.definition.symbol.kind in TYPE_KINDS:  # a class whose constructor is made from its fields
            return self._in_holder(site, Instance(callee.definition), name, Role.WRITE, None)
        if (type := callee.definition.parent) and callee.definition.symbol.type == form.Name(type.symbol.name):
            return Resolution(guesses=tuple(m.definition for m in self._hierarchy.member(Instance(type), name)))
        return _SOMETHING_ELSE

    def _is_imported_here(self, site: Site, name: str) -> bool:
        """`const { a } = require("b")` is an import, though it does not look like one."""
        language = site.document.language
        return language is not None and language.modules.default_exports and bool(self._statements(site, name))

    def _statements(self, site: Site, name: str) -> list[Import]:
        imports = site.document.facts.imports
        return [s for s in imports if name in (s.name, s.alias) and s.start <= site.line < s.end]

    def _import(self, site: Site, name: str, role: Role) -> Resolution | None:
        document = site.document
        statements = [s for s in self._statements(site, name) if s.module or role is Role.IMPORT]
        if entities := self._modules.imported(document, statements):
            found = self._of_entities(site, self._lookup.through_inheritance(document, name, entities), None)
            return found if found.definitions or role is Role.IMPORT else None
        if role is not Role.IMPORT:
            return None
        for statement in (s for s in document.facts.imports if s.module and s.start <= site.line < s.end):
            words = IDENTIFIER.findall(statement.module)
            if name in words:  # a part of the module's path, which may be a type
                types = self._hierarchy.types.find(
                    form.chain_of(words[: words.index(name) + 1]), self._lookup.type_scope(site)
                )
                return Resolution(tuple(e for e in types if isinstance(e, Definition) and e.symbol.kind in TYPE_KINDS))
        return self._of_entities(site, self._modules.meaning(document, name), None)

    def _of_entities(self, site: Site, entities: Entities, call: form.Call | None) -> Resolution:
        definitions = [entity for entity in entities if isinstance(entity, Definition)]
        functions = [
            BoundMember(d) for d in definitions if d.symbol.kind in CALLABLE_KINDS or d.symbol.kind is Kind.CLASS
        ]
        if call and len(functions) > 1:
            definitions = [
                member.definition for member in self._inference.calls.choose(site, functions, call)
            ] or definitions
        external = tuple(entity.path for entity in entities if isinstance(entity, External))
        return Resolution(
            tuple(definitions), (), (), external, next((e.gap for e in entities if isinstance(e, Unknown)), None)
        )


def _of_members(site: Site, name: str, members: Iterable[BoundMember]) -> Resolution:
    """An accessor that a tool of the same language is taken to generate only may mean its field."""
    found = tuple(member.definition for member in members)
    is_generated = found[0].symbol.kind is Kind.FIELD and found[0].symbol.name != name
    return (
        Resolution(guesses=found)
        if is_generated and found[0].document.language is site.document.language
        else Resolution(found)
    )


def _joined(resolutions: Iterable[Resolution]) -> Resolution:
    whole = _SOMETHING_ELSE
    for resolution in resolutions:
        whole |= resolution
    return whole


def _paths(types: Iterable[Foreign], member: str) -> tuple[str, ...]:
    return tuple(f"{type.path or type.name}.{member}" for type in types if type.name)


def _is_plain(value: Foreign, strings: frozenset[str]) -> bool:
    return value.name in (LIST, MAP) or value.name in strings or (value.name.islower() and not value.path)
