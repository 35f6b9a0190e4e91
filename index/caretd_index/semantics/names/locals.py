"""Which bindings of a name hold at a place."""

from __future__ import annotations

from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.values import Site
from caretd_parsers.model.bindings import COLUMN_BITS, Binding, BindingsByName, Origin
from caretd_parsers.model.facts import CALLABLE_KINDS

_LAST_COLUMN = (1 << COLUMN_BITS) - 1


class Locals:
    """The local bindings of documents, by name."""

    def __init__(self) -> None:
        self._by_name: dict[Document, BindingsByName] = {}

    def named(self, document: Document, name: str) -> list[Binding]:
        if document not in self._by_name:
            self._by_name[document] = document.facts.bindings.by_name()
        return self._by_name[document][name]

    def visible(self, site: Site, name: str) -> list[Binding]:
        """The latest first."""
        bindings = self.named(site.document, name)
        if not bindings:
            return []
        first, last = _span(site)
        found = [b for b in bindings if _holds(b, first, last) and b.origin < Origin.FIELD]
        if found and not site.document.rules.methods_see_outer_locals():
            within = site.document.enclosing(site.line, site.column)
            if within and within.symbol.kind in CALLABLE_KINDS and not (within.parent or within).symbol.local:
                found = [binding for binding in found if binding.line >= within.symbol.start]
        return (
            sorted(found, key=lambda b: -(b.scope_start if b.is_hoisted else b.visible_from))
            if len(found) > 1
            else found
        )

    def from_below(self, site: Site, earliest: Binding) -> list[Binding]:
        """The later assignments that come round to the site without passing the earliest one that reaches it."""
        return [
            binding
            for binding in self.named(site.document, earliest.name)
            if binding.reaches_above
            and binding.visible_from > _span(site)[1]
            and binding.scope_end <= earliest.scope_end
            if any(
                earliest.line < binding.line - far <= site.line < binding.line - near
                for far, near in binding.reaches_above
            )
        ]

    def declaration(self, site: Site, name: str) -> Binding | None:
        """The binding that makes the name a local one here, if any does."""
        language, position = site.document.language, _span(site)[0]
        bindings = [binding for binding in self.named(site.document, name) if binding.declares]
        if not bindings or language is None:
            return None
        own = next((b for b in bindings if (b.line, b.column) == (site.line, site.column)), None)
        found = [b for b in self.visible(site, name) if b.declares]
        if own and not language.rules.binds_by_assignment:
            return own
        if own or (language.rules.hoists and not found):
            around = (b for b in bindings if b.scope_start <= position < b.scope_end and (b is own or not b.is_hoisted))
            found += [b for b in around if b.origin is Origin.VARIABLE]
            found = found or ([own] if own else [])
        if not found or not language.rules.binds_by_assignment:
            return found[0] if found else None
        innermost = min(binding.scope_end for binding in found)  # every assignment in one scope is to one variable
        return min((binding for binding in found if binding.scope_end == innermost), key=lambda b: (b.line, b.column))

    def told_in(self, holder: Definition, name: str, origin: Origin) -> list[Binding]:
        """Those in the lines of a symbol."""
        symbol, bindings = holder.symbol, self.named(holder.document, name)
        return [b for b in bindings if b.origin is origin and symbol.start <= b.line < symbol.end]


def in_scope_at(site: Site) -> list[Binding]:
    """The latest declaration of each local name."""
    first, last = _span(site)
    bindings = site.document.facts.bindings
    return list({b.name: b for b in bindings if _holds(b, first, last) and b.declares}.values())


def always_precedes(binding: Binding, site: Site) -> bool:
    """Whether the site cannot be reached around it. A block that has ended shows in the indentation."""
    if binding.is_hoisted:
        return True
    indent = site.document.least_indent
    return not binding.is_conditional and indent(binding.line, site.line) >= indent(binding.line, binding.line)


def site_of(document: Document, binding: Binding) -> Site:
    """Where its value is worked out."""
    return Site(document, binding.line, binding.column)


def _holds(binding: Binding, first: int, last: int) -> bool:
    if binding.visible_from <= last:
        return first < binding.scope_end
    return binding.is_hoisted and binding.scope_start <= last and first < binding.line << COLUMN_BITS | binding.column


def _span(site: Site) -> tuple[int, int]:
    start = site.line << COLUMN_BITS
    return (start, start | _LAST_COLUMN) if site.column is None else (start | site.column,) * 2
