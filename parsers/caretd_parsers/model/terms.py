"""Calls, strings and collections with their places and their nesting: what a framework's rules read."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from caretd_parsers.model.expressions import Expression

HOLE = "\0"  # stands in a string for a part that is computed


class Referent(Enum):
    """What a string, or a name in a template, can stand for."""

    VALUE = auto()  # a variable of a template, or a member of one
    FILTER = auto()
    TAG = auto()
    TEMPLATE = auto()
    URL_NAME = auto()
    REQUEST = auto()
    HANDLER = auto()
    FIELD = auto()
    MODEL = auto()
    METHOD = auto()
    SETTING = auto()
    VARIABLE = auto()  # of the environment
    MESSAGE = auto()
    FIXTURE = auto()
    SCHEMA = auto()


class TermKind(Enum):
    """The few shapes that rules tell apart."""

    STRING = auto()  # also a symbol, a label, and strings that are joined
    CALL = auto()  # also a construction and an annotation
    LIST = auto()
    MAP = auto()
    INDEX = auto()
    ASSIGNMENT = auto()
    RETURN = auto()
    DECORATOR = auto()
    CLOSURE = auto()
    BLOCK = auto()  # its statements have it as their parent, but it does not list them
    OTHER = auto()


@dataclass(eq=False, slots=True)
class Term:
    """One node of an expression. A string stands where its text begins, and a call where its callee's name does."""

    kind: TermKind
    path: str
    line: int
    column: int
    end: int  # the first line after it
    text: str = ""  # a string's, as written and with holes; the last name of a callee
    expression: Expression | None = None  # of an assignment, its target; of an index, what is indexed
    parts: list[Term] = field(default_factory=list)  # arguments, elements, a string's holes, or an assigned value
    key: Term | None = None  # its label as an argument, or its key in a map
    receiver: Term | None = None
    parent: Term | None = None
    is_key: bool = False

    @property
    def label(self) -> str:
        return self.key.text if self.key else ""

    @property
    def is_plain(self) -> bool:
        """Whether it is one string, of which nothing is computed."""
        return self.kind is TermKind.STRING and not self.parts

    @property
    def positional(self) -> list[Term]:
        return [part for part in self.parts if part.key is None]

    @property
    def called_next(self) -> Term | None:
        """The `b()` of `a().b()`."""
        return self.parent if self.parent and self.parent.receiver is self else None

    def argument(self, *places: int | str) -> Term | None:
        """The first that stands at one of these positions or under one of these labels. Also a map's value."""
        positional = self.positional
        for place in places:
            if isinstance(place, int) and -len(positional) <= place < len(positional):
                return positional[place]
            if found := next((part for part in self.parts if part.key and part.key.text == place), None):
                return found
        return None

    def option(self, *labels: str) -> Term | None:
        """Under one of these labels, or such a key of a map among its arguments."""
        maps = (part for part in self.positional if part.kind is TermKind.MAP)
        return next(filter(None, (each.argument(*labels) for each in (self, *maps))), None)

    def elements(self) -> list[Term]:
        """Those of a list, or else itself."""
        return self.parts if self.kind is TermKind.LIST else [self]

    def ancestors(self) -> Iterator[Term]:
        term = self.parent
        while term:
            yield term
            term = term.parent

    def descendants(self) -> Iterator[Term]:
        """Itself first. Blocks are not entered."""
        yield self
        for part in (self.receiver, *self.parts) if self.receiver else self.parts:
            yield from part.descendants()
