"""What an ORM's models, relations and queries give. Its library makes these at run time, so no declaration says."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.relations import RELATIONS, USER_MODEL, relating, relation_target
from caretd_index.semantics.memo import Memo
from caretd_index.semantics.names.modules import Modules
from caretd_index.semantics.types.hierarchy import Hierarchy
from caretd_index.semantics.values import Declared, Foreign, Instance, Site, Value, Values
from caretd_parsers.grammar.builtins import words
from caretd_parsers.model.expressions import (
    LIST,
    TUPLE,
    Call,
    Expression,
    Literal,
    labelled_text,
    last_name,
    named_by,
    path_of,
)
from caretd_parsers.model.facts import Kind

QUERY = "<query>"  # the path of a list of a model's rows, which has the ORM's methods too
ORM_LANGUAGES = words("erb python ruby")


@dataclass(frozen=True, eq=False)
class Orm:
    """One ORM's table of names."""

    family: str
    marks: re.Pattern[str]  # of the imported name of a model's base, or of what makes one of its fields
    managers: frozenset[str]  # the members of a model's class that give all of its rows
    same: frozenset[str]  # the methods of rows that give rows,
    one: frozenset[str]  # one row,
    pairs: frozenset[str] = frozenset()  # or a row and a flag


DJANGO = Orm(
    "python",
    re.compile(
        r"django\.(?:db|contrib\.gis\.db)\..*(?:Model|Field|ForeignKey)$|django\.contrib\.auth\..*\.Abstract\w*User$"
    ),
    words("objects _default_manager _base_manager"),
    words("""alias all annotate defer difference distinct exclude extra filter get_queryset intersection iterator none
        only order_by prefetch_related reverse select_for_update select_related union using"""),
    words("acreate afirst aget alast create earliest first get last latest"),
    words("aget_or_create aupdate_or_create get_or_create update_or_create"),
)
SQLALCHEMY = Orm(
    "python",
    re.compile(
        r"(?:sqlalchemy|flask_sqlalchemy)\..*(?:Column|mapped_column)$|\bdb\.(?:Column|Model)$|sqlmodel\.SQLModel"
    ),
    words("query"),
    words("all distinct filter filter_by group_by join limit offset options order_by outerjoin where"),
    words("first first_or_404 get get_or_404 one one_or_none scalar"),
)
_RAILS_ROWS = words("""all distinct eager_load group having includes joins left_joins left_outer_joins limit lock none
    not offset or order preload readonly references reorder unscoped where""")
ACTIVE_RECORD = Orm(
    "ruby",
    re.compile(r"ApplicationRecord$|ActiveRecord\.Base$"),
    _RAILS_ROWS,
    _RAILS_ROWS,
    words("""build create create! find find_by find_by! find_or_create_by find_or_create_by! find_or_initialize_by first
        first! first_or_create first_or_initialize last last! sole take take!"""),
)
_ORMS = (DJANGO, SQLALCHEMY, ACTIVE_RECORD)
_GIVING_A_ROW = words("aget_object_or_404 get_object_or_404 get_or_404")  # of the model that they are passed
_GIVING_ROWS = words("aget_list_or_404 get_list_or_404 query select")
_MANAGER = re.compile(r"Manager$|^as_manager$|^from_queryset$")


class ReverseRelation(NamedTuple):
    """What a field of another model adds to the model that it points to."""

    field: Definition
    model: Definition  # that declares the field
    accessor: str
    lookup: str


