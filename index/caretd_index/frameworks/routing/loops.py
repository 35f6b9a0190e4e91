"""A call in a loop over a written list stands for one call with each of the list's rows."""

from __future__ import annotations

import re
from dataclasses import replace

from caretd_index.frameworks.project import Project, family_of
from caretd_index.semantics.values import Site
from caretd_parsers.model import expressions as form
from caretd_parsers.model.expressions import Expression
from caretd_parsers.model.terms import Term, TermKind

_GROWING = r"\b{0}\s*(?:\.\s*(?:push|unshift|append|extend|insert)\b|\+=)|\bappend\({0}\b"


def unrolled(project: Project, call: Term) -> list[Term]:
    """The call itself, if none of its arguments comes from such a list."""
    holes = (hole for part in call.parts if part.kind is TermKind.STRING for hole in part.parts)
    columns = {
        each: rows for each in (*call.parts, *holes) if (rows := _rows(project, project.site(each), each.expression))
    }
    if len(lengths := {len(rows) for rows in columns.values()}) != 1:
        return [call]
    return [substituted(call, {each: rows[at] for each, rows in columns.items()}) for at in range(*lengths)]


def substituted(term: Term, row: dict[Term, Term]) -> Term:
    if term in row:
        return replace(row[term], key=term.key)
    if not any(each in row for each in term.descendants()):
        return term
    receiver = term.receiver and substituted(term.receiver, row)
    return replace(term, receiver=receiver, parts=[substituted(part, row) for part in term.parts])


def _rows(project: Project, site: Site, expression: Expression | None) -> list[Term]:
    match expression:
        case form.Name():
            meant = project.semantics.resolve_expression(site, expression).locals
            if len(meant) == 1 and not isinstance((binding := meant[0].binding).value, form.Name):
                return _rows(project, Site(site.document, binding.line, binding.column), binding.value)
        case form.Member(base, name):
            return _cells(_rows(project, site, base), name)
        case form.Passed(form.Expected(form.Member(collection, "forEach" | "each" | "map")), 0):
            return _elements(project, site, collection)
        case form.Element(collection, position):
            rows = _elements(project, site, collection)
            is_whole = position == (1 if family_of(site.document) == "go" else -1)
            return rows if is_whole else _cells(rows, position)
    return []


def _cells(rows: list[Term], place: int | str) -> list[Term]:
    cells = [cell for row in rows if (cell := row.argument(place))]
    return cells if len(cells) == len(rows) else []


def _elements(project: Project, site: Site, collection: Expression | None) -> list[Term]:
    lists: list[Term] = []
    if isinstance(collection, form.Literal):
        written = (each for each in project.terms_on(site.document, [site.line]) if each.kind is TermKind.LIST)
        lists = sorted(written, key=lambda each: each.column)[:1]
    elif isinstance(collection, form.Name | form.Member):
        variables = project.semantics.resolve_expression(site, collection).variables
        grows = re.compile(_GROWING.format(re.escape(collection.name))).search
        is_fixed = not any(grows(each.text) for each in {site.document, *(each.document for each in variables)})
        lists = [value for each in variables for value in project.assigned_to(each)] if is_fixed else []
    return lists[0].parts if len(lists) == 1 and lists[0].kind is TermKind.LIST else []
