"""Fills a pool with what code at the cursor can reach: after a dot, or at the start of an expression."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping

from caretd.features.context import weights
from caretd.features.context.predict.nearby import NearbyCode
from caretd.features.context.predict.pool import SymbolPool
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.indexing.usage import members_after, sample_places
from caretd_index.semantics.facade import Semantics, top_level_of
from caretd_index.semantics.values import BoundMember, Declared, Foreign, Instance, Module, Shape, Value, Values
from caretd_index.text.terms import Field
from caretd_parsers.model.bindings import Origin
from caretd_parsers.model.expressions import Expression, Member, Name, last_name, spelt
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind

_FIELD_KINDS = (Kind.FIELD, Kind.PROPERTY)
_MAX_RECEIVERS = 8
_MAX_MEMBERS = 600
_MAX_GUESSED = 1
_MAX_IMPORTS = 18
_MAX_NEIGHBOURS = 40
_MAX_NAMESAKES = 4
_MAX_VOTED_NAMES = 16
_PLACES_READ = 60


def members_of_receiver(
    semantics: Semantics, around: NearbyCode, receiver: Expression | None
) -> tuple[SymbolPool, Counter[str]]:
    """The pool after a dot, and how often each member follows a receiver of that name in other files."""
    pool, site = SymbolPool(_MAX_MEMBERS), around.site
    name, values = last_name(receiver), semantics.evaluate(site, receiver)
    for value in values:
        pool.add(_usable(semantics, value), f"a member of {_spell(value)}, the type before the dot", resolved=1)
    is_resolved = bool(pool.definitions)
    if not is_resolved:
        for rank, value in enumerate(around.semantics.guess(site, receiver) or _named_after(around, receiver)):
            reason = f"a member of {_spell(value)}, which `{name}` seems to be"
            pool.add(_usable(semantics, value), reason, guessed=1, best_guess=rank == 0)

    snapshot, seen = semantics.snapshot, Counter[str]()
    language = around.document.language
    if name and language and name not in language.self_names:
        for document, line in sample_places(snapshot, Field.MENTION, name, _PLACES_READ, skip=around.document.path):
            seen.update(members_after(document, name, line, line + 1))
    if is_resolved or all(isinstance(value, Shape) for value in values):
        pooled = {definition.symbol.name for definition in pool.definitions}
        for member, _ in seen.most_common(_MAX_VOTED_NAMES):
            if member not in pooled:
                found = [
                    member for member in _namesakes(snapshot, around.document, member) if _is_member(member.definition)
                ]
                reason = f"used on `{name}` in other files"
                pool.add(found, reason, by_name_only=1, against_type=is_resolved, namesakes=math.log(len(found) or 1))
    return pool, seen


def _named_after(around: NearbyCode, receiver: Expression | None) -> list[Instance]:
    """A field that has the very name of a type, as in `services.Linker`, mostly holds one."""
    name = receiver.name if isinstance(receiver, Member) else ""
    found = (each.definition for each in _namesakes(around.semantics.snapshot, around.document, name))
    return [Instance(definition) for definition in found if definition.symbol.kind in TYPE_KINDS]


def reachable(around: NearbyCode, votes: Mapping[str, float]) -> SymbolPool:
    """The pool at the start of an expression. `votes` are the names that similar code goes on to call."""
    pool = SymbolPool()
    _add_imports(pool, around)
    _add_receivers(pool, around)
    _add_inherited(pool, around)
    documents = around.semantics.visible_files(around.document)[:_MAX_NEIGHBOURS]
    names = (
        BoundMember(d) for document in documents if document is not around.document for d in top_level_of(document)
    )
    pool.add(names, "visible here without an import of its own", neighbour=1)
    pool.add(map(BoundMember, top_level_of(around.document)), "declared in this file", neighbour=1)
    pooled = {definition.symbol.name for definition in pool.definitions}
    for name in sorted(votes, key=lambda name: -votes[name])[:_MAX_VOTED_NAMES]:
        if name not in pooled:
            found = _namesakes(around.semantics.snapshot, around.document, name)
            pool.add(found, "called next in similar code", by_name_only=1, namesakes=math.log(len(found) or 1))
    return pool


def _add_imports(pool: SymbolPool, around: NearbyCode) -> None:
    semantics = around.semantics
    unused = around.unused_imports
    imported = [statement.alias for statement in around.document.facts.imports if statement.module and statement.alias]
    aliases = dict.fromkeys([*unused, *sorted(imported, key=lambda alias: alias not in around.nearby_words)])
    alone = 1 / math.sqrt(len(unused) or 1)
    for alias in list(aliases)[:_MAX_IMPORTS]:
        state = "imported and not used yet" if alias in unused else "imported"
        features = {"unused_import": 1.0, "few_unused": alone} if alias in unused else {}
        for target in semantics.meaning(around.document, alias):
            if isinstance(target, Module):
                pool.add(semantics.members(target), f"in `{alias}`, which is {state}", in_module=1, **features)
            if not isinstance(target, Definition):
                continue
            pool.add([BoundMember(target)], state, imported=1, **features)
            if target.symbol.kind in TYPE_KINDS:
                members = [BoundMember(member) for member in semantics.declared_by(target)]
                statics = [member for member in members if member.definition.symbol.static]
                pool.add(statics, f"in `{alias}`, which is {state}", in_class=1, **features)
                if features:
                    pool.add(members, f"a member of `{alias}`, which is {state}", of_unused_type=1)
            elif target.symbol.kind not in CALLABLE_KINDS:
                for value in semantics.value_of(target):
                    pool.add(semantics.members(value), f"in `{alias}`, which is {state}", in_module=1, **features)


def _add_receivers(pool: SymbolPool, around: NearbyCode) -> None:
    receivers = list(_receivers(around))
    for _, expression, features in receivers:
        name = last_name(expression)
        features["above"] = 1 / math.sqrt(around.above.get(name, math.inf))
        features["below"] = 1 / math.sqrt(around.below.get(name, math.inf))
    receivers.sort(key=lambda receiver: -sum(weights.EXPRESSION.get(f, 0) * v for f, v in receiver[2].items()))
    guesses = 0
    for text, expression, features in receivers[:_MAX_RECEIVERS]:
        values: Values = around.semantics.evaluate(around.site, expression)
        if not values and features["above"] + features["below"] > 0.4 and (guesses := guesses + 1) <= _MAX_GUESSED:
            values = around.semantics.guess(around.site, expression)[:2]
            features["guessed"] = 1
        for value in values:
            pool.add(_usable(around.semantics, value), f"a member of `{text}`", **features)


def _receivers(around: NearbyCode) -> Iterator[tuple[str, Expression, dict[str, float]]]:
    """Locals, then what nearby code calls methods on, then the fields of the enclosing class."""
    language = around.document.language
    if language is None:
        return
    calls = around.called_on.copy()
    for binding in sorted(around.locals, key=lambda binding: -binding.line):
        unused = binding.name in around.unused_locals
        yield (
            binding.name,
            Name(binding.name),
            {"local": 1, "unused_local": unused, "called_on": math.log1p(calls.pop(Name(binding.name), 0))},
        )
    for expression, count in calls.most_common():
        if (text := spelt(expression)) and text not in language.self_names:
            yield text, expression, {"called_on": math.log1p(count)}
    if own := around.semantics.own_instance(around.site):
        receiver = next(
            (b.name for b in around.locals if b.origin is Origin.RECEIVER), min(language.self_names, default="")
        )
        for member in around.semantics.members(own):
            if (symbol := member.definition.symbol).kind in _FIELD_KINDS:
                yield symbol.name, Member(Name(receiver), symbol.name), {"field": 1, "own_field": not member.distance}


def _add_inherited(pool: SymbolPool, around: NearbyCode) -> None:
    own = around.semantics.own_instance(around.site)
    if own is None:
        return
    semantics = around.semantics
    pool.add(semantics.members(own), f"a member of this class, `{own.type.symbol.name}`", own_member=1)
    if around.function:
        symbol = around.function.symbol
        for base in semantics.bases(own):
            same = semantics.member(base, symbol.name)
            if symbol.kind is Kind.CONSTRUCTOR:
                same = [
                    member for member in semantics.members(base) if member.definition.symbol.kind is Kind.CONSTRUCTOR
                ]
            pool.add(same, "what this method overrides", overridden=1)


def _usable(semantics: Semantics, value: Value) -> Iterator[BoundMember]:
    is_instance = isinstance(value, Instance)
    return (
        member
        for member in semantics.members(value)
        if not (is_instance and member.definition.symbol.kind in TYPE_KINDS)
    )


def _namesakes(snapshot: Snapshot, own: Document, name: str) -> list[BoundMember]:
    if snapshot.namesakes(name) > _MAX_NAMESAKES or own.language is None:
        return []
    family = own.language.family
    return [
        BoundMember(d)
        for d in snapshot.definitions(name)
        if d.document.language and d.document.language.family == family
    ]


def _is_member(definition: Definition) -> bool:
    return bool(definition.parent or definition.symbol.owner)


def _spell(value: Value) -> str:
    if isinstance(value, Module):
        return f"`{value.specifier}`"
    if isinstance(value, Instance | Declared):
        return f"`{(value.type if isinstance(value, Instance) else value.definition).symbol.name}`"
    return f"`{value.name}`" if isinstance(value, Foreign) else "a type without a name"
