"""How a symbol's header and documentation are found."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from caretd_parsers.grammar.trees import end_line, parts_of, text_of
from caretd_parsers.lowering.comments import comment_start, first_prose
from caretd_parsers.lowering.spelling import spell, spell_span
from caretd_parsers.model.expressions import Call, Expression, last_name
from caretd_parsers.model.facts import CALLABLE_KINDS, NO_LINE, NO_PARENT, Kind, Symbol

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.language import Language
    from caretd_parsers.grammar.reader import Reader
    from caretd_parsers.grammar.trees import Node

_SHORT_DECLARATION = 4  # lines; without a body, one this short is all header
_SPACE = re.compile(rb"(?:\s+|//[^\n]*|#(?![\[\w])[^\n]*|\{\}\n)*")  # Kotlin's `mend` adds the braces
_LEADING_WORDS = re.compile(rb"[\w \t]*")
_ARGUMENTS = re.compile("arguments|token_tree")
_MAX_LEAD_LENGTH = 80
_MAX_HEADER_LENGTH = 600


class SymbolWriter:
    """Turns the declarations of one file into symbols, parents first."""

    def __init__(self, language: Language, source: bytes, lines: list[str], decorators: list[Node]) -> None:
        self._language = language
        self._source = source
        self._lines = lines
        self._decorator_at = {node.start_byte: node for node in decorators}
        self._decorator_before = {self._skip_space(node.end_byte): node for node in decorators}

    def write(self, declaration: Declaration) -> Symbol:
        node, name, parent = declaration.node, declaration.name_node, declaration.parent
        start, header = self._read_decorators(declaration)
        line, column = name.start_point
        if not self._lines[line].isascii():
            column = len(self._source[name.start_byte - column : name.start_byte].decode())
        lead = self._lead(node) if header == node.start_byte else ""
        self._settle(declaration, lead + self._source[header : name.start_byte].decode())
        if not self._lines[line].startswith(declaration.name, column):  # `refine` or `prepare` has moved it
            moved = re.compile(rf"(?<!\w){re.escape(declaration.name)}(?!\w)").search(self._lines[line])
            column = moved.start() if moved else column
        signature_start = line - self._source.count(b"\n", header, name.start_byte)
        signature, signature_end = self._signature(declaration, header, signature_start)
        doc, doc_line = self._doc(declaration, start)
        return Symbol(
            declaration.name,
            declaration.kind,
            declaration.qualified_name,
            parent.index if parent else NO_PARENT,
            start,
            max(end_line(node), line + 1),
            line,
            column,
            signature_start,
            max(signature_end, line + 1),
            declaration.signature or lead + signature,
            doc,
            doc_line,
            declaration.type,
            declaration.value,
            tuple(filter(None, declaration.bases)),
            tuple(declaration.parameters),
            tuple(declaration.type_parameters),
            declaration.owner,
            declaration.static,
            declaration.private,
            declaration.local,
            declaration.decorators,
            declaration.base_kinds,
            declaration.excluded,
            declaration.kind in CALLABLE_KINDS and "body" not in declaration.captures and _lacks_a_body(declaration),
            declaration.is_alias,
        )

    def _settle(self, declaration: Declaration, before_name: str) -> None:
        grammar = self._language.grammar
        declaration.modifiers = words = tuple(before_name.split())
        declaration.static = "static" in declaration.captures or not grammar.static_words.isdisjoint(words)
        declaration.private = "private" in declaration.captures or not grammar.private_words.isdisjoint(words)
        if declaration.kind is Kind.METHOD and declaration.name in grammar.constructor_names:
            declaration.kind = Kind.CONSTRUCTOR
        if grammar.refine:
            grammar.refine(declaration)
        qualifiers = [declaration.parent.qualified_name] if declaration.parent else []
        if declaration.owner and not (declaration.static and declaration.parent):
            qualifiers.append(declaration.owner)
        declaration.qualified_name = ".".join([*qualifiers, declaration.name])

    def _read_decorators(self, declaration: Declaration) -> tuple[int, int]:
        """The first line with them, and the first byte without. Grammars put them before the node or inside it."""
        node = declaration.node
        start, header = node.start_point[0], node.start_byte
        if not self._decorator_at:
            return start, header
        found = []
        position = header - len(self._lead(node))
        while decorator := self._decorator_before.get(position):
            found.append(decorator)
            start, position = decorator.start_point[0], decorator.start_byte
        found.reverse()
        while (decorator := self._decorator_at.get(header)) and decorator.end_byte <= declaration.name_node.start_byte:
            found.append(decorator)
            header = min(self._skip_space(decorator.end_byte), declaration.name_node.start_byte)
        declaration.decorators = tuple(each for node in found for each in _lowered(declaration.reader, node))
        return start, header

    def _lead(self, node: Node) -> str:
        """Words that open the line but lie outside the node, such as `export const `."""
        start, column = node.start_byte, node.start_point[1]
        if 0 < column < _MAX_LEAD_LENGTH and _LEADING_WORDS.fullmatch(self._source, start - column, start):
            return self._source[start - column : start].decode().lstrip()
        return ""

    def _signature(self, declaration: Declaration, header: int, first_line: int) -> tuple[str, int]:
        node, captures = declaration.node, declaration.captures
        if ends := captures.get("header"):
            text = self._source[header : ends[0].end_byte].decode().strip()
            signature = spell_span(node, header, ends[0].end_byte, text) if "\n" in text else text[:_MAX_HEADER_LENGTH]
            return signature, end_line(ends[0])
        if bodies := captures.get("body"):
            body = bodies[0]
            text = self._source[header : body.start_byte].decode().rstrip()
            signature = spell_span(node, header, body.start_byte, text).removesuffix(":")
            if self._source.startswith(b"{", body.start_byte):
                return signature, body.start_point[0] + 1
            last = first_line + text.count("\n")
            return signature, comment_start(self._language, self._lines, last + 1) if last > first_line else last + 1
        end, tail = end_line(node), captures.get("value") or captures.get("type")
        if tail and declaration.kind not in CALLABLE_KINDS and tail[0].start_byte >= declaration.name_node.end_byte:
            text = self._source[header : tail[0].start_byte].decode()
            gap = " " if text[-1:].isspace() else ""
            signature = spell_span(node, header, tail[0].start_byte, text) + gap + spell(tail[0])
            return signature, end if end - first_line <= _SHORT_DECLARATION else tail[0].start_point[0] + 1
        text = self._source[header : node.end_byte].decode()
        return spell_span(node, header, node.end_byte, text).rstrip(";, "), end

    def _doc(self, declaration: Declaration, start: int) -> tuple[str, int]:
        find, bodies = self._language.grammar.docstring, declaration.captures.get("body")
        if find and bodies and (docstring := find(bodies[0])):
            return first_prose(text_of(docstring).split("\n"), docstring.start_point[0])
        if declaration.node.is_extra and declaration.owner:
            return "", NO_LINE  # declared in the comment that describes its owner
        first = comment_start(self._language, self._lines, start)
        if first == start or (declaration.parent and declaration.parent.name_node.start_point[0] >= start):
            return "", NO_LINE
        return first_prose(self._lines[first:start], first)

    def _skip_space(self, position: int) -> int:
        space = _SPACE.match(self._source, position)
        return space.end() if space else position


def _lacks_a_body(method: Declaration) -> bool:
    node = method.node
    is_whole = node.child_by_field_name("body") or (node.child_count and node.children[-1].type == "end")
    return not (is_whole or method.value or "header" in method.captures)


def _lowered(reader: Reader, decorator: Node) -> list[Expression]:
    """Where a language has no rule for it, it is a name with arguments, or a list of such."""
    if last_name(expression := reader.read(decorator)) and expression:
        return [expression]
    parts = parts_of(decorator)
    if parts and last_name(name := reader.read(parts[0])) and name and not isinstance(name, Call):
        listed = (each for part in parts[1:] for each in (parts_of(part) if _ARGUMENTS.search(part.type) else [part]))
        return [Call(name, tuple(map(reader.read, listed))) if parts[1:] else name]
    return [each for part in parts for each in _lowered(reader, part)]
