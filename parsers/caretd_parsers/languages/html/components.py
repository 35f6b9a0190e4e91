"""A component's file declares the component without naming it, so it takes the name of the file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace as with_fields

from msgspec.structs import replace

from caretd_parsers.languages import typescript
from caretd_parsers.lowering.extraction import Extracted
from caretd_parsers.model.expressions import Expression
from caretd_parsers.model.facts import NO_PARENT, FileFacts, Import, Kind, Parameter, Symbol
from caretd_parsers.model.occurrences import Role

DEFAULT = "default"
_WORD = re.compile(r"[^\W_]+")


def declare_component(found: Extracted, properties: Expression | None) -> None:
    """Unless its script has a default export, which is then the component."""
    if any(s.alias == DEFAULT for s in found.imports) or any(s.qualified_name == DEFAULT for s in found.symbols):
        return
    parameters = (Parameter("props", properties, optional=True),)
    component = Symbol(DEFAULT, Kind.FUNCTION, DEFAULT, NO_PARENT, 0, 1, 0, 0, 0, 1, "", parameters=parameters)
    moved = (s if s.parent == NO_PARENT else replace(s, parent=s.parent + 1) for s in found.symbols)
    found.symbols, found.assigned = [component, *moved], {index + 1 for index in found.assigned}


def name_component(facts: FileFacts, path: str, text: str) -> FileFacts:
    """`base-button.vue` is `BaseButton`. Where the file means something else by that, it is `BaseButtonComponent`."""
    if not any(symbol.qualified_name == DEFAULT for symbol in facts.symbols):
        return facts
    *_, folder, file = f"/{path}".split("/")
    stem = folder if folder and file.startswith("index.") else file.partition(".")[0]
    name = "".join(word[0].upper() + word[1:] for word in _WORD.findall(stem))
    if not name or name in _other_names(facts, text):
        name += "Component"

    def renamed(symbol: Symbol) -> Symbol:
        first, dot, rest = symbol.qualified_name.partition(".")
        if first != DEFAULT or dot:
            return replace(symbol, qualified_name=f"{name}.{rest}") if first == DEFAULT else symbol
        return replace(symbol, name=name, qualified_name=name, signature=symbol.signature or f"<{name}>")

    imports = Import("", name, DEFAULT, 0, 1), *facts.imports
    return replace(facts, symbols=tuple(map(renamed, facts.symbols)), imports=imports)


def _other_names(facts: FileFacts, text: str) -> Iterator[str]:
    yield from (symbol.name for symbol in facts.symbols)
    yield from (statement.alias for statement in facts.imports)
    lines = text.split("\n")
    for line, column, length, *_ in facts.occurrences.in_roles([Role.TYPE]).tolist():
        yield lines[line][column : column + length]


COMPONENT = with_fields(typescript.LANGUAGE, suffixes=(), interpreters=(), name_after_path=name_component)
