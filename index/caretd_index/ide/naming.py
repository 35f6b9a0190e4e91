"""From a name, as a person or a model writes it, to the symbols that it may mean."""

from __future__ import annotations

import difflib
import heapq
import re
from posixpath import basename

from caretd_index.frameworks.application import Application
from caretd_index.indexing.document import Definition, Document, keyed
from caretd_index.indexing.occurrences import lines_with
from caretd_index.indexing.purposes import is_test
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.references.targets import LibraryName, Target
from caretd_index.semantics.facade import Semantics
from caretd_index.semantics.values import Instance, Site
from caretd_parsers.model.bindings import Origin
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind

_SEPARATOR = re.compile(r"\.|::|(?<=\w)[#:]|->|\\")
_IN_A_FILE = re.compile(r"(.+\.\w+):(?!:)(.+)")
_MAX_SUGGESTIONS = 5
_MAX_IMPORTERS = 20


def targets_named(semantics: Semantics, name: str) -> list[Target]:
    """The workspace's symbols, the most prominent first; or else a parameter, or a name from a library."""
    found, implied = definitions_named(semantics, name), Application(semantics).named(name)
    if code := [definition for definition in found if definition.symbol.kind not in (Kind.HEADING, Kind.KEY)]:
        unlike = (each for each in implied if each.symbol.kind is not Kind.ROUTE)  # a view's URL often has its name
        return [*dict.fromkeys(map(semantics.canonical, [*code, *unlike]))]
    if implied:
        return [*implied]
    *outer, last = path = _words_of(name)
    for function in definitions_named(semantics, ".".join(outer)) if outer else ():
        document, symbol = function.document, function.symbol
        bindings = (b for b in document.facts.bindings.by_name()[last] if symbol.start <= b.line < symbol.end)
        for binding in (binding for binding in bindings if binding.origin is Origin.PARAMETER):
            if local := semantics.local_at(Site(document, binding.line, binding.column), last):
                return [local]
    is_foreign = all(word.isidentifier() for word in path) and _importers(semantics.snapshot, path[0])
    return [LibraryName(tuple(path))] if is_foreign and not _is_own(semantics, path) else [*found]


def definitions_named(semantics: Semantics, name: str) -> list[Definition]:
    """`total`, `Invoice.total`, `bill.total` or `bill.py:total`. A member may be an inherited one."""
    name = name.strip().removesuffix("()")
    if in_a_file := _IN_A_FILE.fullmatch(name):
        path = in_a_file[1].removeprefix("./").replace("\\", "/")
        inside = [d for d in definitions_named(semantics, in_a_file[2]) if f"/{d.document.path}".endswith(f"/{path}")]
        if inside:
            return [definition for definition in inside if definition.document.path == path] or inside
    *qualifiers, last = _words_of(name)
    found = [d for d in semantics.definitions(last) if all(word in _qualifiers_of(d) for word in qualifiers)]
    if qualifiers:  # `Invoice.total` is not `total` in `Invoice.py`, where there is one of each
        found = [d for d in found if d.symbol.qualified_name.split(".")[-2:-1] == qualifiers[-1:]] or found
    if qualifiers and not found:
        types = (d for d in definitions_named(semantics, ".".join(qualifiers)) if d.symbol.kind in TYPE_KINDS)
        found = [member.definition for type in types for member in semantics.member(Instance(type), last)]
    found = found or list(semantics.definitions(name)) or _keys_named(semantics, name)
    own = [d for d in found if d.symbol.kind is not Kind.EXTENSION and not _repeats_its_class(d)]
    return sorted(own or found, key=prominence)


def _keys_named(semantics: Semantics, name: str) -> list[Definition]:
    """`test` or `scripts.test` in settings, where one key may hold dots itself; or a selector, as `.total`."""
    words = name.lstrip(".#").split(".")
    found = (d for at in range(len(words)) for d in semantics.definitions(keyed(".".join(words[at:]))))
    return [d for d in found if f".{d.symbol.qualified_name}".endswith("." + ".".join(words))]


def library_definitions(semantics: Semantics, name: LibraryName) -> list[Definition]:
    """Where the library is installed, and as far as its files are loaded."""
    snapshot, first = semantics.snapshot, name.path[0]
    one_of_each = {document.language: document for document in sorted(snapshot.documents(), key=lambda d: d.path)}
    for importer in [*_importers(snapshot, first), *filter(lambda document: document.language, one_of_each.values())]:
        modules = [s.module for s in importer.facts.imports if s.name == first and s.module]
        wholes = [(s.module, *name.path[1:]) for s in importer.facts.imports if s.alias == first and not s.name]
        for path in [name.path, *((module, *name.path) for module in modules), *wholes]:
            if found := [entity for entity in semantics.entities_at(importer, path) if isinstance(entity, Definition)]:
                return found
    return []


