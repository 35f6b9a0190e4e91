"""Checks that references account for every line that `rg -w` finds, and compares their tokens. Needs ripgrep."""

from __future__ import annotations

import argparse
import random
import re
import subprocess
import tempfile
from pathlib import Path

from benchmarks.figures import positive, print_row
from benchmarks.lsp_client import Json, LspClient
from benchmarks.server import Server
from caretd_index.indexing.loading.jobs import parse_file
from caretd_index.text.tokens import count_tokens
from caretd_index.vfs.secrets.masking import mask_plain_text

_WORD = re.compile(r"[A-Za-z_]\w{2,}(?:[-.][A-Za-z_]\w*)?")
_PAGE = 10_000
_MANY_LINES = 20


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.coverage", description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path, metavar="REPOSITORY")
    parser.add_argument("--names", type=positive, default=200)
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args()
    print_row("", ["lines", "masked", "missed", "names>=20", "rg tokens", "caretd", "ratio", "uncut"])
    for root in flags.roots:
        with tempfile.TemporaryDirectory() as home, Server(root.resolve(), "", Path(home)) as server:
            server.wait_until_ready()
            print_row(root.name, _measure(server.client, root, flags.names, random.Random(flags.seed)))


def _measure(client: LspClient, root: Path, count: int, chance: random.Random) -> list[object]:
    denied = {each["path"] for each in client.status()["skipped"] if "deny list" in each["reason"]}
    total = masked = missed = long_names = theirs = ours = theirs_uncut = ours_uncut = 0
    for name in _names(client, root, count, chance):
        printed = [row for row in _rg(root, "-wnF", "--", name) if row.partition(":")[0] not in denied]
        lines = {(path, int(line) - 1) for path, line, _ in (row.split(":", 2) for row in printed)}
        accounted, unsearched = _accounted(client, name)
        missing = sorted(place for place in lines - accounted if place[0] not in unsearched)
        hidden = [place for place in missing if _is_masked(root, *place, name)]
        missing = [place for place in missing if place not in hidden]
        total, masked, missed = total + len(lines), masked + len(hidden), missed + len(missing)
        if missing:
            print(f"{name}: {len(missing)} lines, such as {missing[0][0]}:{missing[0][1] + 1}")
        if len(lines) >= _MANY_LINES:
            answer, cost = client.request("caretd/references", {"name": name}), count_tokens("\n".join(printed))
            long_names, theirs, ours = long_names + 1, theirs + cost, ours + answer["tokens"]
            if " gives " not in answer["text"]:  # the budget cut nothing, so it does not flatter the ratio
                theirs_uncut, ours_uncut = theirs_uncut + cost, ours_uncut + answer["tokens"]
    return [total, masked, missed, long_names, theirs, ours, f"{ours / theirs:.3f}", f"{ours_uncut / theirs_uncut:.3f}"]


def _names(client: LspClient, root: Path, count: int, chance: random.Random) -> list[str]:
    """Half are symbols, and half are any words of any file, some of them hyphenated or dotted."""
    paths, names = sorted(_rg(root, "-l", "[a-z]")), dict[str, None]()
    while len(names) < count:
        path = chance.choice(paths)
        if len(names) % 2:
            words = _WORD.findall((root / path).read_text(errors="replace"))
        else:
            reply = client.reply_to(client.send_request("caretd/outline", {"textDocument": {"uri": client.uri(path)}}))
            words = [
                each["name"] for each in reply.get("result", {}).get("symbols", ()) if _WORD.fullmatch(each["name"])
            ]
        names.update(dict.fromkeys(chance.sample(words, min(1, len(words)))))
    return list(names)


def _accounted(client: LspClient, name: str) -> tuple[set[tuple[str, int]], set[str]]:
    lines, offset = set[tuple[str, int]](), 0
    while True:
        params = {"name": name, "namesakes": True, "limit": _PAGE, "offset": offset, "budget": 0}
        answer: Json = client.request("caretd/references", params)
        places = [each for key in ("references", "mentions", "namesakes") for each in answer[key]]
        lines.update((each["path"], each["range"]["start"]["line"]) for each in places)
        lines.update(
            (each["path"], each["selectionRange"]["start"]["line"]) for each in answer["targets"] if "path" in each
        )
        if (offset := offset + _PAGE) >= max(answer["total"], answer["mentionTotal"], answer["namesakeTotal"]):
            return lines, {each["path"] for each in answer["unsearched"]}


def _is_masked(root: Path, path: str, line: int, name: str) -> bool:
    """The word is a part of a secret there, so no answer may point to it."""
    text = (root / path).read_text(errors="replace")
    text = text if mask_plain_text(text) == text else parse_file(path, text)[0]
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text.split("\n")[line]) is None


def _rg(root: Path, *arguments: str) -> list[str]:
    command = ["rg", "--hidden", "--glob=!.git", *arguments]
    found = subprocess.run(command, cwd=root, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    return found.stdout.decode(errors="replace").split("\n")[:-1]


if __name__ == "__main__":
    main()
