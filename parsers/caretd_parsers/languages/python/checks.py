"""What a check may take for certain in Python."""

from __future__ import annotations

import ast
import warnings

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.checks import Arity, CheckRules

MAX_COMPILED_CHARACTERS = 200_000


def _error_in(text: str) -> Exception | None:
    """By this Python's own parser, which runs nothing. It may be older than the text."""
    if len(text) > MAX_COMPILED_CHARACTERS:
        return ValueError()
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return error
    return None


def _misplaced_line(text: str) -> int | None:
    error = _error_in(text)
    return (error.lineno or 1) - 1 if isinstance(error, IndentationError) else None


CHECKS = CheckRules(
    covers_new_code=True,
    refuses_missing_fields=True,
    has_whole_grammar=True,
    arity=Arity.EXACT,
    lists_receiver=True,
    lists_all_builtins=True,
    global_names=words("""BaseExceptionGroup ExceptionGroup PythonFinalizationError WindowsError _ copyright credits
        display exit frozendict get_ipython help lazy license quit reveal_locals reveal_type sentinel"""),
    plain_bases=words("ABC Exception Generic KeyError Protocol RuntimeError TypeError ValueError object"),
    plain_members=words("add_note args mro register with_traceback"),
    plain_decorators=words("""abstractmethod asynccontextmanager cache classmethod contextmanager dataclass final
        lru_cache override runtime_checkable staticmethod total_ordering"""),
    open_file=r"^(?:\s*def __getattr__\((?!self|cls)|[\w, ]*__getattr__[\w, ]*=|\s*__path__\b"
    r"|from .* import .*__getattr__)|\bglobals\(\)(?!\[[^]]*\](?! *=[^=])|\.get)"
    r"|^ ?\S.*\b(?:locals|vars)\(\)|\bexec\([^,\n]*$|sys\.modules\[__name__",
    open_type=r"__getattr(?:ibute)?__|__init_subclass__|__slots__|__dict__|setattr|\bvars\("
    r"|metaclass=(?![\w.]*ABCMeta)",
    expecting=r"(?:except|[rR]aises\w*|suppress)\b[\s\w.,(]*(?:Import|ModuleNotFound|Name|Attribute|Type)Error"
    r"|except:|hasattr\(|version_info|\bPY[23]",
    silencing=r"#.*(?:type: *ignore|pyright: *ignore|ty: *ignore|F821|pylint: *disable)",
    misplaced_line=_misplaced_line,
    compiles=lambda text: _error_in(text) is None,
)
