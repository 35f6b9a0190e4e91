"""What every rule asks about the code: a file's terms, where a callee comes from, and what a name holds."""

from __future__ import annotations

import re
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar
from weakref import ref

from caretd_index.frameworks.links import Lines
from caretd_index.indexing.dependencies import Query, sources_of
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import lines_holding
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.semantics.facade import Local, Resolution, Semantics
from caretd_index.semantics.values import Foreign, Instance, Site, Values
from caretd_parsers import language_named
from caretd_parsers.model import expressions as form
from caretd_parsers.model.bindings import COLUMN_BITS, Origin
from caretd_parsers.model.expressions import Expression
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Import
from caretd_parsers.model.occurrences import Role
from caretd_parsers.model.terms import HOLE, Term, TermKind
from caretd_parsers.syntax.regions import Span, only
from caretd_parsers.syntax.terms import FileTerms, TermReader

Answer = TypeVar("Answer")

MAX_TERMS = 150_000  # that are kept between requests, of about 300 bytes each
MAX_STEPS = 8  # from a name to its value, and on

_ADDING_TO = r"{0}(?<!\w{0})\s*[+.]="
_MAX_TREES = 16
_TERMS: OrderedDict[tuple[str, int], tuple[ref[Document], FileTerms]] = OrderedDict()


