"""What a language's built-in types and functions do to the values that pass through them."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto


class Gives(Enum):
    """What a built-in method gives of its receiver, or a built-in function of its first argument."""

    SAME = auto()
    ELEMENT = auto()  # of a map, a value
    ELEMENTS = auto()
    KEY = auto()
    KEYS = auto()
    PAIRS = auto()
    NUMBERED = auto()  # pairs of a number and an element
    OPTIONAL = auto()  # an element, in a wrapper that must be opened first
    WRAPPED = auto()  # the whole, in such a wrapper
    INSTANCE = auto()  # of the type that is named


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def giving(**names: str) -> dict[str, Gives]:
    """`giving(element="pop get")`"""
    return {name: Gives[gives.upper()] for gives, listed in names.items() for name in listed.split()}


@dataclass(frozen=True, eq=False)
class Builtins:
    """One language's table of built-in names."""

    names: frozenset[str] = frozenset()  # those that need no import
    modules: frozenset[str] = frozenset()  # the first word of each module of the standard library
    open_types: frozenset[str] = frozenset()  # they say nothing of a value, as `Any`
    closed: str = ""  # a regular expression for the types and paths that never lead to a value of the workspace
    transparent: frozenset[str] = frozenset()  # their members are those of their first argument, as `Box<T>`
    is_typing: Callable[[str], object] = bool  # whether an import's path can lead to one of those
    wrappers: frozenset[str] = frozenset()  # `await` or `?` opens them
    class_types: frozenset[str] = frozenset()  # `Class<T>`
    function_types: frozenset[str] = frozenset()  # their arguments are the parameters, then the result
    consumer_types: frozenset[str] = frozenset()  # their arguments are the parameters alone
    tuple_types: frozenset[str] = frozenset()
    methods: Mapping[str, Gives] = field(default_factory=dict)  # of collections and wrappers
    functions: Mapping[str, Gives] = field(default_factory=dict)  # by their last name or two: `sorted`, `Box.new`
    list_makers: frozenset[str] = frozenset()  # methods and functions that give a list, if nothing says of what
    folds: frozenset[str] = frozenset()  # methods whose closure takes something other than an element
    scoping: frozenset[str] = frozenset()  # methods of every value that pass it to their closure, as `let`
    common: frozenset[str] = frozenset()  # other members that every value has
    library_methods: frozenset[str] = frozenset()  # of its strings and collections, whatever they give
    universal: frozenset[str] = frozenset()  # methods of every value that give it back, as `clone`
    subscripts: tuple[str, ...] = ()  # the members that `a[b]` calls
    forwards: str = ""  # the method that gives the value whose members a smart pointer passes on
    calls: tuple[str, ...] = ()  # the members that `a()` calls
    iterators: tuple[str, ...] = ()  # the members that a loop calls
    sequences: frozenset[str] = frozenset()  # types whose arguments are what a loop's variables take, in order
    constructs: str = ""  # the member of every class that makes an instance, as Ruby's `new`
    factories: frozenset[str] = frozenset()  # they give an instance of their class, though it may not declare them
    own_class: frozenset[str] = frozenset()  # members that give an instance's class
    numbers: tuple[frozenset[str], ...] = ()  # the spellings of each numeric type. One converts to those after it
    infers_results: bool = False  # a library's generic function may give whatever type its place calls for
    indexes_pointers: bool = False  # `p[i]` has the type that `p` is declared with
    converts_freely: bool = False  # an argument may become any type, by a constructor or an operator
    overloads_operators: bool = False  # `a + "b"` is a string only if `a` is one
    strings: frozenset[str] = frozenset()
    booleans: frozenset[str] = frozenset()
    map_loops: Gives = Gives.SAME  # what one loop variable takes of a map; SAME stands for its entries
    loop_keys_first: bool = False  # one variable takes a collection's keys, and two take keys and values

    def is_closed(self, path: str) -> bool:
        return bool(path and re.fullmatch(self.closed, path))

    def has(self, name: str) -> bool:
        return name in self.names or name in self.modules or name in self.functions
