"""Names at the level of files: what a file declares, imports and passes on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import PurePosixPath
from posixpath import commonpath

from caretd_index.indexing.dependencies import stars_of
from caretd_index.indexing.document import Definition, Document, spelt_like
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.semantics.memo import Memo
from caretd_index.semantics.names.locating import Locator
from caretd_index.semantics.values import Entity, External, Gap, Module, Unknown
from caretd_index.text.terms import IDENTIFIER
from caretd_parsers import Language
from caretd_parsers.grammar.resolution import Additions, Typing
from caretd_parsers.model.expressions import ROOT
from caretd_parsers.model.facts import NO_PARENT, TYPE_KINDS, Import, Kind
from caretd_parsers.model.occurrences import Role

Entities = Sequence[Entity]

_FEW_FILES = 4
_MAX_STARRED_LIBRARIES = 200  # one header may include thousands
_TOO_DEEP: Entities = (Unknown(Gap.LIMIT),)
_NOT_FOLLOWED: Entities = (Unknown(Gap.IMPORT),)


class Modules:
    """The imports and exports of the files in one snapshot."""

    def __init__(self, snapshot: Snapshot, memo: Memo) -> None:
        self.snapshot, self.locator = snapshot, Locator(snapshot, memo)
        self._memo = memo
        self._aliases: dict[Document, dict[str, list[Import]]] = {}
        self._definitions: dict[str, list[Definition]] = {}

    def definitions(self, key: str) -> list[Definition]:
        """All in the workspace that are filed under this name or key, by path."""
        self._memo.reads.add(key)
        if key not in self._definitions:
            self._definitions[key] = self.snapshot.definitions(key)
        return self._definitions[key]

    def other_cases(self, document: Document, name: str) -> list[str]:
        """The declared names that differ from this one in letter case alone, where that does not matter."""
        if (folded := document.rules.folded(name)) is None:
            return []
        self._memo.reads.add(key := spelt_like(folded))
        names = (symbol.name for each in self.snapshot.declaring(key) for symbol in each.facts.symbols)
        return sorted({other for other in names if other != name and document.rules.folded(other) == folded})

    def meaning(self, document: Document, name: str) -> Entities:
        """What a name means at the top level of a file. Nothing, if it is not declared."""
        return self._memo.get((document, name), partial(self._meaning, document, name), (), _TOO_DEEP)

    def inside(self, holder: Module | External, name: str) -> Entities:
        if isinstance(holder, Module) and holder.specifier == ROOT:
            return self._outermost(holder.importer, name)
        if isinstance(holder, Module):
            return self.exported(holder, name) or self._missing_from(holder, name)
        module = holder.module and _submodule(holder.module, name)
        found = self.exported(holder.module, name) if holder.module else ()
        return found or (External(f"{holder.path}.{name}", module, holder.steps + 1),)

    def entered(self, module: Module) -> Module | External:
        path = ".".join(IDENTIFIER.findall(module.specifier))
        return module if module.specifier == ROOT or self.documents_of(module) else External(path, module)

    def exported(self, module: Module, name: str) -> Entities:
        return self._memo.get((module, name), partial(self._exported, module, name), (), _TOO_DEEP)

    def exports(self, module: Module) -> list[Definition]:
        """All that a module declares or passes on under a name."""
        found: list[Definition] = []
        for document in self.documents_of(module):
            found += top_level_of(document)
            if len(document.facts.symbols) < len(document.facts.imports):  # a file that exists to re-export
                passed = (entity for name in self._imports_of(document) for entity in self.meaning(document, name))
                found += (entity for entity in passed if isinstance(entity, Definition))
                found += (definition for other in self.starred(document) for definition in top_level_of(other))
        return found

    def imports(self, document: Document, name: str) -> Sequence[Import]:
        """The statements that bind this name."""
        self._memo.reads.add(name)
        return self._imports_of(document).get(name, ())

    def imported(self, document: Document, statements: Iterable[Import]) -> Entities:
        found: list[Entity] = []
        for statement in statements:
            module = Module(document, statement.module)
            if not statement.module:
                found += self.meaning(document, statement.name) if statement.name != statement.alias else ()
            elif not statement.name:
                found.append(self.entered(module))
            elif exported := self.exported(module, statement.name):
                found += exported
            elif statement.name == "default":  # CommonJS has no default export: the module itself stands in for it
                found += (self.entered(module),) if not self._may_be_ours(module, statement.alias) else _NOT_FOLLOWED
            else:
                found += self._missing_from(module, statement.name)
        return list(dict.fromkeys(found))

    def documents_of(self, module: Module) -> Sequence[Document]:
        return self.locator.documents_of(module) or self._memo.get(module, partial(self._passed_on, module), (), ())

    def starred(self, document: Document) -> Sequence[Document]:
        """The files whose names come in through `import *`, includes and the like, nearest first."""
        return self._memo.get(document, partial(self._follow_stars, document), (), ())

    def in_library_namespace(self, user: Document, namespace: Definition, name: str) -> list[Definition]:
        """No index says which files of a library reopen it, so these are the ones that lead to it or from it."""
        home, scope = namespace.document, namespace.symbol
        if not (home.root.is_library and scope.kind is Kind.NAMESPACE):
            return []
        documents = dict.fromkeys([home, *self.starred(home), *self.starred(user)])
        found = [d for each in documents for d in each.named(name) if d.parent and d.parent.symbol.name == scope.name]
        return found or self._named_after(user, scope.qualified_name, name)

    def in_standard_library(self, importer: Document, path: Sequence[str]) -> tuple[Entities, Sequence[str]]:
        """What a path begins with that the standard library declares, and the rest of the path."""
        if importer.language is None or self.snapshot.installed is None or not self.snapshot.reads_outside:
            return (), ()
        rules = importer.language.modules
        starts = [(rules.separator.join(path[:at]), at) for at in range(len(path) - 1, 0, -1)]
        starts = [(rules.module_named_after(module, path[at]) or module, at) for module, at in starts]
        if path[0] not in importer.language.builtins.modules and not self.imports(importer, path[0]):
            starred = (rules.module_named_after(module.specifier, path[0]) for module in self._stars(importer))
            starts += ((module, 0) for module in (*starred, *rules.prelude(path[0])) if module)
        for module, at in starts:
            if (documents := self.locator.in_standard_library(Module(importer, module))) is None:
                break
            found: Entities = self._declared_in(documents, path[at])
            if found := found or (self.meaning(documents[0], path[at]) if len(documents) == 1 else ()):
                return found, path[at + 1 :]
        return (), ()

    def starred_inside(self, function: Definition, name: str) -> Entities:
        """What a star import in its body brings in, as Rust's `use Kind::*` does."""
        document, symbol = function.document, function.symbol
        self._memo.reads.update((name, stars_of(document.path)))
        for statement in self._imports_of(document).get("*", ()):
            if symbol.start <= statement.start < symbol.end:
                module = Module(document, statement.module)
                if found := _nested(module, self.documents_of(module), name):
                    return found
        return ()

    def _meaning(self, document: Document, name: str) -> Entities:
        own = _top_level(document, name)
        if own and own[0].symbol.kind is Kind.FUNCTION and document.facts.language == "cpp":  # headers add overloads
            own += (d for d in self._declared_in(self.starred(document), name) if d.symbol.kind is Kind.FUNCTION)
        return (
            [*dict.fromkeys([*own, *self.imported(document, self.imports(document, name))])]
            or _nearest(document, self._declared_in(self.locator.neighbours(document), name))
            or self._through_stars(document, name)
            or self._global(document, name)
            or self._without_import(document, name)
            or [each for other in self.other_cases(document, name) for each in _folded(self.meaning(document, other))]
            or self._in_library_packages(document, name)
        )

    def _outermost(self, document: Document, name: str) -> Entities:
        """What a name means outside all namespaces."""
        meant = self.meaning(document, name)
        if meant and not any(isinstance(each, Definition) and _has_a_namespace(each) for each in meant):
            return meant
        found = (each for each in self.definitions(name) if each.document.language is document.language)
        return [each for each in found if is_top_level(each) and not _has_a_namespace(each)] or (External(name),)

    def _exported(self, module: Module, name: str) -> Entities:
        self._memo.reads.add(name)
        documents = self.documents_of(module)
        found: Entities = _nearest(module.importer, self._declared_in(documents, name))
        if not found and 0 < len(documents) <= _FEW_FILES and not self.locator.neighbours(documents[0]):
            found = [entity for document in documents for entity in self.meaning(document, name)]
        elif len(documents) == 1 and (passed := self.imports(documents[0], name)) and not documents[0].facts.package:
            found = [*found, *(self.imported(documents[0], passed) if documents[0] is not module.importer else ())]
        found = found or self._of_default(documents, name) or _nested(module, documents, name)
        if not found and module.importer.root.is_library and module.importer in documents:  # an inline module
            found = self._through_stars(module.importer, name)
        for other in () if found else self.other_cases(module.importer, name):
            found = found or _folded(self._declared_in(documents, other))
        found = found or self._in_file_class(module, name) or self._named_after(module.importer, module.specifier, name)
        inner = None if found else _submodule(module, name)
        return [inner] if inner and self._is_module(inner, documents) else found

    def _in_file_class(self, module: Module, name: str) -> list[Definition]:
        """Java's `TextKt.slug` is the `slug` of `text.kt`. An annotation may give the class any name."""
        importer, (package, _, holder) = module.importer, module.specifier.rpartition(".")
        if not (stem := importer.rules.file_of_class(holder)):
            return []
        self._memo.reads.update(names := [name, *importer.rules.declared_names(name, Role.CALL)])
        files = self.locator.documents_of(Module(importer, package)) if package else self.locator.neighbours(importer)
        if all(file.language is importer.language for file in files):
            return []
        for declared in names:
            for file in (file for file in self.snapshot.declaring(declared) if file.language is not importer.language):
                is_named = PurePosixPath(file.path).stem.lower() == stem.lower()
                if file in files and (is_named or any(not each.module for each in self.imports(file, holder))):
                    return [definition for definition in file.named(declared) if definition.parent is None]
        return []

    def _named_after(self, importer: Document, scope: str, name: str) -> list[Definition]:
        """In the file of a library that its language names after it."""
        if self.snapshot.installed is None or importer.language is None:
            return []
        specifier = importer.language.modules.module_named_after(scope, name)
        documents = self.locator.documents_of(Module(importer, specifier)) if specifier else ()
        libraries = [document for document in documents if document.root.is_library]
        return [definition for document in libraries for definition in _top_level(document, name)]

    def _in_library_packages(self, document: Document, name: str) -> Entities:
        if not name[:1].isupper() or (document.language and document.language.builtins.has(name)):
            return ()
        scopes = [document.facts.package, *(module.specifier for module in self._stars(document))]
        if document.rules.additions is Additions.REOPENING:  # its star imports name files
            scopes = ["", *(d.symbol.qualified_name for d in top_level_of(document) if d.symbol.kind is Kind.NAMESPACE)]
        return next(filter(None, (self._named_after(document, scope, name) for scope in scopes)), ())

    def _is_module(self, inner: Module, around: Sequence[Document]) -> bool:
        """Java's rules lead from any name in a class back to that class's file."""
        documents = self.locator.documents_of(inner)
        return bool(documents) and documents != around

    def _missing_from(self, module: Module, name: str) -> Entities:
        documents = self.documents_of(module)
        is_whole = not documents or documents[0].facts.package  # a package may have further files, in a library
        if (not is_whole and not documents[0].root.is_library) or self._may_be_ours(module, name):
            return _NOT_FOLLOWED
        return (External(".".join([*IDENTIFIER.findall(module.specifier), name]), _submodule(module, name)),)

    def _may_be_ours(self, module: Module, name: str) -> bool:
        """Whether a module that was not found may be the workspace's, by a rule or an alias that we do not know."""
        language, words = module.importer.language, IDENTIFIER.findall(module.specifier)
        if language is None or self.documents_of(module) or module.importer.root.is_library:
            return False
        if module.specifier.startswith((".", "@/", "~", "#", "$", "crate", "self", "super")):
            return True
        if not words or words[0] in language.builtins.modules or module.importer.facts.package:
            return False
        self._memo.reads.add(name)
        return any(words[-1] in IDENTIFIER.findall(each.path)[-3:-1] for each in self.snapshot.declaring(name))

    def _imports_of(self, document: Document) -> dict[str, list[Import]]:
        if document not in self._aliases:
            aliases = self._aliases[document] = {}
            for statement in document.facts.imports:
                aliases.setdefault("*" if statement.name == "*" else statement.alias, []).append(statement)
        return self._aliases[document]

    def _stars(self, document: Document) -> list[Module]:
        self._memo.reads.add(stars_of(document.path))
        return [Module(document, statement.module) for statement in self._imports_of(document).get("*", ())]

    def _follow_stars(self, start: Document) -> Sequence[Document]:
        reached, seen, libraries = [start], {start}, 0
        for document in reached:
            if (libraries := libraries + document.root.is_library) > _MAX_STARRED_LIBRARIES:
                continue
            # Where a star import names a package, the package's own imports do not come with it.
            if document is start or not self.locator.neighbours(document):
                for module in self._stars(document):
                    found = self.documents_of(module)
                    reached += (other for other in found if other not in seen)
                    seen.update(found)
        return reached[1:]

    def _passed_on(self, module: Module) -> Sequence[Document]:
        """The files of a module that is no file itself: one that another re-exports, an inline one, or an enum."""
        importer = module.importer
        if importer.language is None or (parts := importer.language.modules.split(module.specifier)) is None:
            return ()
        outer, name = parts
        found: list[Document] = []
        for entity in self.exported(Module(importer, outer), name) if outer else self.meaning(importer, name):
            if isinstance(entity, Module | Definition):
                found += self.documents_of(entity) if isinstance(entity, Module) else [entity.document]
        return list(dict.fromkeys(found))

    def _through_stars(self, document: Document, name: str) -> Entities:
        if not (stars := self._stars(document)):
            return ()
        starred = self.starred(document)
        if found := _nearest(document, self._declared_in(starred, name)):
            return found
        for module in stars:
            if found := _nested(module, self.documents_of(module), name):
                return found
        self._memo.reads.add(name)
        passers = (other for other in starred if name in self._imports_of(other) and not self.locator.neighbours(other))
        return next((self.meaning(passer, name) for passer in passers), ())

    def _global(self, document: Document, name: str) -> Entities:
        language = document.language
        if language is None or not language.modules.has_globals:
            return ()
        found = [
            definition
            for definition in self.definitions(name)
            if _is_of_family(definition, language) and is_top_level(definition)
            if language.rules.is_global(definition.symbol)
            if self.locator.sees(language.modules, document.path, definition.document.path)
        ]
        return sorted(found, key=lambda definition: -_closeness(document, definition))

    def _without_import(self, document: Document, name: str) -> Entities:
        if (language := document.language) is None:
            return ()
        if language.modules.implicit_modules and self.locator.documents_of(Module(document, name)):
            return (Module(document, name),)
        if language.modules.implicit_modules:  # `extern crate a as b` in its root holds for a whole crate
            roots = self.locator.documents_of(Module(document, "crate"))
            renamed = (each for root in roots for each in self.imports(root, name) if not each.name)
            return self.imported(document, (each for each in renamed if each.module.isidentifier()))
        if language.rules.typing is Typing.STRUCTURAL:  # a Go package's name need not be the end of its path
            self._memo.reads.add(stars_of(document.path))
            imported = (Module(document, each.module) for each in document.facts.imports)
            return (
                [] if language.builtins.has(name) else [m for m in imported if self.locator.package_of(m) == name][:1]
            )
        if language.modules.global_types and (
            meant := self.locator.project_aliases(language.modules, document.path).get(name)
        ):
            return self.imported(document, [Import(*meant.rpartition(".")[::2], name, 0, 0)])
        if automatic := language.modules.automatic_module(name):
            return self.exported(Module(document, automatic), "default")
        return self.global_types(document, name)

    def global_types(self, document: Document, name: str) -> Entities:
        """Those of this name anywhere in the workspace, nearest first, where the language sees them."""
        language = document.language
        if not (language and language.modules.global_types) or name in language.builtins.names:
            return ()
        types = [
            definition
            for definition in self.definitions(name)
            if definition.symbol.kind in (*TYPE_KINDS, Kind.NAMESPACE) and is_top_level(definition)
            if _is_of_family(definition, language)
        ]
        return sorted(types, key=lambda definition: -_closeness(document, definition))

    def _of_default(self, documents: Sequence[Document], name: str) -> Entities:
        """A member of the one table or object that a module gives."""
        return [
            definition
            for document in documents[:1]
            for default in self.imports(document, "default")
            for definition in document.named(name)
            if default.name == (definition.parent.symbol.name if definition.parent else definition.symbol.owner)
        ]

    def _declared_in(self, documents: Sequence[Document], name: str) -> list[Definition]:
        if len(documents) > max(_FEW_FILES, self.snapshot.namesakes(name)) and not documents[-1].root.is_library:
            wanted = set(documents)
            return [d for d in self.definitions(name) if d.document in wanted and is_top_level(d)]
        self._memo.reads.add(name)
        found = [definition for document in documents for definition in _top_level(document, name)]
        return sorted(found, key=lambda definition: definition.document.path)


