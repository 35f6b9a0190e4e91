from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from inflection import camelize, underscore

from caretd_index.frameworks.links import Lines, Link, gap_among
from caretd_index.frameworks.wiring import Framework, Linker
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_in
from caretd_index.indexing.purposes import Purpose, purpose_of
from caretd_index.semantics.values import Gap
from caretd_parsers.model.expressions import Keyword, Member, last_name, named_by
from caretd_parsers.model.facts import TYPE_KINDS, Kind
from caretd_parsers.model.occurrences import Occurrence
from caretd_parsers.model.terms import Referent

_ACCESSOR = re.compile(r"(?:[Gg]et|[Ss]et|has|clear|add)(?=[A-Z])")
_STUB = re.compile(r"pb2?(?:_grpc)?\b|_pb\b|grpc|connect", re.IGNORECASE)


class ProtobufLinker(Linker):
    """Each language's generator spells a name in its own way, and its output is often not in the repository."""

    def places(self, target: Definition) -> Iterator[Lines]:
        for each in (target, *(rpc for rpc, _ in self.implemented(target))):
            for word in _spellings(each) if _is_schema(each) else ():
                yield from self.wiring.holding(word)

    def links(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        if document.summary.language == "protobuf":
            yield from self._in_schema(document, lines)
        elif document.language and purpose_of(document) is not Purpose.GENERATED:
            occurrences = (each for line in lines for each in occurrences_in(document, line, line + 1))
            yield from (link for each in occurrences for link in self._in_code(document, each))

    def implementations(self, symbol: Definition) -> Iterator[tuple[Definition, Gap | None]]:
        if _is_schema(symbol) and symbol.symbol.kind is Kind.METHOD:
            for method in (each for name in _spellings(symbol) for each in self.semantics.definitions(name)):
                yield from ((method, gap) for rpc, gap in self.implemented(method) if rpc == symbol)
        elif _is_schema(symbol):
            methods = (each for rpc in symbol.children for each in self.implementations(rpc))
            yield from {holder: gap for each, gap in methods if (holder := self.semantics.holder_of(each))}.items()

    def implemented(self, symbol: Definition) -> Iterator[tuple[Definition, Gap | None]]:
        """A server's base is named after the service. Without one, its signature names the request's message."""
        if (
            symbol.symbol.kind is not Kind.METHOD
            or _is_schema(symbol)
            or purpose_of(symbol.document) is Purpose.GENERATED
        ):
            return
        for rpc in (
            each for each in self._named(symbol.symbol.name) if each.symbol.kind is Kind.METHOD and each.parent
        ):
            holder, request = (
                self.semantics.holder_of(symbol),
                re.search(r"\(\s*(?:stream\s+)?[\w.]*?(\w+)\s*\)", rpc.symbol.signature),
            )
            header = holder.document.lines(holder.symbol.start, holder.symbol.signature_end) if holder else ()
            bases = " ".join([*header, *map(last_name, holder.symbol.bases if holder else ())])
            if rpc.parent and re.search(
                rf"{rpc.parent.symbol.name}(?:Server|Servicer|Handler|\w*Base|>|::Service)", bases
            ):
                yield rpc, None
            elif request and re.search(rf"\b{request[1]}\b", symbol.symbol.signature) and "Client" not in bases:
                yield rpc, Gap.CONVENTION

    def _in_schema(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        for line in lines:
            for word in re.finditer(r"\b[A-Z]\w*", document.line(line).partition("//")[0]):
                types = [
                    each
                    for each in self.semantics.definitions(word[0])
                    if _is_schema(each) and each.symbol.kind in TYPE_KINDS
                ]
                near = [each for each in types if each.document.facts.package == document.facts.package] or types
                if near and not document.declared_at(line, word.start(), word[0]):
                    yield Link(document, line, word.start(), word[0], Referent.SCHEMA, tuple(near), gap_among(near))

    def _in_code(self, document: Document, occurrence: Occurrence) -> Iterator[Link]:
        name = document.name_of(occurrence)
        if not (meant := self._named(name)) or document.declared_at(occurrence.line, occurrence.column, name):
            return
        found, is_member = (
            self.semantics.resolve(document, occurrence),
            isinstance(named_by(occurrence.expression), Member | Keyword),
        )
        stubs = [each for each in found.definitions if purpose_of(each.document) is Purpose.GENERATED]
        if found.locals or len(stubs) < len(found.definitions):
            return
        holders = " ".join([*(f"{each.symbol.owner} {each.symbol.qualified_name}" for each in stubs), *found.external])
        proven = [each for each in meant if (stubs or _STUB.search(holders)) and _holder_name(each) in holders]
        named = [
            each
            for each in meant
            if not stubs and (is_member or not each.parent) and _holder_name(each) in document.text
        ]
        if targets := proven or named:
            place = document, occurrence.line, occurrence.column, name, Referent.SCHEMA
            yield Link(*place, tuple(targets), gap_among(targets, bool(proven)), occurrence.role)
            if servers := tuple(e for t in targets if t.symbol.kind is Kind.METHOD for e, _ in self.implementations(t)):
                yield Link(*place, servers, Gap.ROUTE, occurrence.role)

    def _named(self, written: str) -> list[Definition]:
        """What generated code of any language may call by this name."""
        plain = _ACCESSOR.sub("", written, 1)
        names = {form for each in (written, plain) for form in (each, camelize(each), underscore(each))}
        found = (each for name in sorted(names) for each in self.semantics.definitions(name) if _is_schema(each))
        return [each for each in found if written in _spellings(each)]


def _is_schema(definition: Definition) -> bool:
    return definition.document.summary.language == "protobuf"


def _holder_name(definition: Definition) -> str:
    return (definition.parent or definition).symbol.name


def _spellings(definition: Definition) -> list[str]:
    name, kind = definition.symbol.name, definition.symbol.kind
    if kind not in (Kind.METHOD, Kind.FIELD):
        return [name]
    upper = camelize(name)
    accessors = [f"{verb}{upper}" for verb in ("Get", "get", "set", "has")] if kind is Kind.FIELD else []
    return list(dict.fromkeys([name, upper, upper[:1].lower() + upper[1:], underscore(name), *accessors]))


FRAMEWORK = Framework(name="Protobuf", family="protobuf", words="message service", linkers=(ProtobufLinker,))
