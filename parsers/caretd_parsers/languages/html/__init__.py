from __future__ import annotations

from dataclasses import replace

from caretd_parsers.grammar.language import Language
from caretd_parsers.languages import javascript
from caretd_parsers.languages.html.composing import compose
from caretd_parsers.languages.html.templates import HtmlTemplate
from caretd_parsers.model.facts import FileFacts


def _compose(language: Language, text: str) -> FileFacts:
    return compose(HtmlTemplate(text), javascript.LANGUAGE).facts(language)


LANGUAGE = replace(
    javascript.LANGUAGE,
    name="html",
    suffixes=(".html", ".htm"),
    interpreters=(),
    editor_ids=(),
    is_data=True,
    compose=_compose,
)
