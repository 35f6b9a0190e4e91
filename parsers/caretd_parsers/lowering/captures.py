"""The matches of a language's queries, merged into one event for each construct.

Each pattern has exactly one *construct* capture, on the whole node, and may have *parts*. Other captures, such as
those that only feed a predicate, are ignored.

Constructs that declare, all with @name:
    @class @interface @enum @alias @extension @namespace @heading @constant
    @function     a METHOD inside a type, or when it has an @owner
    @variable     a FIELD inside a type
    @method @constructor @property @field    only inside another symbol, or with an @owner
    @attribute    `self.x = v` anywhere in a method: a field of the enclosing type. In `self.x, y = v`, @whole is `v`
  Inside a function, @variable, @constant and @function give bindings, and only types give symbols.
  Parts: @body (the header ends where it starts) or @header (it ends where this does), @type, @value, @owner,
  @base (many), and the marks @static, @private.

Constructs that bind, with @name and perhaps @type and @value:
    @local @element @receiver
    @assigned         the name is declared elsewhere
    @parameter        of the innermost function, and listed in its symbol. Marks: @optional, @variadic, and @promoted
                      for one that is a field too. @label is what a caller writes before it. A method's first is
                      its receiver if it is named so, unless it is marked @static
    @type_parameter   of the innermost symbol; @type is the bound
  A @name that is one of `Grammar.tuple_patterns` or `record_patterns` is taken apart. An @extent is its scope.
  Marks: @hoisted is visible above its name too, though not in its own value; @outlasting belongs to the function, not
  to the block; @reassigns assigns a variable of an enclosing scope, if there is one; and @tested, which is on a
  condition, holds only where that is true.

Other constructs:
    @closure      a function without a name; marked @detached, it has a `this` of its own
    @scope        a block that ends its locals
    @outer        a name that this function assigns without declaring it, as after Python's `global`
    @ignore       nothing inside it is declared or bound, as in a function type
    @shadow       a name that no symbol or binding stands for, and so is no use of one inside its @extent
    @narrowed     a branch in which @name has the @type, as in a type switch
    @test         a condition that says so, by a @type or by calling a @guard. An import hides its @builtin
    @returned     the value of a return statement
    @decorator    an annotation before, or at the start of, a declaration
    @package
    @import       with @module, @name, @alias and the mark @star; or as `Grammar.read_imports` reads it

Matches with the same @name node are merged, and the later pattern decides the construct. So a query can state the
general case first and then the exceptions, or add parts with a pattern of their own. The same holds for one @closure.
"""

from __future__ import annotations

from functools import cache
from operator import itemgetter
from typing import TYPE_CHECKING

from caretd_parsers.grammar.trees import find_matches
from caretd_parsers.model.facts import Kind

if TYPE_CHECKING:
    from caretd_parsers.grammar.grammar import Grammar
    from caretd_parsers.grammar.trees import Captures, Node, Tree

    Event = tuple[int, int, int, str, Node, Captures]  # three keys for sorting, the construct, its node and its parts

KINDS = {kind.value: kind for kind in Kind if kind not in (Kind.ROUTE, Kind.TEMPLATE)}
_NAMED = frozenset({*KINDS, "local", "element", "receiver", "assigned", "attribute", "parameter", "type_parameter"})
_UNNAMED = "closure scope outer ignore shadow narrowed test returned decorator package import"
CONSTRUCTS = _NAMED | frozenset(_UNNAMED.split())


def events_in(grammar: Grammar, tree: Tree) -> list[Event]:
    """In the order of the source, outer before inner."""
    constructs, rewrite = _constructs_of(grammar), grammar.rewrite
    merged: dict[object, tuple[int, str, Captures]] = {}
    for pattern, captures in find_matches(grammar, tree):
        construct = constructs.get(pattern)
        if construct is None:
            construct = constructs[pattern] = next(name for name in captures if name in CONSTRUCTS)
        if construct in _NAMED:
            if rewrite:
                if (rewritten := rewrite(construct, captures)) is None:
                    continue
                construct = rewritten[0]
                captures[construct] = [rewritten[1]]
            key: object = captures["name"][0].start_byte
        else:
            key = (construct, captures[construct][0].id, len(merged) if construct == "import" else 0)
        match = pattern, construct, captures
        merged[key] = _merge(merged[key], match) if key in merged else match
    events = []
    imports = {captures[construct][0] for _, construct, captures in merged.values() if construct == "import"}
    for key, (_, construct, captures) in merged.items():
        node = captures[construct][0]
        if construct == "variable" and node in imports and captures["name"][0].is_named:
            continue  # `const a = require("a")` declares nothing of its own
        start, end = node.byte_range
        order = key if isinstance(key, int) else start if construct in ("import", "returned") else end
        events.append((start, -end, order, construct, node, captures))
    events.sort(key=itemgetter(0, 1, 2))
    return events


def first(captures: Captures, part: str) -> Node | None:
    return captures[part][0] if part in captures else None


@cache
def _constructs_of(grammar: Grammar) -> dict[int, str]:
    """The construct of each pattern, filled in as the patterns first match."""
    return {}


def _merge(one: tuple[int, str, Captures], other: tuple[int, str, Captures]) -> tuple[int, str, Captures]:
    (_, _, earlier), (pattern, construct, later) = (one, other) if one[0] < other[0] else (other, one)
    merged = earlier | later
    if "base" in earlier and "base" in later:
        merged["base"] = earlier["base"] + later["base"]
    return pattern, construct, merged
