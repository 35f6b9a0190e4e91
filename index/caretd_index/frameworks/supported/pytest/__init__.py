from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname

from caretd_index.frameworks.links import Lines, Link, gap_among
from caretd_index.frameworks.rules import ANY, EACH, Argument
from caretd_index.frameworks.wiring import Framework, Linker
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_in
from caretd_index.semantics.values import Gap, Instance
from caretd_parsers.model.bindings import Binding, Origin
from caretd_parsers.model.expressions import Call, Either, Expression, Literal, labelled_text, last_name
from caretd_parsers.model.occurrences import Role
from caretd_parsers.model.terms import Referent


class FixtureLinker(Linker):
    """A parameter of a test or of a fixture means the nearest fixture of its name, and so does each read of it."""

    def places(self, target: Definition) -> list[Lines]:
        return self.wiring.holding(name, "python") if (name := fixture_name(target)) else []

    def links(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        if document.summary.language != "python" or not ("test" in document.path or "fixture" in document.text):
            return
        for quoted in self.wiring.quoted(document, lines, Referent.FIXTURE):
            found, gap = self.fixtures(document, document.enclosing(quoted.line), quoted.text)
            yield from [quoted.link(found, gap)] if found else ()
        for line in lines:
            taken = [(each.column, each) for each in document.facts.bindings.between(line, line + 1)]
            for occurrence in (
                each
                for each in occurrences_in(document, line, line + 1)
                if self._takes(document, line, document.name_of(each))
            ):
                taken += (
                    (occurrence.column, each.binding) for each in self.semantics.resolve(document, occurrence).locals
                )
            yield from (link for column, each in taken for link in self._of_parameter(document, line, column, each))

    def fixtures(self, document: Document, user: Definition | None, name: str) -> tuple[list[Definition], Gap | None]:
        """In its class, its module, and each `conftest.py` above it. Any other may be a plugin's."""
        semantics, named = self.semantics, self._named(name)
        members = semantics.member(Instance(user.parent), name) if named and user and user.parent else ()
        folder, nearest = (
            dirname(document.path),
            [*(each.definition for each in members), *semantics.meaning(document, name)],
        )
        nearest += (each for each in named if each.document is document and each.parent is None)
        while named:
            if conftest := self.wiring.snapshot.document(f"{folder}/conftest.py".lstrip("/")):
                nearest += [*semantics.meaning(conftest, name), *(each for each in named if each.document is conftest)]
            if folder == (folder := dirname(folder)):
                break
        if found := next((each for each in nearest if each in named and each != user), None):
            return [found] if isinstance(found, Definition) else [], None
        plugins = [e for e in named if e != user and not basename(e.document.path).startswith(("test_", "conftest"))]
        return plugins, gap_among(plugins, False)

    def _named(self, name: str) -> list[Definition]:
        quoting = (each for each in self.wiring.holding(name, "python") if f'name="{name}"' in each[0].text)
        renamed = (found for document, lines in quoting for line in lines if (found := document.enclosing(line)))
        return [
            each for each in dict.fromkeys([*self.semantics.definitions(name), *renamed]) if fixture_name(each) == name
        ]

    @staticmethod
    def _takes(document: Document, line: int, name: str) -> bool:
        function = document.enclosing(line)
        return function is not None and any(each.name == name for each in function.symbol.parameters)

    def _of_parameter(self, document: Document, line: int, column: int, binding: Binding) -> Iterator[Link]:
        user = document.enclosing(binding.line, binding.column) if binding.origin is Origin.PARAMETER else None
        if (
            user is None
            or binding.line >= user.symbol.signature_end
            or binding.value
            or _is_parametrized(user, binding.name)
        ):
            return
        if user.symbol.name.startswith("test") or fixture_name(user):
            found, gap = self.fixtures(document, user, binding.name)
            role = Role.CALL if (line, column) == (binding.line, binding.column) else Role.READ
            yield from (
                [Link(document, line, column, binding.name, Referent.FIXTURE, tuple(found), gap, role)] if found else ()
            )


def fixture_name(function: Definition) -> str:
    """Empty for anything but a fixture."""
    marks = (each for each in function.symbol.decorators if last_name(each) == "fixture")
    return next((labelled_text(mark, "name") or function.symbol.name for mark in marks), "")


def _is_parametrized(test: Definition, name: str) -> bool:
    marks = (each for holder in filter(None, (test, test.parent)) for each in holder.symbol.decorators)
    listed = (
        each.arguments[0]
        for each in marks
        if isinstance(each, Call) and last_name(each) == "parametrize" and each.arguments
    )
    return any(name in _words_in(each) for each in listed)


def _words_in(written: Expression | None) -> list[str]:
    parts = written.options if isinstance(written, Either) else written.contents if isinstance(written, Literal) else ()
    own = re.findall(r"\w+", written.text or "") if isinstance(written, Literal) else []
    return [*own, *(word for part in parts for word in _words_in(part))]


FRAMEWORK = Framework(
    name="pytest",
    family="python",
    words="pytest pytest_asyncio",
    strings=(Argument(Referent.FIXTURE, "usefixtures getfixturevalue", ANY, (EACH,)),),
    linkers=(FixtureLinker,),
)
