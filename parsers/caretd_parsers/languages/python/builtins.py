"""What Python has without an import, and what its collections give."""

import builtins
import sys

from caretd_parsers.grammar.builtins import Builtins, Gives, giving, words
from caretd_parsers.languages.python.known import is_typing

BUILTINS = Builtins(
    names=frozenset(dir(builtins)),
    modules=sys.stdlib_module_names,
    open_types=words("Any object"),
    closed=r"open|json\.dumps|(?:base64|binascii|datetime|decimal|gzip|hashlib|hmac|io|ipaddress|math|os|pathlib|platform|re"
    r"|secrets|shlex|shutil|socket|ssl|struct|subprocess|tarfile|tempfile|textwrap|time|urllib|uuid|zipfile|zlib)\..+",
    transparent=words("Annotated ClassVar Final NotRequired Optional ReadOnly Required Union"),
    is_typing=is_typing,
    wrappers=words("Awaitable Future Task"),
    class_types=words("Type type"),
    function_types=words("Callable"),
    tuple_types=words("Tuple tuple"),
    methods=giving(
        same="copy difference intersection union",
        element="get get_nowait pop popleft result setdefault",
        elements="values",
        keys="keys",
        pairs="items",
    ),
    functions=giving(
        same="copy.copy copy.deepcopy deepcopy dict frozenset iter list replace reversed set sorted tuple",
        key="max min next",
        numbered="enumerate",
    ),
    library_methods=frozenset(name for type in (bytes, dict, int, list, set, str) for name in dir(type)),
    subscripts=("__getitem__",),
    calls=("__call__", "__new__"),
    universal=words("__aenter__ __enter__"),
    iterators=("__iter__", "__aiter__"),
    numbers=(words("int"), words("float")),
    strings=words("bytes str"),
    booleans=words("bool"),
    map_loops=Gives.KEY,
    own_class=words("__class__"),
)
