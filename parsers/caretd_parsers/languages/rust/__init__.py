from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from caretd_parsers.grammar.checks import Arity, CheckRules
from caretd_parsers.grammar.grammar import Grammar
from caretd_parsers.grammar.language import Language
from caretd_parsers.grammar.resolution import Additions, ResolutionRules, Typing
from caretd_parsers.languages.rust.builtins import BUILTINS
from caretd_parsers.languages.rust.imports import read_imports
from caretd_parsers.languages.rust.macros import mask_wrappers
from caretd_parsers.languages.rust.modules import RustModules
from caretd_parsers.languages.rust.patterns import PATTERNS, read_pattern
from caretd_parsers.languages.rust.rules import CONTEXTUAL, RULES
from caretd_parsers.lowering.spelling import spell
from caretd_parsers.model.expressions import SPREAD, Call
from caretd_parsers.model.facts import Kind, Parameter, Symbol
from caretd_parsers.model.occurrences import Role

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.trees import Captures, Node

# Without `crate` and `super`, which start a path.
_KEYWORDS = """as async break const continue dyn else enum extern false fn for if impl in let loop match mod move mut
    pub ref return static struct trait true type unsafe use where while"""
_IMPLICIT = (  # the methods behind operators, loops, `?`, `.await` and formatting
    "(?:add|sub|mul|div|rem|shl|shr|bit(?:and|or|xor))(?:_assign)?|(?:deref|index)(?:_mut)?"
    "|neg|not|eq|ne|partial_cmp|drop|fmt|from|into_iter|next|poll"
)
_TYPE_WRAPPERS = {
    "generic_type": "type",
    "reference_type": "type",
    "dynamic_type": "trait",
    "scoped_type_identifier": "name",
}


class RustResolution(ResolutionRules):
    """Where Rust differs from the default rules."""

    def may_name(self, symbol: Symbol, role: Role, call: Call | None) -> bool:
        """Macros have names of their own, and brackets after a dot never call a field."""
        if call and symbol.kind is Kind.FIELD:
            return False
        return role is Role.IMPORT or self.is_global(symbol) == bool(call and call.arguments == (SPREAD,))

    def is_global(self, symbol: Symbol) -> bool:
        return symbol.signature.startswith("macro_rules!")


def _rewrite(role: str, captures: Captures) -> tuple[str, Node] | None:
    name = captures["name"][0]
    if role == "extension":
        captures["type"] = [name]
        while name.type in _TYPE_WRAPPERS and (inner := name.child_by_field_name(_TYPE_WRAPPERS[name.type])):
            name = inner
        captures["name"] = [name]
    elif role == "local" and name.type not in PATTERNS and (name.type != "identifier" or spell(name)[:1].isupper()):
        return None  # a literal, a constant or `None`
    return role, captures[role][0]


def _refine(declaration: Declaration) -> None:
    parent, node = declaration.parent, declaration.node
    declaration.name = " ".join(declaration.name.split())
    is_as_public_as_parent = parent and (parent.kind in (Kind.INTERFACE, Kind.ENUM, Kind.CONSTANT) or parent.bases)
    declaration.private = not (
        is_as_public_as_parent
        or declaration.kind is Kind.EXTENSION
        or node.type == "macro_definition"
        or any(word.startswith("pub") for word in declaration.modifiers)
    )
    if declaration.kind is Kind.METHOD:
        parameters = node.child_by_field_name("parameters")
        first = parameters.named_child(0) if parameters and parameters.named_child_count else None
        declaration.static = not (first and "self" in spell(first).partition(":")[0].replace("&", " ").split())
    elif (fields := node.child_by_field_name("body")) and fields.type == "ordered_field_declaration_list":
        declaration.parameters = [
            Parameter("", declaration.reader.type(type_)) for type_ in fields.children_by_field_name("type")
        ]


LANGUAGE = Language(
    name="rust",
    family="rust",
    line_comment="//",
    suffixes=(".rs",),
    self_names=frozenset({"self"}),
    keywords=frozenset(_KEYWORDS.split()),
    member_operators=frozenset({".", "::"}),
    modules=RustModules(),
    rules=RustResolution(typing=Typing.NOMINAL, additions=Additions.EXTENSIONS, implicit_names=_IMPLICIT),
    builtins=BUILTINS,
    checks=CheckRules(is_type_checked=True, refuses_missing_fields=True, arity=Arity.EXACT),
    grammar=Grammar(
        rules=RULES,
        contextual=CONTEXTUAL,
        module="tree_sitter_rust",
        queries=(Path(__file__).with_name("query.scm"),),
        static_words=frozenset(),
        inferred_types=frozenset({"_"}),
        record_patterns=PATTERNS,
        quotes=(),
        long_quotes=('"',),
        other_literals=r"""'(?:\\.[^'\n]*|[^\\'\n])'|\bb?r(?P<hashes>#*)".*?"(?P=hashes)""",
        terminator=";",
        unnamed_blocks=True,
        mask=mask_wrappers,
        rewrite=_rewrite,
        read_pattern=read_pattern,
        read_imports=read_imports,
        refine=_refine,
    ),
)
