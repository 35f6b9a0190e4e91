"""Rows that say where a string names something. A framework's folder lists them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from caretd_parsers.model.terms import Referent, Term, TermKind

ANY = "*"  # as a library: whatever the receiver is, so that the row alone proves nothing
EACH = "*"  # as a place: each positional argument
LABELS = "**"  # as a place: the labels themselves. `defaults**` are the keys of the map under that label

Places = tuple[int | str, ...]


@dataclass(frozen=True, eq=False)
class StringRule:
    """The strings that stand at some of these names."""

    referent: Referent
    names: str  # with spaces between

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self.names.split())

    def holder_of(self, string: Term) -> Term | None:
        """The call, assignment or key by which the string falls under this row, if its name is one of `names`."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Argument(StringRule):
    """An argument of a call, or an element of one. A subscript counts as a call of what it indexes."""

    library: str = ""  # see `Project.is_from`
    at: Places = (0,)
    context: Places = ()  # where a template is given its variables
    piece: str = ""  # a regular expression, whose group is each name inside the string

    def holder_of(self, string: Term) -> Term | None:
        call, places = string.parent, list[int | str]()
        if string.is_key and call and call.kind is TermKind.MAP:
            places, call = [f"{call.label}{LABELS}"], call.parent
        elif string.is_key:
            places = [LABELS]
        else:
            string = _outermost_list(string)
            call = string.parent
            if (
                call and call.kind is TermKind.MAP and string.key and call.parent
            ):  # options, in a language without labels
                call, places = call.parent, [string.label]
            elif call and string.key:
                places = [string.label]
            elif call and string in (positional := call.positional):
                places = [EACH, positional.index(string)]
        is_call = call is not None and call.kind in (TermKind.CALL, TermKind.INDEX)
        return call if is_call and any(place in self.at for place in places) else None


@dataclass(frozen=True, eq=False)
class Attribute(StringRule):
    """The value of a class's attribute: one string, the strings of its lists, or the keys of its map."""

    def holder_of(self, string: Term) -> Term | None:
        value = string.parent if string.is_key and string.parent else string
        for holder in value.ancestors():
            if holder.kind is TermKind.ASSIGNMENT:
                return holder
            if not (holder.kind is TermKind.LIST or (holder.kind is TermKind.OTHER and not string.is_key)):
                break
        return None


@dataclass(frozen=True, eq=False)
class Entry(StringRule):
    """The value under a key, in any map or tag."""

    def holder_of(self, string: Term) -> Term | None:
        return _outermost_list(string).key


@dataclass(frozen=True, eq=False)
class Result(StringRule):
    """What a function with one of these annotations returns."""

    def holder_of(self, string: Term) -> Term | None:
        return string.parent if string.parent and string.parent.kind is TermKind.RETURN else None


def _outermost_list(term: Term) -> Term:
    while term.parent and term.parent.kind is TermKind.LIST:
        term = term.parent
    return term
