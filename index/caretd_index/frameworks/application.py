"""All that the rest of caretd may ask about what frameworks wire together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from importlib import import_module
from pkgutil import iter_modules

from caretd_index.frameworks import supported
from caretd_index.frameworks.linkers.keys import KeyLinker
from caretd_index.frameworks.linkers.routes import RouteLinker
from caretd_index.frameworks.linkers.templates import TemplateLinker
from caretd_index.frameworks.links import Expectation, Link
from caretd_index.frameworks.wiring import Framework, Linker, Typing, Wiring
from caretd_index.indexing.document import Definition, Document, SymbolId
from caretd_index.semantics.facade import Semantics
from caretd_index.semantics.values import Gap
from caretd_index.workers.pacing import Sliced
from caretd_parsers.model.facts import Kind

_LINES_AT_ONCE = 20


@cache
def all_frameworks() -> tuple[Framework, ...]:
    names = sorted(folder.name for folder in iter_modules(supported.__path__))
    return tuple(import_module(f"{supported.__name__}.{name}").FRAMEWORK for name in names)


class Application:
    """The links of one snapshot. They are found when they are asked for, so indexing does not pay for them."""

    def __init__(self, semantics: Semantics) -> None:
        self._wiring = Wiring(semantics, all_frameworks())

    @cached_property
    def routes(self) -> RouteLinker:
        return RouteLinker(self._wiring)

    @property
    def frameworks(self) -> list[Framework]:
        return self._wiring.frameworks

    def preparing(self) -> Sliced[None]:
        for linker in self._linkers:
            yield from linker.preparing()

    def identities(self, target: Definition) -> list[Definition]:
        """A key of settings may also be a message, or a variable of the environment."""
        symbol = target.symbol
        declared = self.declared_on(target.document, symbol.line) if symbol.kind is Kind.KEY else ()
        return list(dict.fromkeys([target, *(each for each in declared if each.symbol.column == symbol.column)]))

    def links_near(self, targets: Sequence[Definition]) -> Iterator[tuple[Link, list[Definition]] | None]:
        """The links on all the lines where one to these may stand, each with those of them that it may mean."""
        yield from self.preparing()
        for linker in self._linkers:
            lines: dict[Document, set[int]] = {}
            served: dict[SymbolId, Definition] = {}
            for target in targets:
                for document, numbers in linker.places(target):
                    lines.setdefault(document, set()).update(numbers)
                    served[target.id] = target
                    yield None
            for document in sorted(lines, key=lambda each: each.path):
                numbers = sorted(lines[document])
                for at in range(0, len(numbers), _LINES_AT_ONCE):
                    for link in linker.links(document, numbers[at : at + _LINES_AT_ONCE]):
                        yield link, _meant_by(link, served)
                    yield None

    def links_on(self, document: Document, start: int, end: int) -> Iterator[Link]:
        lines = range(start, min(end, document.line_count))
        return (link for linker in self._linkers for link in linker.links(document, lines))

    def declared_on(self, document: Document, line: int) -> list[Definition]:
        return [each for linker in self._linkers for each in linker.declared_on(document, line)]

    def named(self, name: str) -> list[Definition]:
        return list({each.id: each for linker in self._linkers for each in linker.named(name.strip())}.values())

    def implementations(self, symbol: Definition) -> Iterator[tuple[Definition, Gap | None]]:
        return (each for linker in self._linkers for each in linker.implementations(symbol))

    def implemented(self, symbol: Definition) -> Iterator[tuple[Definition, Gap | None]]:
        return (each for linker in self._linkers for each in linker.implemented(symbol))

    def expected(self, typing: Typing) -> Iterator[Expectation]:
        return (each for linker in self._linkers for each in linker.expected(typing))

    @cached_property
    def _linkers(self) -> list[Linker]:
        wiring = self._wiring
        own = (make(wiring) for framework in wiring.frameworks for make in framework.linkers)
        return [*own, self.routes, TemplateLinker(wiring), KeyLinker(wiring)]


def _meant_by(link: Link, served: dict[SymbolId, Definition]) -> list[Definition]:
    if link.targets or not link.gap:
        return [served[each.id] for each in link.targets if each.id in served]
    accessors = (link.name, *(f"{verb}{link.name[:1].upper()}{link.name[1:]}" for verb in ("get", "is")))
    return [each for each in served.values() if each.symbol.name in accessors and _is_member(each)]


def _is_member(definition: Definition) -> bool:
    symbol = definition.symbol
    return symbol.kind in (Kind.FIELD, Kind.METHOD, Kind.PROPERTY)
