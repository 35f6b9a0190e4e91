"""What Ruby says by calling methods, and by convention: mixins, attributes, associations and YARD's types."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from inflection import camelize, singularize
from msgspec.structs import replace

from caretd_parsers.grammar.reader import Reader
from caretd_parsers.grammar.trees import field_text, text_of
from caretd_parsers.languages.doc_tags import comments_above
from caretd_parsers.lowering.type_text import read_type_text
from caretd_parsers.model.bindings import Binding, Origin
from caretd_parsers.model.expressions import (
    Call,
    Expression,
    Member,
    Name,
    Passed,
)
from caretd_parsers.model.facts import CALLABLE_KINDS, BaseKind, Kind

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.trees import Captures, Node

_MIXERS = {"include": BaseKind.MIXIN, "prepend": BaseKind.PREPENDED, "extend": BaseKind.CLASS_MIXIN}
_IMPLICIT_PARAMETER = re.compile(r"\b(?:_1|it)(?=&?\.)")
_CLASS_NAME = re.compile(r"""class_name(?::| =>) *["':]+([\w:]+)""")


def rewrite(role: str, captures: Captures) -> tuple[str, Node]:
    """A module is a namespace if it holds types, and a mixin if it holds only methods."""
    node = captures[role][0]
    if role == "namespace" and "body" in captures:
        parts = {part.type for part in captures["body"][0].named_children}
        if "method" in parts and parts.isdisjoint({"class", "module"}):
            return "interface", node
    return role, node


def refine(declaration: Declaration) -> None:
    node, captures = declaration.node, declaration.captures
    declaration.name = declaration.name.removeprefix(":")
    if declaration.kind in (Kind.CLASS, Kind.INTERFACE, Kind.NAMESPACE):
        declaration.set_bases(_bases(node))
        declaration.static, declaration.value = False, None
    elif node.type == "alias" or [text_of(macro) for macro in captures.get("macro", ())] == ["alias_method"]:
        old = re.split(r"[\s:]", text_of(node).rstrip(") "))[-1]
        declaration.is_alias, declaration.value = True, Call(Member(Name("self"), old))
    elif declaration.kind is Kind.PROPERTY or "macro" in captures:
        _read_macro(declaration, text_of(captures["macro"][0]) if "macro" in captures else "")
    elif declaration.kind in CALLABLE_KINDS:
        declaration.type = _yard_type(node, "@return")
        body = node.child_by_field_name("body")
        if body and declaration.kind is not Kind.CONSTRUCTOR:
            declaration.value = declaration.reader.read(_result(body))
        holder = node.parent.parent if node.parent else None
        macro = field_text(holder.parent, "method") if holder and holder.parent else ""
        declaration.static |= holder is not None and (holder.type == "singleton_class" or macro == "class_methods")
        declaration.private |= not declaration.static and _is_in_private_section(node)


def refine_binding(reader: Reader, binding: Binding, captures: Captures) -> Binding:
    if "implicit" in captures:
        used = _IMPLICIT_PARAMETER.search(text_of(captures["implicit"][0]))
        return replace(binding, name=used[0] if used else "")
    if binding.origin is Origin.PARAMETER and not isinstance(binding.value, Passed):
        method = captures["name"][0]
        while method.parent and not method.child_by_field_name("parameters"):
            method = method.parent
        name = re.escape(binding.name)
        documented = _yard_type(method, f"@param {name}") or _yard_type(method, "@param", rf" +{name}\b")
        return replace(binding, type=documented)
    return binding


def _bases(node: Node) -> Iterator[tuple[Node, BaseKind]]:
    """`include A, B` mixes in `B` first."""
    if superclass := node.child_by_field_name("superclass"):
        yield superclass, BaseKind.EXTENDED
    body = node.child_by_field_name("body")
    for statement in body.named_children if body else ():
        if statement.type == "call" and (kind := _MIXERS.get(text_of(statement.child(0)))) is not None:
            arguments = statement.child_by_field_name("arguments")
            for mixin in reversed(arguments.named_children) if arguments else ():
                if mixin.type in ("constant", "scope_resolution"):
                    yield mixin, kind


def _is_in_private_section(method: Node) -> bool:
    body = method.parent
    if body is None or body.type != "body_statement":
        return False
    return next((word for start, word in reversed(_sections(body)) if start < method.start_byte), "") == "private"


@lru_cache(maxsize=1)  # the methods of one body come one after another
def _sections(body: Node) -> list[tuple[int, str]]:
    words = ((child.start_byte, text_of(child)) for child in body.children if child.type == "identifier")
    return [(start, word) for start, word in words if word in ("private", "protected", "public")]


def _read_macro(declaration: Declaration, macro: str) -> None:
    name, call = declaration.name, text_of(declaration.node)
    if macro.startswith("attr_"):
        declaration.type, declaration.value = _yard_type(declaration.node, "@return"), Name(f"@{name}")
    elif macro == "scope":
        declaration.static, declaration.value = True, Name("self")
    elif macro:
        is_many = macro.endswith("many")
        stated = _CLASS_NAME.search(call)
        model = stated[1] if stated else camelize(singularize(name) if is_many else name)
        declaration.type = read_type_text(f"Array<{model}>" if is_many else model)


def _yard_type(node: Node, before: str, after: str = "") -> Expression | None:
    found = re.search(rf"{before} +\[([^\]\n]+)\]{after}", comments_above(node))
    return read_type_text(re.sub(r", *(?![^<{]*[>}])", " | ", found[1])) if found else None


def _result(body: Node) -> Node | None:
    """A method gives the value of its last statement."""
    if body.type != "body_statement":
        return body
    statements = [part for part in body.named_children if part.type not in ("comment", "rescue", "ensure", "else")]
    return statements[-1] if statements else None
