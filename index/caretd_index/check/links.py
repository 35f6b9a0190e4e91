"""What a change breaks in frameworks' strings and templates: a URL's name, a template or a field that is gone."""

from __future__ import annotations

import re
from collections.abc import Iterator

from caretd_index.check.problems import Fault, Problem
from caretd_index.check.unseen import Unseen
from caretd_index.check.versions import Versions
from caretd_index.frameworks.application import Application
from caretd_index.frameworks.links import Implied, Link
from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.values import Instance
from caretd_parsers.model.facts import Kind
from caretd_parsers.model.terms import Referent

_FAULTS = {
    Referent.URL_NAME: Fault.NO_ROUTE,
    Referent.TEMPLATE: Fault.NO_TEMPLATE,
    Referent.FIELD: Fault.NO_MEMBER,
    Referent.VALUE: Fault.NO_MEMBER,
}
_ROUTING = re.compile(r"urlpatterns|[Rr]oute|Blueprint|\bapp\.")
_OF_A_LIBRARY = re.compile(r"(?:admin|account|django|registration|rest_framework)/")  # it may have overridden one


def link_problems(versions: Versions) -> Iterator[Problem | None]:
    """Only a link that was exact before can be broken for certain, since a library may declare whatever we do not."""
    now, olds = versions.relatives.application, [each.old for each in versions.changes.values() if each.old]
    members = [each for old in olds for each in _lost_members(versions, old)]
    may_route = any(_ROUTING.search(each.text) and versions.lost_lines(each) for each in olds)
    removed = [each for each in olds if versions.changes[each.path].new is None]
    if not (members or may_route or removed):
        return
    yield from now.preparing()
    before = Application(versions.before)
    gone = [*members, *(each for old in removed for each in _templates_in(before, old))]
    if may_route and now.routes.tables:
        yield from before.preparing()
        gone += _lost_routes(before, now)
    gone = [each for each in gone if not versions.is_newly_spoken(each.symbol.name)]
    exact: dict[str, dict[tuple[Referent, str], tuple[Definition, set[int]]]] = {}
    for found in before.links_near(gone) if gone else ():
        if found and found[1] and not (link := found[0]).gap and link.referent in _FAULTS:
            names = exact.setdefault(link.document.path, {})
            names.setdefault((link.referent, link.name), (found[1][0], set()))[1].add(link.line)
        yield None
    for document in filter(None, map(versions.after.snapshot.document, exact)):
        for (referent, name), (cause, lines) in exact[document.path].items():
            for line in (at for at in range(document.line_count) if name in document.line(at)):
                if versions.old_line(document, line) in (None, *lines):
                    broken = (
                        each for each in now.links_on(document, line, line + 1) if _is_broken(each, referent, name)
                    )
                    yield from (_problem(each, cause) for each in broken)
            yield None


def _is_broken(link: Link, referent: Referent, name: str) -> bool:
    is_alike = link.name == name or (referent is Referent.URL_NAME and link.name.endswith((f":{name}", f".{name}")))
    return link.is_broken and link.referent is referent and is_alike


def _problem(link: Link, cause: Definition) -> Problem:
    owner = cause.parent.symbol.name if cause.parent else ""
    return Problem(*link[:3], link.length, _FAULTS[link.referent], link.name, owner, cause)


def _lost_members(versions: Versions, old: Document) -> Iterator[Definition]:
    """Of a class that is still there, with the same bases, and that no library can have given such a member."""
    after, new = versions.after, versions.changes[old.path].new
    for number, symbol in enumerate(old.facts.symbols if new and not new.facts.has_errors else ()):
        member = Definition(old, number)
        if (
            new
            and symbol.kind in (Kind.FIELD, Kind.METHOD, Kind.PROPERTY)
            and member.parent
            and not new.definition(member.id)
        ):
            type = new.definition(member.parent.id)
            if (
                type
                and type.symbol.bases == member.parent.symbol.bases
                and not after.member(Instance(type), "__getattr__")
            ):
                is_model = Unseen(after).is_models_own(member)
                is_generated = type.symbol.decorators and old.facts.language == "java"
                yield from [member] if is_model or not (after.outer_bases(Instance(type)) or is_generated) else ()


def _templates_in(before: Application, removed: Document) -> Iterator[Definition]:
    found = (each for each in before.named(removed.path) if isinstance(each, Implied))
    return (each for each in found if each.referent is Referent.TEMPLATE and not _OF_A_LIBRARY.match(each.symbol.name))


def _lost_routes(before: Application, now: Application) -> Iterator[Definition]:
    """Unless more is computed now, since they may have moved there."""
    for framework, table in before.routes.tables.items():
        present = now.routes.tables.get(framework)
        if present and len(present.unfollowed) <= len(table.unfollowed):
            for name in sorted(table.by_name.keys() - present.by_name.keys()):
                yield from before.routes.named(name)
