"""Values and types in one small form for all languages. `None` stands for a part that was not understood."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from msgspec import Struct

# Types that languages spell with punctuation. Each is the base of a `Generic`, under a name that no source can have.
LIST, MAP, TUPLE = "[]", "{}", "()"
FUNCTION = "=>"  # its arguments are the parameters, then the result
CLASS_OF = "<class>"
GUARD = "<is>"  # the result of a function that tests whether its argument has a type
ROOT = "::"  # the namespace of `::Name` and `\Name`
RECEIVER = "<this>"  # stands beside a function type, and gives the type of `this` in such a function


class _Form(Struct, frozen=True, array_like=True, cache_hash=True, gc=False, tag_field="form"):
    pass


class Name(_Form, frozen=True, tag=0):
    """A bare identifier."""

    name: str


class Member(_Form, frozen=True, tag=1):
    """`a.b`, `a::b` and `a->b`; also a key in a literal or a pattern, whose base is then the whole."""

    base: Expression | None
    name: str


class Call(_Form, frozen=True, tag=2):
    """Also a construction."""

    callee: Expression | None
    arguments: tuple[Expression | None, ...] = ()


class Index(_Form, frozen=True, tag=3):
    """A subscript, `base[…]`, whose key is not kept."""

    base: Expression | None


class Generic(_Form, frozen=True, tag=4):
    """`A<B>`, as a type or before a call."""

    base: Expression | None
    arguments: tuple[Expression | None, ...]


class Either(_Form, frozen=True, tag=5):
    """A union of types, or the branches of a conditional."""

    options: tuple[Expression | None, ...]


class Typed(_Form, frozen=True, tag=6):
    """A value of a written type: a cast, or a literal that spells its type."""

    type: Expression | None


class Literal(_Form, frozen=True, tag=7):
    """A value of a built-in type, with what it holds. The null value has no type."""

    type: str
    contents: tuple[Expression | None, ...] = ()
    text: str | None = None  # of a short string or symbol with no code in it: as written, without its quotes
    entries: tuple[Labelled, ...] = ()  # of a map: those whose keys are such strings or symbols


class Record(_Form, frozen=True, tag=8):
    """A literal with keys, or a type without a name that lists them."""

    keys: tuple[str, ...]
    values: tuple[Expression | None, ...]


class Operation(_Form, frozen=True, tag=9):
    """Arithmetic, or joining strings."""

    operands: tuple[Expression | None, ...]


class Unwrapped(_Form, frozen=True, tag=10):
    """`await a`, Rust's `a?`, and the `x` of `Some(x)`."""

    value: Expression | None


class Element(_Form, frozen=True, tag=11):
    """What a loop takes from a collection: the only variable, or the one at `position`."""

    collection: Expression | None
    position: int = -1


class Part(_Form, frozen=True, tag=12):
    """What `a, b = whole` puts at `position`."""

    whole: Expression | None
    position: int


class Expected(_Form, frozen=True, tag=13):
    """What `callee` takes at `position`, or under `label`. It gives a literal or a closure its type."""

    callee: Expression | None
    position: int
    label: str = ""


class Returned(_Form, frozen=True, tag=14):
    """What the function around it is declared to return."""


class Passed(_Form, frozen=True, tag=15):
    """What a closure that stands for `callback` is called with, at `position`. Its receiver is at -1."""

    callback: Expression | None
    position: int


class Keyword(_Form, frozen=True, tag=16):
    """The name in `callee(name=value)`."""

    callee: Expression | None
    name: str


class Labelled(_Form, frozen=True, tag=17):
    """An argument that is passed by name. A spread argument has the label `*`."""

    label: str
    value: Expression | None


class TypeOf(_Form, frozen=True, tag=18):
    """The type of a value: `typeof a`, `decltype(a)`."""

    value: Expression | None


class Qualifier(_Form, frozen=True, tag=19):
    """The `a` of `a::b`: a type, a module or a namespace, and never a variable."""

    path: Expression | None


class Required(_Form, frozen=True, tag=20):
    """What `require("module")` gives in the middle of an expression."""

    module: str
    export: str = "default"  # empty for the module itself, which `import("module")` gives


Expression = (
    Name | Member | Call | Index | Generic | Either | Typed | Literal | Record | Operation | Unwrapped | Element | Part
    | Expected | Returned | Passed | Keyword | Labelled | TypeOf | Qualifier | Required
)  # fmt: skip

NULL = Literal("")
CLOSURE = Literal(FUNCTION)
SPREAD = Labelled("*", None)


def built_in(name: str, *arguments: Expression | None) -> Generic:
    return Generic(Name(name), arguments)


def last_name(expression: Expression | None) -> str:
    """The name that says most about it: `b` in `a.b`, `a.b()`, `a.b[0]` and `a.b<C>`."""
    if type(expression) is Name or type(expression) is Member:  # most are, and every call is asked about
        return expression.name
    while isinstance(expression, Call | Index | Generic | Unwrapped):
        if isinstance(expression, Unwrapped):
            expression = expression.value
        else:
            expression = expression.callee if isinstance(expression, Call) else expression.base
    if isinstance(expression, Required):
        return expression.module.rpartition(".")[2]
    return expression.name if isinstance(expression, Name | Member) else ""


def labelled_text(call: Expression | None, label: str) -> str:
    """The string that a call is passed under this label, if any."""
    for argument in call.arguments if isinstance(call, Call) else ():
        if isinstance(argument, Labelled) and argument.label == label and isinstance(argument.value, Literal):
            return argument.value.text or ""
    return ""


def named_by(expression: Expression | None) -> Expression | None:
    """Without the arguments and type arguments that follow a name."""
    expression = expression.callee if isinstance(expression, Call) else expression
    return expression.base if isinstance(expression, Generic) else expression


def path_of(expression: Expression | None) -> tuple[str, ...]:
    """`a.b.C<D>` gives a, b and C. What is no chain of names gives nothing."""
    if isinstance(expression, Generic):
        return path_of(expression.base)
    if isinstance(expression, Member):
        outer = path_of(expression.base)
        return (*outer, expression.name) if outer else ()
    return (expression.name,) if isinstance(expression, Name) else ()


def spelt(expression: Expression | None) -> str:
    """A chain of names and of calls without arguments, such as `a.b().c`. Anything else gives nothing."""
    if isinstance(expression, Member):
        return f"{base}.{expression.name}" if (base := spelt(expression.base)) else ""
    if isinstance(expression, Call):
        return f"{callee}()" if not expression.arguments and (callee := spelt(expression.callee)) else ""
    return expression.name if isinstance(expression, Name) else ""


def chain_of(names: Iterable[str]) -> Expression | None:
    chain: Expression | None = None
    for name in names:
        chain = Member(chain, name) if chain else Name(name)
    return chain


def names_in(type: Expression | None) -> Iterator[str]:
    """Every name in a written type."""
    if isinstance(type, Name | Member):
        yield type.name
    if isinstance(type, Member | Generic):
        yield from names_in(type.base)
    for part in type.arguments if isinstance(type, Generic) else type.options if isinstance(type, Either) else ():
        yield from names_in(part)
