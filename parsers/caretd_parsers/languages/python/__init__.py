from __future__ import annotations

import keyword
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from caretd_parsers.grammar.grammar import Grammar, ImportedName
from caretd_parsers.grammar.language import Language
from caretd_parsers.grammar.reader import Reader
from caretd_parsers.grammar.resolution import Additions as Additions
from caretd_parsers.grammar.resolution import CallSyntax as CallSyntax
from caretd_parsers.grammar.resolution import (
    Inheritance,
    LocalScope,
    MemberScope,
    ResolutionRules,
    Type,
    linearised,
)
from caretd_parsers.grammar.resolution import Typing as Typing
from caretd_parsers.grammar.trees import child, parts_of, text_of
from caretd_parsers.languages.python.builtins import BUILTINS
from caretd_parsers.languages.python.checks import CHECKS
from caretd_parsers.languages.python.known import is_enum, typing_name
from caretd_parsers.languages.python.modules import PythonModules
from caretd_parsers.languages.python.rules import CONTEXTUAL, RULES
from caretd_parsers.lowering.spelling import spell
from caretd_parsers.lowering.type_text import read_type_text
from caretd_parsers.model.bindings import Binding
from caretd_parsers.model.expressions import (
    Call,
    Generic,
    Member,
    Unwrapped,
    last_name,
)
from caretd_parsers.model.facts import Kind, Parameter, Passing, Symbol
from caretd_parsers.model.occurrences import Role as Role
from caretd_parsers.syntax.conditionals import blanked

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.trees import Captures, Node

_PROPERTY_DECORATORS = ("property", ".setter", ".getter", ".deleter")
_PARAMETER = re.compile(r"([*/]*)\s*(\w*)")
_LAZY = re.compile(rb"lazy(?<![^\n]lazy) (import|from)\b")
_NESTED = rb"\[(?:[^][]|\[[^][]*+\])*+\]"
_TYPE_PARAMETERS = re.compile(rb"((?:class|def|type) \w+\[)((?:[^][#]|%b)*+\](?=[:(]| =))" % _NESTED)
_GENERIC_STARTS = [re.compile(word + rb" \w+\[") for word in (b"class", b"def", b"type")]  # far quicker one by one
_DEFAULT = re.compile(rb"""=(?:[\w\s.|*]|"\w*"|'\w*'|%b)*""" % _NESTED)


def _read_imports(captures: Captures) -> Iterator[ImportedName]:
    statement = captures["import"][0]
    source = statement.child_by_field_name("module_name")
    if source and statement.named_children[-1].type == "wildcard_import":
        yield text_of(source), "*", ""
    for item in statement.children_by_field_name("name"):
        alias = item.child_by_field_name("alias")
        name = text_of(item.child_by_field_name("name") or item)
        if source:
            yield text_of(source), name, text_of(alias) if alias else name
        elif alias:
            yield name, "", text_of(alias)
        else:
            package = name.partition(".")[0]
            yield package, "", package
            if package != name:
                yield name, "", name


def _docstring(body: Node) -> Node | None:
    if body.child_count and (statement := body.child(0)).type == "expression_statement":
        string = statement.child(0)
        return string if string.type == "string" else None
    return None


def _refine(declaration: Declaration) -> None:
    name, kind, parent = declaration.name, declaration.kind, declaration.parent
    declaration.private = name.startswith("_") and not name.endswith("__")
    if kind is Kind.CLASS:
        _read_bases(declaration)
    elif kind is Kind.METHOD:
        declaration.static = name == "__new__"
        for decorator in declaration.decorators:
            origin = declaration.reader.origin_of(decorator.callee if isinstance(decorator, Call) else decorator)
            if origin.endswith(_PROPERTY_DECORATORS):
                declaration.kind = Kind.PROPERTY
            declaration.static |= origin in ("staticmethod", "classmethod")
    elif kind is Kind.FIELD:
        if parent and parent.kind is Kind.ENUM and declaration.value and "attribute" not in declaration.captures:
            declaration.kind = Kind.CONSTANT
    elif kind is Kind.VARIABLE:
        if declaration.type and typing_name(declaration.reader, declaration.type) == "TypeAlias":
            declaration.kind, declaration.type, declaration.value = (
                Kind.ALIAS,
                declaration.reader.type(child(declaration.node, "right")),
                None,
            )
        elif name.isupper():
            declaration.kind = Kind.CONSTANT
    if kind in (Kind.CLASS, Kind.FUNCTION, Kind.METHOD):
        _read_type_parameters(declaration)
    if declaration.parameters and (listed := declaration.node.child_by_field_name("parameters")):
        _read_passing(declaration, listed)


