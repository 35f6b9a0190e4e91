"""After a grep for a name: what its hits do not show."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from caretd.answers.candidate import Candidate, Excerpt, Note, focus_on_name, sizes_of
from caretd.answers.listing import numbered_line
from caretd.answers.render.renderer import one_line
from caretd.features.hooks.quoting import Offer
from caretd.features.wording import described
from caretd_index.ide import Analysis, Certainty, Definition, Document, Namesake, Subject, Use
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.text.terms import Field
from caretd_parsers.model.facts import Kind

MAX_DEFINITIONS = 6
MAX_LINES = 600  # that hold the name. With more, it is a common word, and resolving them all would take too long

_MAX_PLACES = 12
_UNDER_ANOTHER_NAME, _DEFINITION, _OTHER_MEANING = 0.9, 0.8, 0.7

Place = tuple[Document, int]


async def offer_for_search(snapshot: Snapshot, name: str, output: str, searched: Sequence[str]) -> Offer:
    """`searched` has the paths that the grep was given, in the workspace's terms."""
    if not snapshot.namesakes(name):
        return Offer(f"the project declares no `{name}`")
    if snapshot.namesakes(name) > MAX_DEFINITIONS or snapshot.counts(Field.MENTION, [name])[0] > MAX_LINES:
        return Offer(f"`{name}` is too common a name")
    targets, uses, mentions = await Analysis(snapshot).references(Subject(name))
    ours = {at: each for at, each in enumerate(targets.found) if isinstance(each, Definition)}
    ours = {at: each for at, each in ours.items() if each.symbol.kind not in (Kind.HEADING, Kind.KEY)}
    if not 0 < len(ours) <= MAX_DEFINITIONS:
        return Offer(f"`{name}` is too common a name" if ours else f"the project's code declares no `{name}`")

    def is_hit(document: Document, line: int) -> bool:
        """Of an output that only lists files, each of their lines that holds the name."""
        is_listed = document.path.rpartition("/")[2] in output or document.path in searched
        is_searched = any(path == "." or f"{document.path}/".startswith(f"{path}/") for path in searched)
        return is_listed and is_searched and (document.line(line).strip() in output or name not in output)

    sure = [use for use in uses if use.certainty is not Certainty.POSSIBLE]
    notes = [*_under_other_names(name, sure, output), *_meanings(name, ours, sure, mentions.namesakes, is_hit)]
    unseen = [each for each in ours.values() if not _is_shown(each, output)]
    if notes and len(ours) == 1 and not unseen:  # among its namesakes, the hits do not show which one it is
        notes.insert(0, Note("caller", "the definition", _DEFINITION, (f"Defined: {described('', *ours.values())}",)))
    candidates: list[Candidate] = [*map(_definition, unseen), *notes]
    why = f"the hits for `{name}` leave something out" if candidates else f"the hits for `{name}` show all there is"
    return Offer(why, f"what the search for `{name}` does not show", candidates, "{} more: `caretd refs " + name + "`.")


def _is_shown(definition: Definition, output: str) -> bool:
    symbol = definition.symbol
    end = symbol.signature_end if symbol.parameters else symbol.line + 1
    return all(line.strip() in output for line in definition.document.lines(symbol.line, max(end, symbol.line + 1)))


def _definition(definition: Definition) -> Excerpt:
    reason = f"declares `{definition.symbol.qualified_name}`, and the hits do not show it whole"
    sizes = sizes_of(definition, doc_worth=0, body_worth=0)
    return Excerpt("definition", reason, _DEFINITION, definition.document, sizes, focus_on_name(definition))


def _under_other_names(name: str, uses: Sequence[Use], output: str) -> Iterator[Note]:
    for (document, line), use in {(use.document, use.line): use for use in uses}.items():
        if name not in (text := document.line(line)) and text.strip() not in output:
            alias = one_line(text[use.column : use.column + use.length])
            said = f"Used as {alias}: {one_line(document.path)}:{numbered_line(document, line, use.column)}"
            yield Note("caller", "a use under another name", _UNDER_ANOTHER_NAME, (said,), document, (line, line + 1))


def _meanings(
    name: str,
    ours: dict[int, Definition],
    uses: Sequence[Use],
    namesakes: Sequence[Namesake],
    is_hit: Callable[[Document, int], bool],
) -> Iterator[Note]:
    """Nothing where all hits mean one symbol."""
    groups: defaultdict[int, list[Place]] = defaultdict(list)
    for use in uses:
        if name in use.document.line(use.line) and is_hit(use.document, use.line) and use.targets[0] in ours:
            groups[use.targets[0]].append((use.document, use.line))
    for at, places in groups.items() if len(ours) > 1 else ():
        said = f"Hits that mean {described('', ours[at])}: {_listed(places)}"
        yield Note("caller", "the name has several definitions", _OTHER_MEANING, (said,))
    if others := [(each.document, each.line) for each in namesakes if is_hit(each.document, each.line)]:
        said = f"Hits that mean something else: {_listed(others)}"
        yield Note("caller", "these lines have a namesake", _OTHER_MEANING, (said,))


def _listed(places: Iterable[Place]) -> str:
    distinct = sorted({(document.path, line + 1) for document, line in places})
    lines: defaultdict[str, list[str]] = defaultdict(list)
    for path, line in distinct[:_MAX_PLACES]:
        lines[path].append(str(line))
    more = f" and {len(distinct) - _MAX_PLACES} more" if distinct[_MAX_PLACES:] else ""
    return " ".join(f"{one_line(path)}:{','.join(numbers)}" for path, numbers in lines.items()) + more
