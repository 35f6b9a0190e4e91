"""What the hooks add, how often, and how fast. Asks a real server; see docs/benchmarks.md."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from benchmarks.figures import print_row
from benchmarks.hooks import fit, speed
from benchmarks.hooks.asking import answer_to, chatter, tasks
from benchmarks.hooks.issues import Shown, issues_in, outcomes
from benchmarks.search.served import served


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.hooks", description=__doc__)
    kinds = parser.add_subparsers(dest="kind", required=True)
    reports = kinds.add_parser("reports", help="how often a bug report gets a line that its fix changed")
    reports.add_argument("pairs", nargs="+", type=Path, metavar="ISSUES.jsonl CLONE", help="from Multi-SWE-bench")
    prompts = kinds.add_parser("prompts", help="how often it speaks, for prompts that need code and that need none")
    prompts.add_argument("trees", nargs="+", type=Path, help="clones, such as lobsters and excalidraw")
    prompts.add_argument("--part", choices=["held_out", "tuning"], default="held_out")
    fitting = kinds.add_parser("fit", help="write the weights")
    fitting.add_argument("trees", nargs="+", type=Path, help="clones of healthchecks, miniflux and ripgrep")
    fitting.add_argument("--issues", type=Path, required=True, help="those of the last clone")
    kinds.add_parser("speed", help="time the whole process")
    flags = parser.parse_args()
    if flags.kind == "reports":
        _print_reports(flags.pairs)
    elif flags.kind == "prompts":
        _print_prompts(flags.trees, flags.part)
    elif flags.kind == "fit":
        texts = {flags.trees[-1]: [issue.text for issue in issues_in(flags.issues)]}
        fit.write_weights([each for tree in flags.trees for each in fit.examples_from(tree, texts.get(tree, ()))])
    else:
        speed.measure()


def _print_reports(pairs: Sequence[Path]) -> None:
    def row(label: str, shown: Sequence[Shown]) -> None:
        shares = [100 * fmean(map(bool, column)) for column in zip(*shown, strict=True)]
        print_row(label, [len(shown), *shares, fmean([each.tokens for each in shown if each.tokens] or [0])])

    print_row("percent", ["reports", "speaks", "file", "line", "tokens"])
    every: list[Shown] = []
    for file, clone in zip(pairs[::2], pairs[1::2], strict=True):
        if shown := list(outcomes(issues_in(file), clone)):
            row(file.stem[:19], shown)
            every += shown
    row("all", every)


def _print_prompts(trees: Sequence[Path], part: str) -> None:
    """The last column is with an editor's cursor in the project, at which "this" may point."""
    print_row("percent spoken to", ["tasks", "speaks", "chatter", "speaks", "+ cursor"])
    for tree in trees:
        with served(tree, None, None) as client:
            needing = [bool(answer_to(client, prompt)["text"]) for prompt in tasks(part, tree.name)]
            idle = [bool(answer_to(client, prompt)["text"]) for prompt in chatter(part)]
            path = client.request("caretd/repoMap", {})["items"][0]["path"]
            client.open(path, "", (tree / path).read_text("utf-8"))
            client.notify("caretd/didMoveCursor", client.place(path, 0, 0))
            beside = [bool(answer_to(client, prompt)["text"]) for prompt in chatter(part)]
        shares = [100 * fmean(each) if each else None for each in (needing, idle, beside)]
        print_row(tree.name, [len(needing), shares[0], len(idle), *shares[1:]])


if __name__ == "__main__":
    main()
