"""How Ruby's nodes read as expressions and types."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import READ, TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, field_text, parts_of
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import CALL, WRITE, each
from caretd_parsers.model.expressions import (
    MAP,
    ROOT,
    Expression,
    Labelled,
    Literal,
    Member,
    Name,
    Passed,
    Typed,
    last_name,
)
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node


# Their symbols declare methods or name data, where those of other calls in a class's body mostly name methods.
_DECLARING = words("attr_accessor attr_reader attr_writer belongs_to has_and_belongs_to_many has_many has_one scope")
_OWN_INSTANCE = Typed(Name("Self"))
_SENDING = words("method public_send respond_to? send try")


def _identifier(reader: Reader, node: Node, role: Role) -> Expression:
    name = reader.name(node, role)
    return _OWN_INSTANCE if name.name == "new" else name


def _super(reader: Reader, node: Node, role: Role, arguments: Sequence[Node] = ()) -> Expression | None:
    """It calls the next method of the name that it stands in."""
    method: Node | None = node
    while method and method.type not in ("method", "singleton_method"):
        method = method.parent
    return rules.unnamed_call(
        reader, node, Member(Name("super"), field_text(method, "name") if method else ""), arguments
    )


def _call(reader: Reader, node: Node, role: Role) -> Expression | None:
    receiver, method, listed, block = (child(node, field) for field in ("receiver", "method", "arguments", "block"))
    arguments = parts_of(listed) if listed else []
    if method and method.type == "super":
        return _super(reader, method, role, [*arguments, block] if block else arguments)
    holder, use = reader.read(receiver), WRITE if role is WRITE else CALL
    count = len(reader.noted)
    callee = method and (reader.member(holder, method, use) if receiver else reader.name(method, use))
    name = last_name(callee)
    is_macro = (
        not receiver and node.parent is not None and node.parent.type == "body_statement" and name not in _DECLARING
    )
    call = rules.read_call(reader, count, callee, [*arguments, block] if block else arguments)
    for symbol in (argument for argument in arguments if argument.type == "simple_symbol"):
        if name in _SENDING or is_macro:
            start, end = symbol.byte_range
            reader.note(start + 1, end, READ, Member(holder if receiver else Name("self"), reader.text(symbol)[1:]))
    return _OWN_INSTANCE if callee == Name("new") else call


def _block_argument(reader: Reader, node: Node, role: Role) -> Expression | None:
    """`items.map(&:title)` calls `title` on each."""
    symbol, callback = child(node, 0), reader.expected_of(node)
    if symbol and symbol.type == "simple_symbol":
        reader.note(symbol.start_byte + 1, symbol.end_byte, CALL, Member(Passed(callback, 0), reader.text(symbol)[1:]))
    return rules.closure(reader, node, role)


def _pair(reader: Reader, node: Node, role: Role) -> Expression | None:
    key, value = child(node, "key"), child(node, "value")
    if key and key.type == "hash_key_symbol" and value is None:
        reader.name(key, READ)
    if key and key.type == "hash_key_symbol" and reader.expected_of(node):
        return rules.read_labelled(reader, node, key, value)
    label, held = reader.read(key), reader.read(value)
    return Labelled(label.text, held) if isinstance(label, Literal) and label.text else None


def _alias(reader: Reader, node: Node, role: Role) -> None:
    if old := child(node, "alias"):
        name = reader.text(old).lstrip(":")
        reader.note(old.end_byte - len(name.encode()), old.end_byte, READ, Member(Name("self"), name))


def _word(reader: Reader, node: Node, type: str) -> Literal:
    reader.visit_parts(node)
    return Literal(type, (), None if "#{" in (text := reader.text(node)) else text)


def _constant(reader: Reader, node: Node, role: Role) -> Expression | None:
    scope, name = child(node, "scope"), child(node, "name")
    holder = reader.read(scope, role if role is TYPE else READ) if scope else Name(ROOT)
    return name and reader.member(holder, name, role)


CONTEXTUAL = words("block block_argument do_block pair")
RULES: dict[str, Rule] = {
    **each("constant instance_variable class_variable global_variable", rules.name),
    "identifier": _identifier,
    "self": rules.keyword,
    "super": _super,
    "alias": _alias,
    "call": _call,
    "scope_resolution": _constant,
    **each("block do_block lambda", rules.closure),
    "block_argument": _block_argument,
    "pair": _pair,
    **each("splat_argument hash_splat_argument", rules.spread),
    "element_reference": rules.index("object"),
    **each("parenthesized_statements return argument_list", rules.inner(-1)),
    "superclass": rules.inner(0, TYPE),
    "conditional": rules.branches("consequence", "alternative"),
    "binary": rules.binary("Boolean", {"||", "or"}),
    **each("assignment operator_assignment", rules.accessor_assignment),
    **each("left_assignment_list right_assignment_list", rules.several),
    **each("array string_array symbol_array", rules.sequence),
    "hash": lambda reader, node, role: rules.map_of(reader, MAP, node, "pair"),
    "bare_string": lambda reader, node, role: _word(reader, node, "String"),
    **each("bare_symbol hash_key_symbol", lambda reader, node, role: _word(reader, node, "Symbol")),
    **each("string heredoc_beginning", rules.string("String", "interpolation")),
    "simple_symbol": rules.string("Symbol"),
    "regex": rules.literal_around("Regexp"),
    "integer": rules.literal("Integer"),
    **each("true false", rules.literal("Boolean")),
    "nil": rules.literal(""),
    "comment": rules.skip,
}
