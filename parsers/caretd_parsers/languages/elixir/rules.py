"""How Elixir's nodes read as expressions. A module is read as its full name."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import READ, Reader, Rule
from caretd_parsers.grammar.trees import child, field_text, parts_of
from caretd_parsers.languages.elixir.aliases import OWN, full_name
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import CALL, IMPORT, WRITE, each
from caretd_parsers.model.expressions import Call, Expression, Member, Name, Required
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

_DIRECTIVES = words("alias import require use")
_IN_A_SIGIL = re.compile(rb"(?<![\w-])([a-z_]\w*[?!]?)")
_TEMPLATES = words("E H L")


def _identifier(reader: Reader, node: Node, role: Role) -> Expression:
    return Required(full_name(node)) if reader.text(node) == OWN else reader.name(node, role)


def _module(reader: Reader, node: Node, role: Role) -> Expression:
    """Only the last word of `A.B` is a use: it is not a part of `A`."""
    module = Required(full_name(node))
    if not reader.is_declared(node):
        start = max(reader.source.rfind(b".", *node.byte_range) + 1, node.start_byte)
        reader.note(start, node.end_byte, IMPORT if role is IMPORT else READ, module)
    return module


def _dot(reader: Reader, node: Node, role: Role) -> Expression | None:
    left, right = child(node, "left"), child(node, "right")
    if right and right.type == "alias":  # `__MODULE__.Inner`
        reader.note(*right.byte_range, READ, module := Required(full_name(node)))
        return module
    if right and right.type == "tuple":
        reader.visit(right, role)
        return None
    holder = reader.read(left)
    return reader.member(holder, right, role) if right and right.type == "identifier" else None


def _call(reader: Reader, node: Node, role: Role) -> Expression | None:
    target, *rest = parts_of(node)
    if not rest:  # a field, or a function that is captured or piped into
        return reader.read(target, role)
    arguments = parts_of(rest[0]) if rest[0].type == "arguments" else []
    reader.visit_parts(node, target, rest[0] if arguments else None)
    if arguments and reader.text(target) in _DIRECTIVES:
        module = reader.read(arguments[0], IMPORT)
        for options in arguments[1:]:
            _import_options(reader, module, options)
        return None
    if arguments and reader.text(target) == "defdelegate":
        _delegate(reader, arguments)
    return rules.read_call(reader, len(reader.noted), reader.read(target, CALL), arguments)


def _import_options(reader: Reader, module: Expression | None, options: Node) -> None:
    for pair in parts_of(options):
        value = child(pair, "value")
        listed = child(value, 0) if value and field_text(pair, "key").strip() in ("only:", "except:") else None
        for function in parts_of(listed) if listed else ():
            _key(reader, module, child(function, "key"), READ)
        if listed is None:
            reader.visit(value, IMPORT)


def _delegate(reader: Reader, arguments: list[Node]) -> None:
    options = {field_text(pair, "key").strip(): child(pair, "value") for pair in parts_of(arguments[-1])}
    module, renamed = reader.quietly(lambda: reader.read(options.get("to:"))), options.get("as:")
    name = renamed or child(arguments[0], "target")
    if name:
        start = name.start_byte + bool(renamed)
        reader.note(start, name.end_byte, CALL, Member(module, reader.text(name).lstrip(":")))


def _key(reader: Reader, whole: Expression | None, key: Node | None, role: Role) -> None:
    if key and key.type == "keyword":
        name = reader.text(key).rstrip().removesuffix(":")
        reader.note(key.start_byte, key.start_byte + len(name.encode()), role, Member(whole, name))


def _map(reader: Reader, node: Node, role: Role) -> Expression | None:
    parts = {part.type: part for part in parts_of(node)}
    whole: Expression | None = Call(reader.read(child(parts["struct"], 0))) if "struct" in parts else None
    for part in parts_of(parts["map_content"]) if "map_content" in parts else ():
        is_update = part.type == "binary_operator" and field_text(part, "operator") == "|"
        original = reader.read(child(part, "left")) if is_update else None
        whole, pairs = whole or original, child(part, "right") if is_update else part
        if pairs and pairs.type == "keywords" and (whole or is_update):
            for pair in parts_of(pairs):
                _key(reader, whole, child(pair, "key"), WRITE)
        reader.visit(pairs)
    return whole


def _unary(reader: Reader, node: Node, role: Role) -> Expression | None:
    operand = child(node, "operand")
    if not (operand and field_text(node, "operator") == "@"):
        return reader.read(operand)
    if operand.type == "identifier":
        reader.note(*node.byte_range, READ)
        return Name(reader.text(node))
    reader.visit_parts(operand, child(operand, "target"))
    return None


def _binary(reader: Reader, node: Node, role: Role) -> Expression | None:
    operator, right = field_text(node, "operator"), child(node, "right")
    if operator == "|>":
        reader.visit(child(node, "left"))
        return reader.read(right, CALL)
    operands = reader.read(child(node, "left")), reader.read(right)
    return rules.either(operands) if operator == "||" else None


def _sigil(reader: Reader, node: Node, role: Role) -> None:
    """A template is not parsed, so each word in it may be a use."""
    reader.visit_parts(node)
    for part in parts_of(node)[1:2] if field_text(node, 0) in _TEMPLATES else ():
        for found in _IN_A_SIGIL.finditer(reader.source, *part.byte_range):
            reader.note(*found.span(1), READ, Member(None, found[1].decode()))


RULES: dict[str, Rule] = {
    "identifier": _identifier,
    "alias": _module,
    "dot": _dot,
    "call": _call,
    "map": _map,
    "unary_operator": _unary,
    "binary_operator": _binary,
    "sigil": _sigil,
    "anonymous_function": rules.closure,
    **each("block do_block", rules.inner(-1)),
    "list": rules.sequence,
    "tuple": rules.several,
    "string": rules.string("String", "interpolation"),
    "nil": rules.literal(""),
    "comment": rules.skip,
}
