"""Checks uses against a language server: `python -m benchmarks.references.oracle FOLDER LANGUAGE SERVER...`.

For a seeded sample of symbols, the server is asked for the definition of every word that is spelt like one. A word that
leads to the symbol is a use, one that leads elsewhere is a namesake, and one that leads nowhere is not judged.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlparse

from benchmarks.languages import index_folder
from benchmarks.lsp_client import LspClient, LspError
from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.references.occurrences import lines_with
from caretd_index.references.relatives import Relatives
from caretd_index.references.targets import Certainty
from caretd_index.references.uses import UseSearch
from caretd_index.semantics.facade import Semantics
from caretd_parsers import all_languages, language_named
from caretd_parsers.model.facts import Kind

Word = tuple[Document, int, int]
Answers = dict[str, list[str]]  # from `path:line:column` to the `path:line` of each definition

_MOST_LINES = 300  # with one name
_NOT_SAMPLED = (Kind.EXTENSION, Kind.NAMESPACE, Kind.CONSTRUCTOR)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--names", type=int, default=250, help="how many to sample")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--wait", type=float, default=0, help="seconds that the server needs to load the project")
    parser.add_argument("--answers", type=Path, help="a file that keeps the server's answers between runs")
    parser.add_argument("--verbose", action="store_true", help="print each use that is missed or wrongly exact")
    parser.add_argument("folder", type=Path)
    parser.add_argument("language", type=language_named)
    parser.add_argument("server", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    family = [language.name for language in all_languages() if language.family == options.language.family]
    snapshot = Snapshot(index_folder(options.folder, family)[0])
    words = _sample(snapshot, options.names, options.seed)
    answers: Answers = json.loads(options.answers.read_text()) if options.answers and options.answers.exists() else {}
    if unasked := [word for each in words.values() for word in each if _key(*word) not in answers]:
        client = LspClient(options.server, options.folder.resolve())
        try:
            time.sleep(options.wait)
            answers.update(_ask(client, unasked))
        finally:  # an interrupted run keeps what it has learnt
            if options.answers:
                options.answers.write_text(json.dumps(answers))
            client.shutdown()
    semantics = Semantics(snapshot)
    symbols = dict.fromkeys(
        semantics.canonical(each)
        for name in words
        for each in random.Random(name).choices(snapshot.definitions(name), k=2)
        if each.symbol.kind not in _NOT_SAMPLED
    )
    rows = [row for s in symbols if (row := _score(semantics, s, words[s.symbol.name], answers, options.verbose))]
    print(f"{len(rows)} symbols with uses")
    for column in ("found", "exact", "right", "namesakes listed", "no use missed"):
        print(f"{column}: {statistics.mean([row[column] for row in rows if column in row] or [0]):.1%}")


def _sample(snapshot: Snapshot, count: int, seed: int) -> dict[str, list[Word]]:
    words: dict[str, list[Word]] = {}
    for name in sorted(filter(str.isidentifier, snapshot.names()), key=lambda n: random.Random(f"{seed}{n}").random()):
        lines = [(document, line) for document, numbers in lines_with(snapshot, name) for line in numbers]
        if len(words) < count and 1 < len(lines) <= _MOST_LINES:
            words[name] = [
                (document, line, found.start())
                for document, line in lines
                if not document.line(line).lstrip().startswith(("//", "* "))
                for found in re.finditer(rf"\b{name}\b", document.line(line).partition(" // ")[0])
            ]
    return words


def _ask(client: LspClient, words: list[Word]) -> Iterator[tuple[str, list[str]]]:
    for document in sorted({word[0] for word in words}, key=lambda each: each.path):
        client.open(document.path, document.facts.language, document.text)
        for word in (word for word in words if word[0] is document):
            try:
                found = client.request("textDocument/definition", client.place(document.path, *word[1:])) or []
            except LspError:
                found = []
            places = [(unquote(urlparse(each["uri"]).path), each["range"]["start"]["line"]) for each in found]
            yield _key(*word), [f"{path.removeprefix(f'{client.root}/')}:{line}" for path, line in places]
        client.close(document.path)


def _score(
    semantics: Semantics, symbol: Definition, words: list[Word], answers: Answers, verbose: bool
) -> dict[str, float]:
    own = semantics.declarations_of(symbol)
    made = [member for member in semantics.declared_by(symbol) if member.symbol.kind is Kind.CONSTRUCTOR]
    own += (each for constructor in made for each in semantics.declarations_of(constructor))
    homes = {_key(each.document, each.symbol.line) for each in own}
    judged = [word for word in words if answers[_key(*word)] and not word[0].declared_at(*word[1:], symbol.symbol.name)]
    uses = {word[:2] for word in judged if homes.intersection(answers[_key(*word)]) and _key(*word[:2]) not in homes}
    namesakes = {word[:2] for word in judged if _key(*word[:2]) not in homes} - uses
    if not uses:
        return {}
    listed = [use for use in UseSearch(Relatives(semantics), [symbol]).uses() if use]
    found, exact, possible = (
        {(use.document, use.line) for use in listed if use.certainty in certainties}
        for certainties in (Certainty, [Certainty.EXACT], [Certainty.POSSIBLE])
    )
    for fault, places in (("missed", uses - found), ("wrong", exact & namesakes)) if verbose else ():
        for document, line in sorted(places, key=lambda place: _key(*place)):
            print(f"{fault} {symbol}: {_key(document, line + 1)} {document.line(line).strip()}")
    row = {"found": len(found & uses) / len(uses), "exact": len(exact & uses) / len(uses)}
    row["no use missed"] = uses <= found
    if judged_exact := exact & (uses | namesakes):
        row["right"] = len(exact & uses) / len(judged_exact)
    if namesakes:
        row["namesakes listed"] = len((exact | possible) & namesakes) / len(namesakes)
    return row


def _key(document: Document, *position: int) -> str:
    return ":".join([document.path, *map(str, position)])


if __name__ == "__main__":
    main()
