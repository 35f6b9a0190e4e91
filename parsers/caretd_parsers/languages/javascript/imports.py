"""ES modules and CommonJS, read into the same names: what `module.exports` is set to is the default export."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from caretd_parsers.grammar.trees import child, text_of

if TYPE_CHECKING:
    from caretd_parsers.grammar.grammar import ImportedName
    from caretd_parsers.grammar.trees import Captures, Node


def read_imports(captures: Captures) -> Iterator[ImportedName]:
    node = captures["import"][0]
    return _READERS[node.type](node)


def _import_statement(statement: Node) -> Iterator[ImportedName]:
    module = _field(statement, "source")
    for clause in statement.named_children:
        if clause.type == "import_require_clause":
            yield _field(clause, "source"), "", text_of(clause.named_child(0))
        elif clause.type == "import_clause" and module:
            for part in clause.named_children:
                if part.type == "identifier":
                    yield module, "default", text_of(part)
                else:
                    yield from _listed(module, part)


def _export_statement(statement: Node) -> Iterator[ImportedName]:
    module = _field(statement, "source")
    for part in statement.children:
        if part.type == "*" and module:
            yield module, "*", ""
        elif part.type in ("default", "=") and (exported := part.next_named_sibling):
            if name := text_of(exported) if exported.type == "identifier" else _field(exported, "name"):
                yield "", name, "default"
        elif part.type in ("export_clause", "namespace_export"):
            yield from _listed(module, part)


def _listed(module: str, clause: Node) -> Iterator[ImportedName]:
    for item in clause.named_children:
        if item.type == "identifier":
            yield module, "", text_of(item)
        elif name := _field(item, "name"):
            yield module, name, _field(item, "alias") or name


def _require(declarator: Node) -> Iterator[ImportedName]:
    target, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
    if not target or not value or not (module := _required(value.child_by_field_name("object") or value)):
        return
    if target.type == "identifier":
        yield module, _field(value, "property"), text_of(target)
    elif target.type == "object_pattern":
        for key, local in _pairs(target):
            yield module, key, local


def _module_exports(assignment: Node) -> Iterator[ImportedName]:
    value = assignment.child_by_field_name("right")
    if value is None:
        return
    if value.type == "object":
        yield from (("", local, key) for key, local in _pairs(value))
    elif module := _required(value):
        yield module, "*", ""
    elif value.type in ("arrow_function", "function_expression", "class"):
        yield "", _field(value, "name") or "exports", "default"
    elif value.type == "identifier":
        yield "", text_of(value), "default"


def _required(call: Node) -> str:
    call = call.named_children[-1] if call.type == "await_expression" else call
    arguments = call.child_by_field_name("arguments")
    if _field(call, "function") in ("require", "import") and arguments and (argument := child(arguments, 0)):
        return text_of(argument)[1:-1] if argument.type == "string" else ""
    return ""


def _pairs(record: Node) -> Iterator[tuple[str, str]]:
    """The keys of `{a, b: c}`, each with the plain name that it stands for."""
    for item in record.named_children:
        if item.type.startswith("shorthand"):
            yield text_of(item), text_of(item)
        elif (value := item.child_by_field_name("value")) and value.type == "identifier":
            yield _field(item, "key"), text_of(value)


def _field(node: Node, name: str) -> str:
    child = node.child_by_field_name(name)
    return text_of(child).strip("\"'") if child else ""


_READERS = {
    "import_statement": _import_statement,
    "export_statement": _export_statement,
    "variable_declarator": _require,
    "assignment_expression": _module_exports,
}
