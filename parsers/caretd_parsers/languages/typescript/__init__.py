import re
from dataclasses import replace
from pathlib import Path

from caretd_parsers.grammar.checks import Arity
from caretd_parsers.languages import javascript
from caretd_parsers.languages.typescript.rules import MASKED_IMPORT, RULES
from caretd_parsers.syntax.conditionals import blanked

_KEYWORDS = """abstract any as boolean declare enum implements interface keyof namespace never number private protected
    public readonly satisfies string unknown"""

_MISREAD = (
    re.compile(rb"""import\(['"][^'"\n]+['"]\)\.[\w.]+(<(?:[^<>;]|<[^<>;]*+>)*+>(?:\[\])*|(?:\[\])+)"""),
    re.compile(rb"export (type)(?= \*)"),
    re.compile(rb"import (defer)(?= \*)"),
    re.compile(rb"static (accessor)(?= [\w#])"),
    re.compile(rb"<((?:in|out)(?: out)?)(?= [A-Z])"),
    re.compile(rb", ((?:in|out)(?: out)?)(?= [A-Z]\w*(?:[,>]| extends | = ))"),
)
_MODULE_AS_TYPE_ARGUMENT = re.compile(rb"""<typeof import\((['"][^'"\n]+['"])\)""")


def _mask(source: bytes) -> bytes:
    """For valid syntax that the grammar does not read."""
    for pattern in _MISREAD:
        source = pattern.sub(blanked, source)
    source = source.replace(b"for (using ", b"for (const ").replace(b"for await (using ", b"for await (const ")
    return _MODULE_AS_TYPE_ARGUMENT.sub(rb"<typeof %b[\1]" % MASKED_IMPORT.encode(), source)


LANGUAGE = replace(
    javascript.LANGUAGE,
    name="typescript",
    suffixes=(".ts", ".mts", ".cts"),
    interpreters=("ts-node", "tsx", "deno", "bun"),
    editor_ids=(),
    keywords=javascript.LANGUAGE.keywords | frozenset(_KEYWORDS.split()),
    checks=replace(javascript.LANGUAGE.checks, is_type_checked=True, refuses_missing_fields=True, arity=Arity.EXACT),
    grammar=replace(
        javascript.LANGUAGE.grammar,
        module="tree_sitter_typescript",
        rules=RULES,
        mask=_mask,
        entry="language_typescript",
        queries=(javascript.COMMON_QUERY, Path(__file__).with_name("query.scm")),
    ),
)
