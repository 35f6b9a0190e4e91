"""Django's `urlpatterns`, from the root module down through each `include`, and the routers of its REST framework."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from caretd_index.frameworks.project import Project, site_of
from caretd_index.frameworks.routing.route import ANGLES, ANY_METHOD, Route, Spot, handler_in, id_of, respelt, spot_of
from caretd_index.frameworks.supported.django.viewsets import viewset_routes
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.purposes import is_test
from caretd_index.semantics.facade import Local
from caretd_index.semantics.values import Module
from caretd_parsers.model.expressions import Member, Name
from caretd_parsers.model.terms import HOLE, Term, TermKind

_PASSING_ON = ("i18n_patterns", "format_suffix_patterns", "list", "tuple")
_GROUP = re.compile(r"\((?:\?P<(\w+)>|(?!\?))((?:[^()\\[]|\\.|\[(?:[^]\\]|\\.)*\]|\((?:[^()\\]|\\.)*\))*)\)")
_MAX_DEPTH = 40


class Mounting(NamedTuple):
    """What the includes above a pattern add to it."""

    prefix: str = "/"
    namespaces: tuple[str, ...] = ("",)  # each way to write them, with a colon at the end
    above: tuple[Definition, ...] = ()  # the functions whose results this is in, so that recursion ends
    reading: tuple[tuple[tuple[str, str], int], ...] = ()  # each variable whose value this is in, with that line


def read_urls(project: Project) -> Iterator[Route | Spot | None]:
    reader = _UrlReader(project)
    modules = [each for each, _ in project.holding("urlpatterns", "python") if each.named("urlpatterns")]
    modules = [each for each in modules if not is_test(each.path)]
    settings = (each for each in project.semantics.definitions("ROOT_URLCONF") if not is_test(each.document.path))
    roots = [root for each in settings for root in reader.modules(project.constant(site_of(each), each.symbol.value))]
    if not roots:
        for module in modules:
            yield from (None for _ in reader.of_module(module, Mounting()))
        roots = [each for each in modules if each not in reader.included]
    for root in dict.fromkeys(roots):
        yield from reader.of_module(root, Mounting())
    apart = (each for each in modules if each not in reader.included and each not in roots)
    yield from (Spot(each.path, each.named("urlpatterns")[0].symbol.line, 0) for each in apart)


def from_regex(pattern: str) -> str:
    def parameter(group: re.Match[str]) -> str:
        return f"{{{'*' * bool(re.search(r'(?<!.[/])[.][*+]', group[2]))}{group[1] or 'arg'}}}"

    plain = _GROUP.sub(parameter, pattern.removeprefix("^").removesuffix("$").removesuffix(r"\Z"))
    return re.sub(r"\\(.)", r"\1", re.sub(r"\(\?:([^()]*)\)\?", r"(\1)", plain).replace("/?", "/"))


class _UrlReader:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.included: set[Document] = set()

    def modules(self, dotted: str) -> list[Document]:
        stem = re.escape(dotted.replace(".", "/"))
        paths = self._project.paths(r"urls?|rout|api")
        found = [path for path in paths if re.search(rf"(?:^|/){stem}(?:/__init__)?\.py$", path)]
        found = found or list(self._project.paths(rf"(?:^|/){stem}(?:/__init__)?\.py$"))
        return [self._project.document(min(found, key=len))] if found else []

    def of_module(self, module: Document, mounting: Mounting) -> Iterator[Route | Spot | None]:
        for patterns in self._project.semantics.meaning(module, "urlpatterns")[:1]:
            yield from self._of_variable(patterns, mounting) if isinstance(patterns, Definition) else ()

    def _of_variable(self, variable: Definition | Local, mounting: Mounting) -> Iterator[Route | Spot | None]:
        """A value that names its own variable, as `a = [path("x", include(a))]` does, means what that held before."""
        document = variable.document
        name = variable.symbol.name if isinstance(variable, Definition) else variable.binding.name
        changing = re.compile(rf"\b{name}(?:\s*\+=|\.(?:append|extend|insert)\()").search
        terms = self._project.terms_on(
            document, [at for at in range(document.line_count) if changing(document.line(at))]
        )
        added = [
            each.parts[-1] for each in terms if each.parts and each.receiver and each.receiver.expression == Name(name)
        ]
        key = document.path, name
        end = dict(mounting.reading).get(key, document.line_count) if len(mounting.reading) < _MAX_DEPTH else 0
        values = sorted(dict.fromkeys([*self._project.assigned_to(variable), *added]), key=lambda each: each.line)
        held: list[Term] = []
        for value in (each for each in values if each.line < end):
            if value not in added and value.parent and not value.parent.column:
                held = [value]
            elif value not in added and any(each.expression == Name(name) for each in value.descendants()):
                yield spot_of(value)  # under some condition, all may get a prefix
            else:
                held.append(value)
        for value in held:
            yield from self._patterns(value, mounting._replace(reading=(*mounting.reading, (key, value.line))))

    def _patterns(self, term: Term, mounting: Mounting) -> Iterator[Route | Spot | None]:
        project = self._project
        if term.kind is TermKind.CALL and project.is_from(project.site(term), term.expression, "django|rest_framework"):
            if term.text in _PASSING_ON:
                yield from (each for part in term.positional for each in self._patterns(part, mounting))
            elif len(term.parts) > 1 and term.text != "static":
                yield from self._of_path(term, mounting)
        elif term.kind is TermKind.LIST or (
            term.kind is TermKind.OTHER and not isinstance(term.expression, Name | Member)
        ):
            is_computed = term.kind is TermKind.OTHER and any("for " in line for line in self._lines_of(term)[-3:])
            yield from (
                [spot_of(term)] if is_computed else (e for part in term.parts for e in self._patterns(part, mounting))
            )
        elif isinstance(term.expression, Member) and term.expression.name == "urls":
            yield from self._of_router(term, mounting)
        else:
            found = project.resolve(term)
            if term.kind is TermKind.CALL:
                values = [
                    value
                    for each in found.definitions
                    if each not in mounting.above
                    for value in project.returned(each)
                ]
                inner = mounting._replace(above=(*mounting.above, *found.definitions))
                yield from (each for value in values for each in self._patterns(value, inner))
            for variable in found.variables if term.kind is TermKind.OTHER else ():
                self.included.update([variable.document] if variable.document.path != term.path else ())
                yield from self._of_variable(variable, mounting)
            yield from [spot_of(term)] if term.kind is TermKind.CALL or not (found.definitions or found.locals) else ()

    def _lines_of(self, term: Term) -> list[str]:
        return self._project.document(term.path).lines(term.line, term.end)

    def _of_path(self, call: Term, mounting: Mounting) -> Iterator[Route | Spot | None]:
        project = self._project
        written, view = call.argument("route", "regex", 0), call.argument("view", 1)
        if written is None or view is None:
            return
        text, is_regex = (
            project.text(written),
            not any(p.endswith(".path") for p in project.origins(project.site(call), call.expression)),
        )
        yield spot_of(written) if HOLE in text else None
        text = self._by_default(written) if HOLE in text else text
        prefix = mounting.prefix + (from_regex(text) if is_regex else respelt(text, ANGLES))
        if (view.kind is TermKind.CALL and view.text == "include") or view.kind is TermKind.LIST:
            yield from self._of_include(view, mounting._replace(prefix=prefix))
        elif isinstance(view.expression, Member) and view.expression.name == "urls":
            yield from self._patterns(view, mounting._replace(prefix=prefix))
        elif text != HOLE:
            name = call.argument("name", 3)
            names = tuple(each + project.text(name) for each in mounting.namespaces) if name else ()
            handler = id_of(project, handler_in(project, view))
            yield Route(ANY_METHOD, prefix, spot_of(written), handler, names, spot_of(name) if name else None)

    def _by_default(self, written: Term) -> str:
        """With `prefix = ""` for a variable that some condition may set again."""
        project = self._project
        if written.kind is TermKind.STRING:
            fillings = map(self._by_default, written.parts)
            return re.sub(HOLE, lambda _: next(fillings, HOLE), written.text)
        defaults = [each for each in dict.fromkeys(project.assigned(written)) if each.parent and not each.parent.column]
        return project.text(defaults[0] if len(defaults) == 1 else written)

    def _of_include(self, include: Term, mounting: Mounting) -> Iterator[Route | Spot | None]:
        project = self._project
        inner = include.argument(0, "arg") if include.kind is TermKind.CALL else include
        names = [project.text(include.argument("namespace", 1))] if include.kind is TermKind.CALL else []
        if inner and inner.kind is TermKind.LIST and inner.parts[1:] and HOLE not in project.text(inner.parts[1]):
            names += map(project.text, inner.parts[1:])
            inner = inner.parts[0]
        if inner is None:
            return
        modules = self.modules(project.text(inner)) if inner.kind is TermKind.STRING else self._modules_in(inner)
        for module in modules:
            self.included.add(module)
            stated = (each for each in project.semantics.meaning(module, "app_name") if isinstance(each, Definition))
            own = [project.constant(site_of(each), each.symbol.value) for each in stated][:1]
            yield from self.of_module(module, _within(mounting, [*names, *own]))
        if not modules:
            yield from (
                [spot_of(inner)] if inner.kind is TermKind.STRING else self._patterns(inner, _within(mounting, names))
            )

    def _modules_in(self, term: Term) -> list[Document]:
        if not any(isinstance(value, Module) for value in self._project.values(term)):
            return []
        site = self._project.site(term)
        found = self._project.semantics.resolve_expression(site, Member(term.expression, "urlpatterns")).definitions
        return [each.document for each in found[:1]]

    def _of_router(self, urls: Term, mounting: Mounting) -> Iterator[Route | Spot | None]:
        project, site = self._project, self._project.site(urls)
        assert isinstance(urls.expression, Member)
        routers = project.semantics.resolve_expression(site, urls.expression.base).definitions
        registered = [call for router in routers for call in self._registered_on(router)]
        if not (registered and project.is_from(site, urls.expression.base, "rest_framework")):
            yield spot_of(urls)  # such as the admin's, which a library makes
            return
        made = next(project.assigned_to(routers[0]), None)
        option = made.option("trailing_slash") if made else None
        slash = "/" * (not option or "False" not in self._lines_of(option)[0][option.column :][:5])
        for call in registered:
            yield from viewset_routes(project, call, mounting.prefix, mounting.namespaces, slash, from_regex)
        if project.is_from(site, urls.expression.base, "DefaultRouter"):
            names = tuple(f"{each}api-root" for each in mounting.namespaces)
            yield Route("GET", mounting.prefix, spot_of(urls), None, names, Spot(urls.path, urls.line, urls.column))

    def _registered_on(self, router: Definition) -> Iterator[Term]:
        project, name = self._project, router.symbol.name
        for document, lines in project.holding(name, "python"):
            for call in project.terms_on(document, [at for at in lines if f"{name}.register" in document.line(at)]):
                if call.text == "register" and call.receiver and router in project.resolve(call.receiver).definitions:
                    yield call


def _within(mounting: Mounting, names: list[str]) -> Mounting:
    """An application's name stands for its instance's too."""
    spellings = [f"{outer}{name}:" for name in dict.fromkeys(filter(None, names)) for outer in mounting.namespaces]
    return mounting._replace(namespaces=tuple(spellings[:8]) or mounting.namespaces)
