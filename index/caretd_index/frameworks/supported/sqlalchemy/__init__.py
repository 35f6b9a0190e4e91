from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from inflection import camelize

from caretd_index.frameworks.linkers.fields import FieldLinker
from caretd_index.frameworks.links import Link
from caretd_index.frameworks.rules import ANY, LABELS, Argument
from caretd_index.frameworks.wiring import Framework, Quoted
from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.types.orms import SQLALCHEMY
from caretd_parsers.model.expressions import Literal, last_name, names_in
from caretd_parsers.model.terms import Referent

_LIBRARY = "sqlalchemy|sqlmodel"
_QUALIFIED = re.compile(r"(\w+)(?:\.(\w+))?")


class RelationshipLinker(FieldLinker):
    """`filter_by`, and the models, tables and fields that a declaration names in strings."""

    orm = SQLALCHEMY

    def links_in(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        for quoted in self.wiring.quoted(document, lines, Referent.FIELD):
            if quoted.framework is FRAMEWORK and (call := quoted.holder):
                rows = call.receiver.expression if call.receiver else None
                model = (
                    self.model_of(self.wiring.site(call), rows)
                    if call.text == "filter_by"
                    else self._other_side(quoted)
                )
                yield self.field_link(quoted, model, quoted.text)
        for quoted in (
            each for each in self.wiring.quoted(document, lines, Referent.MODEL) if each.framework is FRAMEWORK
        ):
            for name in _QUALIFIED.finditer(quoted.text):
                if named := self.semantics.models.named(name[1], document):
                    yield quoted.link([named], None, name[1], name.start())
                if name[2] and (model := named or self._of_table(name[1])):
                    yield self.field_link(quoted, model, name[2], name.start(2))

    def _other_side(self, quoted: Quoted) -> Definition | None:
        """By the first argument of `relationship`, or else by the annotation."""
        first, field = quoted.holder and quoted.holder.argument(0), quoted.document.enclosing(quoted.line)
        names = [first.text or last_name(first.expression)] if first else names_in(field.symbol.type if field else None)
        return next(filter(None, (self.semantics.models.named(name, quoted.document) for name in names)), None)

    def _of_table(self, table: str) -> Definition | None:
        for field in self.semantics.definitions("__tablename__"):
            if isinstance(field.symbol.value, Literal) and field.symbol.value.text == table:
                return field.parent
        return next(filter(self.is_model, self.semantics.definitions(camelize(table))), None)


FRAMEWORK = Framework(
    name="SQLAlchemy",
    family="python",
    words="sqlalchemy sqlmodel flask_sqlalchemy",
    strings=(
        Argument(Referent.FIELD, "filter_by", ANY, (LABELS,)),
        Argument(Referent.FIELD, "relationship Relationship", _LIBRARY, ("back_populates",)),
        Argument(
            Referent.MODEL, "relationship", _LIBRARY, (0, "order_by", "foreign_keys", "primaryjoin", "remote_side")
        ),
        Argument(Referent.MODEL, "ForeignKey", _LIBRARY),
        Argument(Referent.MODEL, "Field", "sqlmodel", ("foreign_key",)),
    ),
    linkers=(RelationshipLinker,),
)