class Models:
    """The models of one snapshot."""

    def __init__(
        self, modules: Modules, hierarchy: Hierarchy, memo: Memo, value_of: Callable[[Site, Expression | None], Values]
    ) -> None:
        self._modules, self._hierarchy, self._memo, self._value_of = modules, hierarchy, memo, value_of

    def orm_of(self, type: Definition) -> Orm | None:
        if type.symbol.kind is not Kind.CLASS or not type.symbol.bases:
            return None
        return self._memo.get((Orm, type), partial(self._find_orm, type), None, None)

    def model_in(self, value: Value) -> Definition | None:
        """Of a model's class, of one of its rows, or of a list of them."""
        if isinstance(value, Foreign) and len(value.arguments) == 1 and len(value.arguments[0]) == 1:
            value = value.arguments[0][0]
        type = value.type if isinstance(value, Instance) else value.definition if isinstance(value, Declared) else None
        return type if type and self.orm_of(type) else None

    def declared(self, holder: Value, field: Definition) -> Values:
        """What a field of a Django model holds, if it is a relation or a manager."""
        maker = last_name(field.symbol.value) if isinstance(field.symbol.value, Call) else ""
        model = self.model_in(holder) if maker in RELATIONS or _MANAGER.search(maker) else None
        if model is None or maker not in RELATIONS:
            return _rows(model) if model else ()
        if (target := self.target_of(field)) is None or not isinstance(holder, Instance):
            return ()
        return _rows(target) if maker == "ManyToManyField" else (Instance(target),)

    def undeclared(self, holder: Value, name: str) -> Values:
        """What a member gives that the ORM adds."""
        if (model := self.model_in(holder)) is None or (orm := self.orm_of(model)) is None:
            return ()
        if isinstance(holder, Instance):
            reverse = (each for each in self.reverse_relations(model) if each.accessor == name)
            for field, other, *_ in reverse if orm is DJANGO else ():
                return (Instance(other),) if last_name(field.symbol.value) == "OneToOneField" else _rows(other)
            return ()
        if isinstance(holder, Declared) and orm is not ACTIVE_RECORD:
            return _rows(model) if name in orm.managers else ()
        if name in orm.one or name in orm.pairs:
            return (
                (Instance(model),) if name in orm.one else (Foreign(TUPLE, ((Instance(model),), (Foreign("bool"),))),)
            )
        scopes = self._hierarchy.member(Declared(model), name) if orm is ACTIVE_RECORD else ()
        is_scope = any(each.definition.symbol.signature.startswith("scope") for each in scopes)
        return _rows(model) if name in orm.same or is_scope else ()

    def result(self, site: Site, call: Call) -> Values:
        """Of a function that is passed the model."""
        name = last_name(call.callee)
        if not (call.arguments and (name in _GIVING_A_ROW or name in _GIVING_ROWS)) or self._modules.definitions(name):
            return ()
        models = [model for value in self._value_of(site, call.arguments[0]) if (model := self.model_in(value))]
        return () if len(models) != 1 else (Instance(models[0]),) if name in _GIVING_A_ROW else _rows(models[0])

    def target_of(self, field: Definition) -> Definition | None:
        """The model that a relation of Django's points to."""
        written, symbol = relation_target(field.symbol), field.symbol
        if last_name(written) == USER_MODEL:
            written = next((each.symbol.value for each in self._modules.definitions(USER_MODEL)), None)
        if isinstance(written, Literal):
            return field.parent if written.text == "self" else self.named(written.text or "", field.document)
        values = self._value_of(Site(field.document, symbol.line, symbol.column), written) if written else ()
        return next((each.definition for each in values if isinstance(each, Declared)), None)

    def named(self, label: str, user: Document) -> Definition | None:
        """`Book` or `library.Book`. Of several, the one that is nearest to the file that names it."""
        *app, name = label.split(".")
        found = [each for each in self._modules.definitions(name) if each.parent is None and self.orm_of(each)]
        found = [each for each in found if not app or f"/{app[-1]}/" in f"/{each.document.path}"] or found
        folder = user.path.partition("/models")[0]
        for near in (found, [e for e in found if e.document is user], [e for e in found if folder in e.document.path]):
            if len(near) == 1:
                return near[0]
        return None

    def reverse_relations(self, model: Definition) -> list[ReverseRelation]:
        return self._memo.get((ReverseRelation, model), lambda: list(self._reverse_relations(model)), [], [])

    def _reverse_relations(self, model: Definition) -> Iterator[ReverseRelation]:
        types = [base.type for base, _ in self._hierarchy.mro(Instance(model))]
        for name in dict.fromkeys([*(type.symbol.name for type in types), USER_MODEL]):
            for field in self._modules.definitions(relating(name)):
                if field.parent and self.target_of(field) in types:
                    own, call = field.parent.symbol.name.lower(), field.symbol.value
                    stated = labelled_text(call, "related_name").replace("%(class)s", own)
                    accessor = stated or (own if last_name(call) == "OneToOneField" else f"{own}_set")
                    lookup = labelled_text(call, "related_query_name") or stated or own
                    yield ReverseRelation(field, field.parent, accessor, lookup)

    def _find_orm(self, type: Definition) -> Orm | None:
        family = type.document.language.family if type.document.language else ""
        for base, _ in self._hierarchy.mro(Instance(type)):
            fields = (each.symbol.value for each in self._hierarchy.declared_by(base.type))
            for written in (*base.type.symbol.bases, *(each.callee for each in fields if isinstance(each, Call))):
                name = self._imported_name(base.type.document, written)
                if orm := next((each for each in _ORMS if each.family == family and each.marks.search(name)), None):
                    return orm
        return None

    def _imported_name(self, document: Document, written: Expression | None) -> str:
        """By the imports alone, so that it is the same whether or not the library is installed."""
        first, *rest = path_of(named_by(written)) or ("",)
        self._memo.reads.add(first)
        origins = (filter(None, (each.module, each.name)) for each in self._modules.imports(document, first))
        return ".".join([*next(origins, [first]), *rest])


def _rows(model: Definition) -> Values:
    return (Foreign(LIST, ((Instance(model),),), QUERY),)
