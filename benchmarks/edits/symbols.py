"""Takes symbols whose uses a compiler has listed, and asks `check` about a broken one and `rename` for its edits."""

from __future__ import annotations

import argparse
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpora import ALL_CORPORA, COMPILED, CORPORA, fetch, verified_sources
from benchmarks.figures import print_row
from benchmarks.references.gauge import Case, Line, averaged, cases_of
from benchmarks.server import Server
from benchmarks.speed.workspace import commit_all, git

Score = dict[str, float | None]

_SURELY_BROKEN = ("function", "type", "value")  # a method or a field may be inherited or overloaded


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.edits.symbols", description=__doc__)
    parser.add_argument("--corpus", action="append", choices=CORPORA | COMPILED, help="default: the first six")
    parser.add_argument("--misses", action="store_true", help="name each symbol that falls short")
    flags, everything = parser.parse_args(), []
    for corpus in flags.corpus or CORPORA:
        scores = list(_scores(corpus, flags.misses))
        if not everything:
            print_row("corpus", scores[0])
        print_row(corpus, averaged(scores).values())
        everything += scores
    print_row("all", averaged(everything).values())


def _scores(corpus: str, names_misses: bool) -> Iterator[Score]:
    sources = verified_sources(corpus)
    with tempfile.TemporaryDirectory() as home:
        root = shutil.copytree(fetch(corpus), Path(home, "project").resolve())
        git(root, "init")
        commit_all(root)
        with Server(root, ALL_CORPORA[corpus].language, Path(home)) as server:
            server.wait_until_ready()
            for case in cases_of(corpus):
                score = _score(server, case, sources[case.declared[0]])
                if names_misses and (short := {key: each for key, each in score.items() if each not in (None, 1)}):
                    print(case.kind, case.name, *case.declared, short, flush=True)
                yield score


def _score(server: Server, case: Case, lines: list[str]) -> Score:
    client, (path, row, column) = server.client, case.declared
    end, is_alone = column + len(case.name), case.kind != "method"  # the compilers take overrides for namesakes
    broken = _problems(server, path, [*lines[:row], f"{lines[row][:end]}Zz{lines[row][end:]}", *lines[row + 1 :]])
    harmless = _problems(server, path, [*lines[:row], "", *lines[row:]])
    plan = client.request("caretd/rename", client.place(*case.declared) | {"newName": f"{case.name}Zz"})
    changes = {uri.removeprefix(client.uri("") + "/"): edits for uri, edits in plan["edit"]["changes"].items()}
    edited = {(file, each["range"]["start"]["line"]) for file, edits in changes.items() for each in edits}
    reviewed = {(each["path"], each["range"]["start"]["line"]) for each in plan["review"]}
    return {
        "caught": float(bool(broken)) if case.kind in _SURELY_BROKEN else None,
        "quiet": float(not harmless and not (is_alone and broken & case.namesakes)),
        "edited": len(case.uses & edited) / len(case.uses),
        "whole": float(case.uses <= edited | reviewed),
        "safe": float(not edited & case.namesakes) if is_alone else None,
    }


def _problems(server: Server, path: str, lines: list[str]) -> set[Line]:
    server.client.open(path, server.language, "\n".join(lines))
    found = server.client.request("caretd/check", {"limit": 10_000})["problems"]
    server.client.close(path)
    return {(each["path"], each["range"]["start"]["line"]) for each in found}


if __name__ == "__main__":
    main()
