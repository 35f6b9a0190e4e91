"""`definition`: the declarations that the code at the cursor uses, or is about to."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import partial
from heapq import nlargest

from caretd.answers.candidate import Candidate, Excerpt, Note, Size, focus_on_name, headers_over, sizes_of
from caretd.answers.ranges import Range
from caretd.answers.result import Focus
from caretd.features.context import weights
from caretd.features.context.predict.callees import callees_of, constructors_of, types_named_by
from caretd.features.context.predict.prediction import Likely, Prediction
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.occurrences import occurrences_in
from caretd_index.semantics.facade import Semantics
from caretd_index.semantics.import_lines import import_line
from caretd_index.semantics.values import Instance, Site
from caretd_parsers.model.expressions import named_by, spelt
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind
from caretd_parsers.model.occurrences import Role
from caretd_parsers.syntax.unfinished import read_expression

_CHAIN = re.compile(r"(?<![\w.$])[^\W\d][\w$]*(?:(?:\(\))?[?!]?(?:\.|->|::)[\w$]+)*")
_MAX_PREDICTED = 150
_MAX_IMPORT_LINES, _WORTH_IMPORTING = 3, 0.05
_MAX_CHAINS = 8
_MAX_NEARBY_CHAINS = 4
_MAX_OUTLINED = 24
_SHORTEST_PARTIAL = 3
_NEARBY_LINES = 5
_LIKELY = 0.02  # enough to be shown with more than its signature
_DOC_WORTH, _BODY_WORTH = 0.04, 0.04


def offer_definitions(prediction: Prediction, selection: Range | None) -> Iterator[Candidate]:
    scale = weights.NEXT_SYMBOL[prediction.situation.kind]
    predicted = [
        likely for likely in prediction.next_symbols[:_MAX_PREDICTED] if scale * likely.chance >= weights.LEAST_CHANCE
    ]
    found = [
        *_called(prediction),
        *prediction.remembered(
            (Range, selection), lambda: [*_overridden(prediction), *_already_written(prediction, selection)]
        ),
        *(Likely(d, scale * chance, f"`{d.symbol.name}` is {reason}") for d, chance, reason, _ in predicted),
    ]
    return _excerpts_of(prediction, found)


def _excerpts_of(prediction: Prediction, found: Iterable[Likely]) -> Iterator[Candidate]:
    """One excerpt for each symbol, under its best reason. A class that may be called brings its constructor."""
    best: dict[Definition, Likely] = {}
    for likely in found:
        symbols = [likely]
        if likely.is_called and likely.definition.symbol.kind is Kind.CLASS:
            reason = f"it constructs `{likely.definition.symbol.name}`"
            symbols += (Likely(d, 0.9 * likely.chance, reason) for d in constructors_of(prediction, likely.definition))
        for each in symbols:
            if each.definition not in best or best[each.definition].chance < each.chance:
                best[each.definition] = each
    for definition, chance, reason, _ in best.values():
        if definition != prediction.situation.enclosing:
            sizes, focus = prediction.remembered((definition, chance < _LIKELY), partial(_shown, definition, chance))
            yield Excerpt("definition", reason, chance, definition.document, sizes, focus)
    yield from _import_lines(prediction, nlargest(_MAX_IMPORT_LINES, best.values(), key=lambda likely: likely.chance))


def _shown(definition: Definition, chance: float) -> tuple[tuple[Size, ...], Focus]:
    return definition_sizes(definition, chance), focus_on_name(definition)


def _import_lines(prediction: Prediction, likeliest: list[Likely]) -> Iterator[Note]:
    document, lines = prediction.situation.document, set[str]()
    for definition, chance, *_ in likeliest:
        if chance < _WORTH_IMPORTING or document.language is None:
            break
        line = prediction.remembered(
            definition, partial(import_line, prediction.around.semantics, document, definition)
        )
        if line and line not in lines:
            lines.add(line)
            reason = f"this file would need it to use `{definition.symbol.qualified_name}`"
            text = f"{line}  {document.language.line_comment} not imported yet"
            yield Note("definition", reason, weights.IMPORT_LINE * chance, (text,))


def definition_sizes(definition: Definition, chance: float) -> tuple[Size, ...]:
    symbol = definition.symbol
    if chance < _LIKELY:
        return sizes_of(definition, doc_worth=0, body_worth=0)
    if symbol.kind not in TYPE_KINDS:
        return sizes_of(definition, doc_worth=_DOC_WORTH, body_worth=_BODY_WORTH)
    sizes = [size._replace(worth=0.7 * size.worth) for size in sizes_of(definition, doc_worth=_DOC_WORTH, body_worth=0)]
    members = [child.symbol for child in definition.children if not child.symbol.private][:_MAX_OUTLINED]
    spans = [(member.signature_start, member.signature_end) for member in members]
    if all(member.kind not in CALLABLE_KINDS for member in members) and symbol.end - symbol.start <= _MAX_OUTLINED:
        sizes.append(Size("full", (*headers_over(definition), (symbol.start, symbol.end))))
    elif members:
        *before, signature = sizes[-1].spans
        sizes.append(Size("signature", (*before, *spans, signature)))
    return tuple(sizes)


def _called(prediction: Prediction) -> Iterator[Likely]:
    situation = prediction.situation
    for depth, call in enumerate(situation.calls[:3]):
        score = weights.CALLEE if not depth and situation.kind == "call" else weights.OUTER_CALLEE / (1 + depth)
        for definition, confidence, how, _ in callees_of(prediction, call.callee):
            name = definition.symbol.qualified_name
            yield Likely(definition, score * confidence, f"the cursor is in a call of `{name}`, {how}")
            signatures = constructors_of(prediction, definition) or [definition]
            for at, parameter in ((at, p) for d in signatures[:2] for at, p in enumerate(d.symbol.parameters)):
                weight = weights.CURRENT_PARAMETER_TYPE if at == call.argument else weights.OTHER_PARAMETER_TYPE
                for type in types_named_by(prediction, parameter.type, signatures[0]):
                    yield Likely(
                        type,
                        score * confidence * weight,
                        f"the type of `{name}`'s parameter `{parameter.name}`",
                        at == call.argument,
                    )


def _overridden(prediction: Prediction) -> Iterator[Likely]:
    function, semantics = prediction.around.function, prediction.semantics
    if function and (own := semantics.own_instance(prediction.situation.site)):
        for base in semantics.bases(own):
            for member in semantics.member(base, function.symbol.name):
                yield Likely(member.definition, weights.OVERRIDDEN, f"`{function.symbol.name}` overrides it")


def _already_written(prediction: Prediction, selection: Range | None) -> Iterator[Likely]:
    """What the selection names, and the lines around the cursor."""
    situation = prediction.situation
    document, line = situation.document, situation.position.line
    lines = {at: weights.USED_NEARBY / abs(at - line) for at in range(line - _NEARBY_LINES, line + 3) if at != line}
    if selection:
        lines.update(dict.fromkeys(range(selection.start.line, selection.end.line + 1), weights.NAMED_AT_CURSOR / 2))
    chains: dict[str, tuple[float, int]] = {}
    for at, score in lines.items():
        for chain in _chains_on(document, at) if at >= 0 else ():
            chains[chain] = max(chains.get(chain, (0, 0)), (score, at))
    most = _MAX_CHAINS if selection else _MAX_NEARBY_CHAINS
    for chain, (score, at) in sorted(chains.items(), key=lambda entry: -entry[1][0])[:most]:
        yield from named_in(prediction.around.semantics, chain, Site(document, at), score, "used near the cursor")


def _chains_on(document: Document, line: int) -> list[str]:
    """Such as `a.b().c`, without the shorter ones that they begin with."""
    every = [
        spelt(named_by(each.expression)) or document.name_of(each) * (not each.expression)
        for each in occurrences_in(document, line, line + 1)
    ]
    return [
        chain for chain in every if chain and not any(other.startswith((f"{chain}.", f"{chain}(")) for other in every)
    ]


def named_in(semantics: Semantics, chain: str, site: Site, score: float, where: str) -> Iterator[Likely]:
    language = site.document.language
    if language is None or chain in language.keywords:
        return
    expression = read_expression(language, chain)
    declared = semantics.resolve_expression(site, expression, Role.CALL).definitions
    for definition in declared[:3]:
        yield Likely(definition, score, f"`{definition.symbol.name}` is {where}")
    if not declared and chain not in language.self_names:
        for value in semantics.evaluate(site, expression)[:2]:
            if isinstance(value, Instance):
                yield Likely(value.type, score / 3, f"the type of `{chain}`, which is {where}", False)


def offer_on_cursor_line(prediction: Prediction) -> Iterator[Candidate]:
    """What the cursor's own line names, and what completes the word being typed. These change with each keystroke."""
    situation = prediction.situation
    column, partial = situation.position.column, situation.partial
    found: list[Likely] = []
    for match in list(_CHAIN.finditer(prediction.typed_line))[:_MAX_CHAINS]:
        score = weights.NAMED_AT_CURSOR / (1 if match.start() <= column <= match.end() else 2)
        found += named_in(prediction.semantics, match[0], situation.site, score, "named on the cursor's line")
    if len(partial) >= _SHORTEST_PARTIAL and situation.kind != "comment":
        for definition, chance, reason, _ in prediction.completions():
            found.append(
                Likely(definition, chance, f"`{definition.symbol.name}` completes `{partial}`, and is {reason}")
            )
    return map(prediction.restored, _excerpts_of(prediction, found))
