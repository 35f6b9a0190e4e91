"""`similar`: what follows in code that looks like the code around the cursor."""

from __future__ import annotations

from collections.abc import Iterator

from caretd.answers.candidate import Candidate, Excerpt, Size, focus_on_line
from caretd.answers.excerpts import whole_statements
from caretd.features.context import weights
from caretd.features.context.predict.prediction import Prediction
from caretd_parsers.model.expressions import last_name

_MAX_LINES = 40
_LIKELY = 0.02  # enough to be shown with its neighbours
# Lines above, lines below, and the worth of seeing that much.
_WINDOWS = ((0, 0, 0.7), (1, 0, 0.88), (3, 1, 0.97), (5, 4, 1.0))


def offer_similar(prediction: Prediction) -> Iterator[Candidate]:
    situation = prediction.situation
    typed = last_name(situation.calls[0].callee if situation.kind == "call" else situation.receiver)
    for line, chance in prediction.continuations.likeliest[:_MAX_LINES]:
        score = chance if typed and typed in line.text else chance * weights.NEXT_LINE[situation.kind]
        if score < weights.LEAST_CHANCE:
            continue
        document, number = line.document, line.number
        sizes: list[Size] = []
        for above, below, worth in _WINDOWS if score > _LIKELY else _WINDOWS[:1]:
            if span := whole_statements(document, number - above, number + 1 + below):
                sizes.append(Size("full", (span,), worth))
        if sizes:
            reason, focus = "it stands among lines like those around the cursor", focus_on_line(document, number)
            yield Excerpt("similar", reason, score, document, tuple(sizes), focus)
