"""Settings, styles and schemas have an outline and nothing to resolve. Many are large, so theirs is kept small."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from caretd_parsers.grammar.grammar import Grammar
from caretd_parsers.grammar.language import Key, Language
from caretd_parsers.grammar.trees import end_line, parse_tree, text_of
from caretd_parsers.lowering.comments import comment_start, first_prose
from caretd_parsers.model.facts import NO_PARENT, FileFacts, Kind, Symbol
from caretd_parsers.syntax.chunking import line_chunks

if TYPE_CHECKING:
    from caretd_parsers.grammar.trees import Node

MAX_OUTLINED_LENGTH = 256 << 10  # characters
MAX_OUTER_KEYS = 1000

_MAX_WITH_INNER = 200  # a further level is kept only if the whole stays within this
_MAX_SIGNATURE_LENGTH = 100


class OutlineEntry(NamedTuple):
    """A key, selector or table that an outline lists."""

    node: Node
    name: Node
    inside: Node | None = None  # where its own entries are
    kind: Kind = Kind.KEY


Entries = Callable[["Node"], Iterable[OutlineEntry]]


def outlined(name: str, entries: Entries, line_comment: str, *suffixes: str, ids: tuple[str, ...] = ()) -> Language:
    """`entries` lists those directly in a node. The grammar's package is named after the language."""
    return Language(
        name=name,
        family=name,
        line_comment=line_comment,
        suffixes=suffixes,
        editor_ids=ids,
        is_data=True,
        compose=partial(_outline, entries),
        list_keys=partial(_all_keys, entries),
        grammar=Grammar(module=f"tree_sitter_{name}", queries=()),
    )


def parts_below(node: Node, wanted: tuple[str, ...], through: tuple[str, ...]) -> Iterator[Node]:
    """In order. Only the nodes of `through`, and those that did not parse, are looked into."""
    pending = [node]
    while pending:
        part = pending.pop()
        if part.type in wanted and part != node:
            yield part
        elif part == node or part.type in through or part.is_error:
            pending += reversed(part.named_children)


def _outline(entries: Entries, language: Language, text: str) -> FileFacts:
    lines = text.split("\n")
    if len(text) > MAX_OUTLINED_LENGTH:
        return FileFacts(language.name, chunks=line_chunks(lines), is_abridged=True)
    root = parse_tree(language.grammar, text.encode(errors="replace")).root_node
    level = list(islice(entries(root), MAX_OUTER_KEYS + 1))
    outer, count, is_abridged = level[:MAX_OUTER_KEYS], len(level), False
    inner: dict[OutlineEntry, list[OutlineEntry]] = {}
    while level and not (is_abridged := count > MAX_OUTER_KEYS):
        below = ((each, entry) for each in level if each.inside for entry in entries(each.inside))
        found = list(islice(below, room := max(_MAX_WITH_INNER - count, 0) + 1))
        if is_abridged := len(found) == room:
            break
        for holder, entry in found:
            inner.setdefault(holder, []).append(entry)
        level, count = [entry for _, entry in found], count + len(found)

    symbols: list[Symbol] = []
    pending = [(entry, NO_PARENT) for entry in reversed(outer)]
    while pending:
        entry, parent = pending.pop()
        if symbol := _symbol(language, lines, entry, parent, symbols):
            pending += [(each, len(symbols)) for each in reversed(inner.get(entry, ()))]
            symbols.append(symbol)
    return FileFacts(language.name, symbols=tuple(symbols), chunks=line_chunks(lines), is_abridged=is_abridged)


def _all_keys(entries: Entries, language: Language, text: str) -> Iterator[Key]:
    lines, pending = text.split("\n"), [("", parse_tree(language.grammar, text.encode(errors="replace")).root_node)]
    for prefix, node in pending:
        for entry in entries(node):
            if place := _place_of(lines, entry):
                name, line, column = place
                yield Key(name, prefix + name, line, column, max(end_line(entry.node), line + 1))
                pending += [(f"{prefix}{name}.", entry.inside)] if entry.inside else []


def _place_of(lines: list[str], entry: OutlineEntry) -> tuple[str, int, int] | None:
    """Its name, and where that stands."""
    (line, offset), written = entry.name.start_point, text_of(entry.name)
    name = written.partition("\n")[0].strip("\"'`[] ")
    before = lines[line].encode(errors="replace")[:offset].decode(errors="ignore") if name else ""
    return (name, line, len(before) + written.index(name)) if name else None


def _symbol(
    language: Language, lines: list[str], entry: OutlineEntry, parent: int, symbols: list[Symbol]
) -> Symbol | None:
    if (named := _place_of(lines, entry)) is None:
        return None
    (name, line, column), start = named, entry.node.start_point[0]
    last = max(line, min(entry.node.end_point[0] - (not entry.node.end_point[1]), len(lines) - 1))
    while last > line and (not (code := lines[last].strip()) or code.startswith(language.line_comment or "//")):
        last -= 1
    own = text_of(entry.node)[: 4 * _MAX_SIGNATURE_LENGTH].split("\n")[: line - start + 1]
    signature = " ".join(" ".join(own).split()).rstrip("{([,; ")[:_MAX_SIGNATURE_LENGTH]
    first = comment_start(language, lines, start)
    qualified = name if parent == NO_PARENT else f"{symbols[parent].qualified_name}.{name}"
    place = start, last + 1, line, column, start, line + 1
    return Symbol(name, entry.kind, qualified, parent, *place, signature, *first_prose(lines[first:start], first))
