"""A symbol while it is being read."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from caretd_parsers.model.facts import BaseKind, Kind, Parameter

if TYPE_CHECKING:
    from caretd_parsers.grammar.reader import Reader
    from caretd_parsers.grammar.trees import Captures, Node
    from caretd_parsers.model.expressions import Expression, Member


@dataclass(slots=True, eq=False)
class Declaration:
    """What `Grammar.refine` may change. The fields from `name` on mean what those of `Symbol` do."""

    reader: Reader
    node: Node
    name_node: Node
    captures: Captures
    parent: Declaration | None
    index: int
    name: str
    kind: Kind
    type: Expression | None = None
    value: Expression | None = None
    owner: str = ""
    bases: list[Expression | None] = field(default_factory=list)
    parameters: list[Parameter] = field(default_factory=list)
    type_parameters: list[Parameter] = field(default_factory=list)
    static: bool = False
    private: bool = False
    local: bool = False
    decorators: tuple[Expression, ...] = ()
    base_kinds: tuple[BaseKind, ...] = ()
    excluded: tuple[Member, ...] = ()
    is_alias: bool = False
    modifiers: tuple[str, ...] = ()  # the header's words before the name
    qualified_name: str = ""
    signature: str = ""  # when the header alone would not say what it is

    def set_bases(self, bases: Iterable[tuple[Node, BaseKind]]) -> None:
        read = [(type, kind) for node, kind in bases if (type := self.reader.type(node))]
        self.bases, self.base_kinds = [type for type, _ in read], tuple(kind for _, kind in read)
