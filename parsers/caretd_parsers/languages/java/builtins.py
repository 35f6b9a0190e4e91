"""What Java has without an import, and what its collections give."""

from caretd_parsers.grammar.builtins import Builtins, giving, words

BUILTINS = Builtins(
    names=words("""AutoCloseable Boolean Byte CharSequence Character Class Cloneable Comparable Deprecated Double
        Enum Error Exception Float FunctionalInterface IllegalArgumentException IllegalStateException Integer
        Iterable Long Math Number Object Override Process Record Runnable Runtime RuntimeException Short String
        StringBuilder SuppressWarnings System Thread ThreadLocal Throwable UnsupportedOperationException Void"""),
    modules=words("java javax"),
    class_types=words("Class"),
    function_types=words("BiFunction Callable Function Supplier"),
    consumer_types=words("BiConsumer BiPredicate Consumer Predicate UnaryOperator"),
    methods=giving(
        same="""descendingIterator distinct filter iterator limit listIterator parallelStream reversed skip sorted
            stream subList toList""",
        element="""computeIfAbsent elementAt get getFirst getLast getOrDefault getValue join next orElse orElseGet
            orElseThrow peek peekFirst peekLast poll pollFirst pollLast pop put remove removeFirst removeLast take
            valueAt""",
        elements="values",
        key="getKey",
        keys="keySet",
        pairs="entrySet",
        optional="findAny findFirst max min",
    ),
    functions=giving(
        same="""Arrays.stream Collections.unmodifiableList Collections.unmodifiableMap List.copyOf checkNotNull
            requireNonNull""",
        wrapped="Arrays.asList List.of Optional.of Optional.ofNullable Set.of Stream.of",
    ),
    universal=words("Companion INSTANCE"),  # of Kotlin's objects
    iterators=("iterator",),
    numbers=tuple(
        map(
            words,
            ("byte Byte", "short Short", "char Character", "int Integer", "long Long", "float Float", "double Double"),
        )
    ),
    strings=words("String"),
    booleans=words("Boolean boolean"),
    folds=words("collect exceptionally reduce"),
    common=words("equals getClass hashCode name notify notifyAll ordinal toString valueOf values wait"),
)
