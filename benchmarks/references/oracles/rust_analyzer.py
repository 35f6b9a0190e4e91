"""What rust-analyzer takes each name of a crate for, from its index in the LSIF format."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.references.oracles.sampling import Mention

_FOR_TESTS = re.compile(r"^\[.*dev-dependencies.*\n(?:(?!\[).*\n)*", re.MULTILINE)
_KINDS = {  # by how a hover, which is the symbol's path and then its header, goes on after the path
    "method": r"::[A-Z]\w*\n```\s+```rust\n(?:(?:impl|pub|trait).*\n)?[\w() ]*\bfn ",
    "function": r"\n```\s+```rust\n(?:[\w() \"]*\bfn |macro_rules!)",
    "type": r"\n```\s+```rust\n[\w() ]*\b(?:struct|enum|union|trait|type) ",
    "value": r"\n```\s+```rust\n(?:[\w() ]*\b(?:const|static) |[A-Z])",
    "field": r"\n```\s+```rust\n[\w() ]+: ",
}


def mentions_in(root: Path, sources: dict[str, list[str]]) -> Iterator[Mention]:
    """Cargo builds the crate, so this works on a copy, which needs no library that only its tests use."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(root, Path(scratch, "crate"))
        (copy / "Cargo.toml").write_text(_FOR_TESTS.sub("", (copy / "Cargo.toml").read_text()))
        subprocess.run(["cargo", "fetch", "--quiet"], cwd=copy, check=True)
        index = subprocess.run(["rust-analyzer", "lsif", "."], cwd=copy, check=True, capture_output=True).stdout
    rows = {row["id"]: row for row in map(json.loads, index.splitlines())}
    edges = defaultdict(list[int])
    for row in (row for row in rows.values() if row["type"] == "edge"):
        edges[row["outV"], row["label"]] += row.get("inVs") or [row["inV"]]
    for document in (row for row in rows.values() if row["label"] == "document"):
        path = document["uri"].removeprefix(f"{copy.as_uri()}/")
        for place in edges[document["id"], "contains"] if path in sources else ():
            (line, column), (last, end) = (rows[place][side].values() for side in ("start", "end"))
            name = sources[path][line][column:end]
            if line != last or not name.isidentifier() or name in ("self", "Self") or not sources[path][line].isascii():
                continue
            for symbol in edges[place, "next"]:
                homes = [home for found in edges[symbol, "textDocument/definition"] for home in edges[found, "item"]]
                hover = "".join(rows[at]["result"]["contents"]["value"] for at in edges[symbol, "textDocument/hover"])
                yield Mention(path, line, column, name, str(homes or symbol), _kind(hover) if place in homes else "")


def _kind(hover: str) -> str:
    return next((kind for kind, rest in _KINDS.items() if re.match(rf"\s*```rust\n[\w:]+?{rest}", hover)), "other")
