"""What `definition` offers where a framework takes a name: a model's fields, a template's variables, a handler."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from caretd.answers.candidate import Candidate, Excerpt, focus_on_name, sizes_of
from caretd.features.context.predict.prediction import Prediction
from caretd.features.context.sources.definition import definition_sizes
from caretd_index.frameworks.application import Application
from caretd_index.frameworks.links import Expectation
from caretd_index.frameworks.wiring import Typing
from caretd_index.semantics.values import Site
from caretd_parsers.model.terms import Referent

_OFFERS = {
    Referent.FIELD: (0.3, "`{}` is a field that may be named here"),
    Referent.REQUEST: (0.6, "`{}` serves this path"),
    Referent.TEMPLATE: (0.5, "`{}` renders this template"),
    Referent.VALUE: (0.4, "this template is given a `{}`"),
}
_MAX_OFFERED = 60
_LAST_WORD = re.compile(r"[^\W_]+$")


def offer_expected(prediction: Prediction) -> Iterator[Candidate]:
    situation = prediction.situation
    if not situation.calls and situation.document.language and situation.document.language.is_program:
        return
    line, column = situation.position
    typed = _LAST_WORD.sub("", prediction.typed_line[:column])  # so that the letters of one word share an answer
    document = prediction.buffer if not situation.calls else situation.document
    typing = Typing(Site(document, line, len(typed)), typed, tuple(call.callee for call in situation.calls))
    yield from map(prediction.restored, prediction.remembered(typing[1:], partial(_excerpts, prediction, typing)))


def _excerpts(prediction: Prediction, typing: Typing) -> list[Excerpt]:
    application = prediction.remembered(Application, partial(Application, prediction.around.semantics))
    return [_excerpt(each) for each in list(dict.fromkeys(application.expected(typing)))[:_MAX_OFFERED]]


def _excerpt(expected: Expectation) -> Excerpt:
    definition, (score, reason) = expected.definition, _OFFERS[expected.referent]
    is_type = expected.referent is Referent.VALUE
    sizes = definition_sizes(definition, score) if is_type else sizes_of(definition, doc_worth=0, body_worth=0.3)
    reason = reason.format(definition.symbol.qualified_name)
    return Excerpt("definition", reason, score, definition.document, sizes, focus_on_name(definition))
