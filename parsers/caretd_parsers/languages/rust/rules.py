"""How Rust's nodes read as expressions and types."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import READ, TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, parts_of
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import CALL, WRITE, each
from caretd_parsers.model.expressions import (
    LIST,
    TUPLE,
    Call,
    Expression,
    Generic,
    Index,
    Literal,
    Name,
    Typed,
    Unwrapped,
    last_name,
)
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node


# In a format string: an argument, as in `{name}`, or a width or a precision, as in `{:>name$}`.
_CAPTURED = re.compile(rb"(?:(?<!\{)\{(?=\w+[:}])|[:<>^.#+-]0?(?=\w+\$[\w.$?]*\}))()([A-Za-z_]\w*)")


def _block(reader: Reader, node: Node, role: Role) -> Expression | None:
    """Its value is that of its last expression."""
    reader.visit_parts(node, last := child(node, -1))
    return reader.read(last)


def _if(reader: Reader, node: Node, role: Role) -> Expression | None:
    reader.visit(child(node, "condition"))
    first, _ = reader.read(child(node, "consequence")), reader.read(child(node, "alternative"))
    return first  # both have one type


def _struct(reader: Reader, node: Node, role: Role) -> Expression:
    is_pattern = node.type == "struct_pattern"
    type, body = child(node, "type" if is_pattern else "name"), child(node, "body") or node
    whole = Typed(reader.type(type))
    for field in parts_of(body):
        key = child(field, "field") or child(field, "name")
        if field.type == "shorthand_field_initializer" and (key := child(field, -1)):
            reader.name(key, READ)
        if key and field != type:
            reader.member(whole, key, READ if is_pattern else WRITE)
            reader.visit(child(field, "value") or child(field, "pattern"))
        elif field != type:
            reader.visit(field)
    return whole


def _macro(reader: Reader, node: Node, role: Role) -> Expression | None:
    name, values = last_name(reader.read(child(node, "macro"), CALL)), _tokens(reader, child(node, -1) or node)
    return Literal(LIST, (values,)) if name == "vec" else Literal("String") if name == "format" else None


def _tokens(reader: Reader, tree: Node, role: Role = READ) -> Expression | None:
    """To the grammar a macro's input is only tokens, but paths, members and calls can be told. Gives the first."""
    tokens, operator = [token for token in tree.children if not token.is_extra], ""
    first: Expression | None = None
    last: Expression | None = None
    for token, following in pairwise(tokens):
        if token.type == "identifier":
            is_called = following.type == "!" or reader.text(following)[:1] == "("
            use = CALL if is_called else TYPE if following.type == "::" else READ
            if operator:
                last = reader.member(last if operator == "." else rules.within(last, use), token, use)
            elif following.type == ":" and tokens[0].type == "{":
                last = reader.member(None, token, WRITE)
            else:
                last = reader.name(token, use)
        elif token.type in ("self", "crate", "super"):
            last = Name(token.type)
        elif token.type == "token_tree":
            reader.visit(token)
            opener = token.child(0).type
            last = last and (Call(last) if opener == "(" else Index(last) if opener == "[" else Typed(last))
        elif token.type == "string_literal":
            rules.names_in_text(reader, token, _CAPTURED, READ)
            last = Literal("str")
        elif token.type == "?":
            last = Unwrapped(last)
        elif token.type not in (".", "::"):
            first, last = first or last, None
        operator = token.type if token.type in (".", "::") else ""
    return first or last


def _function_type(reader: Reader, node: Node, role: Role) -> Expression:
    parameters = child(node, "parameters")
    types = (
        child(each, "type") if each.type == "parameter" else each
        for each in (parts_of(parameters) if parameters else ())
    )
    return rules.function_type(reader, types, reader.type(child(node, "return_type")))


def _type_arguments(reader: Reader, node: Node, role: Role) -> Expression | None:
    base, listed = reader.read(child(node, 0), role), child(node, "type_arguments")
    types = tuple(reader.type(part) for part in (parts_of(listed) if listed else ()) if part.type != "lifetime")
    return Generic(base, types) if types else base


def _bounds(reader: Reader, node: Node, role: Role) -> Expression | None:
    return rules.either(reader.type(part) for part in parts_of(node) if part.type != "lifetime")


CONTEXTUAL = words("closure_expression")
RULES: dict[str, Rule] = {
    "identifier": rules.name,
    "type_identifier": rules.type_name,
    **each("self crate super primitive_type", rules.keyword),
    "field_expression": rules.member("value", "field"),
    "scoped_identifier": rules.scoped("path", "name"),
    "call_expression": rules.call("function", "arguments"),
    "macro_invocation": _macro,
    "token_tree": _tokens,
    "closure_expression": rules.closure,
    "index_expression": rules.index(0),
    "type_cast_expression": rules.cast("type"),
    **each("struct_expression struct_pattern", _struct),
    **each("try_expression await_expression", rules.unwrapped),
    **each("parenthesized_expression unary_expression else_clause unsafe_block", rules.inner()),
    "reference_expression": rules.inner("value"),
    "block": _block,
    "if_expression": _if,
    "tuple_expression": rules.several,
    "array_expression": rules.sequence,
    "binary_expression": rules.binary("bool"),
    **each("assignment_expression compound_assignment_expr", rules.assignment("left", "right")),
    **each("string_literal raw_string_literal", rules.string("str")),
    "integer_literal": rules.literal("i32"),
    "float_literal": rules.literal("f64"),
    "boolean_literal": rules.literal("bool"),
    "scoped_type_identifier": rules.qualified_type("path", "name"),
    **each("generic_type generic_type_with_turbofish generic_function", _type_arguments),
    **each("reference_type pointer_type type_binding higher_ranked_trait_bound", rules.inner("type", TYPE)),
    **each("dynamic_type abstract_type", rules.inner("trait", TYPE)),
    **each("bracketed_type qualified_type", rules.inner(0, TYPE)),
    **each("bounded_type trait_bounds", _bounds),
    "array_type": rules.type_of(LIST, "element"),
    "tuple_type": rules.type_of(TUPLE),
    "function_type": _function_type,
    **each("use_declaration extern_crate_declaration", rules.imported("identifier")),
    **each("line_comment block_comment lifetime label token_tree_pattern", rules.skip),
}
