"""Reads facts from a tree: a walk by the language's rules for the occurrences, and its queries for the rest."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING

from caretd_parsers.grammar.declaration import Declaration
from caretd_parsers.grammar.reader import Reader
from caretd_parsers.grammar.trees import end_line, parts_of, text_of
from caretd_parsers.lowering.captures import CONSTRUCTS, KINDS, events_in, first
from caretd_parsers.lowering.declarations import SymbolWriter
from caretd_parsers.lowering.packing import masked_names, pack_occurrences, without_names
from caretd_parsers.lowering.patterns import unpack
from caretd_parsers.lowering.scopes import Function, Scopes
from caretd_parsers.lowering.spelling import spell
from caretd_parsers.model.bindings import COLUMN_BITS, Binding, Origin
from caretd_parsers.model.expressions import CLOSURE, Name, Part, Passed, last_name
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Import, Kind, Parameter, Symbol
from caretd_parsers.model.occurrences import Occurrences

if TYPE_CHECKING:
    from caretd_parsers.grammar.grammar import ImportedName
    from caretd_parsers.grammar.language import Language
    from caretd_parsers.grammar.trees import Captures, Node, Tree

MAX_SYMBOL_DEPTH = 32

_ORIGINS = {
    "local": Origin.VARIABLE,
    "element": Origin.VARIABLE,
    "receiver": Origin.RECEIVER,
    "assigned": Origin.ASSIGNMENT,
}
_FUNCTION_KINDS = CALLABLE_KINDS | {Kind.PROPERTY}
_VALUE_KINDS = frozenset({Kind.VARIABLE, Kind.CONSTANT})
_MEMBER_KINDS = frozenset({Kind.METHOD, Kind.CONSTRUCTOR, Kind.PROPERTY, Kind.FIELD})
_HOLDER_KINDS = TYPE_KINDS | {Kind.EXTENSION}
_AS_MEMBER = {Kind.FUNCTION: Kind.METHOD, Kind.VARIABLE: Kind.FIELD}
# Their names are no occurrences. A variable's is one, since the same statement may turn out to assign it again.
_ALWAYS_DECLARE = frozenset({*TYPE_KINDS, *_FUNCTION_KINDS, "parameter", "receiver", "type_parameter"})


@dataclass(slots=True)
class Extracted:
    """The facts that were read from one tree, before they are packed."""

    package: str = ""
    symbols: list[Symbol] = field(default_factory=list)
    assigned: set[int] = field(default_factory=set)  # the symbols that come from @attribute, repeats and all
    imports: list[Import] = field(default_factory=list)
    bindings: list[Binding] = field(default_factory=list)
    occurrences: Occurrences = field(default_factory=Occurrences)

    def put_in_order(self) -> None:
        self.imports.sort(key=attrgetter("start"))
        self.bindings.sort(key=attrgetter("line"))


def extract(
    language: Language, source: bytes, lines: list[str], tree: Tree, imports: Sequence[Import] = ()
) -> Extracted:
    """`imports` are those of the whole file, if the source is a fragment of one."""
    return _Extraction(language, source).read(lines, tree, imports)


class _Extraction:
    def __init__(self, language: Language, source: bytes) -> None:
        self._language = language
        self._grammar = grammar = language.grammar
        self._reader = Reader(source, grammar.rules, grammar.contextual)
        self._scopes = Scopes(language, self._reader)
        self._found = Extracted(bindings=self._scopes.bindings)
        self._declarations: list[Declaration] = []
        self._decorators: list[Node] = []
        self._ignored_until = 0

    def read(self, lines: list[str], tree: Tree, imports: Sequence[Import]) -> Extracted:
        stack, found, reader = self._scopes.stack, self._found, self._reader
        events = events_in(self._grammar, tree)
        if self._grammar.reads_by_imports:
            read = self._grammar.read_imports or read_import
            own = (each for event in events if event[3] == "import" for each in read(event[5]))
            for module, name, alias in [(each.module, each.name, each.alias) for each in imports] or own:
                reader.imports[alias] = f"{module}.{name}" if name else module
        if self._grammar.rules:
            reader.note_all(tree.root_node, {event[2] for event in events if event[3] in _ALWAYS_DECLARE})
            if self._grammar.mask:
                reader.noted += masked_names("\n".join(lines).encode(errors="replace"), reader.source)
            hidden = [(event[4], event[5]["extent"][0]) for event in events if event[3] == "shadow"]
            found.occurrences = pack_occurrences(without_names(reader.noted, reader.source, hidden), reader.source)
        for start, _, _, construct, node, captures in events:
            if start < self._ignored_until:
                continue
            while stack[-1].end_byte <= start or stack[-1].node == node:
                stack.pop()
            if construct in KINDS:
                self._declare(KINDS[construct], node, captures)
            elif construct in _ORIGINS:
                self._scopes.bind(_ORIGINS[construct], captures)
            else:
                _HANDLERS[construct](self, node, captures)
        writer = SymbolWriter(self._language, reader.source, lines, self._decorators)
        found.symbols = [writer.write(declaration) for declaration in self._declarations]
        found.put_in_order()
        return found

    def _declare(self, kind: Kind, node: Node, captures: Captures) -> None:
        scope, name = self._scopes.stack[-1], captures["name"][0]
        parent = scope.symbol
        is_stray = kind in _MEMBER_KINDS and not parent and "owner" not in captures
        is_local = scope.function is not None and kind not in _HOLDER_KINDS
        if is_local or is_stray or len(self._scopes.stack) > MAX_SYMBOL_DEPTH:
            self._declare_local(kind, node, captures)
            return
        if "owner" in captures or (parent and parent.kind in _HOLDER_KINDS):
            kind = _AS_MEMBER.get(kind, kind)
        if name.type in self._scopes.patterns:
            for part, value in unpack(self._grammar, self._reader, name, self._reader.read(first(captures, "value"))):
                if text_of(part).isidentifier():
                    self._add(kind, node, part, captures, parent).value = value
            return
        if name.is_missing:
            return
        declaration = self._add(kind, node, name, captures, parent)
        declaration.local = scope.function is not None
        inner = self._scopes.enter(node, None)
        inner.symbol, inner.node = declaration, node
        if kind in _FUNCTION_KINDS:
            inside = first(captures, "body") or first(captures, "header")
            inner.function = Function(declaration, inside.start_byte if inside else -1)
            self._start_at_body(node)
            return
        inner.end = end_line(node) << COLUMN_BITS  # in whole lines, as a reparse can restore it
        if kind in _HOLDER_KINDS:
            inner.holder = declaration

    def _declare_local(self, kind: Kind, node: Node, captures: Captures) -> None:
        if kind in _VALUE_KINDS:
            self._scopes.bind(Origin.VARIABLE, captures)
        elif kind is not Kind.FIELD:
            if kind is Kind.FUNCTION and "owner" not in captures:
                self._scopes.bind(
                    Origin.VARIABLE, {part: captures[part] for part in ("name", "hoisted") if part in captures}, CLOSURE
                )
            inside = first(captures, "body") or first(captures, "header")
            self._scopes.note_closure(node)
            self._scopes.enter(node, Function(None, inside.start_byte if inside else -1))
            self._start_at_body(node)
            if kind is not Kind.FUNCTION and not (inside and inside.parent and "arrow" in inside.parent.type):
                self._detach()

    def _start_at_body(self, function: Node) -> None:
        """Python reads defaults and annotations outside the function."""
        opener = self._grammar.block_opener
        for colon in (part for part in function.children if part.type == opener) if opener else ():
            self._scopes.stack[-1].start = self._scopes.end_of(colon)

    def _detach(self) -> None:
        """Here `self` is not the class around it."""
        scope = self._scopes.stack[-1]
        scope.holder, (line, column) = None, divmod(scope.start, 1 << COLUMN_BITS)
        for name in sorted(self._language.self_names):
            self._found.bindings.append(
                Binding(name, Origin.RECEIVER, line, column, scope.start, scope.start, scope.end)
            )

    def _add(self, kind: Kind, node: Node, name: Node, captures: Captures, parent: Declaration | None) -> Declaration:
        reader, index = self._reader, len(self._declarations)
        declaration = Declaration(reader, node, name, captures, parent, index, reader.text(name).strip(), kind)
        declaration.type = self._scopes.type_in(captures)
        if "value" in captures and kind not in _FUNCTION_KINDS:
            declaration.value = reader.read(captures["value"][0])
        if "owner" in captures:
            declaration.owner = last_name(reader.type(captures["owner"][0])) or spell(captures["owner"][0])
        if "base" in captures:
            declaration.bases = list(map(reader.type, sorted(set(captures["base"]), key=attrgetter("start_byte"))))
        self._declarations.append(declaration)
        return declaration

    def _narrowed(self, node: Node, captures: Captures) -> None:
        self._scopes.narrow(node, captures)

    _test = _narrowed

    def _parameter(self, node: Node, captures: Captures) -> None:
        scope = self._scopes.stack[-1]
        function = scope.function
        if function is None:
            if scope.symbol:  # a primary constructor's
                scope.symbol.parameters.append(self._scopes.bind(Origin.PARAMETER, captures))
        elif function.expected:
            self._scopes.bind(Origin.PARAMETER, captures, Passed(function.expected, function.parameter_count))
            function.parameter_count += 1
        else:
            may_be_receiver = function.declaration and scope.holder and not function.parameter_count
            function.parameter_count += 1
            is_receiver = may_be_receiver and text_of(captures["name"][0]) in self._language.self_names
            if not is_receiver or "static" in captures:
                parameter = self._scopes.bind(Origin.PARAMETER, captures)
                if function.declaration:
                    function.declaration.parameters.append(parameter)
        if "promoted" in captures:
            self._attribute(node, captures)

    def _type_parameter(self, node: Node, captures: Captures) -> None:
        scope = self._scopes.stack[-1]
        if symbol := scope.function.declaration if scope.function else scope.symbol:
            parameter = Parameter(text_of(captures["name"][0]), self._scopes.type_in(captures))
            if parameter.name not in (known.name for known in symbol.type_parameters):
                symbol.type_parameters.append(parameter)
            elif parameter.type:  # a `where` clause
                symbol.type_parameters = [parameter if p.name == parameter.name else p for p in symbol.type_parameters]

    def _attribute(self, node: Node, captures: Captures) -> None:
        scope, name = self._scopes.stack[-1], captures["name"][0]
        method = scope.function.declaration if scope.function else None
        owner = method.owner if method and not scope.holder else ""
        if not (scope.holder or owner) or name.is_missing:
            return
        declaration = self._add(Kind.FIELD, node, name, captures, scope.holder)
        declaration.owner = owner
        if "whole" in captures and node.parent:
            declaration.value = Part(self._reader.read(captures["whole"][0]), parts_of(node.parent).index(node))
        self._found.assigned.add(declaration.index)
        if not declaration.type and method and isinstance(value := declaration.value, Name):
            declaration.type = next((p.type for p in method.parameters if p.name == value.name), None)
        self._scopes.tell(Origin.FIELD, declaration.name, name, declaration.type, declaration.value)

    def _closure(self, node: Node, captures: Captures) -> None:
        function = self._scopes.stack[-1].function
        if function and node.start_byte < function.body_start < node.end_byte:
            return  # the symbol itself, as in `const f = () => 1`
        self._scopes.note_closure(node)
        self._scopes.enter(node, Function(None, expected=self._reader.expected_of(node)))
        self._start_at_body(node)
        if "detached" in captures:
            self._detach()

    def _scope(self, node: Node, captures: Captures) -> None:
        self._scopes.enter(node, self._scopes.stack[-1].function)

    def _outer(self, node: Node, captures: Captures) -> None:
        if function := self._scopes.stack[-1].function:
            function.outer_names.add(text_of(node))

    def _ignore(self, node: Node, captures: Captures) -> None:
        self._ignored_until = node.end_byte

    def _shadow(self, node: Node, captures: Captures) -> None:
        """Its occurrences have been left out already."""

    def _returned(self, node: Node, captures: Captures) -> None:
        scope = self._scopes.stack[-1]
        symbol = scope.function.declaration if scope.function else None
        if symbol and not symbol.type and not node.is_extra:
            self._scopes.tell(Origin.RESULT, "", node, None, self._reader.read(node))

    def _decorator(self, node: Node, captures: Captures) -> None:
        self._decorators.append(node)

    def _package(self, node: Node, captures: Captures) -> None:
        outer = self._found.package
        self._found.package = (
            f"{outer}.{spell(node)}" if outer and self._grammar.nests_packages else outer or spell(node)
        )

    def _import(self, node: Node, captures: Captures) -> None:
        read = self._grammar.read_imports or read_import
        start, end = node.start_point[0], end_line(node)
        self._found.imports += [Import(module, name, alias, start, end) for module, name, alias in read(captures)]


_HANDLERS = {construct: getattr(_Extraction, f"_{construct}") for construct in CONSTRUCTS - {*KINDS, *_ORIGINS}}


def read_import(captures: Captures) -> list[ImportedName]:
    """The default reading. Without an @alias, a @name goes by itself, and a module binds no name."""
    module, name, alias = (
        text_of(captures[part][0]).strip("\"'`<>") if part in captures else "" for part in ("module", "name", "alias")
    )
    return [(module, "*", "")] if "star" in captures else [(module, name, alias or name)]
