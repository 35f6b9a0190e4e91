"""A call in a helper that is passed its pattern stands for one call with the arguments of each of its callers."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from caretd_index.frameworks.project import Project, family_of
from caretd_index.frameworks.routing.loops import substituted
from caretd_index.indexing.document import Definition
from caretd_index.indexing.purposes import is_test
from caretd_index.semantics.facade import Local
from caretd_parsers.model.bindings import Origin
from caretd_parsers.model.expressions import Name
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.terms import HOLE, Term, TermKind

_MAX_DEPTH = 3
_MAX_CALLS = 1000


class Parameter(NamedTuple):
    """A place among a function's arguments. A constructor is called by its type."""

    function: Definition
    position: int
    name: str

    def given_by(self, call: Term) -> Term | None:
        return call.argument(self.name, self.position)


def as_parameter(local: Local) -> Parameter | None:
    document, binding = local
    function = document.enclosing(binding.line, binding.column) if binding.origin is Origin.PARAMETER else None
    names = [each.name for each in function.symbol.parameters] if function else []
    if function is None or binding.name not in names:
        return None
    called = function.parent if function.symbol.kind is Kind.CONSTRUCTOR else None
    return Parameter(called or function, names.index(binding.name), binding.name)


def calls_beside(project: Project, function: Definition) -> Iterator[Term]:
    """The calls with arguments on each line that may name it, outside tests."""
    name = function.symbol.name
    is_exported = name in ("default", "exports")
    folder, _, stem = f"/{function.document.path}".rpartition(".")[0].rpartition("/")
    word = (folder.rpartition("/")[2] if stem == "index" else stem) if is_exported else name
    for document, lines in project.holding(word, family_of(function.document)):
        if not is_test(document.path):
            aliases = {each.alias for each in document.facts.imports if is_exported and word in each.module}
            renamed = (at for alias in aliases for at in range(document.line_count) if alias in document.line(at))
            terms = project.terms_on(document, sorted({*lines, *renamed}))
            yield from [each for each in terms if each.kind is TermKind.CALL and each.parts]


def passed_as(project: Project, term: Term) -> list[Term]:
    """What callers give for the parameter that a name means."""
    parameter = _parameters_in(project, term).get(term)
    given = (parameter.given_by(each) for each in _callers(project, parameter.function)) if parameter else ()
    return list(filter(None, given))


def inlined(project: Project, call: Term) -> list[Term]:
    """The call itself, if no caller gives its pattern."""
    calls = list(islice(_inlined(project, call, _MAX_DEPTH), _MAX_CALLS + 1))
    return calls if 0 < len(calls) <= _MAX_CALLS else [call]


def _inlined(project: Project, call: Term, depth: int) -> Iterator[Term]:
    # What stands before the handler is the pattern, and sometimes the method.
    open_parts = [each for each in call.parts[: min(len(call.parts) - 1, 2) or 1] if HOLE in project.text(each)]
    needed = next(filter(None, (_parameters_in(project, each) for each in open_parts)), {}) if depth else {}
    function = next((each.function for each in needed.values()), None)
    callers = _callers(project, function) if function else []
    used = [pair for pair in _parameters_in(project, call).items() if pair[1].function == function] if callers else []
    for caller in callers:
        row = {term: given for term, each in used if (given := each.given_by(caller))}
        yield from _inlined(project, substituted(call, row), depth - 1) if row.keys() >= needed.keys() else [call]
    if not callers:
        yield call


def _callers(project: Project, function: Definition) -> list[Term]:
    return [each for each in calls_beside(project, function) if function in project.resolve(each).definitions]


def _parameters_in(project: Project, term: Term) -> dict[Term, Parameter]:
    """Not those that the function assigns anew."""
    names = (each for each in term.descendants() if isinstance(each.expression, Name) and each.kind is TermKind.OTHER)
    meant = ((each, project.resolve(each).locals) for each in names)
    found = ((each, as_parameter(*bound), bound[0]) for each, bound in meant if len(bound) == 1)
    return {each: parameter for each, parameter, local in found if parameter and not project.is_changed(local)}
