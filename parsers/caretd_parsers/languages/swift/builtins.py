"""What Swift has without an import, and what its collections give."""

from caretd_parsers.grammar.builtins import Builtins, giving, words

BUILTINS = Builtins(
    infers_results=True,
    names=words(
        "Any Array Bool Data Dictionary Double Error Int Optional Result Self Set String URL Void max min print"
    ),
    modules=words("Foundation Swift SwiftUI UIKit"),
    open_types=words("Any AnyObject"),
    transparent=words("Optional"),
    overloads_operators=True,
    methods=giving(
        same="dropFirst filter prefix reversed sorted",
        element="first get last popLast removeFirst removeLast removeValue value",
        elements="values",
        keys="keys",
        numbered="enumerated",
    ),
    calls=("callAsFunction",),
    constructs="init",
    numbers=(words("Int Int64 UInt"), words("CGFloat Double Float TimeInterval")),
    strings=words("String"),
    booleans=words("Bool"),
    folds=words("reduce"),
)
