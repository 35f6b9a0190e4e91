from __future__ import annotations

import re
from dataclasses import replace

from caretd_parsers.grammar.language import Language
from caretd_parsers.languages import ruby
from caretd_parsers.model.facts import FileFacts
from caretd_parsers.syntax.regions import Composition, Span

_TAG = re.compile(r"<%(?!%)(?:==?|-)?(.*?)(?:-?%>|\Z)", re.DOTALL)


def _compose(language: Language, text: str) -> FileFacts:
    """The tags together are one Ruby program."""
    tags = (tag for tag in _TAG.finditer(text) if not _is_comment(tag[1]))
    return Composition(text, ruby.LANGUAGE, [Span(*tag.span(1)) for tag in tags], ";").facts(language)


def _is_comment(code: str) -> bool:
    return code.startswith("#") or (code.lstrip().startswith("#") and "\n" not in code)


LANGUAGE = replace(
    ruby.LANGUAGE,
    name="erb",
    suffixes=(".erb",),
    file_names=(),
    interpreters=(),
    editor_ids=("eruby",),
    is_data=True,
    compose=_compose,
)
