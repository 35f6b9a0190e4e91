"""From a string in code to the key of a setting or of a message."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

from caretd_index.frameworks.links import Implied, Lines, Link, gap_among, implied
from caretd_index.frameworks.wiring import KeyFiles, Linker, Quoted
from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.values import Gap
from caretd_parsers import language_named
from caretd_parsers.grammar.language import Key
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.terms import HOLE, Referent, TermKind

_PLURAL = re.compile(r"_(?:zero|one|two|few|many|other|plural)$")
_ENGLISH = re.compile(r"(?<![a-z])en(?![a-z])|messages\.properties$|application\.\w+$")
_KEYS: WeakKeyDictionary[Document, list[Key]] = WeakKeyDictionary()


class KeyLinker(Linker):
    """A key is one symbol in all the files that have it, such as each language's. The default file stands for them."""

    @cached_property
    def _sorts(self) -> list[KeyFiles]:
        return [files for framework in self.wiring.frameworks for files in framework.keys]

    def places(self, target: Definition) -> Iterator[Lines]:
        if isinstance(target, Implied) and target.referent in (Referent.SETTING, Referent.MESSAGE):
            last = _PLURAL.sub("", target.symbol.name).rpartition(".")[2]
            yield from (each for each in self.wiring.holding(last) if not self._sorts_of(each[0]))

    def links(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        for referent in dict.fromkeys(files.referent for files in self._sorts):
            for quoted in self.wiring.quoted(document, lines, referent):
                yield from self._links_of(quoted) if HOLE not in quoted.text else ()

    def declared_on(self, document: Document, line: int) -> Iterator[Definition]:
        for files in self._sorts_of(document):
            yield from (_symbol(files, document, key) for key in self._keys(document, [line]))

    def named(self, name: str) -> Iterator[Definition]:
        for files in self._sorts if re.search(r"\w[.:]\w", name) else ():
            yield from self._find(files, name)

    def _links_of(self, quoted: Quoted) -> Iterator[Link]:
        for files in (each for each in quoted.framework.keys if each.referent is quoted.referent):
            for name in files.spellings(quoted):
                if found := self._find(files, name):
                    own = _PLURAL.sub("", found[0].symbol.name)
                    yield quoted.link(
                        found, gap_among(found, quoted.is_proven), own if quoted.text.endswith(own) else ""
                    )
                    return
            if found := self._find(files, quoted.text, by_its_end=True):  # a prefix may be given elsewhere
                yield quoted.link(found, Gap.CONVENTION)

    def _find(self, files: KeyFiles, name: str, *, by_its_end: bool = False) -> list[Definition]:
        """A name without a namespace may mean the key of any."""
        last, found = re.split(r"[.:]", name)[-1], dict[str, Definition]()
        holding = (
            [each for word in (last, f"{last}_other", f"{last}_plural") for each in self.wiring.holding(word)]
            if last
            else []
        )
        holding = [each for each in holding if re.search(files.files, each[0].path)]
        preferred = [each for each in holding if _ENGLISH.search(each[0].path)]
        for group in (preferred, holding):
            for document, lines in group if not found else ():
                for key in self._keys(document, lines):
                    whole = _whole_name(files, document, key)
                    if name in (whole, whole.rpartition(":")[2]) or (by_its_end and whole.endswith(f".{name}")):
                        found.setdefault(whole, _symbol(files, document, key))
        return list(found.values())

    def _sorts_of(self, document: Document) -> list[KeyFiles]:
        return [files for files in self._sorts if re.search(files.files, document.path)]

    def _keys(self, document: Document, lines: Sequence[int]) -> Iterator[Key]:
        language = language_named(document.summary.language)
        if language and language.list_keys:
            if document not in _KEYS:
                _KEYS[document] = sorted(language.list_keys(language, document.text), key=lambda key: key.line)
            keys = _KEYS[document]
            for line in lines:
                yield from keys[bisect_left(keys, line, key=_line_of) : bisect_right(keys, line, key=_line_of)]
            return
        for term in self.wiring.terms_on(document, lines):  # the map that a file of code gives
            if term.is_key and term.is_plain and term.parent and term.parent.kind is TermKind.MAP:
                outer = [each.label for each in term.ancestors() if each.key]
                yield Key(term.text, ".".join([*outer[::-1], term.text]), term.line, term.column, term.end)


def _line_of(key: Key) -> int:
    return key.line


def _whole_name(files: KeyFiles, document: Document, key: Key) -> str:
    name = files.qualify(document.path, key.qualified_name)
    return _PLURAL.sub("", name) if files.referent is Referent.MESSAGE else name


def _symbol(files: KeyFiles, document: Document, key: Key) -> Implied:
    whole = _whole_name(files, document, key)
    return implied(files.referent, Kind.KEY, document, (key.line, key.column), key.name, whole, key.end)
