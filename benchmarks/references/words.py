"""Compares uses with grep: `python -m benchmarks.references.words FOLDER LANGUAGE`.

It takes each symbol whose name nothing else in the project has. Every word of that spelling in a file of the language
is either listed as a use, or printed with what we take it for, so that a reader can judge.
"""

from __future__ import annotations

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.languages import index_folder
from caretd_index.indexing.document import Document
from caretd_index.indexing.occurrences import lines_with, occurrences_at
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.references.relatives import Relatives
from caretd_index.references.uses import UseSearch
from caretd_index.semantics.facade import Semantics
from caretd_index.semantics.values import Site
from caretd_parsers import Language, all_languages, language_named


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--names", type=int, default=1000, help="how many to sample")
    parser.add_argument("folder", type=Path)
    parser.add_argument("language", type=language_named)
    options = parser.parse_args()
    family = [language.name for language in all_languages() if language.family == options.language.family]
    snapshot = Snapshot(index_folder(options.folder, family)[0])
    semantics, counts = Semantics(snapshot), Counter[str]()
    names = sorted(name for name in snapshot.names() if snapshot.namesakes(name) == 1 and len(name) > 2)
    for name in random.Random(0).sample(names, min(options.names, len(names))):
        counts["symbols"] += 1
        uses = {use[:3]: use for use in UseSearch(Relatives(semantics), snapshot.definitions(name)).uses() if use}
        for document, line, column in _words(snapshot, name, options.language):
            use = uses.get((document, line, column))
            verdict = str(use.certainty) if use else _meaning(semantics, document, line, column, name)
            counts[verdict] += 1
            if not use:
                print(f"{verdict}: {name} at {document.path}:{line + 1} {document.line(line).strip()}")
    files = [document for document in snapshot.documents() if document.language is options.language]
    print(f"{len(files)} files, {sum(each.facts.has_errors for each in files)} with a syntax error")
    print(", ".join(f"{count:,} {verdict}" for verdict, count in counts.most_common()))


def _words(snapshot: Snapshot, name: str, language: Language) -> Iterator[tuple[Document, int, int]]:
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    for document, lines in lines_with(snapshot, name):
        for line in lines if document.language is language else ():
            columns = (found.start() for found in word.finditer(document.line(line)))
            yield from ((document, line, column) for column in columns if not document.declared_at(line, column, name))


def _meaning(semantics: Semantics, document: Document, line: int, column: int, name: str) -> str:
    if semantics.local_at(Site(document, line, column), name):
        return "local"
    for occurrence in occurrences_at(document, line, column):
        return "other member or key" if occurrence.expression else "other import or global"
    return "markup" if document.facts.regions and not document.facts.region_at(line, column) else "not code"


if __name__ == "__main__":
    main()
