"""The parts of a route's pattern that Spring takes from the application's settings."""

from __future__ import annotations

import re

from caretd_index.frameworks.project import Project
from caretd_index.frameworks.routing.route import joined
from caretd_index.indexing.document import Definition
from caretd_parsers import language_named
from caretd_parsers.model.terms import HOLE

_PLACEHOLDER = re.compile(r"\$\{([\w.-]+)(?::([^{}]*))?\}")
_VALUE = re.compile(r"""[^:=]*[:=]\s*["']?([^\s"']*)""")
_PREFIXES = ("server.servlet.context-path", "spring.mvc.servlet.path", "spring.webflux.base-path")
_MAX_NESTING = 4


def whole_patterns(project: Project, handler: Definition, pattern: str) -> list[str]:
    module = handler.document.path.rpartition("src/")[0]
    whole = joined(*(_setting(project, module, key) or "" for key in _PREFIXES), pattern, keeps_slash=True)
    for _ in range(_MAX_NESTING):
        whole = _PLACEHOLDER.sub(lambda each: _filled(project, module, each), whole)
    return [re.sub("//+", "/", whole)]


def _filled(project: Project, module: str, placeholder: re.Match[str]) -> str:
    return next(each for each in (_setting(project, module, placeholder[1]), placeholder[2], HOLE) if each is not None)


def _setting(project: Project, module: str, name: str) -> str | None:
    """As it is with no profile."""
    for document, lines in project.holding(name.rpartition(".")[2].rpartition("-")[2]):
        is_its_own = re.fullmatch(rf"{re.escape(module)}(?:src/main/)?(?:resources/)?application\.\w+", document.path)
        language = language_named(document.summary.language)
        for key in (
            language.list_keys(language, document.text) if is_its_own and language and language.list_keys else ()
        ):
            if key.qualified_name == name and key.line in lines and (value := _VALUE.match(document.line(key.line))):
                return value[1]
    return None
