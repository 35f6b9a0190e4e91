"""In C and C++ a name lies inside its declarator, at any depth, and the layers around it say what it is."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from caretd_parsers.grammar.reader import Reader
from caretd_parsers.grammar.trees import child, text_of
from caretd_parsers.lowering.captures import first
from caretd_parsers.lowering.spelling import spell
from caretd_parsers.model.expressions import Name
from caretd_parsers.model.facts import CALLABLE_KINDS, Kind, Parameter

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.trees import Captures, Node

_LAYERS = frozenset({
    "array_declarator", "attributed_declarator", "function_declarator", "init_declarator", "parenthesized_declarator",
    "pointer_declarator", "reference_declarator", "variadic_declarator",
})  # fmt: skip
_INDIRECTIONS = frozenset({"pointer_declarator", "reference_declarator", "array_declarator"})
_QUALIFIED = frozenset({"qualified_identifier", "template_function", "template_method", "template_type"})
_DEFINED_AS = {
    "struct_specifier": "class",
    "union_specifier": "class",
    "class_specifier": "class",
    "enum_specifier": "enum",
}


def rewrite(role: str, captures: Captures) -> tuple[str, Node] | None:
    node, declarator = captures[role][0], captures["name"][0]
    is_function = _unwrap(captures)
    name = captures["name"][0]
    if name.type.startswith("abstract") or name.is_missing:
        return None
    if is_function and role in ("variable", "field") and not is_statement(node):
        role = "function" if role == "variable" or (name.parent or name).type != "parenthesized_declarator" else role
    type_ = captures["type"][0] if "type" in captures else None
    if is_function and type_ and type_.type == "macro_type_specifier":  # `SHOP_API(int) count(void);`
        captures["type"] = type_.children_by_field_name("type")
    if type_ and type_.type in _DEFINED_AS and (body := type_.child_by_field_name("body")):
        if tag := type_.child_by_field_name("name"):
            # The type is a symbol of its own, beside this one rather than inside it.
            captures["type"] = [tag]
            return None if role == "alias" and tag.text == name.text else (role, declarator)
        del captures["type"]
        if type_.type == "enum_specifier" and role != "alias":
            return role, declarator  # the constants are not its members
        captures["body"] = [body]
        return _DEFINED_AS[type_.type] if role == "alias" else role, node
    return role, node


def refine(declaration: Declaration) -> None:
    node, name, captures = declaration.node, declaration.name, declaration.captures
    if declaration.static and declaration.kind in (Kind.FUNCTION, Kind.VARIABLE):
        declaration.static, declaration.private = False, True
    if listed := _parameter_list(declaration):
        declaration.parameters = list(_parameters(declaration.reader, listed))
    if node.type.endswith(("declarator", "identifier")):
        lead = "typedef " if declaration.kind is Kind.ALIAS else ""
        declaration.signature = f"{lead}{spell(captures['type'][0]) if 'type' in captures else ''} {name}"
    elif "body" in captures and captures["body"][0].start_byte < declaration.name_node.start_byte:
        declaration.signature = f"{' '.join(text_of(node).partition('{')[0].split())} {{...}} {name}"
    if declaration.kind is Kind.ALIAS and declaration.type == Name(name):
        declaration.type = None  # `typedef struct a a;` adds nothing to the struct


def _parameter_list(declaration: Declaration) -> Node | None:
    return first(declaration.captures, "parameters") if declaration.kind in CALLABLE_KINDS else None


def _parameters(reader: Reader, listed: Node) -> Iterator[Parameter]:
    """With those that have no name, which a prototype and an overload need."""
    for parameter in listed.children:
        if parameter.type in ("...", "variadic_parameter"):
            yield Parameter("", variadic=True)
        elif parameter.type.endswith("parameter_declaration") and text_of(parameter) != "void":
            named = {"name": [declarator]} if (declarator := child(parameter, "declarator")) else {}
            if named:
                _unwrap(named)
            name = text_of(named["name"][0]) if named and named["name"][0].type == "identifier" else ""
            is_optional, is_variadic = (parameter.type.startswith(word) for word in ("optional", "variadic"))
            yield Parameter(name, reader.type(child(parameter, "type")), is_optional, is_variadic)


def _unwrap(captures: Captures) -> bool:
    """Narrows @name to the name itself, notes the parts on the way, and tells whether it is a function's."""
    node, is_function = captures["name"][0], False
    while node.type in _LAYERS:
        if node.type == "init_declarator" and (value := node.child_by_field_name("value")):
            captures["value"] = [value]
        elif node.type == "function_declarator":
            is_function = True
            captures["parameters"] = node.children_by_field_name("parameters")
            if (last := node.named_children[-1]).type == "trailing_return_type":
                captures["type"] = [last]
        elif node.type in _INDIRECTIONS:
            is_function = False
        inner = node.child_by_field_name("declarator") or _unlabelled(node)
        if inner is None:
            break
        node = inner
    while node.type in _QUALIFIED and (inner := node.child_by_field_name("name")):
        if scope := node.child_by_field_name("scope"):
            captures["owner"] = [scope.child_by_field_name("name") or scope]
        node = inner
    captures["name"] = [node]
    return is_function


def _unlabelled(layer: Node) -> Node | None:
    parts = (child for child in layer.named_children if not child.is_extra and not child.type.startswith("ms_"))
    return next(parts, None)


def is_statement(declaration: Node) -> bool:
    """In a function, `Lock held(mutex);` makes an object, though it reads like a prototype."""
    if declaration.type != "declaration" or not declaration.start_point[1]:
        return False
    return (parent := declaration.parent) is not None and parent.type.endswith("statement")
