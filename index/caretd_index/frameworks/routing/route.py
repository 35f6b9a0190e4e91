"""A route, and the one spelling to which every framework's patterns are brought."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from caretd_index.frameworks.project import MAX_STEPS, Project
from caretd_index.indexing.document import Definition, SymbolId
from caretd_index.semantics.values import Instance
from caretd_parsers.model.facts import CALLABLE_KINDS, Kind
from caretd_parsers.model.terms import HOLE, Term, TermKind

ANY_METHOD = "ANY"
HTTP_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "CONNECT")

# Each finds a parameter. `rest` or `star` makes it take all further segments.
ANGLES = re.compile(r"<(?:(?P<rest>path):|\w+(?:\(.*?\))?:)?(?P<name>\w+)>")
BRACES = re.compile(
    r"\{(?P<star>\*)?(?P<name>\w+)(?:(?P<rest>\.\.\.|:path|:\.[*+])|(?P<optional>\?)|:(?:[^{}]|\{[^{}]*\})*)?\}|\*\*?$"
)
COLONS = re.compile(r"(?:(?P<star>\*)|:(?=\w))(?P<name>\w*)(?:\([^/.()][^()]*\))?(?:(?P<optional>\?)|(?P<rest>[*+]))?")
_IN_BRACES = re.compile(r"\{([/.][^{}]*)\}")  # an optional part, since Express 5


class Spot(NamedTuple):
    """A text in a file."""

    path: str
    line: int
    column: int
    text: str = ""


class Route(NamedTuple):
    """One method and pattern. It outlasts the versions of the files that it does not stand in."""

    method: str
    template: str  # with `{name}`, `{*rest}`, `{?optional}`, optional parts in brackets, and holes
    spot: Spot  # its own part of the pattern
    handler: SymbolId | None = None
    names: tuple[str, ...] = ()  # by which code asks for its URL, with all namespaces
    name_spot: Spot | None = None  # None where it goes by its handler's name, or by none that is written
    handler_spot: Spot | None = None  # where a string names the handler

    @property
    def pattern(self) -> str:
        return re.sub(r"\{[*?]", "{", self.template).replace(HOLE, "…")


# A spot alone is a place where routes or prefixes are computed, and None is a place to pause.
RouteReader = Callable[[Project], Iterable[Route | Spot | None]]


def spot_of(term: Term) -> Spot:
    return Spot(term.path, term.line, term.column, term.text if term.is_plain or term.kind is TermKind.CALL else "")


def respelt(pattern: str, syntax: re.Pattern[str]) -> str:
    def parameter(found: re.Match[str]) -> str:
        parts = found.groupdict()
        mark = "*" if parts.get("rest") or parts.get("star") or not parts["name"] else "?" * bool(parts.get("optional"))
        return f"{{{mark}{parts['name'] or 'rest'}}}"

    return syntax.sub(parameter, _IN_BRACES.sub(r"(\1)", pattern) if syntax is COLONS else pattern)


def joined(*parts: str, keeps_slash: bool = False) -> str:
    """With one slash at the start, and between each two."""
    whole = "/" + "/".join(filter(None, (part.strip("/") for part in parts)))
    last = next(filter(None, reversed(parts)), "")
    return whole + "/" * (keeps_slash and last.endswith("/") and whole != "/")


def handler_in(project: Project, term: Term | None, steps: int = MAX_STEPS) -> Definition | None:
    """The function or class that an argument means, inside whatever wraps it."""
    if term is None or not steps or term.kind not in (TermKind.OTHER, TermKind.CALL):
        return None
    inner = term.positional[::-1] if term.kind is TermKind.CALL else []
    inner = [term.receiver] if term.receiver and term.text in ("as_view", "bind") else inner
    wrapped = (handler_in(project, each, steps - 1) for each in inner)
    if found := next(filter(None, wrapped), None):
        return found
    if _wraps_a_closure(term):
        return None
    meant = next(iter(project.resolve(term).definitions), None)
    if meant and (meant.symbol.kind in CALLABLE_KINDS or meant.symbol.kind is Kind.CLASS):
        return meant
    values = project.assigned(term)
    if len(values) != 1:
        return None
    return meant if _wraps_a_closure(values[0]) else handler_in(project, values[0], steps - 1)


def _wraps_a_closure(term: Term) -> bool:
    last = term.argument(-1) if term.kind is TermKind.CALL else None
    return last is not None and (last.kind is TermKind.CLOSURE or _wraps_a_closure(last))


def methods_of(project: Project, handler: Definition | None) -> dict[str, Definition]:
    """The methods of a class that are named after the HTTP methods which they serve."""
    if handler is None or handler.symbol.kind is not Kind.CLASS:
        return {}
    members = ((method, project.semantics.member(Instance(handler), method.lower())) for method in HTTP_METHODS)
    return {method: found[0].definition for method, found in members if found}


def id_of(project: Project, handler: Definition | None) -> SymbolId | None:
    return project.semantics.canonical(handler).id if handler else None
