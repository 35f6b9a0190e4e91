"""What C# has without an import, and what its collections give."""

from caretd_parsers.grammar.builtins import Builtins, giving, words

BUILTINS = Builtins(
    names=words("""Action Array Console DateTime Dictionary Exception Func Guid HashSet IDisposable IEnumerable List
        Math Object String Task TimeSpan Type nameof"""),
    modules=words("Microsoft System"),
    open_types=words("dynamic"),
    transparent=words("Nullable"),
    wrappers=words("Task ValueTask"),
    function_types=words("Func"),
    consumer_types=words("Action Predicate"),
    methods=giving(
        same="""AsEnumerable Concat ConfigureAwait Distinct OrderBy OrderByDescending Reverse Skip Take ThenBy
            ToArray ToList Where""",
        element="""Dequeue ElementAt Find First FirstOrDefault GetOrAdd GetValueOrDefault Last LastOrDefault Peek
            Pop Result Single SingleOrDefault Value""",
        elements="Values",
        key="Key",
        keys="Keys",
    ),
    constructs="new",  # as in `Pot pot = new(2)`
    subscripts=("this",),
    iterators=("GetEnumerator",),
    numbers=tuple(
        map(words, ("byte", "short", "char", "int Int32", "long Int64", "float", "double Double", "decimal"))
    ),
    strings=words("String string"),
    booleans=words("Boolean bool"),
    folds=words("Aggregate"),
    common=words("Equals GetHashCode GetType ToString"),
)
