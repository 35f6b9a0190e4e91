"""Bare names and members that resolve to nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from caretd_index.check.imports import ImportCheck
from caretd_index.check.problems import Fault, Problem
from caretd_index.check.unseen import Unseen
from caretd_index.check.versions import Versions, checks_of
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import documents_with, occurrences_of
from caretd_index.semantics.facade import Resolution, Semantics
from caretd_index.semantics.values import Declared, Gap, Instance, Module, Site
from caretd_index.workers.pacing import at_once
from caretd_parsers.grammar.resolution import Additions, MemberScope, Typing
from caretd_parsers.model.bindings import COLUMN_BITS, Origin
from caretd_parsers.model.expressions import Call, Expected, Keyword, Member, Name, last_name, named_by
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind
from caretd_parsers.model.occurrences import Occurrence, Role
from caretd_parsers.syntax.lexing import Lexical

MAX_SAMPLED_FILES = 200  # in which the other uses of a name are looked at

_TARGET = re.compile(r"\b(?:as|for) [\w., (]*\.$")  # what `with` or a loop assigns to
_CLASS_KINDS = (Kind.CLASS, Kind.INTERFACE, Kind.ENUM)


class Lack(NamedTuple):
    """Where a name was looked for in vain. With neither types nor a module, that is its scope."""

    types: Sequence[Definition] = ()
    module: Sequence[Document] = ()


def lack_of(semantics: Semantics, document: Document, occurrence: Occurrence, found: Resolution) -> Lack | None:
    """What resolution makes of it, which may be wrong."""
    name, named, language = document.name_of(occurrence), named_by(occurrence.expression), document.language
    if found.definitions or found.guesses or found.locals or occurrence.role is Role.IMPORT or language is None:
        return None
    if not isinstance(named, Member | Keyword):
        builtins = language.builtins
        needs_import = builtins.has(name) and name not in builtins.names and language.checks.lists_all_builtins
        is_undeclared = found.gap is Gap.UNDECLARED or (needs_import and found == Resolution())
        is_keyword = name in language.keywords  # that was masked from the grammar
        return Lack() if is_undeclared and not is_keyword and not semantics.meaning(document, name) else None
    if found.gap not in (None, Gap.NO_SUCH_MEMBER, Gap.IMPORT, Gap.UNDECLARED):
        return None
    holders = semantics.holders(Site(document, *occurrence[:2]), named)
    if len(holders) == 1 and isinstance(holders[0], Module) and isinstance(named, Member):
        homes = semantics.documents_of(holders[0])
        return Lack(module=homes) if homes and found != Resolution() else None
    types = [
        each.type if isinstance(each, Instance) else each.definition
        for each in holders
        if isinstance(each, Instance | Declared)
    ]
    if not types or len(types) < len(holders) or any(each.symbol.kind in CALLABLE_KINDS for each in types):
        return None
    if language.builtins.class_types and isinstance(named, Member) and Declared in map(type, holders):
        base = semantics.resolve_expression(Site(document, *occurrence[:2]), named.base)
        if (
            base.locals or isinstance(named.base, Call) or list(base.definitions) != types
        ):  # `Class<Pot>` reads as `Pot`
            return None
    return None if any(semantics.member(each, name) for each in holders) else Lack(types)


class NameCheck:
    """Decides whether a name that resolves to nothing is surely wrong, and was not so before."""

    def __init__(self, versions: Versions, unseen: Unseen, imports: ImportCheck) -> None:
        self.doubts = 0
        self._versions, self._after, self._unseen, self._imports = versions, versions.after, unseen, imports
        self._is_assigned, self._is_global = cache(self._find_assignment), cache(self._find_global_use)

    def problems(self, document: Document, occurrence: Occurrence, lack: Lack) -> Iterator[Problem]:
        name, before = document.name_of(occurrence), self._versions.before
        named, earlier = named_by(occurrence.expression) or Name(name), Resolution()
        for old, each in self._versions.earlier(document, occurrence):
            found, was_named = before.resolve(old, each), named_by(each.expression) or Name(name)
            if (old_lack := lack_of(before, old, each, found)) and _are_alike(old_lack, lack):
                return
            if old.path == document.path and was_named == named and not found.gap:
                earlier |= found
        meant = [each for each in earlier.definitions if each.symbol.name == name]
        if lack.module:
            is_sure = self._imports.surely_lacks(lack.module, name, meant, was_there=bool(meant))
            is_sure = (
                is_sure
                and self._is_refused(document, occurrence, meant)
                and not self._is_assigned(name, document.rules.is_static)
            )
            fault, owner = Fault.NO_MEMBER, last_name(named.base) if isinstance(named, Member) else ""
        elif lack.types:
            meant = [each for each in meant if self._is_lost(each, lack.types)]
            is_sure = self._is_refused(document, occurrence, meant) and self._types_lack(
                document, lack.types, name, meant
            )
            fault, owner = Fault.NO_MEMBER, lack.types[0].symbol.name
        else:
            is_sure, fault, owner = self._scope_lacks(document, occurrence, earlier), Fault.UNDECLARED, ""
        if is_sure and not self._versions.is_newly_spoken(name):
            yield Problem(document, *occurrence[:3], fault, name, owner, meant[0] if meant else None)
        else:
            self.doubts += bool(meant)

    def _is_lost(self, member: Definition, types: Sequence[Definition]) -> bool:
        """Whether one of these types had it, so that what is seen of the receiver has not changed."""
        before = self._versions.before
        old_types = filter(None, (before.snapshot.definition(each.id) for each in types))
        return any(
            found.definition == member
            for each in old_types
            for found in before.member(Instance(each), member.symbol.name)
        )

    def _is_refused(self, document: Document, occurrence: Occurrence, meant: Sequence[Definition]) -> bool:
        """Whether the language fails on this kind of use of a member that is not there."""
        checks, named = checks_of(document), named_by(occurrence.expression)
        if isinstance(named, Keyword):  # it names a field only where the type makes its own constructor
            is_field = bool(meant) and meant[0].symbol.kind in (Kind.FIELD, Kind.CONSTANT)
            return is_field or (document.rules.typing is Typing.STRUCTURAL and not meant)
        if occurrence.role is Role.WRITE:
            is_dotted = document.line(occurrence.line)[: occurrence.column].endswith(".")
            is_argument = isinstance(named, Member) and isinstance(named.base, Expected) and bool(meant)
            return checks.is_type_checked and (is_dotted or is_argument or document.rules.is_static)
        is_field = not meant or meant[0].symbol.kind in (Kind.FIELD, Kind.VARIABLE)
        return occurrence.role is Role.CALL or not is_field or checks.refuses_missing_fields or document.rules.is_static

    def _types_lack(self, user: Document, types: Sequence[Definition], name: str, meant: Sequence[Definition]) -> bool:
        after, checks, language = self._after, checks_of(user), user.language
        assert language
        is_universal = name in language.builtins.universal and not any(each.symbol.static for each in meant)
        if name in checks.plain_members | language.builtins.common or is_universal or name[:2] == "__":
            return False
        if not checks.covers_new_code and (not meant or after.is_declared(name) or self._has_new_imports(user)):
            return False
        if not meant and not all(each.symbol.kind in _CLASS_KINDS for each in types):
            return False
        if not (meant or user.rules.is_static) and after.is_declared(name):  # a test that we miss may narrow its type
            return False
        # No library's member can take the place of one that overrides nothing.
        is_own = checks.is_type_checked and any(each.symbol.static or each.symbol.private for each in meant)
        is_own = is_own or any(each.symbol.kind is Kind.FIELD and self._unseen.is_models_own(each) for each in meant)
        is_own = is_own and all(map(self._keeps_its_bases, types))
        if any(self._unseen.in_type(each) or (not is_own and self._unseen.in_bases(each)) for each in types):
            return False
        if any(checks_of(each.document).is_type_checked != checks.is_type_checked for each in types) and not meant:
            return False
        if user.rules.is_static:
            return True
        below = [each for type in types for each in at_once(self._versions.relatives.descendants(type))]
        if any(after.member(Instance(each), name) for each in below):
            return False
        if checks.is_type_checked:
            return True
        is_mixin = any(self._unseen.in_bases(each) or self._unseen.in_type(each) for each in below)
        return not (is_mixin or self._is_assigned(name, False) or (not meant and self._stands_elsewhere(name)))

    def _scope_lacks(self, document: Document, occurrence: Occurrence, earlier: Resolution) -> bool:
        after, name, language = self._after, document.name_of(occurrence), document.language
        assert language
        checks, rules, site = language.checks, language.rules, Site(document, *occurrence[:2])
        was_ours = bool(earlier.definitions or earlier.locals)
        if name in checks.global_names | language.builtins.names or name[:2] == "__" or document.summary.has_regions:
            return False
        if not checks.covers_new_code:
            if not earlier.definitions or after.is_declared(name) or self._has_new_imports(document):
                return False
            if self._versions.has_new_dependencies:
                return False
        if self._unseen.in_files([document]) or any(each.alias == name for each in document.facts.imports):
            return False
        # Where a file's own names go before those of star imports, these hardly have one that was ours.
        is_above_stars = was_ours and rules.is_static and rules.additions is not Additions.DEFINITIONS
        if not (is_above_stars and not self._has_new_imports(document, "*")) and self._unseen.through_stars([document]):
            return False
        bindings = document.facts.bindings.by_name()[name]
        if any(each.origin is Origin.ASSIGNMENT for each in bindings) and not checks.is_type_checked:
            return False
        if rules.member_scope is MemberScope.METHODS and not self._types_around_lack(site, name, earlier):
            return False
        if earlier.definitions:
            return True
        if bindings or document.named(name) or document.lexical_at(*occurrence[:2]) is not Lexical.CODE:
            return bool(earlier.locals) and not any(
                each.scope_start <= _position(occurrence) < each.scope_end for each in bindings
            )
        if checks.lists_all_builtins:
            return not (rules.typing is Typing.STRUCTURAL and _may_name_a_package(document, name)) and (
                was_ours or rules.is_static or not self._is_global(name, language.family)
            )
        may_be_ambient = occurrence.role is Role.TYPE and not rules.is_static  # a browser has thousands of such types
        is_known = (
            was_ours
            or bool(earlier.external)
            or (not may_be_ambient and self._is_imported_elsewhere(name, language.family))
        )
        is_module = bool(document.facts.imports or document.facts.package)
        return is_known and is_module and not self._is_global(name, language.family)

    def _types_around_lack(self, site: Site, name: str, earlier: Resolution) -> bool:
        is_own = bool(earlier.locals or earlier.external) or any(
            each.symbol.static or each.symbol.private or each.symbol.kind in TYPE_KINDS for each in earlier.definitions
        )
        around, checks = site.document.enclosing(site.line, site.column), checks_of(site.document)
        if site.document.language and name in site.document.language.builtins.common | checks.plain_members:
            return False
        if not site.document.rules.is_static and not name[:1].isupper():  # whatever runs the code may be its receiver
            own = self._after.own_instance(site)
            return own is not None and self._types_lack(site.document, [own.type], name, earlier.definitions)
        while around:
            type = around if around.symbol.kind in TYPE_KINDS else self._after.holder_of(around)
            if type and (self._unseen.in_type(type) or self._after.member(Instance(type), name)):
                return False
            if type and self._unseen.in_bases(type) and not (is_own and self._keeps_its_bases(type)):
                return False
            around = around.parent
        return True

    def _keeps_its_bases(self, type: Definition) -> bool:
        old = self._versions.before.snapshot.definition(type.id)
        return old is not None and old.symbol.bases == type.symbol.bases

    def _has_new_imports(self, document: Document, name: str | None = None) -> bool:
        old = self._versions.old_version(document)
        had = {(each.module, each.name) for each in old.facts.imports} if old else set()
        return any((each.module, each.name) not in had for each in document.facts.imports if name in (None, each.name))

    def _find_assignment(self, name: str, is_static: bool) -> bool:
        """Whether any code gives a member of this name to a value that is not seen to have it."""
        return not is_static and any(
            (each.role is Role.WRITE or _TARGET.search(document.line(each.line)[: each.column]))
            and isinstance(each.expression, Member)
            and not checks_of(document).is_type_checked
            and not self._after.resolve(document, each).definitions
            for document in documents_with(self._after.snapshot, name)
            for each in occurrences_of(document, name)
        )

    def _find_global_use(self, name: str, family: str) -> bool:
        """Whether code that the change leaves alone already did without a declaration."""
        before = self._versions.before
        return any(
            lack_of(before, document, each, before.resolve(document, each)) == Lack()
            for document in self._sample(name, family)
            if not before.meaning(document, name)
            for each in occurrences_of(document, name)
        )

    def _is_imported_elsewhere(self, name: str, family: str) -> bool:
        return any(each.alias == name for document in self._sample(name, family) for each in document.facts.imports)

    def _stands_elsewhere(self, name: str) -> bool:
        """Whether the word was known before the change, so that it may be set in a way that is not followed."""
        return bool(documents_with(self._versions.before.snapshot, name))

    def _sample(self, name: str, family: str) -> Iterator[Document]:
        found = documents_with(self._versions.before.snapshot, name)
        return islice((each for each in found if each.language and each.language.family == family), MAX_SAMPLED_FILES)


def _are_alike(old: Lack, new: Lack) -> bool:
    return bool(old.module) == bool(new.module) and bool(old.types) == bool(new.types)


def _position(occurrence: Occurrence) -> int:
    return occurrence.line << COLUMN_BITS | occurrence.column


def _may_name_a_package(document: Document, name: str) -> bool:
    """A Go package's name need not be the end of its path, which then shows as an import that nothing uses."""
    return name.islower() and any(not any(occurrences_of(document, each.alias)) for each in document.facts.imports)
