"""Reads a file's terms, a statement at a time and only where they are wanted.

Grammars mostly agree on what they call these few shapes, so one table serves all languages.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.language import Language
from caretd_parsers.grammar.reader import Reader
from caretd_parsers.grammar.trees import child, end_line, field_text, parse_tree, parts_of
from caretd_parsers.model.expressions import Call, Name, last_name
from caretd_parsers.model.terms import HOLE, Term, TermKind

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

_TYPES = {
    TermKind.STRING: """string string_literal template_string encapsed_string interpreted_string_literal
        raw_string_literal interpolated_string_expression simple_symbol bare_symbol bare_string""",
    TermKind.CALL: """call call_expression new_expression method_invocation object_creation_expression annotation
        marker_annotation invocation_expression function_call_expression member_call_expression scoped_call_expression
        nullsafe_member_call_expression constructor_invocation""",
    TermKind.LIST: """list tuple set array symbol_array string_array array_creation_expression literal_value
        element_value_array_initializer collection_literal""",
    TermKind.MAP: "dictionary object hash jsx_opening_element jsx_self_closing_element",
    TermKind.INDEX: "subscript subscript_expression element_reference index_expression",
    TermKind.ASSIGNMENT: """assignment augmented_assignment operator_assignment assignment_expression var_spec
        assignment_statement short_var_declaration variable_declarator const_spec public_field_definition""",
    TermKind.RETURN: "return_statement",
    TermKind.DECORATOR: "decorator",
    TermKind.CLOSURE: "arrow_function function_expression func_literal anonymous_function lambda do_block",
    TermKind.BLOCK: """block statement_list statement_block compound_statement class_body interface_body block_body
        constructor_body declaration_list body_statement""",
}
_KINDS = {type: kind for kind, types in _TYPES.items() for type in types.split()}
_PAIRS = words(
    "pair keyword_argument keyed_element array_element_initializer element_value_pair jsx_attribute argument"
)
_WRAPPERS = words("""argument array_element_initializer await await_expression expression_list expression_statement
    jsx_expression literal_element non_null_expression parenthesized_expression value_argument""")
_JOINED = words("binary_operator binary_expression binary concatenated_string")
_TEXT = re.compile(r"content|fragment|escape|_start|_end")  # the parts of a string that are no code
_OPENING = re.compile(rb"""[A-Za-z@$]{0,3}?("{3}|'{3}|["'`])|:|""")
_PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sdv]|\{\w*\}")
_FORMATTERS = words("format Sprintf formatted sprintf")
_MAX_DEPTH = 60


