"""From text to facts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from caretd_parsers.grammar.language import Language
from caretd_parsers.lowering.extraction import Extracted, extract
from caretd_parsers.lowering.fields import drop_repeated_fields
from caretd_parsers.model.bindings import Bindings
from caretd_parsers.model.facts import FileFacts, Import
from caretd_parsers.syntax.chunking import Splitter, line_chunks, statement_cuts, syntax_chunks
from caretd_parsers.syntax.repair import Draft

MAX_INDENT_LEVELS = 200  # Python's grammar crashes the process at about 500
_DEEP_INDENT = re.compile(r"\n([ \t\f]{24,})")


def parse(language: Language | None, text: str, imports: Sequence[Import] = ()) -> FileFacts:
    """`text` has "\\n" line ends and no byte order mark. Broken code gives the facts that can be saved.

    `imports` are those of the whole file, if the text is a fragment of one.
    """
    lines = text.split("\n")
    if language is None:
        return FileFacts("", chunks=line_chunks(lines))
    if is_too_deep(text):
        return FileFacts(language.name, chunks=line_chunks(lines), has_errors=True)
    if language.compose:
        return language.compose(language, text)
    draft = Draft(language, text, lines)
    found = extract(language, draft.source, lines, draft.tree, imports)
    return assemble(language, lines, found, partial(statement_cuts, draft.tree.root_node, lines), draft.error_lines)


def is_too_deep(text: str) -> bool:
    return len(set(_DEEP_INDENT.findall(text))) > MAX_INDENT_LEVELS


def assemble(
    language: Language, lines: list[str], found: Extracted, split: Splitter, error_lines: tuple[int, ...]
) -> FileFacts:
    symbols = tuple(drop_repeated_fields(found.symbols, found.assigned))
    return FileFacts(
        language.name,
        found.package,
        symbols,
        tuple(found.imports),
        Bindings.of(found.bindings),
        found.occurrences,
        syntax_chunks(language, lines, symbols, split),
        bool(error_lines),
        error_lines,
    )
