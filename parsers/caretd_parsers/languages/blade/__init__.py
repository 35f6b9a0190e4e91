from __future__ import annotations

import re
from dataclasses import replace

from caretd_parsers.grammar.language import Language
from caretd_parsers.languages import php
from caretd_parsers.model.facts import FileFacts
from caretd_parsers.syntax.regions import Composition, Span, Translation

_CODE = re.compile(
    r"\{\{--.*?(?:--\}\}|\Z)|@verbatim.*?(?:@endverbatim|\Z)|@\{\{"
    r"|\{\{(?P<echo>.*?)(?:\}\}|\Z)|\{!!(?P<raw>.*?)(?:!!\}|\Z)"
    r"|(?:@php\b(?!\s*\()|<\?php)(?P<block>.*?)(?:@endphp|\?>|\Z)"
    r"""|\s:[\w-]+="(?P<bound>\$[^"]*)"|(?<![\w@])@(?P<directive>\w+)(?P<opener>[ \t]*\()?""",
    re.DOTALL,
)
_BRACKET = re.compile(r"""[()]|'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_LOOPS = {"foreach": "foreach", "forelse": "foreach", "for": "for"}
_STYLE_RULES = ("media", "supports", "container", "import")


def _compose(language: Language, text: str) -> FileFacts:
    code, at, depth = Translation(text), 0, 0
    code.add("<?php function () {\n", 0)
    while found := _CODE.search(text, at):
        at, directive = found.end(), found["directive"]
        if found["opener"] and directive not in _STYLE_RULES:
            span = Span(at, at := _closing(text, at))
            code.add(f"{_LOOPS[directive]} (" if directive in _LOOPS else "[", span.start)
            code.copy(span)
            code.add(") {\n" if directive in _LOOPS else "];\n", span.end)
            depth += directive in _LOOPS
        elif directive and directive.removeprefix("end") in _LOOPS and depth:
            code.add("}\n", at)
            depth -= 1
        elif found.lastgroup in ("echo", "raw", "block", "bound"):
            code.copy(Span(*found.span(found.lastgroup)))
            code.add("\n;\n", found.end(found.lastgroup))
    code.add("}" * depth + "};", len(text))
    composition = Composition(text, php.LANGUAGE, [])
    composition.add_template(php.LANGUAGE, code)
    return composition.facts(language)


def _closing(text: str, start: int) -> int:
    depth = 1
    for token in _BRACKET.finditer(text, start):
        depth += (token[0] == "(") - (token[0] == ")")
        if not depth:
            return token.start()
    return len(text)


LANGUAGE = replace(
    php.LANGUAGE, name="blade", suffixes=(".blade.php",), interpreters=(), is_data=True, compose=_compose
)
