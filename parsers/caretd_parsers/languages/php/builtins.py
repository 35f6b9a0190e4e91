"""What PHP has without an import, and what its collections give."""

from caretd_parsers.grammar.builtins import Builtins, Gives, giving, words

BUILTINS = Builtins(
    names=words("Closure Exception InvalidArgumentException RuntimeException Throwable count is_array sprintf strlen"),
    open_types=words("mixed object"),
    functions=giving(
        same="array_filter array_merge array_reverse array_slice array_unique",
        element="array_pop array_shift current end reset",
        elements="array_values",
    ),
    subscripts=("offsetGet",),
    calls=("__invoke",),
    iterators=("getIterator",),
    strings=words("string"),
    map_loops=Gives.ELEMENT,
)