def top_level_of(document: Document) -> list[Definition]:
    found = document.children()
    for definition in found:
        if definition.symbol.kind is Kind.NAMESPACE:
            found += definition.children
    return [definition for definition in found if is_top_level(definition)]


def is_top_level(definition: Definition) -> bool:
    """Namespaces are see-through here. Where that gives several answers, the place of the use chooses."""
    symbol = definition.symbol
    if (symbol.owner and symbol.kind is not Kind.CLASS) or symbol.local or symbol.kind is Kind.EXTENSION:
        return False
    if symbol.parent == NO_PARENT:
        return True
    around = definition.document.facts.symbols[symbol.parent]
    if around.kind is Kind.ENUM and definition.document.rules.is_unscoped(around):
        return is_top_level(Definition(definition.document, symbol.parent)) or around.local
    return around.kind is Kind.NAMESPACE


def _is_of_family(definition: Definition, language: Language) -> bool:
    return definition.document.language is not None and definition.document.language.family == language.family


def _has_a_namespace(definition: Definition) -> bool:
    return bool(definition.parent or definition.document.facts.package)


def _folded(entities: Entities) -> Entities:
    """Those whose letter case does not matter."""
    return [each for each in entities if isinstance(each, Definition) and each.document.folded_keys(each.symbol)]


