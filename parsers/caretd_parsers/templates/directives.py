"""What ERB and Blade name outside their code, which is Ruby's or PHP's and is parsed as such."""

from __future__ import annotations

import re

from caretd_parsers.model.terms import Referent
from caretd_parsers.templates.names import TemplateName, TemplateReader

_BLADE = re.compile(
    r"""@(?:extends|include(?:If)?|each|component)\s*\(\s*['"](?P<file>[\w./-]+)['"]"""
    r"""|@(?:lang|choice)\s*\(\s*['"](?P<message>[\w./-]+)['"]|<x-(?P<component>[\w.-]+)"""
)


def read_erb(text: str) -> list[TemplateName]:
    return TemplateReader(text).with_addresses()


def read_blade(text: str) -> list[TemplateName]:
    reader = TemplateReader(text)
    for found in _BLADE.finditer(text):
        group = found.lastgroup or ""
        referent = Referent.MESSAGE if group == "message" else Referent.TEMPLATE
        reader.note(referent, found.start(group), found[group], None if group == "component" else {})
    return reader.with_addresses()
