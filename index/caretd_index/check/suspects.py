"""The names and types whose uses a change may have broken, from the declarations of its files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from caretd_index.check.versions import Versions, is_program
from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.values import Instance
from caretd_parsers.model.expressions import last_name
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind, Symbol


@dataclass
class Suspects:
    """What to look for in the files that have not changed. Each name has the families of languages that had it."""

    lost: dict[str, set[str]] = field(default_factory=dict)
    modules: set[str] = field(default_factory=set)  # words by which an import may name a file that has lost something
    callables: list[Definition] = field(default_factory=list)  # whose parameters differ
    types: dict[Definition, None] = field(default_factory=dict)  # whose members or bases differ

    def gather(self, versions: Versions) -> Iterator[None]:
        for old, new, *_ in versions.changes.values():
            if is_program(old or new) and not (new and new.facts.has_errors):
                self._compare(versions, old, new)
            yield None

    def _compare(self, versions: Versions, old: Document | None, new: Document | None) -> None:
        is_moved = not (old and new and old.facts.package == new.facts.package)
        before, after = (Counter(map(_shape, each.facts.symbols)) if each else Counter() for each in (old, new))
        kept = Counter(each.qualified_name for each in new.facts.symbols) if new and not is_moved else Counter()
        had = Counter(each.qualified_name for each in old.facts.symbols) if old else Counter()
        for number, symbol in enumerate(old.facts.symbols if old else ()):
            if old and (is_moved or before[_shape(symbol)] > after[_shape(symbol)]):
                self._lose(versions, Definition(old, number), is_gone=kept[symbol.qualified_name] == 0)
        for number, symbol in enumerate(new.facts.symbols if new else ()):
            if new and after[_shape(symbol)] > before[_shape(symbol)]:
                self._gain(versions, Definition(new, number), is_new=had[symbol.qualified_name] == 0)
        if old:
            self._compare_imports(versions, old, new, is_moved)

    def _lose(self, versions: Versions, old: Definition, *, is_gone: bool) -> None:
        symbol, present = old.symbol, versions.after.snapshot.definition(old.id)
        parent = old.parent and versions.after.snapshot.definition(old.parent.id)
        # Whoever names a member of a type that is gone has been stopped at the type.
        is_inside_lost = old.parent and not parent and old.parent.symbol.kind in TYPE_KINDS - {Kind.ENUM}
        if (is_gone and not is_inside_lost) or (present and _is_exported(symbol) > _is_exported(present.symbol)):
            self._add_lost(old.document, symbol.name)
        if present and symbol.kind in CALLABLE_KINDS:
            self.callables.append(present)  # it may be an overload that is left
        if present and symbol.kind in TYPE_KINDS and symbol.bases != present.symbol.bases:
            for member in versions.before.members(Instance(old)):
                if not versions.after.member(Instance(present), member.definition.symbol.name):
                    self._add_lost(old.document, member.definition.symbol.name)
        owners = versions.after.definitions(symbol.owner) if symbol.owner else ()
        self.types.update((each, None) for each in (parent, *owners) if each and each.symbol.kind in TYPE_KINDS)

    def _gain(self, versions: Versions, new: Definition, *, is_new: bool) -> None:
        kind = new.symbol.kind
        if kind is Kind.CONSTRUCTOR or (not is_new and (kind in CALLABLE_KINDS or new.symbol.parameters)):
            self.callables.append(new)
        if type := new if kind in TYPE_KINDS else versions.after.holder_of(new):
            self.types[type] = None

    def _compare_imports(self, versions: Versions, old: Document, new: Document | None, is_moved: bool) -> None:
        """What a file imports, it may also pass on."""
        for statement in {each[:3] for each in _imports(old)} - {each[:3] for each in _imports(new)} if new else ():
            module, name, alias = statement
            if name == "*":
                for each in versions.before.starred(old):
                    for definition in each.children():
                        self._add_lost(old, definition.symbol.name)
            elif alias == "default":
                is_moved = True
            elif alias and not (module and old.facts.package) and alias not in {each[2] for each in _imports(new)}:
                self._add_lost(old, alias, is_passed_on=True)
        if is_moved or (old.named("default") and not (new and new.named("default"))):
            path = PurePosixPath(old.path)
            self.modules.update(filter(None, [path.name.partition(".")[0], old.facts.package]))
            self.modules.update([path.parent.name] if path.stem in ("index", "__init__", "mod") else ())

    def _add_lost(self, home: Document, name: str, *, is_passed_on: bool = False) -> None:
        """Only an import can take what a file has merely passed on, and that names the file."""
        if is_passed_on:
            path = PurePosixPath(home.path)
            stem = path.parent.name if path.stem in ("index", "__init__", "mod") else path.name.partition(".")[0]
            if stem == path.name.partition(".")[0]:
                self.modules.add(stem)
                return
        if home.language:
            self.lost.setdefault(name, set()).add(home.language.family)


def _imports(document: Document | None) -> list[tuple[str, str, str]]:
    return [(each.module, each.name, each.alias) for each in document.facts.imports] if document else []


def _is_exported(symbol: Symbol) -> bool:
    return symbol.signature.startswith("export ")


def _shape(symbol: Symbol) -> Hashable:
    """All that a check reads of a declaration."""
    parameters = tuple((each.name, each.optional, each.variadic, each.passing) for each in symbol.parameters)
    marks = symbol.static, symbol.is_abstract, _is_exported(symbol), tuple(map(last_name, symbol.decorators))
    before_name, _, after_name = symbol.signature.partition(symbol.name or " ")
    words = "abstract" in before_name, after_name.startswith("?")
    return symbol.qualified_name, symbol.kind, parameters, symbol.bases, marks, words