def _read_passing(function: Declaration, listed: Node) -> None:
    """What stands before `/` is passed by position, and what stands after `*` by name."""
    if b"*" not in (text := listed.text or b"") and b"/" not in text:
        return
    found, rest = dict[str, Passing](), Passing.EITHER
    for stars, name in (each.groups() for part in parts_of(listed) if (each := _PARAMETER.match(text_of(part)))):
        if stars == "/":
            found = dict.fromkeys(found, Passing.BY_POSITION)
        found[name] = {"*": Passing.BY_POSITION, "**": Passing.BY_NAME}.get(stars, rest)
        rest = Passing.BY_NAME if stars == "*" else rest
    function.parameters = [replace(each, passing=found.get(each.name, rest)) for each in function.parameters]


def _read_bases(declaration: Declaration) -> None:
    arguments = declaration.node.child_by_field_name("superclasses")
    for argument in arguments.named_children if arguments else ():
        if argument.is_extra or argument.type == "keyword_argument":
            continue
        declaration.bases.append(base := declaration.reader.type(argument))
        head = typing_name(declaration.reader, base)
        if isinstance(base, Generic) and head in ("Generic", "Protocol"):
            declaration.type_parameters = [Parameter(last_name(variable)) for variable in base.arguments]
        if head == "Protocol":
            declaration.kind = Kind.INTERFACE
        elif is_enum(declaration.reader, base):
            declaration.kind = Kind.ENUM


def _read_type_parameters(declaration: Declaration) -> None:
    if parameters := declaration.node.child_by_field_name("type_parameters"):
        parts = (spell(parameter).partition(":") for parameter in parameters.named_children if not parameter.is_extra)
        declaration.type_parameters = [Parameter(name.strip("* "), read_type_text(bound)) for name, _, bound in parts]


def _merged(orders: list[list[Type]]) -> Iterator[Type]:
    """Each time, the first head that is in no tail. Where Python would refuse the class, the first head."""
    while orders := [order for order in orders if order]:
        head = next((one[0] for one in orders if not any(one[0] in other[1:] for other in orders)), orders[0][0])
        orders = [[each for each in order if each != head] for order in orders]
        yield head


def _mask(source: bytes) -> bytes:
    """The grammar does not know lazy imports, or the defaults of type parameters."""
    source = _LAZY.sub(rb"\1     ", source)
    if not any(start.search(source) for start in _GENERIC_STARTS):
        return source
    return _TYPE_PARAMETERS.sub(lambda found: found[1] + _DEFAULT.sub(blanked, found[2]), source)


def _refine_binding(reader: Reader, binding: Binding, captures: Captures) -> Binding:
    if "entered" not in captures:
        return binding
    is_async = text_of(captures["entered"][0]) == "async"
    entered = Call(Member(binding.value, "__aenter__" if is_async else "__enter__"))
    return replace(binding, value=Unwrapped(entered) if is_async else entered)


class PythonResolution(ResolutionRules):
    """Where Python differs from the default rules."""

    def member_order(self, type: Type, inheritance: Inheritance[Type]) -> list[Type]:
        """By C3, in which a protocol is a class like any other."""
        orders: dict[Type, list[Type]] = {}
        for each in reversed(linearised(type, inheritance.bases)):
            bases = [base for base in inheritance.bases(each) if base in orders]  # the others close a cycle
            orders[each] = [
                each,
                *(orders[bases[0]] if len(bases) == 1 else _merged([*map(orders.__getitem__, bases), bases])),
            ]
        return orders[type]

    def overrides(self, member: Symbol, inherited: Symbol) -> bool:
        """Each class has its own `__name`."""
        return member.name.endswith("__") or not member.name.startswith("__")

    def chains_super(self) -> bool:
        return True

    def constructs_through(self, keyword: str) -> bool:
        return keyword == "cls"


LANGUAGE = Language(
    name="python",
    family="python",
    line_comment="#",
    suffixes=(".py", ".pyi", ".pyw"),
    file_names=("SConstruct", "SConscript"),
    interpreters=("python", "pypy"),
    self_names=frozenset({"self", "cls"}),
    super_names=frozenset({"super"}),
    keywords=frozenset(keyword.kwlist),
    modules=PythonModules(),
    rules=PythonResolution(
        local_scope=LocalScope.FUNCTION, member_scope=MemberScope.CLASS_BODY, implicit_names=r"__\w+__"
    ),
    builtins=BUILTINS,
    checks=CHECKS,
    grammar=Grammar(
        rules=RULES,
        contextual=CONTEXTUAL,
        module="tree_sitter_python",
        queries=(Path(__file__).with_name("query.scm"),),
        constructor_names=frozenset({"__init__"}),
        tuple_patterns=frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "expression_list"}),
        block_comment=None,
        long_quotes=('"""', "'''"),
        placeholder="pass",
        block_opener=":",
        read_imports=_read_imports,
        reads_by_imports=True,
        docstring=_docstring,
        mask=_mask,
        refine=_refine,
        refine_binding=_refine_binding,
    ),
)
