"""Routes that are declared by annotations on a class and its methods."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product

from caretd_index.frameworks.project import Project, site_of
from caretd_index.frameworks.routing.route import ANY_METHOD, HTTP_METHODS, Route, Spot, id_of, joined, respelt
from caretd_index.indexing.document import Definition
from caretd_index.indexing.purposes import is_test
from caretd_index.semantics.values import Instance
from caretd_parsers.model.expressions import Call, Either, Expression, Labelled, Literal, Record, last_name
from caretd_parsers.model.terms import HOLE

_PATH_LABELS = ("path", "value")


@dataclass(frozen=True)
class Controllers:
    """One framework's annotations."""

    family: str
    library: str  # see `Project.is_from`
    syntax: re.Pattern[str]
    prefixes: str  # on a class, with spaces between
    methods: Mapping[str, str]  # each annotation's HTTP method, unless it has the option `method`
    whole_patterns: Callable[[Project, Definition, str], list[str]]  # with what the application adds to a handler's
    clients: str = ""  # on a type whose methods send these requests instead
    keeps_slash: bool = False

    def __call__(self, project: Project) -> Iterator[Route | Spot | None]:
        found = {document.path: document for word in self.methods for document, _ in project.holding(word, self.family)}
        for path, document in sorted(found.items()):
            for number, symbol in enumerate(document.facts.symbols if not is_test(path) else ()):
                if symbol.decorators and (holder := (method := Definition(document, number)).parent):
                    yield from self._routes(project, holder, method) if not method.children else ()
            yield None

    def _routes(self, project: Project, holder: Definition, method: Definition) -> Iterator[Route | Spot]:
        if self._marks(project, holder, self.clients.split()):
            return
        types = [base.type for base, _ in project.semantics.mro(Instance(holder))]
        marked = ((type, mark) for type in types for mark in self._marks(project, type, self.prefixes.split()))
        prefixes = next((_paths(project, *each) for each in marked), [""])
        for mark in self._marks(project, method, list(self.methods)):
            listed = (last_name(each) for each in elements_of(option_of(mark, "method")))
            methods = [each for each in listed if each in HTTP_METHODS] or [self.methods[last_name(mark)] or ANY_METHOD]
            for prefix, path, verb in product(prefixes, _paths(project, method, mark), methods):
                own, spot = joined(prefix, path, keeps_slash=self.keeps_slash), _spot(method, mark, path)
                for template in self.whole_patterns(project, method, own):
                    yield Route(verb, respelt(template, self.syntax), spot, id_of(project, method))
                    yield from [spot] * (HOLE in template)

    def _marks(self, project: Project, definition: Definition, names: list[str]) -> list[Expression]:
        named = (each for each in definition.symbol.decorators if last_name(each) in names)
        return [each for each in named if project.is_from(site_of(definition), each, self.library)]


def _paths(project: Project, definition: Definition, mark: Expression) -> list[str]:
    """One that is given but cannot be read is a hole."""
    written: list[Expression | None] = []
    for argument in mark.arguments if isinstance(mark, Call) else ():
        if isinstance(argument, Labelled):
            written += [argument.value] * (argument.label in _PATH_LABELS)
        elif isinstance(argument, Record):
            written += (value for key, value in zip(argument.keys, argument.values, strict=True) if key in _PATH_LABELS)
        else:
            written.append(argument)
    paths = (each for one in written for each in elements_of(one) or [None])
    return [project.constant(site_of(definition), each) for each in paths] or [""]


def option_of(mark: Expression, label: str) -> Expression | None:
    for argument in mark.arguments if isinstance(mark, Call) else ():
        if isinstance(argument, Labelled) and argument.label == label:
            return argument.value
        if isinstance(argument, Record) and label in argument.keys:
            return argument.values[argument.keys.index(label)]
    return None


def elements_of(written: Expression | None) -> list[Expression | None]:
    if isinstance(written, Call) and last_name(written) == "arrayOf":  # Kotlin's
        return list(written.arguments)
    if not (isinstance(written, Literal) and written.contents):
        return [written] if written else []
    inner = written.contents[0]
    return list(inner.options) if isinstance(inner, Either) else [inner] if inner else []


def _spot(method: Definition, mark: Expression, path: str) -> Spot:
    document, symbol = method.document, method.symbol
    lines = range(symbol.start, symbol.line + 1)
    for pattern, text in ((rf"""["'`]({re.escape(path)})["'`]""", path), (rf"@({last_name(mark)})", last_name(mark))):
        for line in lines if text else ():
            if found := re.search(pattern, document.line(line)):
                return Spot(document.path, line, found.start(1), text)
    return Spot(document.path, symbol.line, symbol.column, symbol.name)
