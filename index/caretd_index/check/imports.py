"""Imports of a module that is gone, or of a name that a module lacks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname, join, normpath, splitext

from caretd_index.check.problems import Fault, Problem
from caretd_index.check.unseen import Unseen, is_open
from caretd_index.check.versions import Versions, checks_of, word_pattern
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_of
from caretd_index.semantics.facade import Semantics
from caretd_index.semantics.values import Entity, External, Gap, Module, Unknown
from caretd_index.text.terms import IDENTIFIER
from caretd_parsers.model.bindings import END_OF_FILE, Origin
from caretd_parsers.model.facts import Import
from caretd_parsers.model.occurrences import Role

_COMMON_JS = re.compile(r"\bexports\b|\bdefine\(")


class ImportCheck:
    """Judges import statements."""

    def __init__(self, versions: Versions, unseen: Unseen) -> None:
        self._versions, self._after, self._unseen = versions, versions.after, unseen

    def problems(self, document: Document, statement: Import) -> Iterator[Problem]:
        if not statement.module:
            yield from self._of_export(document, statement)
            return
        fault = _fault_of(self._after, document, statement)
        if fault is None or not (checks_of(document).refuses_unused_imports or _is_used(document, statement)):
            return
        old = self._counterpart(document, statement)
        if old and _fault_of(self._versions.before, *old):
            return
        if fault is Fault.NO_MODULE:
            if self._is_module_gone(document, statement, old):
                yield _at(document, statement, statement.module, fault)
            return
        meant = [each for each in self._versions.before.imported(*old) if isinstance(each, Definition)] if old else []
        homes, layout = self._after.documents_of(Module(document, statement.module)), self._after.snapshot.layout
        if (
            not old
            and document.language
            and document.language.modules.is_built(layout, document.path, statement.module)
        ):
            return
        if self.surely_lacks(homes, statement.name, meant, was_there=bool(old)):
            cause = meant[0] if meant else None
            yield _at(document, statement, statement.name, fault)._replace(owner=statement.module, cause=cause)

    def surely_lacks(
        self, homes: Sequence[Document], name: str, meant: Sequence[Definition], *, was_there: bool
    ) -> bool:
        """`homes` make up a module in which the name was not found. It has `meant` these before."""
        versions, home, checks = self._versions, homes[0], checks_of(homes[0])
        files = [each for document in homes for each in (document, *self._after.starred(document))]
        if home.language is None or home.summary.has_regions or name[:2] == "__" or versions.is_newly_spoken(name):
            return False
        if self._unseen.in_files(homes) or (not home.facts.package and self._unseen.through_stars(homes)):
            return False
        if not home.facts.package and any(_binds(each, name) for each in files):
            return False
        if basename(home.path).startswith("__init__.") and self._unseen.on_disk(
            join(dirname(home.path), name), home.language.suffixes
        ):
            return False
        is_shared = bool(home.facts.package) and not home.language.modules.shares_packages  # with libraries
        if not checks.covers_new_code:
            return bool(meant) and not (self._after.is_declared(name) or versions.has_new_dependencies)
        if is_shared:
            return bool(meant) and not versions.has_new_dependencies
        if name == "default" or not was_there:
            has_no_list = home.language.modules.default_exports and any(_COMMON_JS.search(f.text) for f in files)
            return not has_no_list and not (name == "default" and "default" in home.text)
        return True

    def _of_export(self, document: Document, statement: Import) -> Iterator[Problem]:
        """As in `export { rate }`, where the file has ceased to declare it."""
        name, old = statement.name, self._versions.old_version(document)
        if old and (had := old.named(name)) and not (self._after.meaning(document, name) or document.named(name)):
            is_sure = had[0].parent is None and not (_binds_by_statement(document, name) or is_open(document))
            yield from [_at(document, statement, name, Fault.UNDECLARED)._replace(cause=had[0])] * is_sure

    def _counterpart(self, document: Document, statement: Import) -> tuple[Document, Import] | None:
        """The same statement before the change. A new file may be one that has moved."""
        old = self._versions.old_version(document)
        gone = (each.old for each in self._versions.changes.values() if each.new is None)
        others = [old] if old else [each for each in gone if each and basename(each.path) == basename(document.path)]
        alike = ((other, each) for other in others for each in other.facts.imports)
        return next(((o, s) for o, s in alike if (s.module, s.name) == (statement.module, statement.name)), None)

    def _is_module_gone(self, document: Document, statement: Import, old: tuple[Document, Import] | None) -> bool:
        versions, language, module = self._versions, document.language, statement.module
        assert language
        is_relative = module.startswith(".")
        homes = versions.before.documents_of(Module(old[0], module)) if old else ()
        if is_relative and language.checks.covers_new_code:
            return not self._unseen.on_disk(_stem_of(document, module), language.suffixes) and (
                bool(homes) or self._has_no_namesake(document, module)
            )
        if not homes:
            return not old and self._is_missing_submodule(document, module)
        first = IDENTIFIER.findall(module)[:1]
        if (
            versions.has_new_dependencies
            or language.modules.is_standard(module)
            or any(map(versions.is_newly_spoken, first))
        ):
            return False
        if not language.checks.covers_new_code and (not statement.name or self._after.is_declared(statement.name)):
            return False
        stems = (splitext(home.path)[0].removesuffix("/__init__") for home in homes)
        is_left = any((each := self._after.snapshot.document(home.path)) and not each.facts.package for home in homes)
        return not is_left and not any(self._unseen.on_disk(stem, language.suffixes) for stem in stems)

    def _has_no_namesake(self, document: Document, module: str) -> bool:
        """A bundler may take `a.ios.ts` or `a.css` for `./a`, and a framework may make `./$types`."""
        stem, layout = _stem_of(document, module), self._after.snapshot.layout
        beside = (basename(path) for path in layout.files_in(dirname(stem)))
        return not re.search(r"[$+!]", module) and not any(
            f"{name}.".startswith(f"{basename(stem)}.") for name in beside
        )

    def _is_missing_submodule(self, document: Document, module: str) -> bool:
        """Of a Python package that is ours."""
        package, _, name = module.rpartition(".")
        homes = self._after.documents_of(Module(document, package)) if package else ()
        is_package = bool(homes) and basename(homes[0].path) == "__init__.py"
        return is_package and self.surely_lacks(homes, name, (), was_there=False)


def _fault_of(semantics: Semantics, document: Document, statement: Import) -> Fault | None:
    """What resolution makes of it, which may be wrong."""
    homes, name = semantics.documents_of(Module(document, statement.module)), statement.name
    found = semantics.imported(document, statement) if name not in ("", "*") else ()
    definitions = [each for each in found if isinstance(each, Definition)]
    if not homes:
        return None if definitions or any(isinstance(each, Module) for each in found) else Fault.NO_MODULE
    if definitions:
        return Fault.NOT_EXPORTED if all(_is_kept_inside(each, homes, name) for each in definitions) else None
    if name == "default" and found == [Module(document, statement.module)]:
        return Fault.NOT_EXPORTED
    if homes[0].facts.package and found and all(_leads_into(semantics, each, homes) for each in found):
        return Fault.NOT_EXPORTED  # Java's rules lead to the file of that name, whatever it declares
    is_missing = found and all(isinstance(each, External) or each == Unknown(Gap.IMPORT) for each in found)
    return Fault.NOT_EXPORTED if is_missing else None


def _leads_into(semantics: Semantics, entity: Entity, homes: Sequence[Document]) -> bool:
    return isinstance(entity, Module) and all(each in homes for each in semantics.documents_of(entity))


def _is_kept_inside(definition: Definition, homes: Sequence[Document], name: str) -> bool:
    """Whether the module declares it, but does not export it."""
    home, symbol = definition.document, definition.symbol
    word = checks_of(home).export_word
    if not word or home not in homes or symbol.parent >= 0 or symbol.name != name or ".d." in home.path:
        return False
    is_listed = any(each.alias == name or each.name == "*" for each in home.facts.imports)
    is_plain = symbol.signature.startswith(("function ", "async ", "class ", "interface ", "type ", "enum "))
    is_plain = is_plain or home.line(symbol.line).startswith((f"const {name} ", f"const {name}:", f"let {name} "))
    header = "".join(home.lines(symbol.start, symbol.line + 1))
    return is_plain and not (is_listed or word in header or _COMMON_JS.search(home.text))


def _binds(document: Document, name: str) -> bool:
    """By an import or another statement, whatever that leads to."""
    imports = (each for each in document.facts.imports if each.alias == name)
    is_passed_on = any(not checks_of(document).export_word or _passes_on(document, each) for each in imports)
    return is_passed_on or _binds_by_statement(document, name)


def _binds_by_statement(document: Document, name: str) -> bool:
    """Such as a loop at the top level, or an assignment to a global."""
    bindings = document.facts.bindings.by_name()[name]
    assigned = (each.visible_from for each in bindings if each.origin is Origin.ASSIGNMENT)
    declared = [each for each in bindings if each.declares]
    return any(each.scope_end == END_OF_FILE for each in declared) or any(
        not any(each.scope_start <= at < each.scope_end for each in declared) for at in assigned
    )


def _passes_on(document: Document, statement: Import) -> bool:
    return not document.line(statement.start).startswith("import")


def _is_used(document: Document, statement: Import) -> bool:
    return any(each.role is not Role.IMPORT for each in occurrences_of(document, statement.alias))


def _stem_of(importer: Document, module: str) -> str:
    """The path that a relative import names, without an ending."""
    if "/" in module or (importer.language and importer.language.modules.default_exports):
        path = re.sub(r"\.[cm]?[jt]sx?$", "", module.partition("?")[0])
    else:
        rest = module.lstrip(".")
        path = "../" * (len(module) - len(rest) - 1) + rest.replace(".", "/")
    return normpath(join(dirname(importer.path), path))


def _at(document: Document, statement: Import, word: str, fault: Fault) -> Problem:
    """On the last place in the statement that has the word, since the module's name may have it too."""
    pattern = word_pattern(word)
    lines = range(statement.start, min(statement.end, document.line_count))
    found = [(line, each.start(), len(word)) for line in lines for each in pattern.finditer(document.line(line))]
    named = [each for each in found if any(o[:2] == each[:2] for o in occurrences_of(document, word, [each[0]]))]
    return Problem(document, *(named or found or [(statement.start, 0, 0)])[-1], fault, word)
