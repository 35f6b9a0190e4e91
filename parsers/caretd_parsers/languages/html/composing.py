"""From markup with scripts to facts."""

from __future__ import annotations

from caretd_parsers.grammar.language import Language
from caretd_parsers.languages import javascript, tsx, typescript
from caretd_parsers.languages.html.templates import HtmlTemplate
from caretd_parsers.syntax.regions import Composition


def compose(template: HtmlTemplate, expressions: Language = typescript.LANGUAGE) -> Composition:
    composition = Composition(template.text, _language_of_scripts(template.dialects), template.scripts)
    if any(start < end for start, end in template.code.origins):
        composition.add_template(expressions, template.code)
    for span in template.unread:
        composition.leave_unread(span)
    return composition


def _language_of_scripts(dialects: set[str]) -> Language:
    """A file's scripts share their names, so the grammar that reads them all reads them together."""
    if "tsx" in dialects:
        return tsx.LANGUAGE
    return typescript.LANGUAGE if dialects & {"ts", "typescript"} else javascript.LANGUAGE
