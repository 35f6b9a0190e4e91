"""The tests that quote a message which a change has altered or removed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from caretd_index.git.changes import FileChange
from caretd_index.impact.testing import Test, holds_tests, test_around
from caretd_index.indexing.document import Document
from caretd_index.indexing.occurrences import lines_holding
from caretd_index.indexing.purposes import Purpose, is_test, purpose_of
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.text.terms import IDENTIFIER, Field
from caretd_parsers.syntax.lexing import Lexical

MAX_MESSAGES = 20

_PHRASE = re.compile(r"(?<![\w%\\])[^\W\d]+(?:[,.:]? [^\W\d]+)+")  # words, up to any placeholder
_STRING = re.compile(r'"[^"]*"|\'[^\']*\'|`[^`]*`|/[^/]*/')
_TAG = re.compile(r"<[^<>]*>|\{[{%#].*?[}%#]\}")
_LEAST_LENGTH = 8
_RARE_WORDS = 3  # of a message, by which its quotations are found


def tests_quoting(snapshot: Snapshot, changes: Sequence[FileChange]) -> Iterator[Test | None]:
    messages = (each for old, new, *_ in changes if old and not is_test(old.path) for each in _lost_messages(old, new))
    for message in islice(messages, MAX_MESSAGES):
        words = [word for word in dict.fromkeys(IDENTIFIER.findall(message)) if len(word) > 2]
        counts = dict(zip(words, snapshot.counts(Field.MENTION, words).tolist(), strict=True))
        for word in sorted((each for each in words if counts[each]), key=counts.__getitem__)[:_RARE_WORDS]:
            for document, lines in lines_holding(snapshot, word):
                for line in lines if is_test(document.path) else ():
                    if _quotes(document.line(line), message) and holds_tests(document):
                        yield test_around(document, line, document.enclosing(line)) or Test(document.path)
                yield None


def _lost_messages(old: Document, new: Document | None) -> Iterator[str]:
    """In strings, or in the text of a template or a translation."""
    if purpose_of(old) not in (Purpose.SOURCE, Purpose.UNPARSED):
        return
    kept = set(new.text.split("\n")) if new else set()
    for line, text in enumerate(old.text.split("\n")):
        for found in () if text in kept else _PHRASE.finditer(_TAG.sub(lambda tag: "\0" * len(tag[0]), text)):
            is_shown = old.lexical_at(line, found.start()) in (Lexical.STRING, Lexical.TEXT)
            if (
                is_shown
                and len(found[0]) >= _LEAST_LENGTH
                and not (new and new.text.count(found[0]) >= old.text.count(found[0]))
            ):
                yield found[0]


def _quotes(line: str, message: str) -> bool:
    """The whole of it, or a part that is all of a string's words."""
    phrases = (_PHRASE.findall(string) for string in _STRING.findall(line))
    return message in line or any(
        len(each) == 1 and len(each[0]) >= _LEAST_LENGTH and each[0] in message for each in phrases
    )
