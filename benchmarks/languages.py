"""How well one language is read on a real project: `python -m benchmarks.languages FOLDER LANGUAGE...`.

Each case cuts a line just after the dot of a member access, and asks whether the receiver's type has that member.
"""

from __future__ import annotations

import argparse
import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from caretd.answers.ranges import Point
from caretd.features.context.predict.prediction import Prediction
from caretd.features.context.situation import situation_at
from caretd_index.indexing.document import Document
from caretd_index.indexing.occurrences import occurrences_at
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.indexing.tables import Tables
from caretd_index.semantics.values import External, Foreign
from caretd_parsers import language_of, parse, reparse

CASES = 300
_MANIFESTS = (".toml", ".json", ".csproj", "go.mod", "pubspec.yaml")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("languages", nargs="+")
    parser.add_argument("--verbose", action="store_true", help="print each use whose receiver is unknown")
    arguments = parser.parse_args()
    tables, seconds = index_folder(arguments.folder, arguments.languages)
    documents = [document for document in tables.documents.values() if document.facts.language in arguments.languages]
    cases = list(_accesses(documents))
    if not cases:
        raise SystemExit(f"{arguments.folder} has no member accesses in {' or '.join(arguments.languages)}")
    cases = random.Random(0).sample(cases, min(CASES, len(cases)))
    lines = sum(document.line_count for document in documents)
    print(f"{len(documents)} files, {lines:,} lines, parsed at {lines / seconds:,.0f} lines a second")
    print(f"{sum(document.facts.has_errors for document in documents)} files with a syntax error")
    outcomes = {case: _outcome(tables, *case) for case in cases}
    print(f"{list(outcomes.values()).count('resolved') / len(cases):.0%} of {len(cases)} receivers resolved")
    uses = Counter(outcome for case, outcome in outcomes.items() if _is_use(*case))
    shares = (f"{uses[outcome] / uses.total():.0%} {outcome}" for outcome in ("resolved", "foreign", "unknown"))
    print(f"of the {uses.total()} that are uses, and no declaration or string: {', '.join(shares)}")
    for (document, (line, column), member), outcome in outcomes.items() if arguments.verbose else ():
        if outcome == "unknown" and _is_use(document, Point(line, column), member):
            print(f"{document.path}:{line + 1} {document.line(line)[:column].strip()}{member}")


def index_folder(folder: Path, languages: list[str]) -> tuple[Tables, float]:
    tables, seconds = Tables(), 0.0
    for file in sorted(filter(Path.is_file, folder.rglob("*"))):
        path, text = file.relative_to(folder).as_posix(), file.read_text("utf-8-sig", "replace")
        language = language_of(path, text)
        if (language and language.name in languages) or path.endswith(_MANIFESTS):
            parse(language, "")  # loads the grammar
            started = time.process_time()
            facts = parse(language, text)
            seconds += time.process_time() - started
            tables.put(Document(path, text, facts))
    return tables, seconds


def _accesses(documents: list[Document]) -> Iterator[tuple[Document, Point, str]]:
    """Uses of a name that some type of the project declares, outside comments and strings."""
    members = {s.name for document in documents for s in document.facts.symbols if s.parent >= 0 or s.owner}
    for document in documents:
        if document.language is None:
            continue
        operators = "|".join(map(re.escape, sorted(document.language.member_operators)))
        access = re.compile(rf"(?<=[\w)\]?])(?:{operators})(\w+)")
        for number, line in enumerate(document.text.split("\n")):
            if not line.lstrip().startswith((document.language.line_comment, "*", "/*", "#", "use ", "import ")):
                for found in access.finditer(line):
                    if found[1] in members and line[: found.start()].count('"') % 2 == 0:
                        yield document, Point(number, found.start(1)), found[1]


def _is_use(document: Document, point: Point, member: str) -> bool:
    return bool(occurrences_at(document, *point)) and not document.declared_at(*point, member)


def _outcome(tables: Tables, saved: Document, point: Point, member: str) -> str:
    """Foreign means that the receiver is known to be of a type from outside the project."""
    lines = saved.text.split("\n")
    lines[point[0]] = lines[point[0]][: point[1]]
    text = "\n".join(lines)
    buffer = Document(saved.path, text, reparse(saved.language, saved.text, saved.facts, text))
    situation = situation_at(buffer, point)
    prediction = Prediction(Snapshot(tables, {saved.path: buffer}), situation)
    values = prediction.semantics.evaluate(prediction.situation.site, situation.receiver)
    if any(held.definition.symbol.name == member for v in values for held in prediction.semantics.members(v)):
        return "resolved"
    return "foreign" if values and all(isinstance(value, Foreign | External) for value in values) else "unknown"


if __name__ == "__main__":
    main()
