"""Every use of some symbols, each with how sure it is."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from caretd_index.frameworks.links import Implied
from caretd_index.indexing.document import Definition, Document, SymbolId
from caretd_index.indexing.occurrences import documents_with, occurrences_at
from caretd_index.references.aliases import add_aliases, automatic_names, kebab_case, method_aliases
from caretd_index.references.plausibility import may_mean
from caretd_index.references.relatives import Relatives
from caretd_index.references.targets import Certainty, LibraryName, Target, documents_of, name_of
from caretd_index.references.xrefs import Resolved, Xref
from caretd_index.semantics.facade import Local
from caretd_index.semantics.names.scoping import builtins_of
from caretd_index.semantics.values import Entity, External, Gap
from caretd_parsers.model.expressions import Keyword, Member, last_name, named_by
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.occurrences import Occurrence, Role

Position = tuple[Document, int, int]

_MAX_ALTERNATIVES = 4


class Use(NamedTuple):
    """An occurrence that means one of the targets, or may."""

    document: Document
    line: int
    column: int
    length: int
    role: Role
    certainty: Certainty
    targets: tuple[int, ...]  # which it belongs to. A possible one may belong to several, of which these are the first
    gap: Gap | None = None  # why it is only possible

    @property
    def container(self) -> Definition | None:
        """The function or type that it stands in, or else the variable that it initialises."""
        return self.document.enclosing(self.line, self.column)


class _Verdict(NamedTuple):
    certainty: Certainty
    targets: tuple[int, ...]
    gap: Gap | None = None


class UseSearch:
    """Finds the uses of some targets among the cross-references."""

    def __init__(self, relatives: Relatives, targets: Sequence[Target], within: Container[str] | None = None) -> None:
        """With `within`, only the code of the files at those paths is searched."""
        self._within = within
        self._relatives, self._xrefs, self._semantics = relatives, relatives.xrefs, relatives.xrefs.semantics
        self._targets = [self._semantics.canonical(t) if isinstance(t, Definition) else t for t in targets]
        self._numbers = dict[Target, int]()
        for number, target in enumerate(self._targets):
            if not isinstance(target, Implied):  # no code can name one
                self._numbers.setdefault(target, number)
        self.namesakes: set[Position] = set()  # where a framework shows that a name means something else
        self._names = list(dict.fromkeys(map(name_of, self._numbers)))
        self._definitions = [target for target in self._numbers if isinstance(target, Definition)]
        self._by_id = {definition.id: self._numbers[definition] for definition in self._definitions}
        for method in (each for each in self._definitions if each.symbol.kind is Kind.METHOD):
            for alias in method_aliases(self._semantics, method):
                self._by_id.setdefault(alias.id, self._numbers[method])
                self._names += [alias.symbol.name] * (alias.symbol.name not in self._names)
        self._libraries = [target for target in self._numbers if isinstance(target, LibraryName)]
        self._locals = [target for target in self._numbers if isinstance(target, Local)]
        self._constructors = [d for d in self._definitions if d.symbol.kind is Kind.CONSTRUCTOR]
        self._operators = [d for d in self._definitions if d.symbol.name in builtins_of(d.document).calls]
        self._families = {each.language.family for each in documents_of(self._numbers) if each.language}
        self._verdicts: dict[tuple[Resolved, bool], _Verdict | None] = {}

    def uses(self) -> Iterator[Use | None]:
        """Those in code, and then those that only a framework makes. Where both judge a name, the surer counts."""
        linked: dict[Position, Use] = {}
        yield from self._find_linked(linked)
        for use in self._uses_in_code():
            if use and use[:3] in linked:
                yield min(use, linked.pop(use[:3]), key=lambda each: each.certainty)
            else:
                yield use and self._unless_refuted(use)
        yield from map(self._unless_refuted, linked.values())

    def _unless_refuted(self, use: Use) -> Use | None:
        is_guess = use.certainty is Certainty.POSSIBLE and use.gap is not Gap.ROUTE
        return None if is_guess and use[:3] in self.namesakes else use

    def _find_linked(self, linked: dict[Position, Use]) -> Iterator[None]:
        application, numbers = self._relatives.application, dict[Definition, int]()
        for number, target in enumerate(self._targets):
            for each in application.identities(target) if isinstance(target, Definition) else ():
                numbers.setdefault(each, number)
        declared = {(each.document, each.symbol.line, each.symbol.column) for each in numbers if each.symbol.name}
        for found in application.links_near(list(numbers)) if numbers else ():
            link, meant = found or (None, [])
            if link and meant and not (link[:3] in declared and link.role is not Role.READ):
                certainty = Certainty.POSSIBLE if link.gap else Certainty.EXACT
                targets = tuple(dict.fromkeys(numbers[each] for each in meant))[:_MAX_ALTERNATIVES]
                use = Use(*link[:3], link.length, link.role, certainty, targets, link.gap)
                linked[use[:3]] = min(linked.get(use[:3], use), use, key=lambda each: each.certainty)
            elif link and not meant and link.targets and link.gap in (None, Gap.AMBIGUOUS):
                self.namesakes.add(link[:3])
            yield None

    def _uses_in_code(self) -> Iterator[Use | None]:
        """Name by name, in the order of the files."""
        snapshot, names, types = self._semantics.snapshot, list(self._names), list[Definition]()
        for constructor in self._constructors:
            yield from self._add_constructed(constructor, types)
        constants = (child for type in types if type.symbol.kind is Kind.ENUM for child in type.children)
        names += dict.fromkeys(
            c.symbol.name for c in constants if c.symbol.kind is Kind.CONSTANT and c.symbol.name not in names
        )
        names += sorted(
            {*(each.symbol.name for each in types), *(name_of(t).lstrip("$") for t in self._locals)} - {*names}
        )
        classes = set(types)
        yield from add_aliases(self._semantics, names, lambda entity: self._is_wanted(entity) or entity in classes)
        names += (name for name in automatic_names(self._semantics, self._definitions) if name not in names)
        for name in names:
            if name != "default" or name in self._names:
                yield from self._uses_of(name, documents_with(snapshot, name), is_own=name in self._names)
        for (name, language), symbols in self._other_spellings([*self._definitions, *types], names).items():
            documents = (each for each in documents_with(snapshot, name) if each.summary.language == language)
            yield from self._uses_of(
                name, documents, is_own=symbols[0].document.summary.language != language, spelt=symbols
            )
        if "javascript" in self._families:  # a template may write `BaseButton` as `base-button`
            for name, own in sorted({kebab_case(name): name for name in names if "-" not in name}.items()):
                templates = (each for each in documents_with(snapshot, name) if each.summary.has_regions)
                yield from self._uses_of(name, templates if "-" in name else (), is_own=own in self._names)
        yield from self._through_keywords(types, names)
        yield from self._through_values(names)

    def judge(self, document: Document, occurrence: Occurrence) -> Use | None:
        """For a sample, which is not worth resolving whole files for."""
        return self._use(
            document, self._xrefs.resolve(document, occurrence), document.name_of(occurrence) in self._names
        )

    def can_reach(self, document: Document) -> bool:
        """Whether its code could name one of the targets."""
        if document.language is None or (self._within is not None and document.path not in self._within):
            return False
        return document.language.family in self._families or bool(self._libraries)

    def _uses_of(
        self, name: str, documents: Iterable[Document], *, is_own: bool, spelt: Sequence[Definition] = ()
    ) -> Iterator[Use | None]:
        """`spelt` are the symbols that may go by this name, though it is not theirs."""
        for document in filter(self.can_reach, documents):
            uses: dict[tuple[int, int], Use] = {}  # `{ a }` has two occurrences at one place
            for xref in (yield from self._xrefs.of(document, name)):
                if use := self._use(document, xref, is_own) or self._by_spelling(document, xref, name, spelt):
                    rival = uses.get(place := (xref.line, xref.column))
                    uses[place] = rival if rival and rival.certainty <= use.certainty else use
            yield from uses.values()
            yield None

    def _use(self, document: Document, xref: Xref, has_own_name: bool) -> Use | None:
        resolved, role = xref.resolved, xref.role
        if xref.declares in self._by_id:
            return None
        if self._locals and resolved.is_local:
            verdict = self._of_local(document, xref)
        elif (key := (resolved, role is Role.IMPORT)) in self._verdicts:
            verdict = self._verdicts[key]
        else:
            verdict = self._verdicts[key] = self._verdict(*key)
        if verdict is None and resolved.through_super and not resolved.symbols:
            verdict = self._past_mixin(resolved.through_super, last_name(xref.expression))
        if verdict is None and resolved.gap and has_own_name and not xref.declares:
            occurrence, numbers = xref.occurrence, self._numbers
            fitting = (numbers[t] for t in numbers if may_mean(self._semantics, document, occurrence, resolved.gap, t))
            plausible = tuple(islice(fitting, _MAX_ALTERNATIVES))
            verdict = _Verdict(Certainty.POSSIBLE, plausible, resolved.gap) if plausible else None
        if verdict is None:
            return None
        role = Role.CALL if self._runs_a_target(resolved) else role
        return Use(document, xref.line, xref.column, xref.length, role, *verdict)

    def _by_spelling(self, document: Document, xref: Xref, name: str, spelt: Sequence[Definition]) -> Use | None:
        """A member of an unknown receiver, such as a setter or a generated accessor."""
        if not (spelt and xref.resolved.gap and isinstance(named_by(xref.expression), Member)):
            return None
        declared = set(document.rules.declared_names(name, xref.role))
        meant = tuple(self._numbers[each] for each in spelt if each.symbol.name in declared and each in self._numbers)
        place = xref.line, xref.column, xref.length, xref.role
        return (
            Use(document, *place, Certainty.POSSIBLE, meant[:_MAX_ALTERNATIVES], xref.resolved.gap) if meant else None
        )

    def _past_mixin(self, mixin: SymbolId, name: str) -> _Verdict | None:
        """`super` in a mixin that has no such member above it reaches what a class has mixed in before it."""
        caller = self._semantics.snapshot.definition(mixin)
        named = (target for target in self._definitions if target.symbol.name == name)
        reached = tuple(self._numbers[t] for t in named if caller and self._relatives.super_may_reach(caller, None, t))
        return _Verdict(Certainty.DISPATCH, reached[:_MAX_ALTERNATIVES]) if reached else None

    def _verdict(self, resolved: Resolved, is_import: bool) -> _Verdict | None:
        if self._runs_a_target(resolved):
            names = {each.qualified_name for each in resolved.constructors if each in self._by_id}  # `__new__` runs too
            resolved = Resolved(tuple(each for each in resolved.constructors if each.qualified_name in names))
        meant, numbers = resolved.symbols, self._by_id
        direct = [numbers[each] for each in meant if each in numbers]
        direct += (self._numbers[each] for each in self._libraries if any(map(each.matches, resolved.external)))
        if direct and (resolved.gap is Gap.NO_SUCH_MEMBER or (len(meant) > 1 and not is_import)):
            return _Verdict(Certainty.POSSIBLE, tuple(direct), Gap.AMBIGUOUS if len(meant) > 1 else resolved.gap)
        if direct:
            return _Verdict(Certainty.EXACT, (direct[0],))
        for symbol in meant:
            if related := self._dispatch_from(symbol, resolved.through_super):
                return _Verdict(Certainty.DISPATCH, related)
        if overriding := self._overriding_library(resolved):
            return _Verdict(Certainty.DISPATCH, overriding)
        guessed = tuple(numbers[each] for each in resolved.guesses if each in numbers)
        return _Verdict(Certainty.POSSIBLE, guessed, resolved.gap or Gap.AMBIGUOUS) if guessed else None

    def _of_local(self, document: Document, xref: Xref) -> _Verdict | None:
        """A local has no identity to keep, so the few names that may mean it are resolved again."""
        place = xref.line, xref.column
        near = [each for each in self._locals if each.document is document or isinstance(xref.expression, Keyword)]
        if not near or any(
            (each.document, each.binding.line, each.binding.column) == (document, *place) for each in near
        ):
            return None
        found = (self._semantics.resolve(document, each) for each in occurrences_at(document, *place))
        meant = [self._numbers[local] for each in found for local in each.locals if local in self._numbers]
        return _Verdict(Certainty.EXACT, (meant[0],)) if meant else None

    def _runs_a_target(self, resolved: Resolved) -> bool:
        return bool(self._constructors or self._operators) and any(
            each in self._by_id for each in resolved.constructors
        )

    def _dispatch_from(self, symbol: SymbolId, through_super: SymbolId | None) -> tuple[int, ...]:
        snapshot, relatives = self._semantics.snapshot, self._relatives
        if (definition := snapshot.definition(symbol)) is None:
            return ()
        related = [target for target in self._definitions if relatives.dispatch_between(definition, target)]
        if caller := through_super and snapshot.definition(through_super):
            related = [target for target in related if relatives.super_may_reach(caller, definition, target)]
        return tuple(sorted(self._numbers[target] for target in related))[:_MAX_ALTERNATIVES]

    def _overriding_library(self, resolved: Resolved) -> tuple[int, ...]:
        """The targets that override a library's method which the name means."""
        if not resolved.external or resolved.gap or resolved.through_super:
            return ()
        types = {path.split(".")[-2] for path in resolved.external if "." in path}
        return tuple(self._numbers[t] for t in self._definitions if types & self._relatives.library_bases_of(t))[:1]

    def _is_wanted(self, entity: Entity) -> bool:
        if isinstance(entity, External):
            return any(library.matches(entity.path) for library in self._libraries)
        return isinstance(entity, Definition) and self._semantics.canonical(entity) in self._numbers

    def _add_constructed(self, constructor: Definition, types: list[Definition]) -> Iterator[None]:
        """The types whose construction may run it."""
        if holder := self._semantics.holder_of(constructor):
            types += [holder, *(yield from self._relatives.descendants(holder))]

    def _other_spellings(
        self, symbols: Iterable[Definition], searched: list[str]
    ) -> dict[tuple[str, str], list[Definition]]:
        """For each other name and the language that uses it, the symbols that it stands for."""
        found: dict[tuple[str, str], list[Definition]] = {}
        for symbol in symbols:
            for name, language in self._semantics.used_names(symbol).items():
                if name and name not in searched:
                    found.setdefault((name, language), []).append(symbol)
        return found

    def _through_values(self, searched: list[str]) -> Iterator[Use | None]:
        """`handler(event)` may run a call operator, in the files that name its type."""
        types: list[Definition] = []
        for operator in self._operators:
            yield from self._add_constructed(operator, types)
        files = {file for type in types for file in documents_with(self._semantics.snapshot, type.symbol.name)}
        for file in sorted(filter(self.can_reach, files), key=lambda document: document.path):
            for name in sorted(file.called_names.difference(searched)):
                yield from self._uses_of(name, [file], is_own=False)

    def _through_keywords(self, types: list[Definition], searched: list[str]) -> Iterator[Use | None]:
        """`Store.new`, and `this(...)`, `super(...)` or `cls(...)` in a class that may run the constructor."""
        language = types[0].document.language if types else None
        if language is None:
            return
        if (word := language.builtins.constructs) and word not in searched:
            yield from self._uses_of(word, documents_with(self._semantics.snapshot, word), is_own=True)
        documents = sorted({each.document for each in types}, key=lambda document: document.path)
        for word in sorted(
            (language.self_names | language.super_names | language.builtins.own_class).difference(searched)
        ):
            yield from self._uses_of(word, (each for each in documents if word in each.called_names), is_own=False)
