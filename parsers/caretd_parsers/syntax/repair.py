"""Makes half-typed code parse, because an open bracket or quote would swallow the definitions after it.

Every line keeps its number. A change is kept only if the tree gets better for it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from caretd_parsers.grammar.trees import parse_tree
from caretd_parsers.syntax.keyword_blocks import end_open_blocks, reopen_blocks
from caretd_parsers.syntax.unclosed import Opening, Scan, indent_of, may_be_unbalanced, open_literal, scan

if TYPE_CHECKING:
    from caretd_parsers.grammar.language import Language
    from caretd_parsers.grammar.trees import Node, Tree

Changes = dict[int, str]  # new text by line

_MAX_PLACES = 4  # more than a person leaves unfinished: the rest is a gap in the grammar, or not code
_MAX_ERRORS = 12  # that so few places can cause
_MAX_TRIES = 4  # for each place
_MAX_HEADER_LINES = 8


class Draft:
    """A text and its tree, after whatever repair it needed."""

    def __init__(self, language: Language, text: str, lines: list[str]) -> None:
        self._language = language
        self._grammar = language.grammar
        if self._grammar.prepare:
            text = self._grammar.prepare(text)
            lines = text.split("\n")
        self.lines = lines
        self.source = self._encode(text)
        self.tree = parse_tree(self._grammar, self.source)
        self.open_literal: Opening | None = None
        self._errors = _errors_in(self.tree)
        self._changed: set[int] = set()
        if self._grammar.mend and (endings := self._grammar.mend(self.tree.root_node)):
            mended = [line + endings.get(number, "") for number, line in enumerate(lines)]
            tree = parse_tree(self._grammar, source := self._encode("\n".join(mended)))
            if _damage(errors := _errors_in(tree)) <= _damage(self._errors):
                text, self.lines, self.source, self.tree, self._errors = "\n".join(mended), mended, source, tree, errors
        if self._grammar.placeholder is not None:
            self._repair(text)
        self.error_lines = tuple(sorted(self._changed | {error.start_point[0] for error in self._errors}))

    def _encode(self, text: str) -> bytes:
        source = text.encode(errors="replace")
        return self._grammar.mask(source) if self._grammar.mask else source

    def _repair(self, text: str) -> None:
        if self._errors:
            self.open_literal = literal = open_literal(self._language, text)
            if literal:
                self._try([{literal.line: self.lines[literal.line].rstrip() + " " + literal.closer}], force=True)
                text = "\n".join(self.lines)
        if self._errors and not self._grammar.block_opener and text.count("}") > text.count("{"):
            self._try(islice(self._opened_blocks(), _MAX_TRIES))
            text = "\n".join(self.lines)
        if self._grammar.plain_header and (headers := reopen_blocks(self._language, self.lines, self._cut_short())):
            self._try([headers], force=not self._errors)  # Ruby's grammar takes a spare `end` for a name
            text = "\n".join(self.lines)
        if self._errors and may_be_unbalanced(text):
            self._try(self._closings(scan(self._language, text, self.lines)))
        if dangling := dict(islice(self._dangling(), _MAX_PLACES)):
            # It may be an item of a list rather than a statement.
            listed = {line: code.removesuffix(self._grammar.terminator) + "," for line, code in dangling.items()}
            self._try([dangling, listed], force=True)
        if self._errors and (named := dict(islice(self._missing_members(), _MAX_PLACES))):
            self._try([named])
        if self._errors and self._grammar.keyword_blocks:
            ended = end_open_blocks(self._language, self.lines)
            self._try([ended] if 0 < len(ended) <= _MAX_PLACES else [])
        for _ in range(_MAX_PLACES):
            if not 0 < len(self._errors) <= _MAX_ERRORS:
                break
            if not self._try(islice(self._removals(self._errors[0]), _MAX_TRIES)):
                break

    def _try(self, candidates: Iterable[Changes], *, force: bool = False) -> bool:
        best, least = None, _damage(self._errors)
        for changes in candidates:
            lines = self.lines.copy()
            for number, line in changes.items():
                lines[number] = line
            source = self._encode("\n".join(lines))
            tree = parse_tree(self._grammar, source, self._edited_tree(changes, len(source)))
            errors = _errors_in(tree)
            if _damage(errors) < least or (force and best is None):
                best, least = (changes, lines, source, tree, errors), _damage(errors)
            if not errors:
                break
        if best:
            changes, self.lines, self.source, self.tree, self._errors = best
            self._changed.update(changes)
        return best is not None

    def _edited_tree(self, changes: Changes, new_size: int) -> Tree:
        first, last = min(changes), max(changes)
        start = len("\n".join([*self.lines[:first], ""]).encode(errors="replace"))
        after = len("\n".join(self.lines[last + 1 :]).encode(errors="replace"))
        tree = self.tree.copy()
        tree.edit(start, len(self.source) - after, new_size - after, (first, 0), (last + 1, 0), (last + 1, 0))
        return tree

    def _opened_blocks(self) -> Iterator[Changes]:
        """A header that is being retyped, such as `if (a.`, has lost its `{` but not its block."""
        operators, above = tuple(self._language.member_operators), 0
        for number, line in enumerate(self.lines):
            if not line.strip():
                continue
            code = self.lines[above].rstrip()
            if code.endswith((*operators, "(")) and (first := self._header_start(above, number)) is not None:
                header, name = "".join(self.lines[first:number]), "" if code.endswith("(") else "_"
                yield {above: code + name + ")" * (header.count("(") - header.count(")")) + " {"}
                yield {above: code + name + " {"}
            above = number

    def _header_start(self, last: int, body: int) -> int | None:
        """Where a header starts that ends on the line `last`, if the lines from `body` on are its block."""
        depth = indent_of(self.lines[body])
        for first in range(last, max(last - _MAX_HEADER_LINES, -1), -1):
            code = self.lines[first].rstrip()
            if code.endswith((";", "{", "}")):
                break
            if code and (indent := indent_of(code)) < depth:
                below = (text for text in islice(self.lines, body, None) if text.strip() and indent_of(text) <= indent)
                return first if next(below, "").startswith("}", indent) else None
        return None

    def _closings(self, found: Scan) -> Iterator[Changes]:
        """Ways to be rid of the open brackets, from the one that keeps most to the one that keeps nothing."""
        if not 0 < len(found.brackets) + len(found.quotes) <= _MAX_ERRORS:
            return
        quoted = {quote.line: self.lines[quote.line] + quote.closer for quote in found.quotes}
        ends = {opening: self._statement_end(opening, found) for opening in found.brackets}

        def closed(places: dict[Opening, int], ending: str) -> Changes:
            changes: Changes = {}
            for opening, line in reversed(places.items()):
                code = changes.get(line) or quoted.get(line) or self.lines[line][: found.code_ends.get(line)]
                changes[line] = code.rstrip().removesuffix(",") + opening.closer
            return {line: code + ending for line, code in (quoted | changes).items()}

        yield closed(ends, self._grammar.terminator)
        if not ends:
            return
        if self._grammar.block_opener:
            yield closed({opening: opening.line for opening in ends}, self._grammar.block_opener)
        removed = {line: "" for opening, end in ends.items() for line in range(opening.line + 1, end + 1)}
        yield {opening.line: self._placeholder(opening.line) for opening in ends} | removed

    def _statement_end(self, opening: Opening, found: Scan) -> int:
        last = opening.line
        for number in range(opening.line + 1, len(self.lines)):
            if code := self.lines[number][: found.code_ends.get(number)].rstrip():
                if indent_of(code) <= opening.indent and number not in found.inside_literals:
                    break
                last = number
        return last

    def _dangling(self) -> Iterator[tuple[int, str]]:
        """Lines such as `self.`, which may join the next statement without any error."""
        root, lines = self.tree.root_node, self.lines
        open_ends = self._language.member_operators | ({"="} if self._grammar.block_opener else set())
        for end in _line_ends(open_ends).finditer(self.source):
            token = root.descendant_for_byte_range(*end.span(1))
            is_chained = end[1] == b":" and self.source.endswith(b")", 0, end.start()) and not root.has_error  # in Lua
            if token and token.type in open_ends and not is_chained:
                line, parent = token.start_point[0], token.parent
                if parent and (parent.is_error or parent.start_point[0] == line) and self._stands_last(line):
                    yield line, lines[line] + self._grammar.missing_member + self._grammar.terminator

    def _cut_short(self) -> Iterator[int]:
        """The lines whose code ends in a member operator."""
        operators = self._language.member_operators
        for end in _line_ends(operators).finditer(self.source):
            token = self.tree.root_node.descendant_for_byte_range(*end.span(1))
            if token and token.type in operators:
                yield token.start_point[0]

    def _missing_members(self) -> Iterator[tuple[int, str]]:
        """Lines such as `f(a.)`, which an editor's closing bracket leaves."""
        operators = "|".join(map(re.escape, self._language.member_operators))
        for line in sorted({point[0] for error in self._errors for point in (error.start_point, error.end_point)}):
            named = re.sub(rf"(?<=[\w)\]?])({operators})(?= *(?:[,;)\]}}]|$))", r"\1_", self.lines[line], count=1)
            if named != self.lines[line]:
                yield line, named

    def _removals(self, error: Node) -> Iterator[Changes]:
        """An error is reported at the unfinished line or just after it; a large one has it among its loose tokens."""
        first = error.start_point[0]
        above = next((line for line in range(first - 1, -1, -1) if self.lines[line].strip()), first)
        loose = [child.end_point[0] for child in reversed(error.children) if not child.child_count]
        for line in dict.fromkeys([first, above, *loose, error.end_point[0]]):
            code = self.lines[line].strip()
            if not code or code.endswith((";", "{", "}")) or code.startswith(self._language.line_comment):
                continue
            if self._grammar.block_opener and not code.endswith(self._grammar.block_opener):
                yield {line: self.lines[line] + self._grammar.block_opener}
            if self._stands_last(line):
                yield {line: self._placeholder(line)}

    def _stands_last(self, line: int) -> bool:
        """Whether the indentation says that the statement ends here."""
        below = next((text for text in islice(self.lines, line + 1, None) if text.strip()), "")
        return indent_of(below) <= indent_of(self.lines[line]) and not below.lstrip().startswith(("{", ")", "]"))

    def _placeholder(self, line: int) -> str:
        return self.lines[line][: indent_of(self.lines[line])] + (self._grammar.placeholder or "")


@cache
def _line_ends(tokens: frozenset[str]) -> re.Pattern[bytes]:
    return re.compile(rf"({'|'.join(map(re.escape, sorted(tokens)))})[ \t]*\n".encode())


def _errors_in(tree: Tree) -> list[Node]:
    """The innermost errors first, then those around them."""
    errors, pending = [], [tree.root_node] if tree.root_node.has_error else []
    while pending:
        node = pending.pop()
        broken = [child for child in node.children if child.has_error]
        if node.is_error or not broken:
            errors.append(node)
        pending += broken
    return errors[::-1]


def _damage(errors: list[Node]) -> int:
    return sum(1 + error.end_point[0] - error.start_point[0] for error in errors)
