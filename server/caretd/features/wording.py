"""The sentences for what an `Analysis` finds about names, and for what it cannot find."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from caretd.answers.listing import counted
from caretd.answers.render.renderer import one_line
from caretd.reasons import in_words
from caretd_index.ide import Definition, Document, Gap, Local, Mentions, Miss, Reason, Target, Targets, declared_on

GAPS = {
    Gap.UNTYPED: "the source does not give the receiver's type",
    Gap.LIBRARY: "the receiver comes from a library that is not read",
    Gap.NO_SUCH_MEMBER: "the receiver's type is not seen to have this member",
    Gap.UNDECLARED: "no declaration of the name is in scope",
    Gap.IMPORT: "the import could not be followed",
    Gap.AMBIGUOUS: "several declarations fit",
    Gap.CIRCULAR: "it is defined in terms of itself",
    Gap.LIMIT: "it is too deep or too wide to follow",
    Gap.SYNTAX: "the code here could not be read",
    Gap.ROUTE: "it matches a route that leads there",
    Gap.TEMPLATE: "the template is not seen to be given the receiver",
    Gap.MODEL: "the query's model is not known",
    Gap.CONVENTION: "it only matches a framework's convention",
}
CHOOSE_ONE = "give its path:line to choose one"

_MAX_PLACES = 3


def label_of(prefix: str, document: Document) -> str:
    return one_line(document.path_under(prefix))


def described(prefix: str, target: Target) -> str:
    """Its place is written so that it names this target in the next request."""
    if isinstance(target, Definition):
        symbol, beside = target.symbol, declared_on(target.document, target.symbol.line)
        column = f":{symbol.column + 1}" if beside and beside[0] != target else ""
        place = f"{label_of(prefix, target.document)}:{symbol.line + 1}{column}"
        return f"{symbol.kind} {one_line(symbol.qualified_name)} at {place}"
    if isinstance(target, Local):
        return f"local {target.binding.name} at {label_of(prefix, target.document)}:{target.binding.line + 1}"
    return f"{'.'.join(target.path)}, from outside the workspace"


def remark_on(prefix: str, targets: Targets) -> str:
    """Why there are none, or why they are uncertain."""
    where = f"{label_of(prefix, targets.place[0])}:{targets.place[1] + 1}" if targets.place else ""
    others = targets.alternatives
    if targets.miss is Miss.UNKNOWN_NAME:
        alike = f" Did you mean {', '.join(f'`{one_line(each)}`' for each in others)}?" if others else ""
        return f"No symbol is named `{one_line(targets.name.strip())}`.{alike}"
    if targets.miss is Miss.NO_SYMBOL_THERE:
        advice = f" Give a column, or one of its names: {', '.join(others)}." if others else ""
        return f"No one symbol of the workspace or a library is named at {where}.{advice}"
    if targets.miss is Miss.NOT_INSTALLED:
        return f"{described(prefix, targets.found[0])}, is in no library that caretd has found installed."
    return (
        f"The name at {where} could not be resolved: {GAPS[targets.gap]}. These have that name." if targets.gap else ""
    )


def implicit_calls(targets: Targets) -> Iterator[str]:
    ours = (each for each in targets.found if isinstance(each, Definition))
    if any(each.document.rules.is_called_implicitly(each.symbol) for each in ours):
        yield "The language may also call it where its name does not stand, and those calls may not be listed."


def mentions_in_brief(prefix: str, mentions: Mentions) -> Iterator[str]:
    """For an answer that does not list them."""
    if found := mentions.found:
        places = ", ".join(f"{one_line(prefix + each.path)}:{each.line + 1}" for each in found[:_MAX_PLACES])
        more = ", …; its references list them" if found[_MAX_PLACES:] else ""
        yield f"The word stands on {counted(len(found), 'line')} where it could not be resolved: {places}{more}."
    yield from not_searched(prefix, mentions.unsearched)


def after_a_miss(prefix: str, targets: Targets, mentions: Mentions) -> Iterator[str]:
    """What to try next, where a name has no symbol."""
    yield from mentions_in_brief(prefix, mentions)
    if targets.miss is Miss.UNKNOWN_NAME and not (mentions.found or mentions.namesakes or targets.alternatives):
        yield "No file that was searched has that word. Try a search for what it does."


def not_searched(prefix: str, causes: Mapping[str, Reason]) -> Iterator[str]:
    if causes:
        named = "; ".join(
            f"{one_line(prefix + (path or '.'))} ({in_words(causes[path])})" for path in sorted(causes)[:_MAX_PLACES]
        )
        yield f"Not searched: {named}" + (
            f"; and {len(causes) - _MAX_PLACES} more." if len(causes) > _MAX_PLACES else "."
        )