class Project:
    """The code of one snapshot, without its libraries. Nothing in it is ever run."""

    def __init__(self, semantics: Semantics) -> None:
        is_own = semantics.snapshot.installed is None
        self.semantics = semantics if is_own else Semantics(semantics.snapshot.without_libraries())
        self.snapshot = self.semantics.snapshot
        self.queries: dict[object, Query] | None = None  # what has been asked, while a value is being derived
        self._readers: OrderedDict[Document, TermReader] = OrderedDict()
        self._origins: dict[tuple[Site, Expression | None], tuple[str, ...]] = {}

    # Files

    def ask(self, question: object, answer: Callable[[Snapshot], Answer]) -> Answer:
        """For what a derived value reads outside the resolver. `answer` must not hold on to this project."""
        if self.queries is None:
            return answer(self.snapshot)
        if question not in self.queries:
            self.queries[question] = Query(answer, (), answer(self.snapshot))
        given: Answer = self.queries[question].answer
        return given

    def holding(self, word: str, family: str | None = None) -> list[Lines]:
        """The lines that may hold a word: in all files, or in the code of one family of languages."""
        return self.ask((word, family), lambda snapshot: _holding(snapshot, word, family))

    def paths(self, pattern: str) -> Sequence[str]:
        return self.ask(pattern, lambda snapshot: snapshot.layout.matching(pattern))

    def document(self, path: str) -> Document:
        document = self.ask((Document, path), lambda snapshot: snapshot.document(path))
        assert document
        return document

    # Terms

    def terms_on(self, document: Document, lines: Iterable[int]) -> Iterator[Term]:
        """Those that begin there. A file that a worker could not parse is not parsed here either."""
        facts, language = document.facts, document.language
        if not (facts.occurrences.packed or (language and language.is_program and not facts.has_errors)):
            return
        terms = _terms_of(self.document(document.path) if self.queries is not None else document)
        for line in lines:
            if line not in terms.read_lines:
                self._reader_of(document, terms).read(line)
            yield from terms.by_line.get(line, ())

    def site(self, term: Term) -> Site:
        return Site(self.document(term.path), term.line, term.column)

    def values(self, term: Term | None) -> Values:
        return self.semantics.evaluate(self.site(term), term.expression) if term else ()

    def resolve(self, term: Term) -> Resolution:
        """What a name means, or what a call calls. A module that is required stands for what it exports."""
        site, expression = self.site(term), form.named_by(term.expression)
        if isinstance(expression, form.Required):
            exported = self.semantics.imported(site.document, Import(expression.module, "", "", 0, 0))
            return Resolution(tuple(each for each in exported if isinstance(each, Definition)))
        is_module = site.document.language is not None and site.document.language.modules.default_exports
        return self.semantics.resolve_expression(site, expression, Role.CALL if is_module else Role.READ)

    def assigned(self, term: Term) -> list[Term]:
        """All the values that are assigned to what a name means."""
        if term.kind is not TermKind.OTHER and not isinstance(term.expression, form.Required):
            return []
        return [value for each in self.resolve(term).variables for value in self.assigned_to(each)]

    def assigned_to(self, variable: Local | Definition) -> Iterator[Term]:
        document = variable.document
        if isinstance(variable, Local):
            name, first = variable.binding.name, variable.binding
            bindings = document.facts.bindings.by_name()[name]
            inside = (b for b in bindings if not b.declares and first.scope_start <= b.visible_from < first.scope_end)
            lines = [first.line, *(each.line for each in inside if each.origin is Origin.ASSIGNMENT)]
            lines += [b.line for b in bindings if b.declares and b.scope_start == first.scope_start]
        elif variable.symbol.kind in CALLABLE_KINDS or variable.symbol.kind in TYPE_KINDS:
            return
        else:
            name = variable.symbol.name
            twins = (each.symbol.line for each in document.named(name) if each.parent == variable.parent)
            lines = [*twins, *(each.line for each in sources_of(variable))]
        for term in self.terms_on(document, sorted(set(lines))):
            if term.kind is TermKind.ASSIGNMENT and term.text == name:
                yield from term.parts

    def is_changed(self, variable: Local | Definition) -> bool:
        """Whether code adds to it, or assigns a local anew. Bindings keep only what may change a type."""
        document = variable.document
        if isinstance(variable, Definition):
            return re.search(_ADDING_TO.format(re.escape(variable.symbol.name)), document.text) is not None
        name, end = variable.binding.name, min((variable.binding.scope_end >> COLUMN_BITS) + 1, document.line_count)
        lines = [at for at in range(variable.binding.line + 1, end) if name in document.line(at)]
        if any(re.search(_ADDING_TO.format(re.escape(name)), document.line(at)) for at in lines):
            return True
        targets = (each for each in self.terms_on(document, lines) if each.kind is TermKind.ASSIGNMENT)
        return any(each.text == name and isinstance(each.expression, form.Name) for each in targets)

    def returned(self, function: Definition) -> Iterator[Term]:
        document, symbol = function.document, function.symbol
        lines = (at for at in range(symbol.line, symbol.end) if "return" in document.line(at))
        for term in self.terms_on(document, lines):
            yield from term.parts if term.kind is TermKind.RETURN else ()

    def text(self, term: Term | None, steps: int = MAX_STEPS) -> str:
        """A string with its constants filled in. What is computed stays a hole."""
        if term is None or not steps:
            return HOLE if term else ""
        if term.kind is TermKind.STRING:
            fillings = (self.text(part, steps - 1) for part in term.parts)
            return re.sub(HOLE, lambda _: next(fillings, HOLE), term.text)
        if term.text == "Join" and self.is_from(self.site(term), term.expression, "path"):
            return re.sub("/+", "/", "/".join(filter(None, (self.text(part, steps - 1) for part in term.parts))))
        return self.constant(self.site(term), term.expression, steps)

    def constant(self, site: Site, expression: Expression | None, steps: int = MAX_STEPS) -> str:
        if isinstance(expression, form.Literal):
            return HOLE if expression.text is None else expression.text
        if isinstance(expression, form.Operation):
            return "".join(self.constant(site, each, steps) for each in expression.operands)
        if not (steps and isinstance(expression, form.Name | form.Member)):
            return HOLE
        meant = self.semantics.resolve_expression(site, expression).variables
        if len(meant) != 1 or (isinstance(meant[0], Local) and meant[0].binding.origin is not Origin.VARIABLE):
            return HOLE
        if self.is_changed(meant[0]):
            return HOLE
        values = list(self.assigned_to(meant[0]))
        if not values and isinstance(only_one := meant[0], Definition) and only_one.symbol.kind not in CALLABLE_KINDS:
            return self.constant(site_of(only_one), only_one.symbol.value, steps - 1)
        return self.text(values[0], steps - 1) if len(values) == 1 else HOLE

    # Origins

    def is_from(self, site: Site, callee: Expression | None, library: str) -> bool:
        """`library` has patterns for words of the dotted path, with `|` between. An empty one means a global name."""
        patterns = [rf"(?<![^\W_]){each}(?![^\W_])" if each else r"^[^.]*$" for each in library.split("|")]
        return any(re.search(pattern, path) for pattern in patterns for path in self.origins(site, callee))

    def origins(self, site: Site, expression: Expression | None, steps: int = MAX_STEPS) -> tuple[str, ...]:
        """The dotted paths outside the workspace from which a value comes, through calls, variables and bases."""
        if (key := (site, expression)) not in self._origins:
            self._origins[key] = ()
            self._origins[key] = tuple(dict.fromkeys(self._find_origins(site, expression, steps - 1))) if steps else ()
        return self._origins[key]

    def _find_origins(self, site: Site, expression: Expression | None, steps: int) -> Iterator[str]:
        match expression:
            case form.Call(inner) | form.Generic(inner) | form.Unwrapped(inner) | form.Typed(inner):
                yield from self.origins(site, inner, steps + 1)
            case form.Qualifier(inner) | form.Part(inner):
                yield from self.origins(site, inner, steps + 1)
            case form.Required(module):
                yield module
            case form.Name(name) | form.Member(_, name):
                found = self.semantics.resolve_expression(site, expression)
                for document, binding in found.locals:
                    at = Site(document, binding.line, binding.column)
                    yield from self.origins(at, binding.type or binding.value, steps)
                for definition in found.definitions:
                    yield from self._origins_of(definition, steps)
                if not (found.locals or found.definitions):
                    yield from self._outside(site, expression, name, steps)
                    yield from found.external

    def _outside(self, site: Site, expression: Expression, name: str, steps: int) -> Iterator[str]:
        if isinstance(expression, form.Member):
            yield from (f"{path}.{name}" for path in self.origins(site, expression.base, steps))
            return
        imports = site.document.facts.imports
        named = [".".join(filter(None, (each.module, each.name))) for each in imports if each.alias == name]
        yield from named or (name, *(f"{each.module}.{name}" for each in imports if each.name == "*"))

    def _origins_of(self, definition: Definition, steps: int) -> Iterator[str]:
        symbol = definition.symbol
        if symbol.kind not in TYPE_KINDS:
            yield from self.origins(site_of(definition), symbol.type or symbol.value, steps)
            return
        for type, _ in self.semantics.mro(Instance(definition)):
            yield from (base.path or base.name for base in self.semantics.bases(type) if isinstance(base, Foreign))

    def _reader_of(self, document: Document, terms: FileTerms) -> TermReader:
        if document not in self._readers:
            regions, language, code = document.facts.regions, document.language, document.text
            if regions:
                ends = ((divmod(at, 1 << COLUMN_BITS) for at in (each.start, each.end)) for each in regions)
                spans = [Span(*(document.offset(*place) for place in pair)) for pair in ends]
                language, code = language_named(regions[0].language), only(code, spans, ";")
            assert language
            self._readers[document] = TermReader(terms, language, code)
            if len(self._readers) > _MAX_TREES:
                self._readers.popitem(last=False)
        return self._readers[document]


def site_of(definition: Definition) -> Site:
    return Site(definition.document, definition.symbol.line, definition.symbol.column)


def family_of(document: Document) -> str:
    return document.language.family if document.language else ""


def decorated_by(document: Document, call: Term) -> Definition | None:
    """The symbol that a decorator or an annotation stands before."""
    found = document.enclosing(call.line)
    return found if found and (found.symbol.line, found.symbol.column) > (call.line, call.column) else None


def _holding(snapshot: Snapshot, word: str, family: str | None) -> list[Lines]:
    return [each for each in lines_holding(snapshot, word) if family is None or family_of(each[0]) == family]


def _terms_of(document: Document) -> FileTerms:
    """The latest are kept. Whoever still holds a term of one that has gone can go on using it."""
    key = document.path, id(document)
    if key not in _TERMS or _TERMS[key][0]() is not document:
        size = 0
        for other, (held, terms) in reversed(list(_TERMS.items())):
            size += terms.size + 1 if held() else 0
            if size > MAX_TERMS or not held():
                del _TERMS[other]
        _TERMS[key] = ref(document), FileTerms(document.path)
    _TERMS.move_to_end(key)
    return _TERMS[key][1]
