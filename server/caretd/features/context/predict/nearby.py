"""The words around the cursor. Its own line is blank in the document."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from itertools import takewhile

from caretd.features.context.situation import Situation
from caretd_index.indexing.usage import calls_between
from caretd_index.semantics.facade import Semantics
from caretd_index.text.terms import IDENTIFIER, parts_of
from caretd_parsers.model.bindings import Binding, Origin
from caretd_parsers.model.expressions import Expression, Member, named_by
from caretd_parsers.model.facts import CALLABLE_KINDS
from caretd_parsers.model.occurrences import Role

_FUNCTION_REACH = 60
_FILE_REACH = 70
_MAX_COMMENT_LENGTH = 6
_MAX_TOPIC_WORDS = 80


class NearbyCode:
    """The identifiers, calls and locals near the cursor."""

    def __init__(self, situation: Situation, semantics: Semantics, indent: int) -> None:
        self.site, self.document, self.line = situation.site, situation.document, situation.position.line
        self.semantics, self.indent = semantics, indent
        self.keywords = self.document.language.keywords if self.document.language else frozenset[str]()
        self._comment_openers = (self.document.language.line_comment if self.document.language else "#", "*", "/*")
        enclosing = situation.enclosing
        self.function = enclosing if enclosing and enclosing.symbol.kind in CALLABLE_KINDS else None
        start, end = (enclosing.symbol.start, enclosing.symbol.end) if enclosing else (0, self.document.line_count)
        self._start, self._end = max(start, self.line - _FUNCTION_REACH), min(end, self.line + _FUNCTION_REACH)

    def is_comment(self, stripped: str) -> bool:
        return stripped.startswith(self._comment_openers)

    @cached_property
    def imported_paths(self) -> list[str]:
        return sorted(self.semantics.imported_paths(self.document))

    @cached_property
    def above(self) -> dict[str, int]:
        """For each identifier above the cursor in its function, how many lines away it last stands."""
        return self._distances(range(self._start, self.line))

    @cached_property
    def below(self) -> dict[str, int]:
        return self._distances(range(self._end - 1, self.line, -1))

    @cached_property
    def called_on(self) -> Counter[Expression]:
        """How often nearby code calls a method on each receiver."""
        rows, unpacked = (
            calls_between(self.document, self.line - _FILE_REACH, self.line + _FILE_REACH),
            self.document.facts.occurrences.unpacked,
        )
        named = (named_by(unpacked(row).expression) for row in rows.tolist())
        return Counter(each.base for each in named if isinstance(each, Member) and each.base)

    @cached_property
    def nearby_words(self) -> set[str]:
        before = self.document.lines(self.line - _FILE_REACH, self.line)
        after = self.document.lines(self.line + 1, self.line + _FILE_REACH)
        return set(IDENTIFIER.findall("\n".join([*before, *after])))

    @cached_property
    def known(self) -> set[str]:
        """Identifiers that this file is seen to use."""
        facts = self.document.facts
        return {
            *self.nearby_words,
            *self.keywords,
            *(statement.alias for statement in facts.imports),
            *(symbol.name for symbol in facts.symbols),
        }

    @cached_property
    def in_scope(self) -> set[str]:
        """The file's imports and symbols, the locals, and what the function has named already."""
        facts, language = self.document.facts, self.document.language
        return {
            *self.above,
            *self.keywords,
            *(language.self_names if language else ()),
            *(binding.name for binding in self.locals),
            *(statement.alias for statement in facts.imports),
            *(symbol.name for symbol in facts.symbols),
        }

    @cached_property
    def called(self) -> set[str]:
        """Names that this file already calls or uses as types."""
        return self.document.called_names

    @cached_property
    def locals(self) -> list[Binding]:
        return [binding for binding in self.semantics.locals_at(self.site) if binding.line != self.line]

    @cached_property
    def unused_locals(self) -> set[str]:
        return {
            binding.name
            for binding in self.locals
            if binding.origin is not Origin.RECEIVER
            and self.above.get(binding.name) == self.line - binding.line
            and binding.name not in self.below
        }

    @cached_property
    def unused_imports(self) -> dict[str, None]:
        """In the file's order."""
        imports = self.document.facts.imports
        importing = {line for statement in imports for line in range(statement.start, statement.end)}
        aliases = {s.alias: s.start for s in imports if s.module and s.alias.isidentifier()}
        uncalled = ((alias, line) for alias, line in aliases.items() if alias not in self.called)
        end = self.document.line_count
        return {
            alias: None
            for alias, line in uncalled  # a use mostly comes soon after its import, so the search starts there
            if not any(self._stands_in(alias, *span, importing) for span in ((line, end), (0, line)))
        }

    @cached_property
    def undefined(self) -> set[str]:
        """Variables that the lines below use and nothing declares: the next statement probably does."""
        facts = self.document.facts
        rows = facts.occurrences.between(self.line + 1, min(self._end, self.line + 25))
        read = self.document.names_of(rows[(rows["size"] == 0) & (rows["role"] == Role.READ)])
        declared = {b.name for b in facts.bindings.between(self._start, self._end) if b.line != self.line}
        declared.update(statement.alias for statement in facts.imports)
        free = {name for name in read if not name[0].isupper()} - declared - self.keywords
        return {name for name in free if name not in self.above and not self.document.named(name)}

    @cached_property
    def word_weights(self) -> dict[str, float]:
        """The parts of nearby identifiers, from 1 on the next line down toward 0."""
        weights: dict[str, float] = {}
        for distances in (self.above, self.below):
            for identifier, distance in distances.items():
                if identifier not in self.keywords:
                    for part in parts_of(identifier):
                        weights[part] = max(weights.get(part, 0), 4 / (3 + distance))
        return weights

    @cached_property
    def intent(self) -> set[str]:
        """The parts of the words that say what is meant: in the comment over the cursor, and in the function's doc."""
        above = map(str.strip, reversed(self.document.lines(self.line - _MAX_COMMENT_LENGTH, self.line)))
        prose = [*takewhile(self.is_comment, above), self.function.symbol.doc if self.function else ""]
        return {part for word in IDENTIFIER.findall(" ".join(prose)) for part in parts_of(word)}

    @cached_property
    def subject(self) -> set[str]:
        """The parts of the names of the class and the file. Those of a test tell what it is about."""
        symbol = self.function.symbol if self.function else None
        holder = symbol and (symbol.owner or symbol.qualified_name.rpartition(".")[0])
        stem = self.document.path.rpartition("/")[2].rpartition(".")[0]
        return {part for word in IDENTIFIER.findall(f"{holder or ''} {stem}") for part in parts_of(word)}

    @cached_property
    def topic(self) -> dict[str, float]:
        """All the parts of words that tell what the code here is about, each from 0 to 1."""
        named = parts_of(self.function.symbol.name) if self.function else ()
        topic = dict.fromkeys(sorted(self.subject), 0.5)
        for part, weight in [*self.word_weights.items(), *((part, 1.0) for part in [*named, *sorted(self.intent)])]:
            topic[part] = max(topic.get(part, 0), weight)
        return dict(sorted(topic.items(), key=lambda entry: -entry[1])[:_MAX_TOPIC_WORDS])

    def _distances(self, lines: range) -> dict[str, int]:
        """`lines` run toward the cursor."""
        return {word: abs(at - self.line) for at in lines for word in IDENTIFIER.findall(self.document.line(at))}

    def _stands_in(self, name: str, line: int, end: int, skipped: set[int]) -> bool:
        """Whether it stands alone in the code from `line` to `end`."""
        text, offset, limit = self.document.text, self.document.offset(line), self.document.offset(end)
        while (found := text.find(name, offset + 1, limit)) >= 0:
            line += text.count("\n", offset, found)
            offset = found
            touching = text[found - 1] + text[found + len(name) : found + len(name) + 1]
            is_alone = not any(c.isalnum() or c == "_" for c in touching) and touching[0] != "."
            if is_alone and line not in skipped and not self.is_comment(self.document.line(line).lstrip()):
                return True
        return False
