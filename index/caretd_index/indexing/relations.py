"""Django's relations are filed under the model that they point to, since they give that model further members."""

from __future__ import annotations

from caretd_parsers.model.expressions import Call, Expression, Labelled, Literal, last_name
from caretd_parsers.model.facts import Symbol

RELATIONS = frozenset({"ForeignKey", "ManyToManyField", "OneToOneField", "ParentalKey", "TreeForeignKey"})
USER_MODEL = "AUTH_USER_MODEL"


def relating(model: str) -> str:
    """The key of the fields that point to a model of this name."""
    return f"\nrelates to {model}"


def relation_target(field: Symbol) -> Expression | None:
    """None for any other symbol."""
    call = field.value
    if type(call) is not Call or last_name(call.callee) not in RELATIONS:
        return None
    named = (each.value for each in call.arguments if isinstance(each, Labelled) and each.label == "to")
    return next(named, call.arguments[0] if call.arguments else None)


def related_name(field: Symbol) -> str:
    """The last name of the model that it points to."""
    target = relation_target(field)
    name = (target.text or "").rpartition(".")[2] if isinstance(target, Literal) else last_name(target)
    return field.qualified_name.partition(".")[0] if name == "self" else name
