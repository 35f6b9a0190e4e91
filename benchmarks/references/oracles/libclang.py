"""What clang takes each name of a C or C++ project for, from the trees that libclang builds."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from ctypes import byref, c_uint
from os.path import relpath
from pathlib import Path

from clang.cindex import Cursor, Diagnostic, File, Index, TranslationUnit, c_object_p, conf

from benchmarks.references.oracles.sampling import Mention

_KINDS = {
    "function": "FUNCTION_DECL FUNCTION_TEMPLATE",
    "method": "CXX_METHOD",
    "type": "STRUCT_DECL UNION_DECL CLASS_DECL CLASS_TEMPLATE ENUM_DECL TYPEDEF_DECL TYPE_ALIAS_DECL",
    "value": "VAR_DECL ENUM_CONSTANT_DECL MACRO_DEFINITION",
    "field": "FIELD_DECL",
}
_KIND_OF = {cursor: kind for kind, cursors in _KINDS.items() for cursor in cursors.split()}
_USES = frozenset({"DECL_REF_EXPR", "MEMBER_REF_EXPR", "MEMBER_REF", "TYPE_REF", "TEMPLATE_REF", "MACRO_INSTANTIATION"})


def mentions_in(root: Path, sources: dict[str, list[str]], flags: Sequence[str]) -> Iterator[Mention]:
    """A name inside a macro's definition is not judged, since each expansion may give it another meaning."""
    index, seen = Index.create(), set[tuple[str, int, int, str]]()
    arguments = [f"-working-directory={root}", *flags]
    for unit in (path for path in sources if path.endswith((".c", ".cc", ".cpp"))):
        tree = index.parse(root / unit, arguments, options=TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
        if errors := [each for each in tree.diagnostics if each.severity >= Diagnostic.Error]:
            print(f"{unit} is left out: {errors[0].spelling}")
            continue
        for top in tree.cursor.get_children():
            if (key := (*_place_of(top, root), top.spelling))[0] in sources and key not in seen:
                seen.add(key)
                yield from filter(None, (_mention(cursor, root, sources) for cursor in top.walk_preorder()))


def _mention(cursor: Cursor, root: Path, sources: dict[str, list[str]]) -> Mention | None:
    kind = cursor.kind.name
    meant = cursor if kind in _KIND_OF else cursor.referenced if kind in _USES else None
    if meant is None or not (name := meant.spelling).isidentifier():
        return None
    path, line, column = _place_of(cursor, root)
    if path not in sources or not (text := sources[path][line]).isascii() or not _is_word_at(text, column, name):
        return None
    return Mention(path, line, column, name, _identity(meant), _KIND_OF.get(kind, ""))


def _is_word_at(text: str, column: int, name: str) -> bool:
    return re.match(r"\w*", text[column:])[0] == name


def _place_of(cursor: Cursor, root: Path) -> tuple[str, int, int]:
    """The bindings' own location would put a macro's argument where the macro's name stands."""
    file, line, column = c_object_p(), c_uint(), c_uint()
    conf.lib.clang_getFileLocation(cursor.location, byref(file), byref(line), byref(column), None)
    return relpath(root / File(file).name, root) if file else "", line.value - 1, column.value - 1


def _identity(declaration: Cursor) -> str:
    """A template's instances are one symbol with it, and so are the two names of `typedef struct a a`."""
    written = Cursor.from_location(declaration.translation_unit, declaration.location)
    if written and written.kind.is_declaration() and written.spelling == declaration.spelling:
        declaration = written
    if declaration.kind.name == "TYPEDEF_DECL":
        tagged = declaration.underlying_typedef_type.get_declaration()
        declaration = tagged if tagged.spelling == declaration.spelling else declaration
    return declaration.get_usr()
