"""All that the rest of caretd may ask about what code means."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from weakref import ref

from caretd_index.indexing.document import IMPLIED, Definition, Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.semantics.guesses import Guesser
from caretd_index.semantics.inference import Guess, Inference
from caretd_index.semantics.lookup import Lookup
from caretd_index.semantics.memo import Memo, Reads
from caretd_index.semantics.names.locals import Locals, in_scope_at
from caretd_index.semantics.names.modules import Entities, Modules, is_top_level, top_level_of
from caretd_index.semantics.names.scoping import opened_by
from caretd_index.semantics.resolution import Local, Resolution, Resolver
from caretd_index.semantics.symbols import Symbols, used_names
from caretd_index.semantics.types.hierarchy import Hierarchy, Mro
from caretd_index.semantics.types.orms import Models
from caretd_index.semantics.types.overloads import takes
from caretd_index.semantics.types.written_types import TypeScope
from caretd_index.semantics.values import UNTYPED, BoundMember, Instance, Module, Site, Value, Values, known
from caretd_parsers.grammar.resolution import Additions
from caretd_parsers.model.bindings import Binding
from caretd_parsers.model.expressions import Call, Expression, Keyword, Member, Name
from caretd_parsers.model.facts import Import, Kind
from caretd_parsers.model.occurrences import Occurrence, Role

__all__ = ["Local", "Resolution", "Semantics", "is_top_level", "top_level_of"]


class Semantics:
    """Answers for one snapshot, and remembers them. No answer depends on what was asked before it."""

    def __init__(self, snapshot: Snapshot, typed_in: Document | None = None, given: Guess | None = None) -> None:
        """`typed_in` is the buffer with the cursor, which guesses do not search. `given` knows templates' variables."""
        self.snapshot, self._typed_in, self._given = snapshot, typed_in, given
        self._memo, self._locals, own = Memo(), Locals(), ref(self)

        def value_of(site: Site, expression: Expression | None) -> Values:
            semantics = own()  # held weakly, since a cycle would wait for the collector
            return semantics._inference.evaluate(site, expression) if semantics else UNTYPED

        self._modules = Modules(snapshot, self._memo)
        self._hierarchy = Hierarchy(self._modules, self._memo, value_of)
        self._symbols = Symbols(self._modules, self._hierarchy, self._memo)
        self._lookup = Lookup(self._modules, self._hierarchy, self._symbols, self._locals)
        self.models = Models(self._modules, self._hierarchy, self._memo, value_of)
        self._inference, self._resolver = self._inferring(None)

    def tracking(self) -> AbstractContextManager[Reads]:
        """Notes all that the answers inside it depend on."""
        return self._memo.tracking()

    def imports_hold_in(self, snapshot: Snapshot) -> bool:
        """Whether every import that it has followed still leads to the same files."""
        return self._modules.locator.holds_in(snapshot)

    # Names

    def resolve(self, document: Document, occurrence: Occurrence) -> Resolution:
        name, expression = document.name_of(occurrence), occurrence.expression
        site = Site(document, occurrence.line, occurrence.column)
        declared = document.declared_at(site.line, occurrence.column, name)
        if declared is None or declared.symbol.kind is Kind.EXTENSION:
            return self._resolver.resolve(site, expression or Name(name), occurrence.role)
        if expression is None and declared.symbol.value != Name(name):  # unless it is the `a` of `{ a }`
            return Resolution((declared,))
        found = self._resolver.resolve(site, expression or Name(name), occurrence.role)
        return found if found.definitions or expression is None else Resolution((declared,))

    def resolve_expression(self, site: Site, expression: Expression | None, role: Role = Role.READ) -> Resolution:
        """For one that no occurrence holds, such as that before a cursor."""
        return self._resolver.resolve(site, expression, role)

    def guess_definitions(self, site: Site, expression: Expression | None) -> Sequence[Definition]:
        """Where the source gives no type, by the members used on a name and by its spelling."""
        return self._guessing[1].resolve(site, expression, Role.CALL).definitions

    def meaning(self, document: Document, name: str) -> Entities:
        """At the top level of a file."""
        return self._modules.meaning(document, name)

    def imported(self, document: Document, statement: Import) -> Entities:
        if not statement.module:
            return self._modules.meaning(document, statement.name)
        found = self._modules.imported(document, [statement])
        wholes = [entity for entity in found if isinstance(entity, Module) and not statement.name]
        return [*found, *(entity for module in wholes for entity in self._modules.exported(module, "default"))]

    def definitions(self, key: str) -> Sequence[Definition]:
        return self._modules.definitions(key)

    def other_cases(self, document: Document, name: str) -> list[str]:
        return self._modules.other_cases(document, name)

    def is_declared(self, name: str) -> bool:
        """Anywhere in the workspace."""
        self._memo.reads.add(name)
        return bool(self.snapshot.namesakes(name)) or any(
            d.is_filed_under(name) for d in self.snapshot.buffers.values()
        )

    def locals_at(self, site: Site) -> list[Binding]:
        return in_scope_at(site)

    def local_at(self, site: Site, name: str) -> Local | None:
        binding = self._locals.declaration(site, name)
        return Local(site.document, binding) if binding else None

    # Files

    def visible_files(self, document: Document) -> list[Document]:
        """Those whose top-level names it sees without importing each."""
        modules = self._modules
        opened = [each for module in opened_by(modules, document) for each in modules.documents_of(module)]
        passed_on = (each for other in (document, *opened) for each in modules.starred(other))
        return [*modules.locator.neighbours(document), *opened, *passed_on]

    def imported_paths(self, document: Document) -> set[str]:
        modules = {Module(document, statement.module) for statement in document.facts.imports if statement.module}
        return {path for module in modules for path in self._modules.locator.paths_of(module)}

    def documents_of(self, module: Module) -> Sequence[Document]:
        return self._modules.documents_of(module)

    def starred(self, document: Document) -> Sequence[Document]:
        """The files whose names come in through `import *` and the like."""
        return self._modules.starred(document)

    def entities_at(self, importer: Document, path: Sequence[str]) -> Entities:
        """What a dotted path into a module would name in this file."""
        found: Entities = [self._modules.entered(Module(importer, path[0]))]
        for name in path[1:]:
            found = [inner for entity in found for inner in self._hierarchy.types.inside(entity, name)]
        return found

    # Values and types

    def evaluate(self, site: Site, expression: Expression | None) -> Values:
        """As far as it is known."""
        return known(self._inference.evaluate(site, expression))

    def holders(self, site: Site, named: Member | Keyword) -> Values:
        """All the values in which a member or a keyword is looked for, with those that are not known."""
        if isinstance(named, Keyword):
            return self._inference.calls.callees(site, named.callee).values
        return self._inference.receivers(site, named)

    def guess(self, site: Site, expression: Expression | None) -> Values:
        return known(self._guessing[0].evaluate(site, expression))

    def callees(self, site: Site, callee: Expression | None) -> Values:
        return known(self._inference.calls.callees(site, callee).values)

    def value_of(self, definition: Definition) -> Values:
        return known(self._inference.value_of(BoundMember(definition)))

    def result_of(self, method: BoundMember) -> Values:
        return known(self._inference.declared_value(method, method.holder))

    def attribute(self, site: Site, holder: Value, name: str) -> Values:
        return known(self._inference.attribute(site, holder, name))

    def elements(self, site: Site, collection: Value, position: int) -> Values:
        """What a loop's only variable takes, or the one at `position`."""
        return known(self._inference.elements(site, position, collection))

    def read_type(self, written: Expression | None, within: Definition) -> Values:
        return known(self._hierarchy.types.read(written, TypeScope(within.document, within)))

    def own_instance(self, site: Site) -> Instance | None:
        return self._lookup.own_instance(site)

    # Members and inheritance

    def member(self, value: Value, name: str) -> list[BoundMember]:
        return self._hierarchy.member(value, name)

    def members(self, value: Value) -> Iterator[BoundMember]:
        return self._hierarchy.members(value)

    def declared_by(self, type: Definition) -> list[Definition]:
        return self._hierarchy.declared_by(type)

    def holder_of(self, member: Definition) -> Definition | None:
        return self._hierarchy.holder_of(member)

    def extended_type(self, block: Definition) -> Definition | None:
        """The type that an extension adds to, if it is ours."""
        return self._hierarchy.type_around(block)

    def bases(self, instance: Instance) -> Values:
        return known(self._hierarchy.bases(instance))

    def outer_bases(self, instance: Instance) -> list[Value]:
        """The bases in its MRO that are not ours, or not known."""
        return self._hierarchy.outer_bases(instance)

    def parts_of(self, type: Definition) -> Sequence[Definition]:
        """Its declaration, and the blocks that add to it."""
        return self._hierarchy.parts_of(type)

    def mro(self, instance: Instance) -> Mro:
        return self._hierarchy.mro(instance)

    def constructors(self, site: Site, type: Definition, call: Expression | None = None) -> Sequence[Definition]:
        """Those that the call may run, or all."""
        return self._resolver.constructors(site, type, call)

    def run_by(self, site: Site, call: Expression | None, found: Resolution) -> list[Definition]:
        """The constructors and call operators that run where a name which means `found` is called."""
        return list(self._resolver.run_by(site, call, found))

    def used_names(self, definition: Definition) -> Mapping[str, str]:
        """Its other names, each with the language that uses it."""
        return used_names(definition)

    def takes(self, function: Definition, call: Call) -> bool:
        """Whether the number and the labels of the arguments fit, with or without a receiver among them."""
        holder = Instance(function.parent) if function.parent else None
        return any(takes(BoundMember(function, each), call.arguments) for each in (None, holder))

    # Symbols

    def canonical(self, definition: Definition) -> Definition:
        """The one declaration that stands for all those of a symbol."""
        return definition if definition.number == IMPLIED else self._symbols.canonical(definition)

    def declarations_of(self, definition: Definition) -> list[Definition]:
        """All those of its symbol: a prototype and a body, a getter and a setter, the parts of a class."""
        if definition.number == IMPLIED:
            return [definition]
        canonical, symbol = self.canonical(definition), definition.symbol
        language = definition.document.language
        may_be_apart = (
            language
            and (language.rules.is_static or language.rules.additions is Additions.REOPENING)
            and not definition.document.root.is_library
        )
        others = self.definitions(symbol.name) if may_be_apart else self._symbols.in_twins(definition)
        alike = (
            other
            for other in others
            if other.symbol.qualified_name.split(".")[-2:] == symbol.qualified_name.split(".")[-2:]
        )
        return [other for other in alike if self.canonical(other) == canonical] or [definition]

    def overridden(self, member: Definition) -> Sequence[Definition]:
        return self._symbols.overridden(member)

    def corresponds(self, member: Definition, other: Definition) -> bool:
        return self._symbols.corresponds(member, other)

    def satisfies(self, type: Definition, interface: Definition) -> bool:
        return self._symbols.satisfies(type, interface)

    @cached_property
    def _guessing(self) -> tuple[Inference, Resolver]:
        return self._inferring(Guesser(self._modules, self._hierarchy, self._locals, self._typed_in))

    def _inferring(self, guess: Guess | None) -> tuple[Inference, Resolver]:
        parts = self._modules, self._hierarchy, self._lookup, self._locals
        inference = Inference(*parts, self._memo, self.models, guess, self._given)
        return inference, Resolver(*parts, inference)