class FileTerms:
    """The terms that have been read from one version of a file. The tree itself is not kept."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.size = 0
        self.read_lines: set[int] = set()
        self.by_line: dict[int, list[Term]] = {}
        self.statements: dict[tuple[int, int, str], list[tuple[Term, int, int]]] = {}  # each one's blocks, by bytes


class TermReader:
    """One tree, from which terms are added to a file's."""

    def __init__(self, terms: FileTerms, language: Language, code: str) -> None:
        grammar = language.grammar
        prologue = grammar.prologue + "\n" if grammar.prologue and grammar.prologue not in code else ""
        source = (prologue + code).encode(errors="replace")
        self._terms, self._shift, self._is_ascii = terms, bool(prologue), source.isascii()
        self._source = grammar.mask(source) if grammar.mask else source
        self._root = parse_tree(grammar, self._source).root_node
        self._reader = Reader(self._source, grammar.rules, grammar.contextual)
        self._children: dict[int, list[Node]] = {}
        self._blocks: list[tuple[Term, int, int]] = []

    def read(self, line: int) -> None:
        """Every statement that has a part on this line."""
        row = line + self._shift
        pending: list[tuple[Node, Term | None]] = [(self._root, None)]
        for block, holder in pending:
            for statement in self._statements_on(block, row):
                key = *statement.byte_range, statement.type
                if key not in self._terms.statements:
                    self._blocks = self._terms.statements[key] = []
                    self._term(statement, 0).parent = holder
                inner = (each for each in self._terms.statements[key] if each[0].line <= line < each[0].end)
                pending += [(_block_at(statement, start, end), term) for term, start, end in inner]
        self._terms.read_lines.add(line)

    def _statements_on(self, block: Node, row: int) -> Iterator[Node]:
        if block.id not in self._children:
            self._children[block.id] = parts_of(block)
        statements = self._children[block.id]
        for at in range(bisect_left(statements, row, key=lambda node: node.end_point[0]), len(statements)):
            if statements[at].start_point[0] > row:
                break
            yield statements[at]

    def _term(self, node: Node, depth: int, kind: TermKind | None = None) -> Term:
        while node.type in _WRAPPERS and len(inside := parts_of(node)) == 1:
            node = inside[0]
        kind = kind or _KINDS.get(node.type, TermKind.OTHER)
        term, depth = self._new(kind if depth < _MAX_DEPTH else TermKind.BLOCK, node), depth + 1
        match term.kind:
            case TermKind.BLOCK:
                self._blocks += [(term, *node.byte_range)] if kind is TermKind.BLOCK else []
            case TermKind.STRING:
                self._read_string(term, node, depth)
            case TermKind.CALL:
                self._read_call(term, node, depth)
            case TermKind.LIST | TermKind.MAP:
                self._add_parts(term, parts_of(node), depth)
                term.kind = TermKind.MAP if any(part.key for part in term.parts) else kind
            case TermKind.INDEX | TermKind.ASSIGNMENT:
                self._read_target(term, node, depth)
            case TermKind.OTHER if node.type == "composite_literal" and (body := child(node, "body")):
                term = self._term(body, depth)
                term.expression = self._reader.read(node)
                return term
            case TermKind.OTHER if node.type in ("as_expression", "satisfies_expression"):
                return self._term(node.named_children[0], depth)
            case _:
                term.expression = self._reader.read(node)
                self._add_parts(term, [each for each in parts_of(node) if _may_hold_terms(node, each)], depth)
                if node.type in _JOINED:
                    _join(term, field_text(node, "operator"))
        if term.kind is not TermKind.OTHER and term.kind is not TermKind.BLOCK:
            self._file(term)
        return term

    def _new(self, kind: TermKind, node: Node) -> Term:
        self._terms.size += 1
        return Term(kind, self._terms.path, *self._place(node), end_line(node) - self._shift)

    def _file(self, term: Term) -> None:
        self._terms.by_line.setdefault(term.line, []).append(term)

    def _place(self, node: Node, skipped: int = 0) -> tuple[int, int]:
        (row, offset), start = node.start_point, node.start_byte
        before = offset if self._is_ascii else len(self._source[start - offset : start].decode(errors="ignore"))
        return row - self._shift, before + skipped

    def _add_parts(self, term: Term, nodes: Sequence[Node], depth: int) -> None:
        for node in nodes:
            pair = parts_of(node) if node.type in _PAIRS else ()
            if len(pair) == 2 or (pair and node.type == "pair") or node.type == "shorthand_property_identifier":
                key, value = (pair[0], pair[-1]) if pair else (node, node)
                part = self._term(value, depth)
                part.key = self._key(key, depth)
                part.key.parent, part.key.is_key = term, True
                part.expression = part.expression or (Name(part.key.text) if key == value else None)
            else:
                part = self._term(node, depth)
            part.parent = term
            term.parts.append(part)

    def _key(self, node: Node, depth: int) -> Term:
        """A bare key counts as a string, unless the language evaluates it."""
        node = node.named_children[0] if node.type == "literal_element" else node
        is_evaluated = (
            node.parent is not None and node.parent.type == "pair" and node.type in ("identifier", "constant")
        )
        if node.named_child_count or node.type in _KINDS or is_evaluated:
            return self._term(node, depth)
        key = self._new(TermKind.STRING, node)
        key.text = self._reader.text(node)
        self._file(key)
        return key

    def _read_string(self, term: Term, node: Node, depth: int) -> None:
        opening = _OPENING.match(self._source, node.start_byte)
        assert opening
        at, end = opening.end(), node.end_byte - len(opening[1] or b"")
        term.column += at - node.start_byte
        pieces, is_f_string = [], b"f" in opening[0].lower()
        for part in (part for part in node.named_children if not _TEXT.search(part.type)):
            pieces += [self._source[at : part.start_byte].removesuffix(b"{"), HOLE.encode()]
            at = part.end_byte
            inside = [each for each in parts_of(part) if "brace" not in each.type]
            is_wrapped = part.type in ("interpolation", "template_substitution") and inside
            self._add_parts(term, [inside[0] if is_wrapped else part], depth)
            at += not is_wrapped and self._source[at : at + 1] == b"}"
        term.text = b"".join([*pieces, self._source[at:end]]).decode(errors="replace")
        term.text = term.text.replace("{{", "{").replace("}}", "}") if is_f_string else term.text

    def _read_call(self, term: Term, node: Node, depth: int) -> None:
        read = self._reader.read(node)
        term.expression = read if isinstance(read, Call) or "annotation" not in node.type else Call(read)
        parts = parts_of(node)
        listed = child(node, "arguments") or next((part for part in parts if "argument" in part.type), None)
        callee = child(node, "method") or child(node, "name") or (parts[0] if parts else node)
        receiver = child(node, "receiver") or child(node, "object") or child(node, "scope")
        if receiver is None and callee.named_child_count > 1 and callee.type not in _KINDS:
            receiver, callee = callee.named_children[0], callee.named_children[-1]
        term.text = last_name(term.expression) or self._reader.text(callee)[:80]
        term.line, term.column = self._place(callee)
        if receiver or callee.type in _KINDS:
            term.receiver = self._term(receiver or callee, depth)
            term.receiver.parent = term
        if listed:
            self._add_parts(term, parts_of(listed) if "argument" in listed.type else [listed], depth)
        if closure := child(node, "block"):
            term.parts.append(self._term(closure, depth, TermKind.CLOSURE))
            term.parts[-1].parent = term
        if term.text in _FORMATTERS:
            _format(term)

    def _read_target(self, term: Term, node: Node, depth: int) -> None:
        parts = parts_of(node)
        target = child(node, "left") or child(node, "name") or parts[0]
        value = parts[-1] if term.kind is TermKind.INDEX else child(node, "right") or child(node, "value")
        value = value or (parts[-1] if any(each.type == "=" for each in node.children) else None)
        term.receiver = self._term(target, depth)
        term.receiver.parent, term.expression = term, term.receiver.expression
        term.text = last_name(term.expression) or self._reader.text(target)[:80]
        self._add_parts(term, [value] if value and value != target else [], depth)


