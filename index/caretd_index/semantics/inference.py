"""What an expression stands for at a place."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from weakref import proxy

from caretd_index.indexing.dependencies import body_of, sources_of
from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.calls import Calls
from caretd_index.semantics.lookup import Lookup
from caretd_index.semantics.memo import Memo
from caretd_index.semantics.names.locals import Locals, always_precedes, site_of
from caretd_index.semantics.names.modules import Entities, Modules
from caretd_index.semantics.names.scoping import builtins_of, is_super, modules_named, of_namespace, spelt_in_full
from caretd_index.semantics.types import containers
from caretd_index.semantics.types.hierarchy import Hierarchy
from caretd_index.semantics.types.orms import ORM_LANGUAGES, Models
from caretd_index.semantics.types.written_types import CIRCULAR, TOO_DEEP
from caretd_index.semantics.values import (
    FROM_LIBRARY,
    UNTYPED,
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
    distinct,
    is_ours,
    known,
)
from caretd_parsers.grammar.resolution import CallSyntax, Typing
from caretd_parsers.model import expressions as form
from caretd_parsers.model.bindings import Binding, Origin
from caretd_parsers.model.expressions import GUARD, Expression, last_name, path_of
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, BaseKind, Import, Kind
from caretd_parsers.model.occurrences import Role

Guess = Callable[[Site, str], Values]

_NO_SUCH_MEMBER: Values = (Unknown(Gap.NO_SUCH_MEMBER),)


class Inference:
    """Type inference over lowered expressions, for one snapshot."""

    def __init__(
        self,
        modules: Modules,
        hierarchy: Hierarchy,
        lookup: Lookup,
        locals: Locals,
        memo: Memo,
        models: Models,
        guess: Guess | None = None,
        given: Guess | None = None,
    ) -> None:
        """`guess` is asked about each name whose type the source does not give, and `given` about each bare one."""
        self.calls = Calls(hierarchy, lookup, proxy(self))
        self._modules, self._hierarchy, self._lookup, self._locals = modules, hierarchy, lookup, locals
        self._memo, self._models, self._guess, self._given = memo, models, guess, given

    def evaluate(self, site: Site, expression: Expression | None) -> Values:
        builtins = builtins_of(site.document)
        if (language := site.document.language) and language.modules.names_modules_in_full:
            expression = spelt_in_full(site.document, expression)
        match expression:
            case form.Name() | form.Member():
                values = self._narrowed(site, expression, self._named(site, expression))
                if site.document.facts.regions and isinstance(expression, form.Name):
                    given = self._given(site, expression.name) if self._given and not known(values) else ()
                    values = given or self._opened(site, values)
                return (self._guess(site, expression.name) or values) if self._guess and not known(values) else values
            case form.Call():
                special = self._applied(site, expression) or self._models.result(site, expression)
                return special or distinct(self.calls.result(site, expression))
            case form.Typed(type):
                return self._hierarchy.types.read(type, self._lookup.type_scope(site))
            case form.Qualifier(path):
                return tuple(map(_as_qualifier, self.evaluate(site, form.Typed(path))))
            case form.Literal(type, contents):
                return (Foreign(type, tuple([self.evaluate(site, each) for each in contents])),) if type else ()
            case form.Either(options):
                return distinct(value for option in options for value in self.evaluate(site, option))
            case form.Index(base) | form.Generic(base):
                return self._each(site, base, partial(self._subscript, site))
            case form.Unwrapped(value):
                return self._each(site, value, partial(containers.unwrapped, builtins))
            case form.Element(collection, position):
                return self._each(site, collection, partial(self.elements, site, position))
            case form.Part(whole, position):
                return self._each(site, whole, partial(self._part, site, position))
            case form.Record():
                return (Shape(expression, site),)
            case form.Operation(operands):
                return self._operation(site, [self.evaluate(site, operand) for operand in operands])
            case form.Expected() | form.Passed():
                return distinct(self.calls.expected(site, expression))
            case form.Returned():
                return self._returned(site)
            case form.Required() if language and language.modules.names_modules_in_full:
                return self.values_of(modules_named(self._modules, expression))
            case form.Required(module, name):
                return self.values_of(self._modules.imported(site.document, [Import(module, name, "", 0, 0)]))
            case form.Labelled(_, value):
                return self.evaluate(site, value)
        return UNTYPED

    def receivers(self, site: Site, member: form.Member) -> Values:
        """The values in which a member is looked for."""
        if is_super(site.document, member.base):
            return self._supertypes_with(site, member.base, member.name)
        holders = self.evaluate(site, member.base)
        if builtins_of(site.document).forwards:
            return distinct(each for holder in holders for each in self._forwarded(site, holder, member))
        first = holders[0] if len(holders) > 1 and site.document.rules.typing is Typing.STRUCTURAL else None
        # A type that Go defines as another has the fields of that one, but its own methods.
        is_defined = isinstance(first, Instance) and first.type.symbol.kind is Kind.ALIAS
        return holders[:1] if is_defined and self._hierarchy.member(holders[0], member.name) else holders

    def _forwarded(self, site: Site, holder: Value, member: form.Member) -> Values:
        """A plain pointer to a smart one reads like the smart one, so after `->` a member of both may be either's."""
        forwards = self._hierarchy.member(holder, builtins_of(site.document).forwards)
        if not (forwards and isinstance(holder, Instance)):
            return (holder,)
        held = self.declared_value(forwards[0], holder)
        if not self._hierarchy.member(holder, member.name):
            return held if any(self._hierarchy.member(each, member.name) for each in held) else (holder,)
        is_arrow = isinstance(member.base, form.Unwrapped) and member.base.value != form.Name("this")
        return (holder, *held) if is_arrow else (holder,)

    def _supertypes_with(self, site: Site, base: Expression | None, name: str) -> Values:
        """What `super` stands for before this member."""
        hierarchy = self._hierarchy
        if isinstance(base, form.Generic):  # `super<Base>`
            return self.evaluate(site, form.Typed(base.arguments[0]))
        holders, own = self.evaluate(site, base), self._lookup.own_instance(site)
        if not (own and site.document.rules.chains_super()):
            having = {each: found[0] for each in holders if (found := hierarchy.member(each, name))}
            return tuple(sorted(having, key=lambda each: having[each].definition.symbol.is_abstract))[:1] or holders
        order = [each for each, _ in hierarchy.mro(own)]
        passed = (
            last_name(base.arguments[0]) if isinstance(base, form.Call) and base.arguments else own.type.symbol.name
        )
        start = next((at for at, each in enumerate(order) if each.type.symbol.name == passed), 0) + 1
        declaring = (each for each in order[start:] for found in hierarchy.member(each, name) if not found.distance)
        return self._as_self(site, islice(declaring, 1)) or holders

    def value_of(self, member: BoundMember, subject: Instance | None = None) -> Values:
        definition, symbol = member.definition, member.definition.symbol
        if symbol.kind in TYPE_KINDS or symbol.kind in CALLABLE_KINDS or symbol.kind is Kind.NAMESPACE:
            return (Declared(definition, member.holder, subject),)
        if symbol.kind is Kind.CONSTANT and (parent := definition.parent) and parent.symbol.kind is Kind.ENUM:
            return (Instance(parent),)
        values = self.declared_value(member, subject)
        if self._hierarchy.has_members(definition) and not any(isinstance(v, Instance) and symbol.type for v in values):
            inherited = [base for base, _ in self._hierarchy.mro(Instance(definition))]
            return (inherited[0], *(v for v in known(values) if not isinstance(v, Shape) and v not in inherited))
        return values

    def values_of(self, entities: Entities) -> Values:
        return distinct(
            value
            for entity in entities
            for value in (self.value_of(BoundMember(entity)) if isinstance(entity, Definition) else (entity,))
        )

    def declared_value(self, member: BoundMember, subject: Instance | None, **given: Values) -> Values:
        """A variable's value or a function's result: by its declared type, or else by what is assigned or returned."""
        definition = member.definition
        if definition.symbol.type:
            scope = self._hierarchy.scope_of(member, subject)
            return self._hierarchy.types.read(definition.symbol.type, scope._replace(given={**scope.given, **given}))
        work_out = partial(self._inferred, definition)
        values = self._memo.get((definition, self._guess is None), work_out, CIRCULAR, TOO_DEEP)
        is_fluent = subject and member.holder and values == (Instance(member.holder.type),)  # `return self`
        return (subject,) if subject and is_fluent and definition.symbol.kind in CALLABLE_KINDS else values

    def attribute(self, site: Site, holder: Value, name: str) -> Values:
        if isinstance(holder, Unknown):
            return (holder,)
        if isinstance(holder, Module | External):
            return self.values_of(of_namespace(self._modules.inside(holder, name), is_type=False))
        if name.isdecimal():
            return self._part(site, int(name[:4]), holder)
        if isinstance(holder, Shape):
            entries = dict(zip(holder.record.keys, holder.record.values, strict=True))
            work_out = partial(self.evaluate, holder.site, entries.get(name))
            return self._memo.get((holder, name), work_out, CIRCULAR, TOO_DEEP) or UNTYPED
        subject = Instance(holder.definition) if isinstance(holder, Declared) else holder
        found = self._lookup.members(site.document, holder, name, Role.READ)
        if found := found or self._lookup.extensions(site.document, holder, name)[0]:
            values = self._called_if_bare(site, name, found, subject if isinstance(subject, Instance) else None)
            if found[0].definition.symbol.kind is not Kind.FIELD:
                return values
            by_orm = self._models.declared(holder, found[0].definition)
            managers = (each for each in values if isinstance(each, Instance) and isinstance(holder, Declared))
            return (*managers, *by_orm) if by_orm else values
        if site.document.facts.language in ORM_LANGUAGES and (by_orm := self._models.undeclared(holder, name)):
            return by_orm
        if site.document.rules.typing is Typing.STRUCTURAL and isinstance(holder, Instance):  # an embedded field
            bases = (base for each, _ in self._hierarchy.mro(holder) for base in self._hierarchy.bases(each))
            if embedded := [v for v in bases if _type_name(v) == name]:
                return (embedded[0],)
        builtins = builtins_of(site.document)
        if name in builtins.universal or name in builtins.factories or name == builtins.constructs:
            return (subject,)
        if name in builtins.own_class and isinstance(holder, Instance):
            return (Declared(holder.type),)
        return self._of_built_in(site, holder, name)

    def is_local(self, site: Site, name: str) -> bool:
        """Whether brackets after the name call a local."""
        syntax, binding = site.document.rules.call_syntax, self._locals.declaration(site, name)
        if binding is None or syntax is CallSyntax.METHOD:
            return False
        if syntax is CallSyntax.OPTIONAL:  # only a method that a block defines
            return binding.value == form.CLOSURE
        is_plain = isinstance(binding.value, form.Literal) and binding.value != form.CLOSURE and binding.value.type
        return not (is_plain and site.document.rules.is_static and syntax is CallSyntax.VALUE)

    def containers_of(self, value: Value) -> list[Foreign]:
        """The value as a built-in container: itself, or one that it extends."""
        if isinstance(value, Instance):
            return containers.among_bases(self._hierarchy.outer_bases(value))
        return [value] if isinstance(value, Foreign) else []

    def _named(self, site: Site, expression: form.Name | form.Member) -> Values:
        if isinstance(expression, form.Member):
            holders = self.receivers(site, expression)
            values = distinct(value for holder in holders for value in self.attribute(site, holder, expression.name))
            if len(holders) > 1 and known(values):  # a member that only some of a union have
                return tuple(value for value in values if value not in _NO_SUCH_MEMBER)
            return values if holders else UNTYPED
        name, language = expression.name, site.document.language
        if name == form.ROOT:
            return (Module(site.document, name),)
        bindings = [binding for binding in self._locals.visible(site, name) if binding.origin is not Origin.NARROWING]
        if name == "this":  # most of Kotlin's lambdas turn out to have no receiver
            bindings = [b for b in bindings if not isinstance(b.value, form.Passed) or self._bound(site.document, b)]
        if any(binding.declares for binding in bindings):
            return self._local(site, bindings)
        if language is None or (language.rules.hoists and self._locals.declaration(site, name)):
            return UNTYPED
        if name in language.self_names or name in language.super_names:
            return self._own(site, name in language.super_names)
        if found := self._lookup.bare_members(site, name, Role.READ):
            return self._called_if_bare(site, name, found, self._lookup.own_instance(site))
        if entities := self._lookup.outer(site, name):
            values = self.values_of(entities)
            return values if known(values) or not bindings else self._local(site, bindings)
        if (
            language.rules.calls_without_brackets
            and name in language.builtins.universal
            and (own := self._lookup.own_instance(site))
        ):
            return (own,)  # Ruby's `dup`
        own = self._lookup.own_instance(site) if language.family == "ruby" and not bindings else None
        if own and (by_orm := self._models.undeclared(Declared(own.type), name)):
            return by_orm
        if bindings and not language.builtins.has(name):
            return self._local(site, bindings)
        if language.builtins.has(name):
            return (External(name),)
        if name[:1].isupper():  # `Self`, a type parameter, or the first word of a path
            types = (value for value in self.evaluate(site, form.Typed(expression)) if isinstance(value, Instance))
            return tuple(map(_as_qualifier, types)) or (External(name, Module(site.document, name)),)
        return self._unimported(site, name)

    def _applied(self, site: Site, call: form.Call) -> Values:
        """Scala's `items(0)`. Nothing, if it is a call of anything but a value."""
        language = site.document.language
        if not (
            language
            and language.rules.call_syntax is CallSyntax.APPLY
            and isinstance(call.callee, form.Name | form.Member)
        ):
            return ()
        values = self.calls.callees(site, call.callee).values
        held = [v for v in values if isinstance(v, Instance) or (isinstance(v, Foreign) and v.name != form.FUNCTION)]
        return distinct(each for value in held for each in self._subscript(site, value))

    def _opened(self, site: Site, values: Values) -> Values:
        """Vue's templates leave out the `.value` of a ref."""
        language = site.document.language
        if not (language and language.opened_in_templates and site.is_in_template):
            return values
        return distinct(
            each
            for value in values
            for each in (
                self.attribute(site, value, "value") if _type_name(value) in language.opened_in_templates else (value,)
            )
        )

    def _unimported(self, site: Site, name: str) -> Values:
        """It may begin a path that is spelt out in full, as `com` does in `com.acme.Clock`."""
        is_path = any(statement.module.startswith(f"{name}.") for statement in site.document.facts.imports)
        is_path = is_path or site.document.facts.package.startswith(f"{name}.")
        return (External(name, Module(site.document, name)) if is_path else Unknown(Gap.UNDECLARED),)

    def _own(self, site: Site, is_base: bool) -> Values:
        own = self._lookup.own_instance(site)
        if own and is_base:
            return self._as_self(site, self._hierarchy.bases(own, BaseKind.EXTENDED)) or (Foreign("Object"),)
        if own and self._lookup.is_on_class(site):
            return (Declared(own.type),)
        extended = _extended_around(self._lookup.enclosing(site))
        if own and not isinstance(extended, form.Generic):
            return (own,)
        return self.evaluate(site, form.Typed(extended))

    def _as_self(self, site: Site, bases: Iterable[Value]) -> Values:
        return tuple(map(_as_qualifier, bases) if self._lookup.is_on_class(site) else bases)

    def _narrowed(self, site: Site, expression: form.Name | form.Member, values: Values) -> Values:
        subject = expression.name if isinstance(expression, form.Name) else ".".join(path_of(expression))
        for binding in self._locals.visible(site, subject) if subject else ():
            if binding.origin is not Origin.NARROWING:
                break
            tested = self._bound(site.document, binding)
            if binding.value:
                guards = [value for value in tested if isinstance(value, Foreign) and value.name == GUARD]
                tested = guards[0].arguments[0] if guards else ()
            if known(tested):
                return self._both(tested, values)
        return values

    def _both(self, tested: Values, declared: Values) -> Values:
        """The tested type, and a declared one that it may be a further side of."""
        is_interface = any(isinstance(v, Instance) and v.type.symbol.kind is Kind.INTERFACE for v in tested)
        ancestors = {base.type for v in tested if isinstance(v, Instance) for base, _ in self._hierarchy.mro(v)}
        is_alone = len(declared) == 1 and isinstance(declared[0], Instance) and declared[0].type not in ancestors
        return distinct((*tested, *declared)) if is_alone and (is_interface or not ancestors) else tested

    def _local(self, site: Site, bindings: list[Binding]) -> Values:
        """Each assignment counts, back to one that cannot be passed by, and so do those that a loop brings round."""
        language, values = site.document.language, list[Value]()
        declared = next((binding for binding in bindings if binding.declares), None)
        if (
            declared
            and language
            and not language.rules.binds_by_assignment
            and (declared.type or language.rules.is_static)
        ):
            bindings = [declared]
        for binding in bindings:
            values += self._bound(site.document, binding)
            is_declaration = binding.declares and (
                binding.origin is not Origin.VARIABLE or not (language and language.rules.binds_by_assignment)
            )
            if is_declaration or binding.type or (len(bindings) > 1 and always_precedes(binding, site)):
                break
        for later in () if binding.type else self._locals.from_below(site, binding):
            values += (value for value in self._bound(site.document, later) if value not in CIRCULAR)
        if declared and not site.document.rules.binds_by_assignment and Shape in map(type, values):
            values += known(self._bound(site.document, declared))  # a literal takes the type that the variable has
        typed = next((binding for binding in bindings if binding.type), None)
        if typed and not known(tuple(values)) and site.document.rules.annotations_bind_assignments():
            return self._bound(site.document, typed)
        return distinct(values) or UNTYPED

    def _bound(self, document: Document, binding: Binding) -> Values:
        key = document, binding.line, binding.column, binding.origin, self._guess is None
        return self._memo.get(key, partial(self._work_out_binding, document, binding), CIRCULAR, TOO_DEEP)

    def _work_out_binding(self, document: Document, binding: Binding) -> Values:
        site, language = site_of(document, binding), document.language
        if binding.type:
            declared = self.evaluate(site, form.Typed(binding.type))
            says_little = not known(declared) or (isinstance(declared[0], Foreign) and not declared[0].arguments)
            if not (says_little and binding.value and language and language.rules.binds_by_assignment):
                return declared
            return known(self.evaluate(site, binding.value)) or declared
        if binding.value is None:
            rules = document.rules  # `let x` has no value yet, but what a pattern captures may have any
            is_empty = binding.origin is Origin.VARIABLE and not (rules.is_static or rules.binds_by_assignment)
            return () if is_empty else UNTYPED
        values = self.evaluate(site, binding.value)
        has_default = binding.origin is Origin.PARAMETER and not isinstance(
            binding.value, form.Passed | form.Member | form.Part
        )
        return (*values, *UNTYPED) if has_default and language and language.rules.binds_by_assignment else values

    def _inferred(self, definition: Definition) -> Values:
        document, symbol = definition.document, definition.symbol
        self._memo.reads.add(body_of(document.path, symbol))
        told = sources_of(definition)
        values = [value for binding in told for value in self._bound(document, binding)]
        if symbol.value and not any(binding.line == symbol.line for binding in told):
            is_code = symbol.kind in CALLABLE_KINDS
            values += self.evaluate(
                Site(document, symbol.end - 1) if is_code else Site(document, symbol.line, symbol.column), symbol.value
            )
        return distinct(values) or UNTYPED

    def _called_if_bare(self, site: Site, name: str, members: list[BoundMember], subject: Instance | None) -> Values:
        language = site.document.language
        is_called = language is not None and language.rules.calls_without_brackets
        return distinct(
            value
            for member in members
            for value in (
                self.declared_value(member, subject)
                if (is_called or member.definition.symbol.name != name)
                and member.definition.symbol.kind in CALLABLE_KINDS
                else self.value_of(member, subject)
            )
        )

    def _of_built_in(self, site: Site, holder: Value, name: str) -> Values:
        builtins, language = builtins_of(site.document), site.document.language
        if (gives := builtins.methods.get(name)) and (views := self.containers_of(holder)):
            values = distinct(value for view in views for value in containers.given(builtins, gives, view))
            is_surely_foreign = language and language.rules.is_static and not language.grammar.overloads
            if known(values) or is_ours((holder,)) or not is_surely_foreign:
                return values
        if not isinstance(holder, Foreign):
            return _NO_SUCH_MEMBER
        is_closed = language is not None and language.rules.is_static and not is_ours((holder,))
        if builtins.is_closed(holder.path or holder.name):
            return (Foreign("", (), holder.path),)
        return (Foreign(""),) if is_closed else (holder,) if holder.name in builtins.strings else FROM_LIBRARY

    def _each(self, site: Site, expression: Expression | None, step: Callable[[Value], Iterable[Value]]) -> Values:
        values = self.evaluate(site, expression)
        results = distinct(
            result for value in values for result in ((value,) if isinstance(value, Unknown) else step(value))
        )
        # A named type with methods comes with what it is an alias of, and only one of the two holds anything.
        return (known(results) if known(values) == values else results) or results or UNTYPED

    def _subscript(self, site: Site, holder: Value) -> Values:
        builtins, language = builtins_of(site.document), site.document.language
        if isinstance(holder, Declared | External):
            is_enum = isinstance(holder, Declared) and holder.definition.symbol.kind is Kind.ENUM
            return (Instance(holder.definition),) if isinstance(holder, Declared) and is_enum else (holder,)
        for name in builtins.subscripts:
            for member in self._hierarchy.member(holder, name):
                return self.declared_value(member, None)
        if language and language.builtins.indexes_pointers and not (isinstance(holder, Foreign) and holder.arguments):
            return (holder,)
        views = self.containers_of(holder)
        return tuple(value for view in views for value in containers.subscript(builtins, view)) or UNTYPED

    def elements(self, site: Site, position: int, holder: Value) -> Values:
        builtins = builtins_of(site.document)
        iterators = [member for name in builtins.iterators for member in self._hierarchy.member(holder, name)]
        values = self.declared_value(iterators[0], None) if iterators else (holder,)
        if isinstance(holder, Declared) and form.FUNCTION in builtins.sequences:
            scope = self._hierarchy.scope_of(BoundMember(holder.definition, holder.receiver))
            types = tuple(each.type for each in holder.definition.symbol.parameters)
            values = self._hierarchy.types.read(form.built_in(form.FUNCTION, *types, None), scope)
        views = [view for value in values for view in self.containers_of(value)]
        return tuple(value for view in views for value in containers.elements(builtins, view, position)) or UNTYPED

    def _part(self, site: Site, position: int, whole: Value) -> Values:
        language = site.document.language
        is_positional = (
            language is not None and language.rules.is_static and language.rules.typing is not Typing.STRUCTURAL
        )
        if is_positional and isinstance(whole, Instance) and position < len(fields := whole.type.symbol.parameters):
            scope = self._hierarchy.scope_of(BoundMember(whole.type, whole))
            return self._hierarchy.types.read(fields[position].type, scope)
        return containers.part_of(builtins_of(site.document), whole, position)

    def _operation(self, site: Site, operands: list[Values]) -> Values:
        builtins, language = builtins_of(site.document), site.document.language
        names = [value.name for values in operands for value in values if isinstance(value, Foreign)]
        if builtins.overloads_operators and not (operands and all(isinstance(v, Foreign) for v in operands[0])):
            return UNTYPED
        if strings := [name for name in names if name in builtins.strings]:
            return (Foreign(strings[0]),)
        widths = [at for name in names for at, spellings in enumerate(builtins.numbers) if name in spellings]
        if widths and len(widths) == len(operands):
            return (Foreign(names[widths.index(max(widths))] if len(widths) == len(names) else names[0]),)
        is_uniform = language is not None and language.rules.typing is Typing.STRUCTURAL  # Go converts nothing
        return next((values for values in operands if is_uniform and is_ours(known(values))), UNTYPED)

    def _returned(self, site: Site) -> Values:
        function = self._lookup.enclosing(site)
        if function is None or not function.symbol.type:
            return UNTYPED
        values = self.declared_value(BoundMember(function), None)
        return distinct(each for value in values for each in containers.unwrapped(builtins_of(site.document), value))


def _type_name(value: Value) -> str:
    return value.type.symbol.name if isinstance(value, Instance) else value.name if isinstance(value, Foreign) else ""


def _as_qualifier(value: Value) -> Value:
    if isinstance(value, Foreign) and not value.arguments:
        return External(value.path or value.name)
    return Declared(value.type) if isinstance(value, Instance) and not value.arguments else value


def _extended_around(within: Definition | None) -> Expression | None:
    """The type that the code adds to, as it is written there."""
    while within and within.symbol.kind not in TYPE_KINDS:
        symbol = within.symbol
        if symbol.kind is Kind.EXTENSION:
            return symbol.type or form.Name(symbol.name)
        if symbol.owner:
            return form.Name(symbol.owner)
        within = within.parent
    return None
