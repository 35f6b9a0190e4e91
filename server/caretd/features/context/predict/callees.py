"""What a call at the cursor calls."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import nsmallest
from os.path import commonprefix

from caretd.features.context.predict.prediction import Likely, Prediction
from caretd.features.context.predict.related_files import is_same_family
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.purposes import is_test
from caretd_index.semantics.values import Declared, External, Foreign, Instance, Value
from caretd_parsers.model.expressions import Expression, Generic, Member, Name
from caretd_parsers.model.facts import TYPE_KINDS, Kind
from caretd_parsers.model.occurrences import Role

_MAX_NAMESAKES = 8
_MAX_COMPARED = 30
_STANDARD_CONFIDENCE = 0.02  # models know it, so it gets only tokens that little else wants


def callees_of(prediction: Prediction, callee: Expression) -> list[Likely]:
    """With the confidence of each. Where resolution fails, the nearest symbols of that name."""
    callee = (callee.base if isinstance(callee, Generic) else None) or callee
    found = _resolved(prediction, callee)
    if found and all(definition.document.root.is_standard for definition in found):
        is_built_in = isinstance(callee, Name) and not prediction.semantics.meaning(
            prediction.around.document, callee.name
        )
        return [] if is_built_in else [Likely(found[0], _STANDARD_CONFIDENCE, "in the standard library")]
    if found := [definition for definition in found if not definition.document.root.is_standard]:
        inherited = [
            Likely(d, 0.1, "as a base class declares it")
            for d in prediction.semantics.overridden(found[0])
            if d not in found
        ]
        return [Likely(definition, 1.0, "found through its imports and types") for definition in found] + inherited
    site = prediction.situation.site
    guessed = prediction.semantics.guess_definitions(site, callee)
    likely = [Likely(definition, 0.6, "going by what the receiver seems to be") for definition in guessed]
    if isinstance(callee, Name | Member) and not _is_from_outside(prediction, callee):
        namesakes = [d for d in _namesakes(prediction, callee) if d not in guessed]
        confidence = 0.15 if guessed else 0.5
        likely += (Likely(d, confidence / (1 + rank), "going by its name") for rank, d in enumerate(namesakes))
    return likely


def constructors_of(prediction: Prediction, type: Definition) -> list[Definition]:
    if type.symbol.kind is not Kind.CLASS:
        return []
    for instance, _ in prediction.semantics.mro(Instance(type)):
        if instance.type != type and instance.type.document.root.is_library:
            break  # a library's base class, such as a model's, takes whatever the fields are
        if found := [child for child in instance.type.children if child.symbol.kind is Kind.CONSTRUCTOR]:
            return found
    return []


def types_named_by(prediction: Prediction, written: Expression | None, within: Definition) -> Iterator[Definition]:
    """Our own types in a written type, those among its arguments too."""
    pending: list[Value] = list(prediction.semantics.read_type(written, within))
    for value in pending:
        if isinstance(value, Instance):
            yield value.type
        if isinstance(value, Instance | Foreign):
            pending += (inner for argument in value.arguments for inner in argument)


def _resolved(prediction: Prediction, callee: Expression) -> list[Definition]:
    site, semantics = prediction.situation.site, prediction.semantics
    found = list(semantics.resolve_expression(site, callee, Role.CALL).definitions)
    for value in semantics.callees(site, callee):
        if isinstance(value, Declared):  # an alias of a function or a class
            found.append(value.definition)
        elif isinstance(value, Instance) and not found:  # `super(`, `cls(`, or a value of a callable type
            found.append(value.type)
    return list(dict.fromkeys(found))


def _is_from_outside(prediction: Prediction, callee: Name | Member) -> bool:
    """Whether the source says that the callee belongs to a library, so that a namesake of ours would mislead."""
    site, semantics = prediction.situation.site, prediction.semantics
    if isinstance(callee, Name):
        return any(isinstance(entity, External) for entity in semantics.meaning(site.document, callee.name))
    bases = semantics.evaluate(site, callee.base)
    return bool(bases) and all(
        isinstance(base, Foreign) or (isinstance(base, External) and not base.steps) for base in bases
    )


def _namesakes(prediction: Prediction, callee: Name | Member) -> list[Definition]:
    own = prediction.situation.document
    imported = prediction.semantics.imported_paths(own)

    def distance(document: Document) -> tuple[bool, bool, int]:
        shared = len(commonprefix([document.path.split("/"), own.path.split("/")]))
        return is_test(document.path) and not is_test(own.path), document.path not in imported, -shared

    def unfitness(definition: Definition) -> tuple[bool, bool]:
        symbol = definition.symbol
        is_member = bool(definition.parent or symbol.owner) and symbol.kind not in TYPE_KINDS
        return distance(definition.document)[0], is_member != isinstance(callee, Member)

    documents = [each for each in prediction.snapshot.declaring(callee.name) if is_same_family(each, own.language)]
    found = (each for document in nsmallest(_MAX_COMPARED, documents, distance) for each in document.named(callee.name))
    return sorted(found, key=unfitness)[:_MAX_NAMESAKES]
