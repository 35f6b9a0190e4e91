"""A name's definitions and their first uses, as snippets: for `caretd/symbol`."""

from __future__ import annotations

from dataclasses import replace

from caretd.answers.candidate import Excerpt, Size, headers_over, sizes_of
from caretd.answers.excerpts import whole_statements
from caretd.answers.listing import counted
from caretd.answers.ranked import layout_of, lines_shown, pack_ranked, with_remark
from caretd.answers.result import Packed
from caretd.config.settings import Config
from caretd.features.wording import after_a_miss, remark_on
from caretd_index.ide import Analysis, Certainty, Definition, Miss, Use, is_test

_MAX_DEFINITIONS = 20
_MAX_USES = 40


async def symbol_context(
    analysis: Analysis, name: str, budget: int, config: Config, format: str = "markdown"
) -> Packed:
    every, found, targets, mentions = await analysis.lookup(name, _MAX_DEFINITIONS)
    definitions = every[:_MAX_DEFINITIONS]
    uses = sorted(
        found, key=lambda use: (use.certainty is Certainty.POSSIBLE, is_test(use.document.path), use.certainty)
    )
    # One long body must not crowd out the other definitions and the uses.
    room = budget * 2 // 3 // max(len(definitions), 1)
    candidates = [_declaration(definition, room) for definition in definitions]
    candidates += (_use(use, definitions[use.targets[0]]) for use in uses[:_MAX_USES])

    layout = layout_of(format, config, analysis.prefix)

    async def pack(room: int) -> tuple[Packed, str]:
        packed = await pack_ranked(candidates, room, layout)
        return packed, _what_is_left(packed, every, uses, len(mentions.found) if every else 0)

    packed = await with_remark(pack, budget, layout)
    missed = [remark_on(analysis.prefix, targets._replace(miss=targets.miss or Miss.UNKNOWN_NAME))]
    missed += after_a_miss(analysis.prefix, targets, mentions)
    return replace(packed, total=len(every) + len(uses), warnings=packed.warnings if every else (" ".join(missed),))


def _what_is_left(packed: Packed, definitions: list[Definition], uses: list[Use], mentions: int) -> str:
    lines = lines_shown(packed)
    shown = [each for each in definitions if (each.document, each.symbol.line) in lines]
    bodies = {(each.document, line) for each in shown for line in range(each.symbol.start, each.symbol.end)}
    hidden = sum(bool(document.line(line).strip()) for document, line in bodies if (document, line) not in lines)
    seen = [use for use in uses if (use.document, use.line) in lines]
    unsure = sum(use.certainty is Certainty.POSSIBLE for use in seen)
    parts = [
        f"{len(shown)} of {len(definitions)} definitions" * (len(shown) < len(definitions)),
        f"{counted(hidden, 'line')} of the definition left out, which `read` gives" * bool(hidden),
        f"{len(seen)} of {len(uses)} uses, and `references` gives all" * (len(seen) < len(uses)),
        f"{unsure} of the uses shown may mean something else" * bool(unsure),
        f"{counted(mentions, 'mention')} of the name, which `references` gives" * bool(mentions),
    ]
    return "; ".join(filter(None, parts))


def _declaration(definition: Definition, room: int) -> Excerpt:
    document, symbol = definition.document, definition.symbol
    sizes = list(sizes_of(definition, doc_worth=0.1, body_worth=0.3))
    if len(sizes) > 1 and document.tokens(symbol.start, symbol.end) > room:
        sizes.pop()
        *before, signature = sizes[-1].spans
        for child in definition.children:
            room -= document.tokens(child.symbol.signature_start, child.symbol.signature_end) + 2
            if room > 0:
                before.append((child.symbol.signature_start, child.symbol.signature_end))
        sizes.append(Size("signature", (*before, signature)))
    return Excerpt("definition", f"declares {symbol.kind} `{symbol.qualified_name}`", 1.0, document, tuple(sizes))


def _use(use: Use, definition: Definition) -> Excerpt:
    document, user = use.document, use.container
    statement = whole_statements(document, use.line, use.line + 1) or (use.line, use.line + 1)
    headers = (*headers_over(user), (user.symbol.line, user.symbol.line + 1)) if user else ()
    sizes = (Size("full", (statement,)), Size("full", (*headers, statement)))
    verb = "may use" if use.certainty is Certainty.POSSIBLE else "uses"
    return Excerpt("caller", f"{verb} `{definition.symbol.qualified_name}`", 0.5, document, sizes)
