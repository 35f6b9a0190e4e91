"""Draws the manual's charts from its own tables, so that each figure is written in one place."""

from __future__ import annotations

import re
from pathlib import Path

from matplotlib import pyplot, rcParams
from matplotlib.axes import Axes

DOCS = Path(__file__).parents[1] / "docs"

_OURS, _PEERS = "#0b6bcb", "#9aa4af"


def main() -> None:
    rcParams.update({"font.size": 10, "svg.fonttype": "none", "svg.hashsalt": "caretd"})
    figure, (recall, lines, tokens) = pyplot.subplots(3, 1, figsize=(7, 5.2), height_ratios=(4, 3, 2), layout="tight")
    _bars(
        recall, "2,000 tokens hold what the next statement needs (% of cursors)", _column("context", "Recall", "Mean")
    )
    written = _column("context", "What a model gains", "Exact line, %", 3)
    _bars(lines, "A small model writes the line exactly, by its context (% of lines)", written)
    total = _rows("navigation", "What navigation costs", "Tasks")[-1]
    costs = {
        name: _number(cell.rpartition(", ")[2]) for name, cell in zip(("caretd", "ripgrep"), total[1:], strict=True)
    }
    _bars(tokens, "Tokens read for twenty navigation tasks (fewer is better)", costs)
    figure.savefig(DOCS / "images" / "benchmarks.svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))


def _rows(page: str, heading: str, title: str) -> list[list[str]]:
    """The first table under a heading that has this column, with its header."""
    section = (DOCS / "benchmarks" / f"{page}.md").read_text("utf-8").partition(f"# {heading}\n")[2]
    table = next(each for each in re.findall(r"(?:^\|.*\n)+", section, re.MULTILINE) if f"| {title} |" in each)
    header, _, *body = table.replace("*", "").splitlines()
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in (header, *body)]


def _column(page: str, heading: str, title: str, most: int | None = None) -> dict[str, float]:
    header, *body = _rows(page, heading, title)
    return {row[0].split()[0].rstrip(","): _number(row[header.index(title)]) for row in body[:most]}


def _number(cell: str) -> float:
    return float(cell.partition(" ")[0].replace(",", ""))


def _bars(axes: Axes, title: str, values: dict[str, float]) -> None:
    names = sorted(values, key=lambda name: (name == "caretd", values[name]))
    bars = axes.barh(names, [values[name] for name in names], color=[_OURS if n == "caretd" else _PEERS for n in names])
    axes.bar_label(bars, fmt="{:,g}", padding=4)
    axes.set_title(title, loc="left", fontsize=10, fontweight="bold")
    axes.margins(x=0.1)
    axes.set_xticks([])
    axes.tick_params(length=0)
    axes.spines[["top", "right", "bottom"]].set_visible(False)


if __name__ == "__main__":
    main()
