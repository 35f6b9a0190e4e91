"""Walks a tree by a language's rules: it lowers nodes to expressions, and notes each name that it passes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, TypeAlias

from caretd_parsers.model.expressions import Call, Expression, Member, Name, path_of
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

# A rule must read or visit every child that may hold a name. `role` is that of the last name in the node.
Rule: TypeAlias = "Callable[[Reader, Node, Role], Expression | None]"
Noted = tuple[int, int, Role, Expression | None]  # a name's bytes, its role, and the expression that it ends

READ, TYPE = Role.READ, Role.TYPE  # looking them up on the enum costs as much as a rule
_MAX_DEPTH = 48  # what lies deeper is still visited, but is not a part of the expression around it


class Reader:
    """One walk over one tree."""

    def __init__(self, source: bytes, rules: Mapping[str, Rule], contextual: Collection[str]) -> None:
        self.source = source
        self.imports: dict[str, str] = {}  # the dotted origin of each imported name, where the grammar asks for that
        self.noted: list[Noted] = []
        self._rules, self.contextual = rules, contextual
        self._declared: Collection[int] = ()
        self._expected: dict[int, Expression] = {}
        self._calls: dict[int, Expression] = {}  # by node, since a variable's value is read a second time
        self._pending: list[tuple[Node, Role]] = []
        self.is_noting = False
        self._depth = 0

    def note_all(self, root: Node, declared: Collection[int]) -> None:
        """Fills `noted`, in no particular order. `declared` holds the first bytes of names that are no uses."""
        self._declared, self.is_noting = declared, True
        rule_for, pending = self._rules.get, self._pending
        pending.append((root, READ))
        while pending:
            node, role = pending.pop()
            if rule := rule_for(node.type):
                rule(self, node, role)
                continue
            nodes = node.named_children
            for part in nodes:
                if rule := rule_for(part.type):
                    rule(self, part, role)
                else:
                    nodes += part.named_children
        self.is_noting = False

    def read(self, node: Node | None, role: Role = READ, expected: Expression | None = None) -> Expression | None:
        """`expected` is a value of the type that the place calls for."""
        if node is None:
            return None
        type = node.type
        if expected and type in self.contextual:
            self._expected[node.id] = expected
        if not self.is_noting and role is READ and (call := self._calls.get(node.id)):
            return call
        rule = self._rules.get(type)
        if rule is None or self._depth > _MAX_DEPTH:
            if self.is_noting:
                self._pending.append((node, TYPE if role is TYPE else READ))
            return None
        self._depth += 1
        expression = rule(self, node, role)
        self._depth -= 1
        if expression.__class__ is Call and role is READ and self._depth < 2:
            self._calls[node.id] = expression
        return expression

    def type(self, node: Node | None) -> Expression | None:
        return self.read(node, TYPE)

    def quietly(self, read: Callable[[], Expression | None]) -> Expression | None:
        """Reads nodes whose names are noted by another rule."""
        was_noting, self.is_noting = self.is_noting, False
        expression = read()
        self.is_noting = was_noting
        return expression

    def visit(self, node: Node | None, role: Role = READ) -> None:
        """For the names in it alone."""
        if node is not None and self.is_noting:
            self._pending.append((node, role))

    def visit_parts(self, node: Node, *but: Node | None, role: Role = READ) -> None:
        if self.is_noting:
            self._pending += [(part, role) for part in node.named_children if part not in but]

    def origin_of(self, expression: Expression | None) -> str:
        """The dotted name that the file's imports give it: `t.cast` may be `typing.cast`."""
        first, *rest = path_of(expression) or ("",)
        return ".".join([self.imports.get(first, first), *rest])

    def is_declared(self, node: Node) -> bool:
        return node.start_byte in self._declared

    def is_contextual(self, node: Node) -> bool:
        return node.type in self.contextual

    def expect(self, node: Node, expected: Expression) -> None:
        """For a node that another rule is about to read."""
        self._expected[node.id] = expected

    def expected_of(self, node: Node) -> Expression | None:
        return self._expected.get(node.id)

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode()

    def name(self, node: Node, role: Role) -> Name:
        start, end = node.byte_range
        if self.is_noting and start not in self._declared:  # as in `note`, which is too costly to call here
            self.noted.append((start, end, role, None))
        return Name(self.source[start:end].decode())

    def member(self, base: Expression | None, node: Node, role: Role) -> Member:
        start, end = node.byte_range
        member = Member(base, self.source[start:end].decode())
        if self.is_noting:
            self.noted.append((start, end, role, member))
        return member

    def note(self, start: int, end: int, role: Role, expression: Expression | None = None) -> None:
        if self.is_noting and (expression or start not in self._declared):
            self.noted.append((start, end, role, expression))

    def callee_noted_since(self, count: int) -> int | None:
        """Where in `noted` the name of the callee stands that was just read."""
        at = len(self.noted) - 1
        while at >= count and self.noted[at][2] is TYPE:
            at -= 1
        return at if at >= count else None
