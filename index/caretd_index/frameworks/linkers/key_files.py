"""The keys of the files that hold settings or messages, as symbols."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from caretd_index.frameworks.links import Implied, implied
from caretd_index.frameworks.wiring import KeyFiles, Wiring
from caretd_index.indexing.document import Definition, Document
from caretd_parsers import language_named
from caretd_parsers.grammar.language import Key
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.terms import Referent, TermKind

_PLURAL = re.compile(r"_(?:zero|one|two|few|many|other|plural)$")
_ENGLISH = re.compile(r"(?<![a-z])en(?![a-z])|messages\.properties$|application\.\w+$")
_KEYS: WeakKeyDictionary[Document, list[Key]] = WeakKeyDictionary()


def find_keys(wiring: Wiring, files: KeyFiles, name: str, *, by_its_end: bool = False) -> list[Definition]:
    """A name without a namespace may mean the key of any."""
    last, found = re.split(r"[.:]", name)[-1], dict[str, Definition]()
    words = (last, f"{last}_other", f"{last}_plural")[: 3 if files.referent is Referent.MESSAGE else 1] if last else ()
    holding = [each for word in words for each in wiring.holding(word) if re.search(files.files, each[0].path)]
    preferred = [each for each in holding if _ENGLISH.search(each[0].path)]
    for group in (preferred, holding):
        for document, lines in group if not found else ():
            for key in keys_on(wiring, files, document, lines):
                whole = key.symbol.qualified_name
                if name in (whole, whole.rpartition(":")[2]) or (by_its_end and whole.endswith(f".{name}")):
                    found.setdefault(whole, key)
    return list(found.values())


def keys_on(wiring: Wiring, files: KeyFiles, document: Document, lines: Sequence[int]) -> Iterator[Implied]:
    for key in _written_keys(wiring, document, lines):
        whole = files.qualify(document.path, key.qualified_name)
        whole = without_plural(whole) if files.referent is Referent.MESSAGE else whole
        yield implied(files.referent, Kind.KEY, document, (key.line, key.column), key.name, whole, key.end)


def without_plural(name: str) -> str:
    return _PLURAL.sub("", name)


def last_word_of(key: Implied) -> str:
    name = without_plural(key.symbol.name) if key.referent is Referent.MESSAGE else key.symbol.name
    return name.rpartition(".")[2]


def _written_keys(wiring: Wiring, document: Document, lines: Sequence[int]) -> Iterator[Key]:
    language = language_named(document.summary.language)
    if language and language.list_keys:
        if document not in _KEYS:
            _KEYS[document] = sorted(language.list_keys(language, document.text), key=_line_of)
        keys = _KEYS[document]
        for line in lines:
            yield from keys[bisect_left(keys, line, key=_line_of) : bisect_right(keys, line, key=_line_of)]
        return
    for term in wiring.terms_on(document, lines):  # the map that a file of code gives
        if term.is_key and term.is_plain and term.parent and term.parent.kind is TermKind.MAP:
            outer = [each.label for each in term.ancestors() if each.key]
            yield Key(term.text, ".".join([*outer[::-1], term.text]), term.line, term.column, term.end)


def _line_of(key: Key) -> int:
    return key.line