def suggestions(semantics: Semantics, name: str) -> list[str]:
    """Names that do exist, the likeliest first."""
    *qualifiers, last = _words_of(name.rpartition(":")[2] if _IN_A_FILE.fullmatch(name) else name)
    wanted = last.lower().replace("_", "")
    alike: dict[str, list[str]] = {}
    for other in semantics.snapshot.names():
        plain = other.lower().replace("_", "")
        if abs(len(plain) - len(wanted)) <= 3 and (plain[:1] == wanted[:1] or plain[-2:] == wanted[-2:]):
            alike.setdefault(plain, []).append(other)
    close = difflib.get_close_matches(wanted, alike, _MAX_SUGGESTIONS, 0.75)
    found = [
        d
        for plain in close
        for other in sorted(alike[plain])
        for d in sorted(semantics.definitions(other), key=prominence)
    ]
    found.sort(key=lambda definition: not set(qualifiers) <= set(_qualifiers_of(definition)))
    return list(dict.fromkeys(definition.symbol.qualified_name for definition in found))[:_MAX_SUGGESTIONS]


def matching_symbols(snapshot: Snapshot, query: str, limit: int) -> list[Definition]:
    """Symbols whose name holds the query's letters in order: exact names first, then prefixes, then substrings."""
    wanted = _words_of(query)[-1].lower()
    in_order = re.compile("".join(f"[^{re.escape(letter)}]*+{re.escape(letter)}" for letter in wanted), re.IGNORECASE)

    def closeness(name: str) -> tuple[bool, bool, int, str]:
        return not name.lower().startswith(wanted), wanted not in name.lower(), len(name), name

    names = heapq.nsmallest(limit, filter(in_order.match, snapshot.names()), key=closeness)
    return [definition for name in names for definition in sorted(snapshot.definitions(name), key=prominence)][:limit]


def similar_paths(snapshot: Snapshot, path: str) -> list[str]:
    """Files that do exist: those of that name in other folders, those inside it, or else those of a like name."""
    name, paths = basename(path.rstrip("/")).lower(), sorted(document.path for document in snapshot.documents())
    names = difflib.get_close_matches(name, {basename(each).lower() for each in paths}, _MAX_SUGGESTIONS, 0.7)
    inside = [each for each in paths if each.startswith(f"{path.rstrip('/')}/")]
    alike = [each for each in paths if basename(each).lower() in ([name] if name in names else names)]
    return (inside or sorted(alike, key=lambda each: -difflib.SequenceMatcher(None, each, path).ratio()))[
        :_MAX_SUGGESTIONS
    ]


def last_word(name: str) -> str:
    return _words_of(name)[-1]


def prominence(definition: Definition) -> tuple[bool, bool, bool]:
    symbol = definition.symbol
    is_minor = symbol.kind not in TYPE_KINDS and symbol.kind not in CALLABLE_KINDS
    return is_test(definition.document.path), is_minor or symbol.kind is Kind.CONSTRUCTOR, symbol.private


def _words_of(name: str) -> list[str]:
    return _SEPARATOR.split(name.strip().removesuffix("()"))


def _qualifiers_of(definition: Definition) -> list[str]:
    document, symbol = definition.document, definition.symbol
    return re.split(r"\W+", f"{document.path} {document.facts.package} {symbol.owner} {symbol.qualified_name}")


def _repeats_its_class(definition: Definition) -> bool:
    symbol = definition.symbol
    return symbol.kind is Kind.CONSTRUCTOR and symbol.qualified_name.split(".")[-2:] == [symbol.name] * 2


def _importers(snapshot: Snapshot, word: str) -> list[Document]:
    """Some files that import a module or a name with this word in it."""
    found = []
    for document, lines in lines_with(snapshot, word):
        is_built_in = document.language is not None and document.language.builtins.has(word)
        if is_built_in or any(s.start <= lines[0] < s.end or word in (s.name, s.alias) for s in document.facts.imports):
            found.append(document)
            if len(found) == _MAX_IMPORTERS:
                break
    return found


def _is_own(semantics: Semantics, path: list[str]) -> bool:
    """Whether the path begins with a symbol or a module of the workspace, so that its end is misspelt."""
    layout = semantics.snapshot.layout
    if len(path) == 1:
        return False
    importers = _importers(semantics.snapshot, path[0])
    is_module = any(f"/{path[0]}" in f"/{each}" for d in importers for each in semantics.imported_paths(d))
    return bool(semantics.definitions(path[0])) or (
        is_module and bool(layout.has(f"{path[0]}/__init__.py") or len(path) == 2)
    )
