"""Measures how often a language model writes the hidden line of a forward case, given each system's context.

The first system is compared with each of the others. A system's name may be followed by options: `caretd,budget=200`,
`caretd,without=similar`, `caretd,threshold=0.01`, `caretd,last=caller` for that source nearest the cursor,
`bm25,reversed` for the opposite order of snippets, and `bm25,no-paths` for no line over each.
"""

from __future__ import annotations

import argparse
import json
import os
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from statistics import mean

from benchmarks.benefit.paired import difference, ratio_of_gains
from benchmarks.benefit.scoring import Prompt, Score, Scorer
from benchmarks.benefit.variants import SYSTEMS, Variant, variant
from benchmarks.corpora import FITTED_ON, HELD_OUT
from benchmarks.figures import positive, print_row
from benchmarks.peers.process import add_peer_flags
from benchmarks.recall.gauge import indexed
from benchmarks.recall.suite import KINDS, load_suite
from benchmarks.server import Server
from benchmarks.tokens import count_tokens

_PREFIX_LINES = 60

Columns = dict[str, list[float]]  # for each measure, a value for each case


def main() -> None:
    flags = _read_flags()
    measured: dict[str, Columns] = {}
    with Scorer(flags.torch_python, flags.model, flags.precision) as scorer:
        print_row("system", ["cases", "tokens", *Score._fields, *KINDS])
        for each in flags.systems:
            kinds, prompts = zip(*_prompts(each, flags), strict=True)
            measured[each.label] = columns = _columns([scorer.score(prompt) for prompt in prompts])
            lines = [[line for line, its in zip(columns["line"], kinds, strict=True) if its == kind] for kind in KINDS]
            tokens = float(mean(count_tokens(prompt.context) for prompt in prompts))
            means = (mean(values) if values else None for values in (*columns.values(), *lines))
            print_row(each.label, [len(prompts), tokens, *means])
    _compare(measured)
    if flags.report:
        flags.report.write_text(json.dumps({"kinds": kinds, "systems": measured}))


def _prompts(asked: Variant, flags: argparse.Namespace) -> Iterator[tuple[str, Prompt]]:
    for name in flags.corpus or HELD_OUT:
        suite = load_suite(name, forward=True)
        with nullcontext() if asked.system == "none" else indexed(asked.system, suite, flags) as system:
            if isinstance(system, Server):
                system.excluded = asked.without
                system.config = "" if asked.threshold is None else f"modes.completion.threshold = {asked.threshold}"
            for case in [case for case in suite.cases if case.rest_of_line][: flags.limit]:
                snippets = system.ask(case.cursor, asked.budget or flags.budget).snippets if system else []
                context, prefix = asked.framed(snippets, suite.language), case.cursor.text_before(_PREFIX_LINES)
                yield case.kind, Prompt(context, prefix, case.rest_of_line, flags.prefix_tokens)


def _columns(scores: list[Score]) -> Columns:
    return {
        "line": [100.0 * score.line for score in scores],
        "first_name": [100.0 * score.first_name for score in scores],
        "nats": [score.nats for score in scores],
    }


def _compare(measured: dict[str, Columns]) -> None:
    (first, ours), *others = measured.items()
    base = measured.get("none")
    for label, theirs in others:
        print(f"\n{first} minus {label}, with 95% intervals")
        for measure, values in ours.items():
            ratio = ratio_of_gains(values, theirs[measure], base[measure]) if base else None
            gains = f"; its gain over none is {ratio:.2f} times as large" if ratio else ""
            print(f"  {measure:<12}{difference(values, theirs[measure]):+.1f}{gains}")


def _read_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.benefit", description=__doc__)
    usual = [variant(name) for name in ("caretd", "bm25", "none")]
    parser.add_argument("systems", nargs="*", type=variant, default=usual, help=f"of {', '.join(SYSTEMS)}")
    parser.add_argument(
        "--corpus", action="append", choices=FITTED_ON | HELD_OUT, help="may be repeated (default: held out)"
    )
    parser.add_argument("--limit", type=positive, default=150, help="cases of each corpus (default: %(default)s)")
    parser.add_argument("--budget", type=positive, default=400, help="tokens of context (default: %(default)s)")
    parser.add_argument("--prefix-tokens", type=positive, default=200, help="of the buffer (default: %(default)s)")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M", help="(default: %(default)s)")
    parser.add_argument(
        "--precision", choices=["bfloat16", "float32"], default="bfloat16", help="(default: %(default)s)"
    )
    parser.add_argument(
        "--torch-python",
        metavar="PATH",
        default=os.environ.get("TORCH_PYTHON"),
        required=not os.environ.get("TORCH_PYTHON"),
        help="the Python of an environment made with `pip install torch transformers` (default: $TORCH_PYTHON)",
    )
    parser.add_argument("--report", type=Path, metavar="FILE", help="write every case's scores as JSON")
    parser.set_defaults(pad=False)
    add_peer_flags(parser)
    return parser.parse_args()


if __name__ == "__main__":
    main()
