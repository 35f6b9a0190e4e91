"""How Rust's nodes read as expressions and types."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from msgspec.structs import replace

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import READ, TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, parts_of
from caretd_parsers.languages.rust.imports import inline_modules
from caretd_parsers.languages.rust.patterns import read_pattern
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import CALL, WRITE, each
from caretd_parsers.model.expressions import (
    LIST,
    SPREAD,
    TUPLE,
    Call,
    Expression,
    Generic,
    Index,
    Literal,
    Member,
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
    condition = child(node, "condition")
    if condition and condition.type == "let_condition":
        return reader.quietly(lambda: _outside(reader, first, child(condition, "pattern"), child(condition, "value")))
    return first  # both have one type


def _match(reader: Reader, node: Node, role: Role) -> Expression | None:
    """All arms have one type, so the first that shows it is enough."""
    reader.visit_parts(node)
    for arm in () if reader.is_noting else parts_of(child(node, "body") or node):  # only a variable needs the value
        pattern, value = child(arm, "pattern"), reader.read(child(arm, "value"))
        if pattern and (value := _outside(reader, value, child(pattern, 0), child(node, "value"))):
            return value
    return None


def _outside(reader: Reader, value: Expression | None, pattern: Node | None, whole: Node | None) -> Expression | None:
    """The value of a branch, as it reads where the names of the branch's pattern are out of scope."""
    if isinstance(value, Member | Index | Call | Unwrapped):
        first = value.__struct_fields__[0]
        return replace(value, **{first: _outside(reader, getattr(value, first), pattern, whole)})
    if not (isinstance(value, Name) and pattern):
        return value
    parts = read_pattern(reader, pattern, reader.read(whole))
    return next((part for name, part in parts if reader.text(name) == value.name), value)


def _path(reader: Reader, node: Node, role: Role) -> Expression | None:
    """`::a` is a crate."""
    path, name = node.child_by_field_name("path"), node.child_by_field_name("name")
    return (
        reader.member(rules.within(reader.type(path), role), name, role) if path and name else reader.read(name, role)
    )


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
    name = last_name(_invocation(reader, len(reader.noted), reader.read(child(node, "macro"), CALL)))
    values = _tokens(reader, child(node, -1) or node)
    return Literal(LIST, (values,)) if name == "vec" else Literal("String") if name == "format" else None


def _invocation(reader: Reader, count: int, macro: Expression | None) -> Expression | None:
    """Its one spread argument tells it from a call of a function."""
    if (at := reader.callee_noted_since(count)) is not None:
        reader.noted[at] = (*reader.noted[at][:3], Call(macro, (SPREAD,)))
    return macro


def _tokens(reader: Reader, tree: Node, role: Role = READ) -> Expression | None:
    """To the grammar a macro's input is only tokens, but paths, members and calls can be told. Gives the first."""
    tokens, operator = [token for token in tree.children if not token.is_extra], ""
    first: Expression | None = None
    last: Expression | None = None
    whole = reader.expected_of(tree)  # of a struct's literal
    for before, token, following in zip(tokens[:1] + tokens, tokens, tokens[1:], strict=False):
        if token.type == "identifier":
            count, is_field = len(reader.noted), whole and before.type in ("{", ",") and following.type in (",", "}")
            is_called = following.type == "!" or reader.text(following)[:1] == "("
            use = CALL if is_called else TYPE if following.type == "::" else READ
            if operator:
                last = reader.member(last if operator == "." else rules.within(last, use), token, use)
            elif following.type == ":" and tokens[0].type == "{":
                last = reader.member(whole, token, WRITE)
            else:
                last = reader.name(token, use)
            if is_field:
                reader.member(whole, token, WRITE)
            elif following.type == "!":
                _invocation(reader, count, last)
        elif token.type in ("self", "crate", "super"):
            last = reader.read(token)
        elif token.type == "token_tree":
            reader.visit(token)
            if (opener := token.child(0).type) == "{" and last_name(last)[:1].isupper():
                reader.expect(token, Typed(last))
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
    types = []
    for part in parts_of(listed) if listed else ():
        if part.type == "type_binding":  # `Iterator<Item = u8>`
            reader.member(base, part.children[0], TYPE)
            types.append(reader.type(child(part, "type")))
        elif part.type != "lifetime":
            types.append(reader.type(part))
    return Generic(base, tuple(types)) if types else base


def _bounds(reader: Reader, node: Node, role: Role) -> Expression | None:
    return rules.either(reader.type(part) for part in parts_of(node) if part.type != "lifetime")


CONTEXTUAL = words("closure_expression")
RULES: dict[str, Rule] = {
    "identifier": rules.name,
    "type_identifier": rules.type_name,
    **each("self crate primitive_type", rules.keyword),
    "super": lambda reader, node, role: Name("self" if inline_modules(node) else "super"),  # relative to the file
    "field_expression": rules.member("value", "field"),
    "scoped_identifier": _path,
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
    "match_expression": _match,
    "mod_item": rules.without("name"),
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
    **each("reference_type pointer_type higher_ranked_trait_bound", rules.inner("type", TYPE)),
    **each("dynamic_type abstract_type", rules.inner("trait", TYPE)),
    **each("bracketed_type qualified_type", rules.inner(0, TYPE)),
    **each("bounded_type trait_bounds", _bounds),
    "array_type": rules.type_of(LIST, "element"),
    "tuple_type": rules.type_of(TUPLE),
    "function_type": _function_type,
    **each("use_declaration extern_crate_declaration", rules.imported("identifier")),
    **each("line_comment block_comment lifetime label token_tree_pattern", rules.skip),
}
