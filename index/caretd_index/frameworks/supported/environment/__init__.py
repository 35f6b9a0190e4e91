from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from caretd_index.frameworks.links import Implied, Lines, Link, implied
from caretd_index.frameworks.rules import Argument
from caretd_index.frameworks.wiring import Framework, Linker
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_in
from caretd_index.indexing.purposes import is_test
from caretd_index.semantics.values import Gap
from caretd_parsers.model.expressions import Expression, Member, last_name, named_by
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.occurrences import Role
from caretd_parsers.model.terms import Referent

VARIABLE = Referent.VARIABLE

_NAME = re.compile(r"[A-Z][A-Z0-9_]*")
_DOCKERFILE = re.compile(r"(?:^|/|\.)(?:Docker|Container)file(?:\.[\w-]+)?$")
_IN_DOCKERFILE = re.compile(rf"(?:^\s*(?:ENV|ARG)\s+|\s(?=\w+=))({_NAME.pattern})\b")
_IN_YAML = re.compile(rf"""\s*(?:-\s+(?:name:\s*)?)?["']?({_NAME.pattern})["']?\s*(?:[:=]|$)""")
_SECTION = re.compile(r"\s*(?:-\s+)?(?:environment|env|variables|x-[\w-]*env\w*):")
_EXPANDED = re.compile(rf"\$\{{?({_NAME.pattern})\b|\b(?:option_)?env!?\(\"({_NAME.pattern})\"\)")
_EXPANDING = ("yaml", "properties", "prisma", "bash", "rust")
_MAX_LINES_IN_SECTION = 300


class EnvironmentLinker(Linker):
    """A variable is known by its name alone. No `.env` file is read, since the gate refuses them."""

    def places(self, target: Definition) -> list[Lines]:
        is_variable = isinstance(target, Implied) and target.referent is VARIABLE
        return self.wiring.holding(target.symbol.name) if is_variable else []

    def links(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        for line, column, name, role, gap in self._spots(document, lines):
            yield Link(document, line, column, name, VARIABLE, (_symbol(document, line, column, name),), gap, role)

    def declared_on(self, document: Document, line: int) -> Iterator[Definition]:
        return (_symbol(document, line, column, name) for column, name in _declared(document, line))

    def named(self, name: str) -> list[Definition]:
        """Where it is set, or else where it is first read."""
        holding = self.wiring.holding(name) if _NAME.fullmatch(name) else ()
        links = [link for each in holding for link in self.links(*each) if link.name == name and not link.gap]
        links.sort(key=lambda link: (is_test(link.document.path), link.role is not Role.WRITE))
        return [*links[0].targets] if links else []

    def _spots(self, document: Document, lines: Sequence[int]) -> Iterator[tuple[int, int, str, Role, Gap | None]]:
        language = document.summary.language
        for quoted in self.wiring.quoted(document, lines, VARIABLE):
            yield from [(quoted.line, quoted.column, quoted.text, Role.READ, None)] * quoted.text.isidentifier()
        for line in lines:
            text = document.line(line)
            yield from ((line, column, name, Role.WRITE, None) for column, name in _declared(document, line))
            for found in (
                _EXPANDED.finditer(text) if language in _EXPANDING or _DOCKERFILE.search(document.path) else ()
            ):
                is_own = language == "bash" or (language == "rust" and found[1])  # a script's or a macro's, perhaps
                gap = Gap.CONVENTION if is_own else None
                yield line, found.start(found.lastindex or 0), found[found.lastindex or 0], Role.READ, gap
            for occurrence in occurrences_in(document, line, line + 1) if document.language else ():
                if isinstance(named := named_by(occurrence.expression), Member) and _is_environment(named.base):
                    yield line, occurrence.column, named.name, occurrence.role, None


def _is_environment(holder: Expression | None) -> bool:
    """`process.env`, `Bun.env`, or `import.meta.env`, whose base has no name."""
    return (
        isinstance(holder, Member) and holder.name == "env" and last_name(holder.base) in ("process", "Bun", "meta", "")
    )


def _declared(document: Document, line: int) -> Iterator[tuple[int, str]]:
    text = document.line(line)
    if _DOCKERFILE.search(document.path) and not text.lstrip().startswith(("#", "RUN")):
        yield from ((found.start(1), found[1]) for found in _IN_DOCKERFILE.finditer(text))
    elif document.summary.language == "yaml" and (found := _IN_YAML.match(text)):
        indent = len(text) - len(text.lstrip(" -"))
        above = reversed(document.lines(line - _MAX_LINES_IN_SECTION, line))
        holder = next((e for e in above if e.strip()[:1] not in "#" and len(e) - len(e.lstrip(" -")) < indent), "")
        yield from [(found.start(1), found[1])] if _SECTION.match(holder) else ()


def _symbol(document: Document, line: int, column: int, name: str) -> Implied:
    return implied(VARIABLE, Kind.KEY, document, (line, column), name)


FRAMEWORK = Framework(
    name="the environment",
    family="",
    words="",
    strings=(
        Argument(VARIABLE, "environ getenv putenv Getenv LookupEnv Setenv Unsetenv", "os|syscall|System|"),
        Argument(VARIABLE, "get pop setdefault fetch key?", "environ|ENV|Deno.env"),
        Argument(VARIABLE, "ENV $_ENV $_SERVER env", ""),
        Argument(VARIABLE, "env", r"process|environ|environs"),
        Argument(VARIABLE, "str int bool list float url db json", "environ|environs"),
        Argument(VARIABLE, "config", "decouple|starlette"),
        Argument(VARIABLE, "var var_os", "env"),
        Argument(VARIABLE, "GetEnvironmentVariable get_env fetch_env fetch_env!", "Environment|System"),
        Argument(VARIABLE, "setenv delenv Setenv stubEnv", "*"),
    ),
    linkers=(EnvironmentLinker,),
)
