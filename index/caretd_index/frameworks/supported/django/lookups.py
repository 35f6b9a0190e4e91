"""Django's names of fields: `author__name__icontains`, `"-name"`, and the lists of forms and admins."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from caretd_index.frameworks.linkers.fields import FieldLinker
from caretd_index.frameworks.links import Lines, Link
from caretd_index.frameworks.project import site_of
from caretd_index.frameworks.rules import Attribute
from caretd_index.frameworks.supported.django.views import model_of_class
from caretd_index.frameworks.wiring import Quoted
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_in
from caretd_index.indexing.relations import relation_target
from caretd_index.semantics.types.orms import DJANGO
from caretd_index.semantics.values import Gap, Site
from caretd_parsers.model.expressions import Call, Keyword, Member, Name, last_name, named_by
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.terms import HOLE, Referent, TermKind

EXPRESSIONS = """F Avg Count Max Min Sum StdDev Variance Prefetch FilteredRelation Cast Coalesce Concat Greatest Least
    Length Lower Upper Trunc TruncDate TruncDay TruncMonth TruncYear ExtractYear OuterRef"""
OF_A_MODEL = "get_object_or_404 get_list_or_404 aget_object_or_404 modelform_factory modelformset_factory"

_PASSING_ON = {
    *EXPRESSIONS.split(),
    *["Q", "When", "Case", "ExpressionWrapper", "Index", "UniqueConstraint", "CheckConstraint"],
} - {"OuterRef"}
_QUERIES = DJANGO.same | DJANGO.one | DJANGO.pairs | {"aggregate", "values", "values_list", "update"}
_PART = re.compile(r"[^\W_]+(?:_[^\W_]+)*|(?<!\w)_[^\W_]+(?:_[^\W_]+)*")
_LOOKUP = re.compile(r"[-^=@$]?[\w.]+")
_DERIVED = re.compile(r"(\w+)_id|get_(\w+)_display|get_(?:next|previous)_by_(\w+)")


class LookupLinker(FieldLinker):
    """Each part of a lookup is a field of the model that the part before it leads to."""

    orm = DJANGO

    def places(self, target: Definition) -> Iterator[Lines]:
        yield from super().places(target)
        if target.symbol.kind is Kind.FIELD and target.parent and self.is_model(target.parent):
            for name in (f"{target.symbol.name}_id", f"get_{target.symbol.name}_display"):
                yield from self.wiring.holding(name, "python")

    def links_in(self, document: Document, lines: Sequence[int]) -> Iterator[Link]:
        for quoted in self.wiring.quoted(document, lines, Referent.FIELD):
            if quoted.framework.name == "Django" and _LOOKUP.fullmatch(quoted.text) and HOLE not in quoted.text:
                yield from self._of_lookup(quoted)
        for quoted in self.wiring.quoted(document, lines, Referent.MODEL):
            if quoted.framework.name == "Django" and (model := self.semantics.models.named(quoted.text, document)):
                yield quoted.link([model], None, model.symbol.name)
        for line in lines:
            yield from self._of_attributes(document, line) if _DERIVED.search(document.line(line)) else ()

    def fields_after(self, model: Definition, typed: str) -> Iterable[Definition]:
        for name in typed.split("__")[:-1]:
            model = self._step(model, name)[1] or model
        reverse = (each.field for each in self.semantics.models.reverse_relations(model))
        return [*super().fields_after(model, typed), *reverse]

    def _of_lookup(self, quoted: Quoted) -> Iterator[Link]:
        is_query, model = self._model_for(quoted)
        for at, part in enumerate(_PART.finditer(quoted.text) if is_query else ()):
            name = part[0]
            if model is None:
                yield quoted.link((), Gap.MODEL, name, part.start())
                yield from [quoted.link((), Gap.MODEL, name[:-3], part.start())] * name.endswith("_id")
                continue
            field, following = self._step(model, name)
            if field or not following:
                own = field.symbol.name if field else name
                is_overridden = not at and isinstance(quoted.rule, Attribute) and self._is_declared_beside(quoted, own)
                yield quoted.link(
                    [field] if field else (), Gap.AMBIGUOUS if field and is_overridden else None, own, part.start()
                )
            if following is None and not (field and relation_target(field.symbol)):
                return  # the rest are transforms, such as `year` and `icontains`
            model = following

    def _step(self, model: Definition, name: str) -> tuple[Definition | None, Definition | None]:
        """The field of this name, and the model that the name leads to."""
        models = self.semantics.models
        field = self.member(model, name)
        if field is None and name.endswith("_id") and (key := self.member(model, name[:-3])):
            return (key, None) if relation_target(key.symbol) else (None, None)
        if field:
            return field, models.target_of(field) if relation_target(field.symbol) else None
        return None, next((each.model for each in models.reverse_relations(model) if name in each[2:]), None)

    def _model_for(self, quoted: Quoted) -> tuple[bool, Definition | None]:
        """Whether the string may be about a model at all, and which."""
        holder, wiring = quoted.holder, self.wiring
        assert holder
        for call in (each for each in (holder, *holder.ancestors()) if each.kind is TermKind.CALL):
            site = wiring.site(call)
            if call.text in OF_A_MODEL.split():
                return True, self.model_of(site, first.expression) if (first := call.argument(0)) else None
            if call.text in _PASSING_ON or (call is holder and quoted.is_proven and call.text != "OuterRef"):
                continue
            rows = call.receiver.expression if call.receiver else None
            rows = rows.base if isinstance(rows, Member) and rows.name == "_meta" else rows
            if call is holder or call.text in _QUERIES:
                model = self.model_of(site, rows) if rows and call.text != "OuterRef" else None
                return bool(model or quoted.is_proven or (rows and not self.is_something_else(site, rows))), model
            return True, None
        around = quoted.document.enclosing(quoted.line)
        if not (around and around.symbol.kind is Kind.FIELD and around.parent):
            return True, None
        model = self._model_of_class(around.parent)
        return bool(model) or around.parent.symbol.name == "Meta" or not isinstance(quoted.rule, Attribute), model

    def _model_of_class(self, type: Definition) -> Definition | None:
        owner = type.parent if type.symbol.name == "Meta" and type.parent else type
        if self.is_model(owner):
            return owner
        return model_of_class(self.wiring, type) or model_of_class(self.wiring, owner) or self._registered_for(owner)

    def _registered_for(self, admin: Definition) -> Definition | None:
        """`@admin.register(Book)`, or `admin.site.register(Book, BookAdmin)`."""
        document, lines = admin.document, range(admin.document.line_count)
        registering = (at for at in lines if "register" in document.line(at))
        calls = (each.expression for at in registering for each in occurrences_in(document, at, at + 1))
        own = (each for each in calls if isinstance(each, Call) and Name(admin.symbol.name) in each.arguments[1:])
        for call in (*admin.symbol.decorators, *own):
            if isinstance(call, Call) and last_name(call) == "register" and call.arguments:
                return self.model_of(site_of(admin), call.arguments[0])
        return None

    def _is_declared_beside(self, quoted: Quoted, name: str) -> bool:
        """An admin's column may be a method of its own."""
        around = quoted.document.enclosing(quoted.line)
        siblings = around.parent.children if around and around.parent else ()
        return any(each.symbol.name == name and each.symbol.kind is Kind.METHOD for each in siblings)

    def _of_attributes(self, document: Document, line: int) -> Iterator[Link]:
        """`author_id` and `get_status_display` are made from a field's name."""
        for occurrence in occurrences_in(document, line, line + 1):
            named, derived = named_by(occurrence.expression), _DERIVED.fullmatch(document.name_of(occurrence))
            if (
                not (derived and isinstance(named, Member | Keyword))
                or self.semantics.resolve(document, occurrence).definitions
            ):
                continue
            site, group = Site(document, line, occurrence.column), derived.lastindex or 0
            holder = named.base if isinstance(named, Member) else named.callee
            model = self.model_of(site, holder, 0)
            field = self.member(model, derived[group]) if model else None
            if field or (isinstance(named, Member) and not self.semantics.evaluate(site, holder)):
                place = document, line, occurrence.column + derived.start(group), derived[group], Referent.FIELD
                yield Link(*place, (field,) if field else (), None if field else Gap.UNTYPED, occurrence.role)
