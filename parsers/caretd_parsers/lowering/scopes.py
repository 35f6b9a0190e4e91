"""The scopes around the place that extraction has reached, and the bindings that are made in them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from msgspec.structs import replace

from caretd_parsers.grammar.trees import end_line, text_of
from caretd_parsers.lowering.captures import first
from caretd_parsers.lowering.flow import with_flow
from caretd_parsers.lowering.narrowing import where_it_holds
from caretd_parsers.lowering.patterns import unpack
from caretd_parsers.model.bindings import COLUMN_BITS, END_OF_FILE, Binding, Origin
from caretd_parsers.model.expressions import LIST, Call, Element, Expression, Name, Typed, built_in, path_of
from caretd_parsers.model.facts import Parameter

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.language import Language
    from caretd_parsers.grammar.reader import Reader
    from caretd_parsers.grammar.trees import Captures, Node

_MAX_CLOSURES = 8
_COLUMN = (1 << COLUMN_BITS) - 1


@dataclass(slots=True)
class Function:
    """A function or closure that extraction is inside."""

    declaration: Declaration | None  # None unless it is a symbol
    body_start: int = -1
    expected: Expression | None = None  # of a closure: the callback that it stands for
    parameter_count: int = 0
    outer_names: set[str] = field(default_factory=set)
    closures: list[tuple[int, int]] = field(default_factory=list)  # the lines of those directly in it, so far


@dataclass(slots=True)
class Scope:
    """A stretch of source in which locals hold."""

    end_byte: int
    start: int  # positions, for the locals that are bound here
    end: int
    symbol: Declaration | None = None  # the innermost
    holder: Declaration | None = None  # the type that `self` belongs to
    function: Function | None = None
    node: Node | None = None  # when the scope is a symbol's
    start_byte: int = -1
    names: set[str] = field(default_factory=set)  # that have been declared here so far


class Scopes:
    """The stack of open scopes."""

    def __init__(self, language: Language, reader: Reader) -> None:
        grammar, self._rules = language.grammar, language.rules
        self.stack = [Scope(len(reader.source) + 1, 0, END_OF_FILE)]
        self.bindings: list[Binding] = []
        self.patterns = grammar.tuple_patterns | grammar.record_patterns
        self._grammar, self._reader, self._source = grammar, reader, reader.source
        self._is_ascii = reader.source.isascii()

    def enter(self, node: Node, function: Function | None) -> Scope:
        outer = self.stack[-1]
        scope = Scope(node.end_byte, self.start_of(node), self.end_of(node), outer.symbol, outer.holder, function)
        scope.start_byte = node.start_byte
        self.stack.append(scope)
        return scope

    def note_closure(self, node: Node) -> None:
        if function := self.stack[-1].function:
            function.closures.append((node.start_point[0], end_line(node)))

    def start_of(self, node: Node) -> int:
        line, column = node.start_point
        return line << COLUMN_BITS | (column if self._is_ascii else self._characters(node.start_byte, column))

    def end_of(self, node: Node) -> int:
        line, column = node.end_point
        return line << COLUMN_BITS | (column if self._is_ascii else self._characters(node.end_byte, column))

    def type_in(self, captures: Captures) -> Expression | None:
        type = self._reader.type(captures["type"][0]) if "type" in captures else None
        return None if isinstance(type, Name) and type.name in self._grammar.inferred_types else type

    def bind(self, origin: Origin, captures: Captures, value: Expression | None = None) -> Parameter:
        """`value` is what the name takes, if its captures do not say."""
        name, initialiser, type = captures["name"][0], first(captures, "value"), self.type_in(captures)
        value = value or self._reader.read(initialiser)
        if "element" in captures:
            value = Element(value)
        # A function may call itself.
        after = name if initialiser is None or self._reader.is_contextual(initialiser) else initialiser
        visible_from = max(self.end_of(after), self.stack[-1].start)
        if name.type not in self.patterns:
            held = built_in(LIST, type) if "variadic" in captures else type  # the type is that of each argument
            binding = self._add(self._reader.text(name), origin, name, captures, visible_from, held, value)
            optional, variadic = initialiser is not None or "optional" in captures, "variadic" in captures
            label = text_of(captures["label"][0]) if "label" in captures else ""
            return Parameter(binding.name, type if variadic else binding.type, optional, variadic, label)
        for part, taken in unpack(self._grammar, self._reader, name, Typed(type) if type else value):
            self._add(self._reader.text(part), origin, part, captures, visible_from, None, taken)
        return Parameter("", type)

    def tell(self, origin: Origin, name: str, node: Node, type: Expression | None, value: Expression | None) -> None:
        """A binding that declares nothing, and is looked for by the lines of the symbol around it."""
        start = self.start_of(node)
        self.bindings.append(
            Binding(name, origin, start >> COLUMN_BITS, start & _COLUMN, start, start, start, type, value)
        )

    def narrow(self, node: Node, captures: Captures) -> None:
        if "builtin" in captures and text_of(captures["builtin"][0]) in self._reader.imports:
            return
        subject = ".".join(path_of(self._reader.read(captures["name"][0])))
        guard = Call(self._reader.read(captures["guard"][0])) if "guard" in captures else None
        type, at = self.type_in(captures), self.start_of(node)
        stretches = where_it_holds(node) if "test" in captures else [(node, node)]
        for opening, closing in stretches if subject else ():
            start, end = self.start_of(opening), self.end_of(closing)
            self.bindings.append(
                Binding(subject, Origin.NARROWING, at >> COLUMN_BITS, at & _COLUMN, start, start, end, type, guard)
            )

    def _add(
        self,
        name: str,
        origin: Origin,
        node: Node,
        captures: Captures,
        visible_from: int,
        type: Expression | None,
        value: Expression | None,
    ) -> Binding:
        scope, at = self.stack[-1], self.start_of(node)
        if "outlasting" in captures:
            scope = next(each for each in self.stack if each.function is scope.function)
        is_hoisted = "hoisted" in captures
        start, end = scope.start if scope.function or is_hoisted else min(at, visible_from), scope.end
        if "extent" in captures:
            start, end = at, self.end_of(captures["extent"][0])
        if "tested" in captures:
            end = max((self.end_of(last) for _, last in where_it_holds(captures["tested"][0])), default=end)
        if (scope.function and name in scope.function.outer_names) or (
            "reassigns" in captures and self._is_outer(name)
        ):
            origin = Origin.ASSIGNMENT
        binding = Binding(
            name, origin, at >> COLUMN_BITS, at & _COLUMN, start, visible_from, end, type, value, is_hoisted=is_hoisted
        )
        if not self._rules.is_static:  # where types are static, the declaration alone counts
            binding = self._in_flow(binding, node, scope)
        if self._grammar.refine_binding:
            binding = self._grammar.refine_binding(self._reader, binding, captures)
        if binding.name not in ("", "_"):
            self.bindings.append(binding)
        return binding

    def _is_outer(self, name: str) -> bool:
        """Whether it is declared outside the current closure, but inside the symbol around that."""
        own = self.stack[-1]
        return name not in own.names and any(name in each.names for each in self.stack if each.symbol is own.symbol)

    def _in_flow(self, binding: Binding, name: Node, scope: Scope) -> Binding:
        if binding.declares and binding.name not in scope.names:
            scope.names.add(binding.name)
            return binding
        home = next((each for each in reversed(self.stack) if binding.name in each.names), self.stack[0])
        binding = with_flow(
            binding, name, home.start_byte, home.function.closures[-_MAX_CLOSURES:] if home.function else ()
        )
        if binding.declares or home is self.stack[0]:
            return binding
        # It outlasts its own block, and a closure may run at any time or never.
        return replace(
            binding, scope_end=home.end, is_conditional=binding.is_conditional or home.function is not scope.function
        )

    def _characters(self, offset: int, column: int) -> int:
        return len(self._source[offset - column : offset].decode(errors="ignore"))
