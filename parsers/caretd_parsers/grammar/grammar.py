"""How the engine reads a language: data first, and a few hooks for what a query cannot say."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from caretd_parsers.grammar.trees import TreeSitterGrammar

if TYPE_CHECKING:
    from caretd_parsers.grammar.declaration import Declaration
    from caretd_parsers.grammar.reader import Reader, Rule
    from caretd_parsers.grammar.trees import Captures, Node
    from caretd_parsers.model.bindings import Binding
    from caretd_parsers.model.expressions import Expression

ImportedName = tuple[str, str, str]  # the module, name and alias of an `Import`


class PatternName(NamedTuple):
    """A name in a pattern, and the part of the value that it takes."""

    name: Node
    value: Expression | None


@dataclass(frozen=True, eq=False)
class Grammar(TreeSitterGrammar):
    """One language's rules for lowering a syntax tree to facts."""

    rules: Mapping[str, Rule] = field(default_factory=dict)  # how each type of node reads as an expression or a type
    contextual: frozenset[str] = frozenset()  # node types that take their type from where they stand, as closures do
    overloads: bool = False  # arguments choose among functions of one name, by their types

    # Words in a declaration's header, before its name.
    static_words: frozenset[str] = frozenset({"static"})
    private_words: frozenset[str] = frozenset({"private"})

    constructor_names: frozenset[str] = frozenset()
    inferred_types: frozenset[str] = frozenset()  # stand where a type would, and name none: `var`, `auto`

    # Node types that bind several names at once: by position, and by member name.
    tuple_patterns: frozenset[str] = frozenset()
    record_patterns: frozenset[str] = frozenset()

    # Enough of the lexical rules to find comments and unclosed brackets without a tree.
    block_comment: tuple[str, str] | None = ("/*", "*/")
    quotes: tuple[str, ...] = ('"', "'")  # of strings that end with their line
    long_quotes: tuple[str, ...] = ()
    other_literals: str = ""  # a regular expression for whatever else may hold a lone bracket or quote
    placeholder: str | None = ""  # a statement to put in place of a broken one; None if nothing should be repaired
    missing_member: str = "_"  # completes `a.` so that it can stand as a statement
    terminator: str = ""  # what must follow a statement
    block_opener: str = ""  # what ends a header, where indentation makes the blocks
    # Where words end blocks: regular expressions for the lines that open one, each with the text that would close it,
    # and one for the lines that end or continue a block.
    keyword_blocks: tuple[tuple[str, str], ...] = ()
    block_ends: str = ""
    plain_header: str = ""  # opens such a block in place of a header that is being retyped

    is_spliced: bool = True  # a declaration reads alike whatever stands around it, so an edit can be parsed alone
    prologue: str = ""  # the line without which a declaration is no code
    reads_by_imports: bool = False  # some rules ask `Reader.origin_of`, so an import changes other lines' facts
    nests_packages: bool = False  # a further @package lies inside the one before
    unnamed_blocks: bool = False  # braces that belong to no symbol may hold declarations: `extern "C" {`
    section_labels: str = ""  # a regular expression for lines that govern the declarations below them: `private:`

    mask: Callable[[bytes], bytes] | None = None  # blanks what the grammar cannot read; every byte keeps its place
    # Completes the captures of a match that has a @name, and gives its construct and node; None drops it.
    rewrite: Callable[[str, Captures], tuple[str, Node] | None] | None = None
    read_pattern: Callable[[Reader, Node, Expression | None], Iterable[PatternName]] | None = None  # see `patterns`
    read_imports: Callable[[Captures], Iterable[ImportedName]] | None = None  # replaces the default reading
    docstring: Callable[[Node], Node | None] | None = None  # finds the documentation inside a @body
    refine: Callable[[Declaration], None] | None = None  # has the last word on each symbol
    refine_binding: Callable[[Reader, Binding, Captures], Binding] | None = None  # and on a local; no name drops it
    prepare: Callable[[str], str] | None = None  # rewrites, line for line, what the grammar would misread
    mend: Callable[[Node], dict[int, str]] | None = None  # given a misread tree, what to add at the ends of lines
