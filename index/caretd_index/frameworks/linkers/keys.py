"""From a string in code to the key of a setting or of a message."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from caretd_index.frameworks.linkers.key_files import find_keys, keys_on, last_word_of, without_plural
from caretd_index.frameworks.links import Implied, Lines, Link, gap_among
from caretd_index.frameworks.wiring import KeyFiles, Linker, Quoted
from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.values import Gap
from caretd_parsers.model.terms import HOLE, Referent


class KeyLinker(Linker):
    """A key is one symbol in all the files that have it, such as each language's. The default file stands for them."""

    @cached_property
    def _sorts(self) -> list[KeyFiles]:
        return [files for framework in self.wiring.frameworks for files in framework.keys]

    def places(self, target: Definition) -> Iterator[Lines]:
        if isinstance(target, Implied) and target.referent in (Referent.SETTING, Referent.MESSAGE):
            holding = self.wiring.holding(last_word_of(target))
            yield from (each for each in holding if not self._sorts_of(each[0]))

    def links(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        for referent in dict.fromkeys(files.referent for files in self._sorts):
            for quoted in self.wiring.quoted(document, lines, referent):
                yield from self._links_of(quoted) if HOLE not in quoted.text else ()

    def declared_on(self, document: Document, line: int) -> Iterator[Definition]:
        for files in self._sorts_of(document):
            yield from keys_on(self.wiring, files, document, [line])

    def named(self, name: str) -> Iterator[Definition]:
        for files in self._sorts if re.search(r"\w[.:]\w", name) else ():
            yield from find_keys(self.wiring, files, name)

    def _links_of(self, quoted: Quoted) -> Iterator[Link]:
        for files in (each for each in quoted.framework.keys if each.referent is quoted.referent):
            for name in files.spellings(quoted):
                if found := find_keys(self.wiring, files, name):
                    own = without_plural(found[0].symbol.name)
                    yield quoted.link(found, gap_among(found, quoted.is_proven), own * quoted.text.endswith(own))
                    return
            if found := find_keys(self.wiring, files, quoted.text, by_its_end=True):  # a prefix may be given elsewhere
                yield quoted.link(found, Gap.CONVENTION)

    def _sorts_of(self, document: Document) -> list[KeyFiles]:
        return [files for files in self._sorts if re.search(files.files, document.path)]
