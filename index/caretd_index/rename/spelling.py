"""Which texts are names."""

from __future__ import annotations

import re

from caretd_parsers import Language

_RUBY_ENDING = re.compile(r"[?!]$")


def bare(name: str, language: Language | None) -> str:
    """Without the sign that some languages put before a variable or a private member, which a rename keeps."""
    return name.lstrip("#" if _has_dollars(language) else "$@#")


def is_valid(name: str, language: Language) -> bool:
    name = name.replace("$", "_") if _has_dollars(language) else name
    return (_RUBY_ENDING.sub("", name) if language.family in ("ruby", "elixir") else name).isidentifier()


def _has_dollars(language: Language | None) -> bool:
    return language is not None and language.family in ("javascript", "java", "dart")