def _may_hold_terms(holder: Node, part: Node) -> bool:
    """The bare names in a member or a declaration are in its expression already."""
    return bool(part.named_child_count or part.type in _KINDS or holder.type in _JOINED or "splat" in holder.type) or (
        holder.type in ("return_statement", "spread_element", "decorator")
    )


def _block_at(statement: Node, start: int, end: int) -> Node:
    node = statement.descendant_for_byte_range(start, end) or statement
    same = [node]
    while (node := node.parent or node) not in same and node.byte_range == (start, end) and same[-1] != statement:
        same.append(node)
    return next((each for each in reversed(same) if _KINDS.get(each.type) is TermKind.BLOCK), same[0])


def _join(term: Term, operator: str) -> None:
    """`"a" + b` is a string with a hole, and so is `"a%s" % b`."""
    strings = [part for part in term.parts if part.kind is TermKind.STRING]
    if strings and operator == "%" and strings[0] is term.parts[0]:
        _fill(term, strings[0], term.parts[-1].elements())
    elif strings and operator in ("+", ".", ""):
        term.kind, term.line, term.column = TermKind.STRING, strings[0].line, strings[0].column
        term.text = HOLE * len(term.parts)


def _format(call: Term) -> None:
    """`"a{}".format(b)` and `Sprintf("a%s", b)`."""
    if call.receiver and call.receiver.is_plain:
        _fill(call, call.receiver, call.parts)
    elif call.parts and call.parts[0].is_plain:
        _fill(call, call.parts[0], call.parts[1:])


def _fill(term: Term, pattern: Term, values: list[Term]) -> None:
    term.kind, term.line, term.column = TermKind.STRING, pattern.line, pattern.column
    term.text, term.parts = _PLACEHOLDER.sub(HOLE, pattern.text), list(values) or [pattern]
