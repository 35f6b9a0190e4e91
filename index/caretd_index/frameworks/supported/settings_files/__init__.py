from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from posixpath import dirname, join, normpath

from caretd_index.frameworks.linkers.key_files import find_keys, last_word_of
from caretd_index.frameworks.links import Implied, Lines, Link
from caretd_index.frameworks.wiring import Framework, KeyFiles, Linker
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_in
from caretd_index.semantics.values import Gap
from caretd_parsers.model.expressions import Expression, Member, Name, named_by
from caretd_parsers.model.terms import Referent, Term, TermKind

_FILES = KeyFiles(
    Referent.SETTING,
    r"(?i)^(?!(?:.*/)?(?:\.|[jt]sconfig|locales?/))(?:.*/)?(?:[\w.-]*(?:conf|settings|application|defaults)[\w.-]*"
    r"|(?:conf(?:igs?)?|settings)/[\w/.-]+)\.(?:ya?ml|toml|json|properties)$",
)
_HOLDER = re.compile(r"(?i)conf|cfg|settings|prop")
_GETTER = re.compile(r"(?i)(?:get|fetch|dig|has|lookup)\w*")
_TAG = re.compile(r"""\b(?:yaml|toml|mapstructure|koanf):"([\w-]+)""")


class SettingReadLinker(Linker):
    """Reads of a file of settings that the project loads by itself. What holds the file is seldom known."""

    def places(self, target: Definition) -> Iterator[Lines]:
        if isinstance(target, Implied) and target.referent is Referent.SETTING:
            yield from self.wiring.holding(last_word_of(target))

    def links(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        if not (document.language and document.language.is_program and self._has_files):
            return
        quoting = [at for at in lines if re.search(r"""[\[(]\s*["':]""", document.line(at))]
        for string in [each for each in self.wiring.terms_on(document, quoting) if each.is_plain]:
            if path := _path_to(string):
                column = string.column + len(string.text) - len(path[-1])
                yield from self._link(document, string.line, column, path)
        for line in lines:
            for each in occurrences_in(document, line, line + 1):
                path = _names_in(named_by(each.expression))
                if any(map(_HOLDER.search, path[:-1])) and not self.semantics.resolve(document, each).definitions:
                    yield from self._link(document, line, each.column, path)
            for tag in _TAG.finditer(document.line(line)):
                if found := tuple(find_keys(self.wiring, _FILES, tag[1], by_its_end=True)):
                    yield Link(document, line, tag.start(1), tag[1], Referent.SETTING, found, Gap.CONVENTION)

    @cached_property
    def _has_files(self) -> bool:
        return bool(self.wiring.paths(_FILES.files))

    def _link(self, document: Document, line: int, column: int, path: list[str]) -> Iterator[Link]:
        """A key of one word counts only under a name such as `config`."""
        for start in range(1, len(path)):
            is_telling = start < len(path) - 1 or _HOLDER.search(path[start - 1])
            if is_telling and (found := tuple(find_keys(self.wiring, _FILES, ".".join(path[start:])))):
                sources = (join(dirname(document.path), e.module) for e in document.facts.imports if e.alias == path[0])
                is_proven = start == 1 and found[0].document.path in map(normpath, sources)
                yield Link(
                    document, line, column, path[-1], Referent.SETTING, found, None if is_proven else Gap.CONVENTION
                )
                return


def _path_to(string: Term) -> list[str]:
    """`["config", "db", "size"]` for the last string of `config["db"].get("size")` or `config.get("db.size")`."""
    read = string.parent
    if read is None or string.key or not (read.kind is TermKind.INDEX or _is_getter(read)):
        return []
    before = read.positional[: read.positional.index(string)] if string in read.positional else [read]
    if before and not (read.text == "dig" and all(each.is_plain for each in before)):
        return []
    holder = read.receiver
    inner = holder.argument(-1 if holder.text == "dig" else 0) if holder else None
    outer = _path_to(inner) if inner and inner.is_plain else _names_in(holder.expression) if holder else []
    return [*(outer or [""]), *(each.text for each in before), *re.split(r"[.:]", string.text)]


def _is_getter(term: Term) -> bool:
    return term.kind is TermKind.CALL and _GETTER.fullmatch(term.text) is not None


def _names_in(chain: Expression | None) -> list[str]:
    if isinstance(chain, Member):
        return [*_names_in(chain.base), chain.name]
    return [chain.name if isinstance(chain, Name) else ""]


FRAMEWORK = Framework(name="files of settings", family="", words="", keys=(_FILES,), linkers=(SettingReadLinker,))
