"""Prints every mask in some git repositories, with the text that it hides, to be read for false ones."""

from __future__ import annotations

import argparse
import subprocess
from collections.abc import Iterator
from pathlib import Path

from caretd_index.indexing.loading.jobs import parse_file
from caretd_index.vfs.gate import Gate
from caretd_index.vfs.saved_text import read_saved_text
from caretd_index.vfs.secrets.masking import mask_plain_text

_SHOWN = 40  # characters of a mask, and before it


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.masks", description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path, metavar="REPOSITORY")
    for root in parser.parse_args().roots:
        masks = list(_masks_in(root.resolve()))
        print(f"{root.name}: {len(masks)} masks", *masks, sep="\n  ")


def _masks_in(root: Path) -> Iterator[str]:
    gate = Gate(root)
    for path in subprocess.check_output(["git", "ls-files", "-z"], cwd=root, text=True).split("\0")[:-1]:
        text = "" if gate.refusal(path) else read_saved_text(str(root), path).text
        for start, end in parse_file(path, text)[1].masks if mask_plain_text(text) != text else ():
            before = text[max(0, start - _SHOWN) : start].rpartition("\n")[2].lstrip()
            yield f"{path}: {before}«{text[start:end][:_SHOWN]}»"


if __name__ == "__main__":
    main()
