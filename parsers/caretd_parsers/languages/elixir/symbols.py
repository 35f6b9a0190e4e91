"""In Elixir every declaration is a call, and every variable is bound by a pattern."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.grammar import ImportedName, PatternName
from caretd_parsers.grammar.reader import Reader
from caretd_parsers.grammar.trees import child, field_text, parts_of, text_of
from caretd_parsers.languages.elixir.aliases import OWN, declared_name, full_name, named_by
from caretd_parsers.lowering.patterns import part_of
from caretd_parsers.model.bindings import Binding
from caretd_parsers.model.expressions import Expression, Required
from caretd_parsers.model.facts import Kind

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.trees import Captures, Node

PATTERNS = words("binary_operator bitstring keywords list map tuple")

_DECLARING_TAGS = {
    "type": "alias",
    "typep": "alias",
    "opaque": "alias",
    "callback": "method",
    "macrocallback": "method",
}
_RESERVED_TAGS = words("""after_compile before_compile behaviour compile deprecated derive describetag dialyzer doc
    enforce_keys external_resource impl moduledoc moduletag optional_callbacks spec tag typedoc""")


def read_imports(captures: Captures) -> Iterator[ImportedName]:
    for module, short in named_by(captures["import"][0]):
        name = full_name(module)
        yield name, "", ""
        if short != (last := name.rpartition(".")[2]) and short != OWN:
            yield "", last, short


def rewrite(construct: str, captures: Captures) -> tuple[str, Node] | None:
    node, name = captures[construct][0], captures["name"][0]
    if construct == "constant":
        tag = text_of(captures["_tag"][0])
        if tag not in _DECLARING_TAGS:
            return None if tag in _RESERVED_TAGS else (construct, node)
        construct, name = _DECLARING_TAGS[tag], captures.pop("value")[0]
    if construct in ("function", "method", "alias"):
        while name.type in ("binary_operator", "call") and (inner := child(name, 0)):
            name = inner
        captures["name"] = [name]
        return (construct, node) if name.type == "identifier" and text_of(name) != "unquote" else None
    if construct in ("local", "parameter"):
        form = node.parent
        while form and form.type in ("arguments", "stab_clause", "do_block"):
            form = form.parent
        is_condition = construct == "parameter" and form is not None and field_text(form, "target") == "cond"
        return None if is_condition or name.type not in (*PATTERNS, "identifier") else (construct, node)
    return construct, node


def read_pattern(reader: Reader, pattern: Node, value: Expression | None) -> Iterator[PatternName]:
    pending = [PatternName(pattern, value)]
    while pending:
        node, value = pending.pop()
        parts, operator = parts_of(node), field_text(node, "operator")
        if node.type == "identifier":
            yield from [PatternName(node, value)] if reader.text(node) != OWN else ()
        elif operator == "=":  # `%Cart{} = cart`
            struct = next((reader.read(part) for part in parts if part.type == "map"), None)
            pending += [PatternName(part, struct or value) for part in parts]
        elif operator in ("\\\\", "when", "::", "in"):
            pending.append(PatternName(parts[0], value))
        elif node.type == "tuple":
            pending += [PatternName(part, part_of(value, at)) for at, part in enumerate(parts)]
        elif node.type in (*PATTERNS, "map_content", "pair"):
            pending += [PatternName(part, None) for part in parts]


def refine(declaration: Declaration) -> None:
    node, name, reader = declaration.node, declaration.name, declaration.reader
    if declaration.kind in (Kind.CLASS, Kind.INTERFACE):
        tags = (child(each, "operand") for each in parts_of(declaration.captures["body"][0]))
        bases = [tag for tag in tags if tag and field_text(tag, "target") == "behaviour"]
        if name == "defimpl":
            declaration.local, bases = True, [node]
        else:
            declaration.name, declaration.value = name.rpartition(".")[2], Required(declared_name(node))
        declaration.bases = [reader.read(module) for base in bases for module, _ in named_by(base)]
    elif declaration.kind is Kind.CONSTANT:
        declaration.name = f"@{text_of(declaration.captures['_tag'][0])}"
    elif declaration.kind is Kind.FIELD:
        declaration.name = name.strip(":")
    elif node.type == "call":
        declaration.private = field_text(node, "target").endswith("p")
        declaration.value = reader.read(last) if (last := child(node, -1)) and last.type == "do_block" else None


def refine_binding(reader: Reader, binding: Binding, captures: Captures) -> Binding:
    """What `import` brings in is found as the members of `this` are."""
    return replace(binding, name="this") if "receiver" in captures else binding


def docstring(body: Node) -> Node | None:
    """A module's `@moduledoc`, or the `@doc` above a function."""
    definition = body.parent
    if definition is None:
        return None
    is_module = field_text(definition, "target") in ("defmodule", "defprotocol")
    tag = child(body, 0) if is_module else definition.prev_named_sibling
    while tag and (call := child(tag, "operand")):
        if field_text(call, "target") == ("moduledoc" if is_module else "doc") and (listed := child(call, 1)):
            return text if (text := child(listed, 0)) and text.type == "string" else None
        tag = None if is_module else tag.prev_named_sibling
    return None
