"""How C++'s nodes read as expressions and types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.reader import READ, TYPE, Reader, Rule
from caretd_parsers.grammar.trees import child, field_text, parts_of
from caretd_parsers.languages.c import rules as c
from caretd_parsers.languages.c.declarators import is_statement
from caretd_parsers.lowering import rules
from caretd_parsers.lowering.rules import CALL, WRITE, each
from caretd_parsers.model.expressions import (
    ROOT,
    Call,
    Expression,
    Generic,
    Name,
    Typed,
    TypeOf,
    Unwrapped,
    chain_of,
    last_name,
)
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node


_CASTS = words("const_cast dynamic_cast reinterpret_cast static_cast")
_plain_call, _construct = c.RULES["call_expression"], rules.call("type", "arguments")


def _last_part(reader: Reader, holder: Expression | None, name: Node | None, role: Role) -> Expression | None:
    """The `b` of `a::b` and `a.b`, perhaps with type arguments."""
    if name and name.type == "dependent_name":
        name = child(name, 0)
    if name is None:
        return None
    member = reader.member(holder, child(name, "name") or name, role)
    return rules.with_type_arguments(reader, member, child(name, "arguments"))


def _qualified(reader: Reader, node: Node, role: Role) -> Expression | None:
    """The grammar nests `a::b::c` to the right."""
    holder, name = reader.type(child(node, "scope")), child(node, "name")
    if child(node, "scope") is None:
        holder = Name(ROOT)
    while name and name.type == "qualified_identifier":
        holder, name = _last_part(reader, holder, child(name, "scope"), TYPE), child(name, "name")
    if name and name.type in ("type_identifier", "template_type") and role is not CALL:
        role = TYPE
    if name and name.type.endswith("declarator"):
        return reader.read(name)
    return _last_part(reader, holder if holder == Name(ROOT) else rules.within(holder, role), name, role)


def _field(reader: Reader, node: Node, role: Role) -> Expression | None:
    holder, field = reader.read(child(node, "argument")), child(node, "field")
    if field and field.type == "qualified_identifier":
        return reader.read(field, role)
    return _last_part(reader, Unwrapped(holder) if field_text(node, "operator") == "->" else holder, field, role)


def _call(reader: Reader, node: Node, role: Role) -> Expression | None:
    count, call = len(reader.noted), _plain_call(reader, node, role)
    callee = call.callee if isinstance(call, Call) else None
    if isinstance(call, Call) and isinstance(callee, Generic) and last_name(callee) in ("make_shared", "make_unique"):
        _note_construction(reader, count, Call(callee.arguments[0], call.arguments))
    return Typed(callee.arguments[0]) if isinstance(callee, Generic) and last_name(callee) in _CASTS else call


def _new(reader: Reader, node: Node, role: Role) -> Expression | None:
    reader.visit_parts(node, child(node, "type"), child(node, "arguments"))
    return _construct(reader, node, role)


def _pointer(reader: Reader, node: Node, role: Role) -> Expression | None:
    value = reader.read(child(node, "argument"), role)
    return Unwrapped(value) if field_text(node, "operator") == "*" else value


def _member_initializer(reader: Reader, node: Node, role: Role) -> None:
    """It names a field, or a class whose constructor it runs."""
    name, listed, count = node.named_children[0], node.named_children[-1], len(reader.noted)
    is_plain = name.type == "field_identifier"
    if is_plain and not reader.text(name)[:1].isupper() and not _is_own_class(reader, node, name):
        reader.read(listed, READ, reader.member(Name("this"), name, WRITE))
    else:
        rules.read_call(reader, count, reader.name(name, CALL) if is_plain else reader.type(name), parts_of(listed))


def _is_own_class(reader: Reader, initializer: Node, name: Node) -> bool:
    constructor = initializer.parent and initializer.parent.parent
    header = field_text(constructor, "declarator") if constructor else ""
    return header.partition("(")[0].rpartition(":")[2] == reader.text(name)


def _declaration(reader: Reader, node: Node, role: Role) -> None:
    """`Pot pot(2);` runs a constructor, so the name of its type keeps the arguments."""
    count, written = len(reader.noted), child(node, "type")
    c.RULES["declaration"](reader, node, role)
    arguments = _construction(node)
    if written is None or arguments is None or "specifier" in written.type:
        return
    _note_construction(
        reader, count, reader.quietly(lambda: Call(reader.type(written), tuple(map(reader.read, arguments))))
    )


def _note_construction(reader: Reader, count: int, made: Expression | None) -> None:
    for at in range(count, len(reader.noted)):
        start, end, use, _ = reader.noted[at]
        if use is TYPE and reader.source[start:end].decode() == last_name(made):
            reader.noted[at] = start, end, use, made
            return


def _construction(declaration: Node) -> list[Node] | None:
    declarator = child(declaration, "declarator")
    if declarator is None or declarator.type == "identifier":
        return []
    if declarator.type == "function_declarator" and is_statement(declaration):
        return parts_of(child(declarator, "parameters") or declarator)
    name, value = child(declarator, "declarator"), child(declarator, "value")
    is_made_here = name and name.type == "identifier" and value and value.type.endswith("_list")
    return parts_of(value) if value and is_made_here else None


def _parameter(reader: Reader, node: Node, role: Role) -> Expression | None:
    """In `Lock held(mutex);` the grammar takes the argument for a type."""
    first, declaration = node.named_children[0], node
    if node.child_count == 1 and first.type == "type_identifier":
        for _ in range(3):
            declaration = declaration.parent or declaration
        if is_statement(declaration):
            return reader.name(first, READ)
    reader.visit_parts(node)
    return None


def _braced(reader: Reader, node: Node, role: Role) -> Expression | None:
    """`Pot{2}`"""
    count, listed = len(reader.noted), child(node, "value")
    arguments = parts_of(listed) if listed else []
    if any(argument.type == "initializer_pair" for argument in arguments):
        return c.RULES["compound_literal_expression"](reader, node, role)
    return Typed(rules.read_call(reader, count, reader.read(child(node, "type"), CALL), arguments).callee)


def _namespace_path(reader: Reader, node: Node, role: Role) -> Expression | None:
    return chain_of(reader.text(node).replace(" ", "").strip(":").split("::"))


CONTEXTUAL = c.CONTEXTUAL | {"lambda_expression"}
RULES: dict[str, Rule] = {
    **c.RULES,
    "namespace_identifier": rules.type_name,
    **each("this placeholder_type_specifier", rules.keyword),
    "qualified_identifier": _qualified,
    "field_expression": _field,
    "call_expression": _call,
    "new_expression": _new,
    "pointer_expression": _pointer,
    "lambda_expression": rules.closure,
    "parameter_pack_expansion": rules.spread,
    "co_await_expression": rules.unwrapped,
    "field_initializer": _member_initializer,
    "declaration": _declaration,
    "parameter_declaration": _parameter,
    "compound_literal_expression": _braced,
    "nested_namespace_specifier": _namespace_path,
    **each("string_literal raw_string_literal", rules.string("char")),
    **each("template_type template_function template_method", rules.generic("name", "arguments")),
    **each("dependent_type trailing_return_type", rules.inner(0, TYPE)),
    "class_specifier": c.RULES["struct_specifier"],
    "decltype": lambda reader, node, role: TypeOf(reader.read(child(node, 0))),
}
