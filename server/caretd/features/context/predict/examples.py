"""Which existing call of a symbol is most like the one that will be written at the cursor."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from math import log, log1p
from typing import NamedTuple

import numpy as np

from caretd.features.context.predict.callees import callees_of
from caretd.features.context.predict.lookalikes import Lookalikes
from caretd.features.context.predict.model import FeatureTable
from caretd.features.context.predict.nearby import NearbyCode
from caretd.features.context.predict.prediction import Prediction
from caretd.features.context.predict.related_files import is_same_family
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_of
from caretd_index.indexing.purposes import is_test
from caretd_index.storage.postings import Hits
from caretd_index.text.terms import IDENTIFIER, Field
from caretd_parsers.model.expressions import Member, last_name
from caretd_parsers.model.occurrences import Role

_MAX_SUBJECTS, _LEAST_SUBJECT = 6, 0.02
_MAX_READ = 24  # for a symbol that is sure to be called
_LEAST_READ = 4
_MAX_POSTINGS = 20_000
_FEATURES = (
    "bias", "symbol", "place", "relatedness", "own_file", "in_test", "same_receiver", "other_receiver", "unknown_words",
    "words_of_other_functions", "in_function", "uses_local", "repeats", "rivals", "namesakes", "goes_on",
)  # fmt: skip


class Example(NamedTuple):
    """An existing call of a symbol."""

    definition: Definition
    document: Document
    line: int
    call: str  # the line from the symbol's name on


class Examples(NamedTuple):
    """Existing calls, with the features by which they are ranked."""

    calls: list[Example]  # by name alone, so some may call a namesake
    table: FeatureTable  # a row for each


def examples_at(prediction: Prediction) -> Examples:
    """Of the callee in a call, and otherwise of the likeliest symbols. Keystrokes with the same ones share the work."""
    situation = prediction.situation
    if situation.kind == "call":
        callee = situation.calls[0].callee
        likely, receiver = callees_of(prediction, callee)[:1], callee.base if isinstance(callee, Member) else None
    else:
        likely, receiver = prediction.next_symbols[:_MAX_SUBJECTS], situation.receiver
    subjects = tuple((each.definition, each.chance) for each in likely if each.chance >= _LEAST_SUBJECT)
    question, around, lookalikes = (
        (subjects, last_name(receiver)),
        prediction.around,
        prediction.continuations.lookalikes,
    )
    return prediction.remembered(question, partial(_examples_of, *question, around, lookalikes))


def _examples_of(
    subjects: Iterable[tuple[Definition, float]], receiver: str, around: NearbyCode, lookalikes: Lookalikes
) -> Examples:
    own, in_function = around.document, around.above.keys() | around.below.keys() | around.keywords
    calls: list[Example] = []
    rows: list[tuple[float, ...]] = []
    for definition, chance in subjects:
        name = definition.symbol.name
        found = list(_calls(definition, max(_LEAST_READ, round(_MAX_READ * chance)), around, lookalikes))
        repeats = Counter(example.call for example, _, _ in found)
        for example, strength, relatedness in found:
            text = example.document.line(example.line)
            words, before = set(IDENTIFIER.findall(example.call)) - {name}, IDENTIFIER.findall(text.partition(name)[0])
            is_same_receiver = before[-1:] == [receiver]
            calls.append(example)
            rows.append((
                1,
                log(chance),
                strength,
                relatedness,
                example.document is own,
                is_test(example.document.path) != is_test(own.path),
                is_same_receiver,
                bool(receiver) and not is_same_receiver,
                log1p(len(words - around.known)),
                log1p(len(words - in_function)),
                len(words & in_function) / (len(words) + 1),
                not words.isdisjoint(around.unused_locals),
                log(repeats[example.call]),
                log(len(found)),
                log(around.semantics.snapshot.namesakes(name) or 1),
                example.call.count("(") > example.call.count(")"),
            ))  # fmt: skip
    columns = np.array(rows, float).reshape(-1, len(_FEATURES)).T
    return Examples(calls, FeatureTable(len(rows), dict(zip(_FEATURES, columns, strict=True))))


def _calls(
    definition: Definition, most: int, around: NearbyCode, lookalikes: Lookalikes
) -> Iterator[tuple[Example, float, float]]:
    """Those in the most alike places, each with its place's strength and its file's relatedness."""
    snapshot, own, name = around.semantics.snapshot, around.document, definition.symbol.name
    own_file = snapshot.tables.number_of(own.path)
    here = occurrences_of(own, name, (0, own.line_count)) if name in around.called else ()
    lines = np.array([each.line for each in here if each.role is Role.CALL], np.uint32)
    is_affordable = snapshot.counts(Field.REFERENCE, [name])[0] <= _MAX_POSTINGS
    elsewhere = snapshot.find(Field.REFERENCE, [name] * bool(is_affordable), skip=own.path)
    _, files, places = Hits.joined([elsewhere, Hits(lines.astype(np.intp), np.full_like(lines, own_file), lines)])
    strengths, all_relatedness = lookalikes.strength_at(files, places), lookalikes.related.strength_of(files)
    promise = strengths + 0.3 * all_relatedness + 0.3 * (files == own_file)
    for at in np.lexsort((places, files, -promise))[:most].tolist():
        document, line = own if files[at] == own_file else snapshot.numbered(int(files[at])), int(places[at])
        text = document.line(line).rstrip()
        if (start := text.find(name + "(")) >= 0 and is_same_family(document, own.language):
            yield Example(definition, document, line, text[start:]), strengths[at], all_relatedness[at]
