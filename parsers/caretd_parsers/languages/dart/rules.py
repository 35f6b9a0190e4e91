"""How Dart's nodes read as expressions and types. A type has no node: its name and arguments stand side by side."""

from __future__ import annotations

from typing import TYPE_CHECKING

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import READ, TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, parts_of
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import CALL, WRITE, each
from caretd_parsers.model.expressions import FUNCTION, MAP, Expression, Generic, Index, Name, Typed
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

_TYPES = ("type_identifier", "function_type", "record_type", "void_type")


def types_in(node: Node) -> list[Node]:
    """The first node of each type among its parts."""
    return [part for part in parts_of(node) if part.type in _TYPES and not _follows(part, ".")]


def _follows(node: Node, type: str) -> bool:
    return node.prev_sibling is not None and node.prev_sibling.type == type


def _type(reader: Reader, node: Node, role: Role) -> Expression | None:
    if _follows(node, "."):
        return None
    after, use = node.next_named_sibling, CALL if role is CALL else TYPE
    type: Expression
    if after and after.type == "type_identifier" and _follows(after, "."):
        type, after = reader.member(reader.name(node, TYPE), after, use), after.next_named_sibling
    else:
        type = reader.name(node, use)
    return _applied(reader, type, after)


def _applied(reader: Reader, base: Expression | None, listed: Node | None) -> Expression | None:
    is_generic = listed is not None and listed.type == "type_arguments"
    return Generic(base, tuple(map(reader.type, types_in(listed)))) if listed and is_generic else base


def _type_arguments(reader: Reader, node: Node, role: Role) -> None:
    if not _follows(node, "type_identifier"):
        reader.visit_parts(node, role=TYPE)


def _function_type(reader: Reader, node: Node, role: Role) -> Expression:
    reader.visit_parts(node, role=TYPE)
    listed = next((part for part in parts_of(node) if part.type == "parameter_type_list"), node)
    holders = [child(part, 0) if part.named_child_count == 1 else part for part in parts_of(listed)]
    types = [(holder if holder.type in _TYPES else child(holder, 0)) for holder in holders if holder]
    result = next(iter(types_in(node)), None)
    return reader.quietly(lambda: rules.function_type(reader, types, reader.type(result))) or Name(FUNCTION)


def _selector(reader: Reader, node: Node, role: Role) -> Expression | None:
    first, last = child(node, 0), child(node, -1)
    if last is None or first == last:
        return reader.read(first, role)
    holder = reader.read(first)
    if last.type == "identifier":
        return reader.member(holder, last, role)
    reader.visit(last)
    return Index(holder) if last.type == "index_selector" else holder


def _cascade_selector(reader: Reader, node: Node, role: Role) -> Expression | None:
    cascade, name = node.parent, child(node, 0)
    while cascade and cascade.type != "cascade_expression":
        cascade = cascade.parent
    if not (cascade and name and name.type == "identifier"):
        reader.visit_parts(node)
        return None
    return reader.member(reader.quietly(lambda: reader.read(child(cascade, "target"))), name, role)


def _invocation(reader: Reader, node: Node, role: Role) -> Expression:
    count, callee = len(reader.noted), reader.read(child(node, "function"), CALL)
    parts = parts_of(rest) if (rest := child(node, "arguments")) else []
    callee = _applied(reader, callee, parts[0] if parts else None)
    return rules.read_call(reader, count, callee, parts_of(parts[-1]) if parts else ())


def _construction(reader: Reader, node: Node, role: Role) -> Expression:
    """`new Cart()` and `const Cart.empty()`"""
    count, parts = len(reader.noted), {part.type: part for part in parts_of(node)}
    callee = reader.read(next(iter(types_in(node)), None), TYPE if "identifier" in parts else CALL)
    if "identifier" in parts:
        callee = reader.member(callee, parts["identifier"], CALL)
    return rules.read_call(reader, count, callee, parts_of(parts["arguments"]) if "arguments" in parts else ())


def _named_argument(reader: Reader, node: Node, role: Role) -> Expression | None:
    label = child(node, 0)
    return rules.read_labelled(reader, node, label and child(label, 0), child(node, 1))


def _own_field(reader: Reader, node: Node, role: Role) -> None:
    """`this.size` among a constructor's parameters, or `size = 1` after them."""
    name = next((part for part in parts_of(node) if part.type == "identifier"), None)
    reader.visit_parts(node, name)
    if name:
        reader.member(Name("this"), name, WRITE)


def _delegation(reader: Reader, node: Node, role: Role) -> None:
    """`super(1)` or `this.small()` after a constructor's parameters."""
    parts, count = parts_of(node), len(reader.noted)
    if len(parts) < 2 or parts[0].type not in ("super", "this") or parts[-1].type != "arguments":
        reader.visit_parts(node)
        return
    named = reader.member(reader.read(parts[0]), parts[1], CALL) if parts[2:] else reader.name(parts[0], CALL)
    rules.read_call(reader, count, named, parts_of(parts[-1]))


def _object_pattern(reader: Reader, node: Node, role: Role) -> None:
    """`Pot(size: 1)` and `Pot(:var size)` read a member."""
    type, *parts = parts_of(node)
    whole = Typed(reader.type(type))
    for part in parts:
        is_short = _follows(part, ":") and part.prev_sibling and not _follows(part.prev_sibling, "identifier")
        if key := part if part.type == "identifier" else child(part, -1) if is_short else None:
            reader.member(whole, key, READ)
        else:
            reader.visit(part)


def _cast(reader: Reader, node: Node, role: Role) -> Expression:
    reader.visit(child(node, 0))
    return Typed(reader.type(next(iter(types_in(last)), None))) if (last := child(node, -1)) else Typed(None)


def _list(reader: Reader, node: Node, role: Role) -> Expression | None:
    listed = next((part for part in parts_of(node) if part.type == "type_arguments"), None)
    if listed is None:
        return rules.sequence(reader, node, role)
    reader.visit_parts(node, listed)
    return Typed(_applied(reader, Name("List"), listed))


CONTEXTUAL = words("argument function_expression named_argument")
RULES: dict[str, Rule] = {
    **each("identifier identifier_dollar_escaped", rules.name),
    **each("this super void_type", rules.keyword),
    **each("unconditional_assignable_selector conditional_assignable_selector assignable_expression", _selector),
    "cascade_selector": _cascade_selector,
    "cascade_expression": rules.inner("target"),
    "method_invocation": _invocation,
    **each("new_expression const_object_expression constructor_invocation", _construction),
    **each("argument parenthesized_expression", rules.inner()),
    "unary_expression": rules.inner(-1),
    "named_argument": _named_argument,
    **each("constructor_param super_formal_parameter field_initializer", _own_field),
    **each("initializer_list_entry redirection", _delegation),
    "object_pattern": _object_pattern,
    "function_expression": rules.closure,
    "await_expression": rules.unwrapped,
    "type_cast_expression": _cast,
    "conditional_expression": rules.branches("consequence", "alternative"),
    "if_null_expression": rules.branches(0, -1),
    **each("assignment_expression assignment_expression_without_cascade", rules.assignment("left", "right")),
    "list_literal": _list,
    "set_or_map_literal": rules.literal_around(MAP),
    "string_literal": rules.string("String", "template_substitution"),
    "decimal_integer_literal": rules.literal("int"),
    "null_literal": rules.literal(""),
    "type_identifier": _type,
    "type_arguments": _type_arguments,
    "function_type": _function_type,
    "typed_identifier": rules.without(-1),
    "combinator": rules.imported("identifier"),
    **each("comment documentation_comment library_name part_of_directive", rules.skip),
}
