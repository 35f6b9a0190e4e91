"""What a check may take for certain in Java."""

from caretd_parsers.grammar.builtins import words
from caretd_parsers.grammar.checks import Arity, CheckRules

CHECKS = CheckRules(
    covers_new_code=True,
    is_type_checked=True,
    refuses_missing_fields=True,
    has_whole_grammar=True,
    grammar_gaps=r"\bimport module\b|\b(?:super|this)\s*\(|\bcase\b.*\b(?:_|final)\b|@.*\.\.\.",
    arity=Arity.EXACT,
    global_names=words("Appendable ClassLoader Compiler IO Module Package Readable StackTraceElement StringBuffer"),
    plain_bases=words("AutoCloseable Cloneable Closeable Comparable Object Runnable Serializable"),
    plain_members=words("class clone close compareTo finalize getDeclaringClass length run super this"),
    open_file=r"\blombok\b",
)
