"""What JavaScript has without an import, and what its collections give."""

from caretd_parsers.grammar.builtins import Builtins, giving, words

BUILTINS = Builtins(
    names=words("""Array ArrayBuffer BigInt Blob Boolean Buffer Date Element Error Event Function Infinity Iterable
        Iterator JSON Map Math NaN Node Number Object Omit Partial Pick Promise Proxy Readonly Record Reflect RegExp
        Request Required Response Set String Symbol TypeError URL WeakMap WeakSet arguments clearInterval
        clearTimeout console describe document expect exports fetch globalThis isFinite isNaN it module navigator
        parseFloat parseInt performance process require self setInterval setTimeout test window"""),
    open_types=words("InstanceType Object ReturnType any object unknown"),
    closed=r"(?:Abort|HTML|Media|SVG|WebGL)\w+|\w+\dArray|Document|Element|Request|Response|URL",
    transparent=words("Awaited NonNullable Omit Partial Pick Readonly Required"),
    wrappers=words("Promise PromiseLike"),
    methods=giving(
        same="catch concat filter finally reverse slice sort splice toReversed toSorted",
        element="at deref find findLast get pop shift",
        elements="values",
        keys="keys",
        pairs="entries",
    ),
    functions=giving(
        same="Array.from Object.freeze Set structuredClone",
        elements="Object.values",
        pairs="Object.entries",
    ),
    list_makers=words("Array.from Object.entries Object.keys Object.values flat flatMap map split"),
    library_methods=words("""add concat delete entries every filter find forEach get has includes indexOf join keys map
        push reduce replace set slice some sort split trim values"""),
    numbers=(words("number"),),
    strings=words("string"),
    booleans=words("boolean"),
    folds=words("catch reduce reduceRight"),
    common=words("apply bind call constructor hasOwnProperty toString"),
    factories=words("prototype"),
)
