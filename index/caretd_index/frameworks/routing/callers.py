"""A call in a helper that is passed its pattern stands for one call with the arguments of each of its callers."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from caretd_index.frameworks.links import Lines
from caretd_index.frameworks.project import Project, family_of
from caretd_index.frameworks.routing.loops import substituted
from caretd_index.indexing.document import Definition
from caretd_index.indexing.occurrences import occurrences_of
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


class Callers:
    """Those outside tests. Many routes ask for the same function's, so they are kept."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.beside, self.of = cache(self._calls_beside), cache(self._calls_of)

    def passed_as(self, term: Term) -> list[Term]:
        """What callers give for the parameter that a name means."""
        parameter = self._parameters_in(term).get(term)
        return list(filter(None, map(parameter.given_by, self.of(parameter.function)))) if parameter else []

    def inlined(self, call: Term) -> list[Term]:
        """The call itself, if no caller gives its pattern."""
        calls = list(islice(self._inlined(call, _MAX_DEPTH), _MAX_CALLS + 1))
        return calls if 0 < len(calls) <= _MAX_CALLS else [call]

    def _calls_beside(self, function: Definition) -> list[Term]:
        """The calls with arguments on each line that may name it."""
        terms = (each for found in self._lines_naming(function) for each in self._project.terms_on(*found))
        return [each for each in terms if each.kind is TermKind.CALL and each.parts]

    def _calls_of(self, function: Definition) -> list[Term]:
        return [each for each in self.beside(function) if function in self._project.resolve(each).definitions]

    def _lines_naming(self, function: Definition) -> Iterator[Lines]:
        """What a module exports goes by the module's path, or by the name under which that is imported."""
        name = function.symbol.name
        is_exported = name in ("default", "exports")
        folder, _, stem = f"/{function.document.path}".rpartition(".")[0].rpartition("/")
        word = (folder.rpartition("/")[2] if stem == "index" else stem) if is_exported else name
        for document, lines in self._project.holding(word, family_of(function.document)):
            if is_test(document.path):
                continue
            if is_exported:
                aliases = {each.alias for each in document.facts.imports if each.alias and word in each.module}
                used = {each.line for alias in aliases for each in occurrences_of(document, alias)}
                lines = sorted(used.union(at for at in lines if f"/{word}" in document.line(at)))
            yield document, lines

    def _inlined(self, call: Term, depth: int) -> Iterator[Term]:
        # What stands before the handler is the pattern, and sometimes the method.
        leading = call.parts[: min(len(call.parts) - 1, 2) or 1] if depth else []
        needed = next(filter(None, (self._parameters_in(each) for each in leading if self._is_open(each))), {})
        function = next((each.function for each in needed.values()), None)
        if not (callers := self.of(function) if function else []):
            yield call
            return
        used = {term: each for term, each in self._parameters_in(call).items() if each.function == function}
        for caller in callers:
            row = {term: given for term, each in used.items() if (given := each.given_by(caller))}
            yield from self._inlined(substituted(call, row), depth - 1) if row.keys() >= needed.keys() else [call]

    def _is_open(self, term: Term) -> bool:
        return HOLE in self._project.text(term)

    def _parameters_in(self, term: Term) -> dict[Term, Parameter]:
        """Not those that the function assigns anew."""
        project = self._project
        names = (e for e in term.descendants() if isinstance(e.expression, Name) and e.kind is TermKind.OTHER)
        meant = ((each, project.resolve(each).locals) for each in names)
        found = ((each, as_parameter(*bound), bound[0]) for each, bound in meant if len(bound) == 1)
        return {each: parameter for each, parameter, local in found if parameter and not project.is_changed(local)}
