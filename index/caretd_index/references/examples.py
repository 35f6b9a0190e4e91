"""A few good uses of a symbol, at a cost that does not grow with the workspace."""

from __future__ import annotations

from collections import Counter

from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_of
from caretd_index.indexing.usage import sample_places
from caretd_index.references.relatives import Relatives
from caretd_index.references.targets import Certainty
from caretd_index.references.uses import Use, UseSearch
from caretd_index.semantics.facade import Semantics
from caretd_index.text.terms import Field
from caretd_parsers.model.occurrences import Role

_CHECKED_FOR_EACH_WANTED = 4
_SAMPLED_FOR_EACH_WANTED = 20


def example_uses(semantics: Semantics, definition: Definition, most: int, typed_in: Document) -> list[Use]:
    """Up to `most` calls, one from each file before a second from any."""
    snapshot, name = semantics.snapshot, definition.symbol.name
    places = sample_places(snapshot, Field.REFERENCE, name, most * _SAMPLED_FOR_EACH_WANTED, skip=typed_in.path)
    if name in typed_in.called_names:
        own = occurrences_of(typed_in, name)
        places += ((typed_in, occurrence.line) for occurrence in own if occurrence.role is Role.CALL)
    holder = definition.parent.symbol.name if definition.parent else definition.symbol.owner
    seen: Counter[Document] = Counter()

    def promise(place: tuple[Document, int]) -> tuple[bool, int]:
        document = place[0]
        seen[document] += 1
        return bool(holder) and document is not definition.document and holder not in document.text, seen[document]

    search, is_unique = UseSearch(Relatives(semantics), [definition]), snapshot.namesakes(name) <= 1
    found: list[Use] = []
    for document, line in sorted(places, key=promise)[: most * _CHECKED_FOR_EACH_WANTED]:
        uses = (search.judge(document, occurrence) for occurrence in occurrences_of(document, name, [line]))
        found += [use for use in uses if use and (is_unique or use.certainty is not Certainty.POSSIBLE)][:1]
        if len(found) == most:
            break
    return found
