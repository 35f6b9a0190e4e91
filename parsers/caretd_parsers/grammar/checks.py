"""What a check of a change may take for certain in a language. The defaults take the least."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto


class Arity(Enum):
    """Which calls the language refuses, as far as the facts show its parameters."""

    UNCHECKED = auto()
    AT_LEAST = auto()  # spare arguments are dropped
    EXACT = auto()


@dataclass(frozen=True, eq=False)
class CheckRules:
    """Patterns are regular expressions, and an empty one matches nothing."""

    covers_new_code: bool = False  # a name may be judged though it never meant anything before
    is_type_checked: bool = False  # before it runs, so that a value has only the members of its type
    refuses_missing_fields: bool = False  # reading one is an error, and gives no null value
    refuses_unused_imports: bool = True  # if they name nothing
    has_whole_grammar: bool = False  # what the parser cannot read is surely wrong
    grammar_gaps: str = ""  # on a line that it cannot read: it may be right after all
    arity: Arity = Arity.UNCHECKED
    lists_receiver: bool = False  # a method's first parameter takes it, whatever its name
    lists_all_builtins: bool = False  # or else a platform may have global names that `global_names` lacks
    global_names: frozenset[str] = frozenset()  # beside `Builtins.names`
    plain_bases: frozenset[str] = frozenset()  # types of libraries that give no members but `plain_members`
    plain_members: frozenset[str] = frozenset()
    library_methods: frozenset[str] = frozenset()  # by which a type may satisfy a library's interface, unannounced
    plain_decorators: frozenset[str] | None = None  # they change no signature and add no member. None for all
    open_file: str = ""  # in a file's text: it may declare more than its facts show
    open_type: str = ""  # in a type's text: the same
    expecting: str = ""  # in the function around a use: its author may mean it to fail
    silencing: str = ""  # on the line of a use or the one above: the same
    export_word: str = ""  # that opens each declaration which other files may import
    misplaced_line: Callable[[str], int | None] | None = None  # finds an error that the grammar lets pass
    compiles: Callable[[str], bool] | None = None  # clears a text that the grammar refuses
