"""Classes that lack a member which an interface or an abstract class requires."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from caretd_index.check.problems import Fault, Problem
from caretd_index.check.unseen import Unseen, is_expected_to_fail
from caretd_index.check.versions import Versions, checks_of
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import documents_with, occurrences_in, occurrences_of
from caretd_index.references.targets import Certainty
from caretd_index.references.uses import UseSearch
from caretd_index.semantics.facade import Semantics
from caretd_index.semantics.values import Instance
from caretd_parsers.grammar.checks import Arity
from caretd_parsers.grammar.resolution import Typing
from caretd_parsers.model.expressions import last_name
from caretd_parsers.model.facts import CALLABLE_KINDS, Kind
from caretd_parsers.model.occurrences import Role

_NOT_MADE = frozenset({"abstract", "declare", "expect"})
# How Go's code gives a value to an interface in plain sight: in a variable of its type, or as a function's result.
_ASSERTION = re.compile(r"\s*(?:var )?\w+ +(?:\w+\.)?(\w+) += (?:\(\*|&|new\()?(?:\w+\.)?(\w+)(?:\)\(nil\)|\{|\))")
_RETURN = re.compile(r"\treturn &?(?:\w+\.)?(\w+)\{")


class ImplementationCheck:
    """Judges the types whose members or bases have changed, and all below them."""

    def __init__(self, versions: Versions, unseen: Unseen) -> None:
        self._versions, self._after, self._unseen = versions, versions.after, unseen

    def problems(self, types: Iterable[Definition]) -> Iterator[Problem | None]:
        judged = set[Definition]()
        for type in types:
            if type.document.rules.typing is Typing.STRUCTURAL:
                yield from self._of_assignments(type)
                continue
            may_require = any(_is_required(each.definition) for each in self._after.members(Instance(type)))
            below = (yield from self._versions.relatives.descendants(type)) if may_require else []
            blocks = (each for each in self._after.parts_of(type) if each.symbol.kind is Kind.EXTENSION)
            for each in [type, *below, *blocks]:
                if each not in judged:
                    judged.add(each)
                    yield from self._of_type(each)
                yield None

    def _of_type(self, type: Definition) -> Iterator[Problem]:
        symbol, checks = type.symbol, checks_of(type.document)
        if not (lacking := _lacking(self._after, type)) or self._unseen.in_type(type) or self._unseen.in_bases(type):
            return
        old = self._versions.before.snapshot.definition(type.id)
        if old is None and not checks.covers_new_code:
            return
        lacked = {each.symbol.name for each in _lacking(self._versions.before, old)} if old else set()
        if checks.lists_receiver and (lacked or not self._is_made(type)):  # nothing else says that it is concrete
            return
        for member in (each for each in lacking if each.symbol.name not in lacked):
            name = _name_of(type)
            yield Problem(
                type.document,
                symbol.line,
                symbol.column,
                len(symbol.name),
                Fault.UNIMPLEMENTED,
                member.symbol.qualified_name,
                name,
                member,
            )

    def _is_made(self, type: Definition) -> bool:
        uses = filter(None, UseSearch(self._versions.relatives, [type]).uses())
        return any(
            use.role is Role.CALL
            and use.certainty is Certainty.EXACT
            and not is_expected_to_fail(use.document, use.line)
            for use in uses
        )

    def _of_assignments(self, changed: Definition) -> Iterator[Problem | None]:
        """In Go, where no type says what it implements."""
        for document in documents_with(self._after.snapshot, changed.symbol.name):
            for line, column, type, interface in _assignments(self._after, document, changed.symbol.name):
                if changed in (type, interface) and not (self._unseen.in_type(type) or self._unseen.in_bases(type)):
                    old = [self._versions.before.snapshot.definition(each.id) for each in (type, interface)]
                    was_there = self._versions.old_line(document, line) is not None
                    lacked = (
                        _unsatisfied(self._versions.before, old[0], old[1]) if was_there and old[0] and old[1] else []
                    )
                    for member in _unsatisfied(self._after, type, interface) if not lacked else ():
                        name = type.symbol.name
                        yield Problem(
                            document,
                            line,
                            column,
                            len(name),
                            Fault.UNIMPLEMENTED,
                            member.symbol.qualified_name,
                            name,
                            member,
                        )
            yield None


def _lacking(semantics: Semantics, type: Definition) -> list[Definition]:
    """What its bases require, and neither it nor one of them gives."""
    symbol, language = type.symbol, type.document.language
    if language is None or symbol.kind is not Kind.CLASS or language.checks.arity is Arity.UNCHECKED:
        return []
    if _NOT_MADE.intersection(symbol.signature.partition(symbol.name)[0].split()):
        return []
    mro = [base.type for base, _ in semantics.mro(Instance(type))]
    members = [each for base in mro for each in semantics.declared_by(base)]
    if not (required := [each for each in members if _is_required(each)]):
        return []
    if language.checks.lists_receiver:  # Python takes the nearest, and asks only of what `ABCMeta` makes
        is_abstract = any(re.search(r"\b(?:ABC|ABCMeta|Protocol)\b", each.symbol.signature) for each in mro)
        nearest = {each.symbol.name: each for each in reversed(members)}
        return [each for each in required if is_abstract and nearest[each.symbol.name] == each]
    if len(type.document.named(symbol.name)) > 1 and not language.rules.is_static:  # an interface is merged into it
        return []
    if not language.rules.is_static and any(_extends_interface(semantics, each) for each in mro):
        return []
    given = [each for each in members if each not in required]
    common = language.builtins.common | language.checks.plain_members
    missing = (each for each in required if each.symbol.name not in common and not any(_gives(g, each) for g in given))
    return list({(each.symbol.name, len(each.symbol.parameters)): each for each in missing}.values())


def _extends_interface(semantics: Semantics, type: Definition) -> bool:
    """A class can only do so through a value that shares the interface's name, such as a mixin."""
    if type.symbol.kind is not Kind.CLASS or " extends " not in type.symbol.signature:
        return False
    first = semantics.bases(Instance(type))[:1]
    return not all(isinstance(each, Instance) and each.type.symbol.kind is Kind.CLASS for each in first)


