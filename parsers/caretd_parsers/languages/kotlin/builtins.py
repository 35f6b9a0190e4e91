"""What Kotlin has without an import, and what its collections give."""

from dataclasses import replace

from caretd_parsers.grammar.builtins import giving, words
from caretd_parsers.languages.java import builtins as java

BUILTINS = replace(
    java.BUILTINS,
    names=java.BUILTINS.names
    | words("""Any Array ByteArray Char Int List Map MutableList MutableMap MutableSet Nothing Pair Result Sequence
        Set Unit apply check error it lazy let listOf mapOf mutableListOf println repeat require run setOf with"""),
    modules=words("java javax kotlin"),
    open_types=words("Any"),
    class_types=words("Class KClass"),
    tuple_types=words("Pair Triple"),
    overloads_operators=True,
    methods={
        **java.BUILTINS.methods,
        **giving(
            same="asSequence drop filterNot filterNotNull sortedBy take toMutableList toSet",
            element="await find first firstOrNull getOrNull getOrPut getOrThrow last lastOrNull second single value",
            key="key",
            keys="keys",
            pairs="entries",
        ),
    },
    functions=giving(same="checkNotNull requireNotNull", wrapped="arrayOf listOf mutableListOf mutableSetOf setOf"),
    universal=words("Companion also apply copy takeIf takeUnless"),
    calls=("invoke",),
    subscripts=("get",),
    numbers=tuple(
        map(words, ("Byte byte", "Short short", "Int Integer int", "Long long", "Float float", "Double double"))
    ),
    folds=words("fold foldRight forEachIndexed getOrElse mapIndexed onFailure"),
    scoping=words("also let takeIf takeUnless"),
)
