"""What C++ has without an import, and what its collections give."""

from dataclasses import replace

from caretd_parsers.grammar.builtins import giving, words
from caretd_parsers.languages.c import builtins as c

BUILTINS = replace(
    c.BUILTINS,
    modules=words("std"),
    wrappers=words("iterator optional reference_wrapper shared_ptr unique_ptr weak_ptr"),
    tuple_types=words("pair tuple"),
    overloads_operators=True,
    methods=giving(
        element="at back front get lock release second top value", key="first", optional="begin end find rbegin"
    ),
    functions=giving(same="forward move", instance="dynamic_pointer_cast make_shared make_unique static_pointer_cast"),
    calls=("operator()",),
    forwards="operator->",
    subscripts=("operator[]",),
    numbers=c.BUILTINS.numbers[1:],
    converts_freely=True,
    strings=words("char string string_view"),  # a pointer is read as what it points to
)
