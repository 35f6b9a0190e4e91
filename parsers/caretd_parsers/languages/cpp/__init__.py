from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from caretd_parsers.grammar.resolution import Additions, MemberScope, Typing
from caretd_parsers.languages import c
from caretd_parsers.languages.c import CResolution, declarators
from caretd_parsers.languages.cpp.builtins import BUILTINS
from caretd_parsers.languages.cpp.rules import CONTEXTUAL, RULES
from caretd_parsers.model.facts import Kind, Symbol

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.trees import Captures, Node

_KEYWORDS = """auto bool catch class co_await co_return co_yield constexpr decltype delete explicit friend mutable
    namespace new noexcept nullptr operator private protected public template this throw try typename using virtual"""
_CPP_HEADER = (
    r"\n[ \t]*(?:(?:class|namespace) +[\w: ]+\s*[{:;]|template *<|#include <\w+>|using +\w+)|\A(?:class|namespace) "
)
_FIXTURE_TESTS = frozenset({b"TEST_F", b"TEST_P", b"TYPED_TEST"})
_TEMPLATED_ROLES = frozenset({"class", "function", "alias", "variable"})
_VIRTUAL = re.compile(r"\b(?:virtual|override|final)\b")


class CppResolution(CResolution):
    """Where C++ differs from C."""

    def is_virtual(self, method: Symbol) -> bool:
        return _VIRTUAL.search(method.signature) is not None

    def hides_overloads(self) -> bool:
        return True

    def inherits_constructors(self) -> bool:
        return True


def _rewrite(role: str, captures: Captures) -> tuple[str, Node] | None:
    declarator = captures["name"][0]
    found = declarators.rewrite(role, captures)
    if role == "function" and "type" not in captures and captures["name"][0].text in _FIXTURE_TESTS:
        _read_as_method(declarator, captures)
    parent = found[1].parent if found and found[0] in _TEMPLATED_ROLES else None
    if found and parent and parent.type == "template_declaration":
        return found[0], parent
    return found


def _read_as_method(header: Node, captures: Captures) -> None:
    """GoogleTest's `TEST_F(Fixture, Name) {` has the fixture's members at hand."""
    arguments = header.child_by_field_name("parameters")
    if arguments and arguments.named_child_count == 2:
        captures["owner"], captures["name"] = ([argument] for argument in arguments.named_children)


def _refine(declaration: Declaration) -> None:
    declarators.refine(declaration)
    parent = declaration.parent
    declaration.name = " ".join(declaration.name.split())
    if declaration.kind is Kind.METHOD:
        if declaration.name == (declaration.owner or (parent.name if parent else "")):
            declaration.kind = Kind.CONSTRUCTOR
    elif declaration.kind in (Kind.VARIABLE, Kind.FIELD) and "constexpr" in declaration.modifiers:
        declaration.kind = Kind.CONSTANT
    if parent and parent.kind is Kind.CLASS:
        declaration.private = _is_private(declaration, parent)


def _is_private(member: Declaration, holder: Declaration) -> bool:
    if "label" not in holder.captures:
        holder.captures["label"] = [
            node for node in holder.captures["body"][0].children if node.type == "access_specifier"
        ]
    labels = holder.captures["label"]
    if above := bisect_left(labels, member.node.start_byte, key=lambda label: label.start_byte):
        return labels[above - 1].text == b"private"
    return (specifier := holder.captures["body"][0].parent) is not None and specifier.type == "class_specifier"


LANGUAGE = replace(
    c.LANGUAGE,
    name="cpp",
    suffixes=(".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".h++", ".ipp", ".inl", ".tpp", ".cu", ".cuh"),
    telltales={".h": _CPP_HEADER},
    editor_ids=("cuda-cpp",),
    self_names=frozenset({"this"}),
    rules=CppResolution(typing=Typing.NOMINAL, member_scope=MemberScope.METHODS, additions=Additions.DEFINITIONS),
    keywords=c.LANGUAGE.keywords | frozenset(_KEYWORDS.split()),
    member_operators=frozenset({".", "->", "::"}),
    builtins=BUILTINS,
    grammar=replace(
        c.LANGUAGE.grammar,
        rules=RULES,
        contextual=CONTEXTUAL,
        overloads=True,
        module="tree_sitter_cpp",
        queries=(*c.LANGUAGE.grammar.queries, Path(__file__).with_name("query.scm")),
        inferred_types=frozenset({"auto", "decltype(auto)"}),
        tuple_patterns=frozenset({"structured_binding_declarator"}),
        other_literals=r"""R"(?P<fence>\w*)\(.*?\)(?P=fence)"|(?<=\d)'(?=\d)""",
        section_labels=r"\s*(?:public|protected|private)\b",
        rewrite=_rewrite,
        refine=_refine,
    ),
)
