"""Files that parsed before a change, and do not after it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from weakref import WeakKeyDictionary

from caretd_index.check.problems import Fault, Problem
from caretd_index.check.unseen import finds
from caretd_index.check.versions import Versions, checks_of
from caretd_index.indexing.document import Document
from caretd_parsers.syntax.lexing import token_pattern

_ERROR_LINES: WeakKeyDictionary[Document, list[int]] = WeakKeyDictionary()


def syntax_problems(versions: Versions, document: Document) -> Iterator[Problem]:
    """The first in the file, since the others may follow from it."""
    if not (lines := error_lines(document)):
        return
    gone = (each.old for each in versions.changes.values() if each.new is None)
    name, old = document.path.rpartition("/")[2], versions.old_version(document)
    earlier = [old] if old else [each for each in gone if each and each.path.rpartition("/")[2] == name]
    if any(each.facts.has_errors or error_lines(each) for each in earlier):
        return
    checks = checks_of(document)
    # The parser may blame a line far above the one that it cannot read, so all new lines are looked at too.
    added = (document.line(at) for at in range(document.line_count) if versions.old_line(document, at) is None)
    suspects = chain(("".join(document.lines(at - 1, at + 1)) for at in lines), added)
    is_sure = checks.has_whole_grammar and not any(finds(checks.grammar_gaps, each) for each in suspects)
    # A grammar that lacks some of its language proves nothing, unless the brackets have ceased to match as well.
    if is_sure or (old and _is_balanced(old) and not _is_balanced(document)):
        new = [line for line in lines if versions.old_line(document, line) is None]
        text = document.line(line := min((new or lines)[0], document.line_count - 1))
        yield Problem(document, line, len(text) - len(text.lstrip()), len(text.strip()), Fault.SYNTAX)


def error_lines(document: Document) -> list[int]:
    if document not in _ERROR_LINES:
        checks, lines = checks_of(document), list(document.facts.error_lines)
        if document.path.endswith(".ipynb") or document.summary.has_regions:
            lines = []
        elif checks.misplaced_line and (misplaced := checks.misplaced_line(document.text)) is not None:
            lines = [misplaced]
        elif lines and checks.compiles and checks.compiles(document.text):
            lines = []
        _ERROR_LINES[document] = lines
    return _ERROR_LINES[document]


def _is_balanced(document: Document) -> bool:
    assert document.language
    tokens = token_pattern(document.language).finditer(document.text)
    counts = Counter(token[0] for token in tokens if token.lastgroup == "bracket")
    return counts["{"] == counts["}"] and counts["["] == counts["]"]
