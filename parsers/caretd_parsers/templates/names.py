"""The names in a template, and what the dialects share in reading them."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple

from caretd_parsers.model.expressions import Element, Expression, Member, Name
from caretd_parsers.model.terms import HOLE, Referent
from caretd_parsers.syntax.places import Places

Variables = dict[str, Expression | None]

WHOLE = "."  # the variable that holds all that a template is given, where the dialect has one
STRING = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""

_NAME = r"[^\W\d]\w*+"
_STEP = re.compile(r"[?!]?\.(\w++)|\(\)|\[[^][\n]*+\]")
_TOKEN = re.compile(rf"{STRING}|(?<!\|)\|\s*(?P<filter>{_NAME})|(?<![\w#@$])(?P<dot>\.)?(?P<name>\$?{_NAME})")
_LABEL = re.compile(r"\s*=(?!=)")
_ADDRESS = re.compile(r"""(?<![:\w-])(href|action|hx-(?:get|post|put|patch|delete))=["'](/(?:[^"'{<]|\{\{.*?\}\})*+)""")
_MAX_STEPS = 24


class TemplateName(NamedTuple):
    """One name in a template. A member's expression begins with a variable that the template is given."""

    referent: Referent
    line: int
    column: int
    text: str
    expression: Expression | None = None
    passed: Variables | None = None  # to the template that it names, besides what its own is given
    method: str = ""  # of a request


class TemplateReader:
    """Gathers the names of one template, while its dialect opens and closes scopes."""

    def __init__(self, text: str, keywords: Collection[str] = ()) -> None:
        self.text = text
        self.names: list[TemplateName] = []
        self.scopes: list[Variables] = [{}]
        self._places, self._keywords = Places(text), keywords

    def note(self, referent: Referent, at: int, text: str, passed: Variables | None = None, method: str = "") -> None:
        self.names.append(TemplateName(referent, *self._places.of(at), text, None, passed, method))

    def close_scope(self) -> None:
        del self.scopes[max(len(self.scopes) - 1, 1) :]

    def variable(self, name: str) -> Expression | None:
        return next((scope[name] for scope in reversed(self.scopes) if name in scope), Name(name))

    def bound(self) -> Variables:
        return {name: value for scope in self.scopes for name, value in scope.items()}

    def read(self, start: int, end: int, whole: Expression | None = None) -> Expression | None:
        """Notes the names of an expression, and gives it if it is one chain. Bare names are members of any `whole`."""
        chains: list[Expression | None] = []
        at, text = start, self.text
        while token := _TOKEN.search(text, at, end):
            at, name = token.end(), token["name"]
            if token["filter"]:
                self.note(Referent.FILTER, token.start("filter"), token["filter"])
                chains.append(None)
            elif name and (token["dot"] or not (name in self._keywords or _LABEL.match(text, at, end))):
                root = self.variable(name)
                if token["dot"] or (whole and root == Name(name)):
                    root = Member(None if token["dot"] else whole, name)
                if isinstance(root, Name | Member) and not any(name in scope for scope in self.scopes):
                    self.note_value(token.start("name"), name, root)
                root, at = self.read_steps(root, at, end)
                chains.append(root)
        return chains[0] if len(chains) == 1 else None

    def read_steps(self, chain: Expression | None, at: int, end: int) -> tuple[Expression | None, int]:
        """The members and subscripts that follow a value, and where they end."""
        for _ in range(_MAX_STEPS):
            if (step := _STEP.match(self.text, at, end)) is None:
                break
            at, name = step.end(), step[1]
            if step[0][0] == "[" or (name and name.isdecimal()):
                chain = Element(chain)
                self.read(*step.span() if not name else (at, at))
            elif name:
                self.note_value(step.start(1), name, chain := Member(chain, name))
        return chain, at

    def note_value(self, at: int, name: str, expression: Expression) -> None:
        self.names.append(TemplateName(Referent.VALUE, *self._places.of(at), name, expression))

    def with_addresses(self) -> list[TemplateName]:
        """All the names, with the paths that the markup links to."""
        for link in _ADDRESS.finditer(self.text):
            method = {"href": "GET", "action": ""}.get(link[1], link[1].removeprefix("hx-").upper())
            is_cut = self.text[link.end() : link.end() + 1] in ("{", "<")
            path = re.sub(r"\{\{.*?\}\}", HOLE, link[2]) + HOLE * is_cut
            self.note(Referent.REQUEST, link.start(2), path, method=method)
        return self.names
