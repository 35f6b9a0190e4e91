"""What C has without an import, and what its collections give."""

from caretd_parsers.grammar.builtins import Builtins, words

BUILTINS = Builtins(
    indexes_pointers=True,
    names=words("""FILE abort assert calloc errno exit fprintf free malloc memcmp memcpy memmove memset printf
        realloc snprintf stderr stdout strcmp strlen"""),
    numbers=(words("char"), words("int long short size_t unsigned"), words("float"), words("double")),
    booleans=words("bool"),
)
