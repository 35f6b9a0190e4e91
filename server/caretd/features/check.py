"""The problems of a change as text, with what was not checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from caretd.answers.listing import Listing, counted, numbered_line
from caretd.answers.render.renderer import one_line
from caretd.features.wording import label_of
from caretd_index.ide import Checked, Fault, Problem

# The code of the protocol, and the message.
_FAULTS = {
    Fault.UNDECLARED: ("unresolved-name", "`{name}` is not declared or imported"),
    Fault.NO_MODULE: ("unresolved-import", "there is no module `{name}`"),
    Fault.NOT_EXPORTED: ("unresolved-import", "`{owner}` has no `{name}` to import"),
    Fault.NO_MEMBER: ("missing-member", "`{owner}` has no member `{name}`"),
    Fault.NO_ROUTE: ("unresolved-name", "no route is named `{name}`"),
    Fault.NO_TEMPLATE: ("unresolved-name", "there is no template `{name}`"),
    Fault.MISSING_ARGUMENT: ("arguments", "`{owner}` needs an argument for `{name}`"),
    Fault.SPARE_ARGUMENT: ("arguments", "`{owner}` is given too many arguments"),
    Fault.UNKNOWN_KEYWORD: ("arguments", "`{owner}` has no parameter `{name}`"),
    Fault.NO_OVERLOAD: ("arguments", "no overload of `{owner}` takes these arguments"),
    Fault.UNIMPLEMENTED: ("unimplemented", "`{owner}` does not implement `{name}`"),
    Fault.SYNTAX: ("syntax", "the file no longer parses"),
}
_MAX_NAMED_FILES = 3


def code_of(problem: Problem) -> str:
    return _FAULTS[problem.fault][0]


def message_of(problem: Problem) -> str:
    if problem.fault is Fault.MISSING_ARGUMENT and not problem.name:
        return f"`{one_line(problem.owner)}` is given too few arguments"
    return _FAULTS[problem.fault][1].format(name=one_line(problem.name), owner=one_line(problem.owner))


class ProblemListing(Listing[Problem]):
    """Problems by file, each with its line of code."""

    noun = "problems"

    def __init__(self, problems: Sequence[Problem], prefix: str, against: str, remarks: Sequence[str] = ()) -> None:
        super().__init__(problems)
        self._prefix, self._against, self._remarks = prefix, against, remarks

    def head(self, shown: Sequence[Problem]) -> Iterator[str]:
        files = counted(len({each.document for each in self.entries}), "file")
        total = counted(len(self.entries), "problem")
        yield f"{total} {self._against}, in {files}:" if self.entries else f"No problems found {self._against}."

    def body(self, shown: Sequence[Problem]) -> Iterator[str]:
        said = set[object]()
        for document, in_file in groupby(shown, lambda each: each.document):
            yield label_of(self._prefix, document)
            for each in in_file:
                yield f"  {numbered_line(document, each.line, each.column)}"
                yield f"    {message_of(each)}{'' if each.cause in said else self._cause_of(each)}"
                said.add(each.cause)
        yield from self._remarks

    def foot(self, offset: int, shown: int) -> str:
        total = len(self.entries)
        return f"({shown} of {total} problems; a larger budget or limit gives more)" if shown < total else ""

    def _cause_of(self, problem: Problem) -> str:
        if (cause := problem.cause) is None:
            return ""
        place = f"{label_of(self._prefix, cause.document)}:{cause.symbol.line + 1}"
        if code_of(problem) in ("arguments", "unimplemented"):
            return f"; {place} has {one_line(cause.symbol.signature)}"
        return f"; it was at {place}"


def not_checked(checked: Checked, prefix: str, unread: Sequence[str]) -> list[str]:
    """What an answer with no problems does not promise."""
    if not (checked.changed or unread):
        return ["No source file differs."]
    shallow = sorted(name for name, is_covered in checked.languages.items() if not is_covered)
    parts = [
        "types",
        "libraries' names",
        "members of values whose type is not known",
        f"new code in {', '.join(shallow)}" if shallow else "",
        _files("the names in", prefix, checked.unparsed, "which the parser cannot read whole"),
        _files("the changes in", prefix, unread, "which cannot be compared"),
    ]
    doubts = f"{counted(checked.doubts, 'use')} of a removed name may still be right; the impact lists such uses."
    return [
        f"Not checked: {'; '.join(filter(None, parts))}.",
        *[doubts] * bool(checked.doubts),
        *["The change is too large to check whole."] * checked.is_cut_short,
    ]


def _files(lead: str, prefix: str, paths: Sequence[str], why: str) -> str:
    more = f" and {len(paths) - _MAX_NAMED_FILES} more" if paths[_MAX_NAMED_FILES:] else ""
    named = ", ".join(one_line(prefix + path) for path in paths[:_MAX_NAMED_FILES])
    return f"{lead} {named}{more}, {why}" if paths else ""