def _gives(member: Definition, required: Definition) -> bool:
    one, other, language = member.symbol, required.symbol, required.document.language
    if (required.document.rules.folded(one.name) or one.name) != (
        required.document.rules.folded(other.name) or other.name
    ):
        return False
    return not (language and language.grammar.overloads) or len(one.parameters) == len(other.parameters)


def _is_required(member: Definition) -> bool:
    symbol, parent = member.symbol, member.parent
    if checks_of(member.document).lists_receiver:
        return "abstractmethod" in map(last_name, symbol.decorators)
    before_name, _, after_name = symbol.signature.partition(symbol.name or " ")
    if parent is None or after_name.startswith("?") or not symbol.name.isidentifier():
        return False
    if parent.symbol.kind is not Kind.INTERFACE:
        return "abstract" in before_name.split() and symbol.kind is not Kind.CLASS
    is_typed_field = (
        symbol.kind is Kind.FIELD and not member.document.rules.is_static and checks_of(member.document).is_type_checked
    )
    return is_typed_field or (symbol.kind in CALLABLE_KINDS and symbol.is_abstract)


def _name_of(type: Definition) -> str:
    """A Java class without a name goes by its base's."""
    symbol = type.symbol
    return f"new {last_name(symbol.bases[0])}" if symbol.name == "new" and symbol.bases else symbol.name


def _unsatisfied(semantics: Semantics, type: Definition, interface: Definition) -> list[Definition]:
    wanted = (each.definition for each in semantics.members(Instance(interface)))
    return [
        method
        for method in wanted
        if not any(
            len(own.definition.symbol.parameters) == len(method.symbol.parameters)
            for own in semantics.member(Instance(type), method.symbol.name)
        )
    ]


def _assignments(
    semantics: Semantics, document: Document, name: str
) -> Iterator[tuple[int, int, Definition, Definition]]:
    """The place, the struct and the interface of each that may involve this name."""
    lines = {each.line for each in occurrences_of(document, name)}
    functions = {document.enclosing(line) for line in lines}
    lines.update(
        at for f in functions if f and last_name(f.symbol.type) == name for at in range(f.symbol.start, f.symbol.end)
    )
    for line in sorted(lines):
        text, function = document.line(line), document.enclosing(line)
        if found := _ASSERTION.match(text):
            column, interfaces = found.start(2), _meant_at(semantics, document, line, found.start(1))
        elif (found := _RETURN.match(text)) and function and function.symbol.kind in CALLABLE_KINDS:
            values = semantics.read_type(function.symbol.type, function)
            column, interfaces = found.start(1), [each.type for each in values if isinstance(each, Instance)]
        else:
            continue
        types = _meant_at(semantics, document, line, column)
        if [each.symbol.kind for each in (*types, *interfaces)] == [Kind.CLASS, Kind.INTERFACE]:
            yield line, column, types[0], interfaces[0]


def _meant_at(semantics: Semantics, document: Document, line: int, column: int) -> list[Definition]:
    found = (each for each in occurrences_in(document, line, line + 1) if each.column == column)
    return [definition for each in found for definition in semantics.resolve(document, each).definitions]