def _top_level(document: Document, name: str) -> list[Definition]:
    return [definition for definition in document.named(name) if is_top_level(definition)]


def _submodule(module: Module, name: str) -> Module | None:
    language = module.importer.language
    specifier = language.modules.submodule(module.specifier, name) if language else None
    return None if specifier is None else Module(module.importer, specifier)


def _nested(module: Module, documents: Sequence[Document], name: str) -> list[Definition]:
    """A member of the type that the module's last word names: Java's `import static a.Type.member`."""
    holder = IDENTIFIER.findall(module.specifier.removesuffix(".Companion"))[-1:]
    members = (definition for document in documents for definition in document.named(name))
    return [m for m in members if ([m.parent.symbol.name] == holder if m.parent else _is_extension_function(m))]


def _is_extension_function(definition: Definition) -> bool:
    """Kotlin imports one like any other function."""
    language = definition.document.language
    return bool(definition.symbol.owner) and language is not None and language.rules.additions is Additions.EXTENSIONS


def _closeness(user: Document, definition: Definition) -> int:
    return len(commonpath([f"./{user.path}", f"./{definition.document.path}"]))


def _nearest(user: Document, found: list[Definition]) -> list[Definition]:
    """Two modules of a build may declare one name in one package. Each means its own."""
    if len(found) < 2 or not user.language or user.language.rules.additions is Additions.DEFINITIONS:
        return found
    if types := [definition for definition in found if definition.symbol.kind in TYPE_KINDS]:
        best = max((d.document.facts.package == user.facts.package, _closeness(user, d)) for d in types)
        far = {d for d in types if (d.document.facts.package == user.facts.package, _closeness(user, d)) < best}
        arities = {len(d.symbol.type_parameters) for d in types if d not in far}
        return [d for d in found if d not in far or len(d.symbol.type_parameters) not in arities]
    return found
