"""Twenty navigation tasks, drawn at random. The answers come from compilers and from Python's own parser."""

from __future__ import annotations

import ast
import random
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from benchmarks.corpora import verified_sources
from benchmarks.references.gauge import Line, cases_of

Kind = Literal["uses", "users", "read", "subtypes"]

_EACH = 5
_FOR_USES = ("go-git", "langium", "maplibre", "react-android", "scrapy")
_PYTHON = "sphinx"


class Task(NamedTuple):
    """`uses`: the lines that use it. `users`: the functions that hold those. `subtypes`: to any depth."""

    kind: Kind
    corpus: str
    name: str
    declared: Line
    wanted: set[Line]  # a function or a class is given by the line of its name
    wrong: set[Line] = set()  # noqa: RUF012


def tasks(seed: int) -> Iterator[Task]:
    chance = random.Random(seed)
    for corpus in _FOR_USES:
        case = chance.choice(cases_of(corpus))
        yield Task("uses", corpus, case.name, case.declared[:2], case.uses, case.namesakes)
    trees = {path: ast.parse("\n".join(lines)) for path, lines in verified_sources(_PYTHON).items()}
    nodes = [(path, node) for path, tree in trees.items() for node in ast.walk(tree)]
    functions = [(path, node) for path, node in nodes if isinstance(node, ast.FunctionDef)]

    def holders(lines: set[Line]) -> set[Line]:
        around = (
            [(p, f.lineno - 1) for p, f in functions if p == path and f.lineno <= at + 1 <= f.end_lineno]
            for path, at in lines
        )
        return {max(each) for each in around if each}

    for case in chance.sample([case for case in cases_of(_PYTHON) if case.kind in ("function", "method")], _EACH):
        wanted = holders(case.uses)
        yield Task("users", _PYTHON, case.name, case.declared[:2], wanted, holders(case.namesakes) - wanted)
    for path, node in chance.sample([each for each in functions if each[1].end_lineno - each[1].lineno > 5], _EACH):
        lines = {(path, at) for at in range(node.lineno - 1, node.end_lineno)}
        yield Task("read", _PYTHON, node.name, (path, node.lineno - 1), lines)
    classes = [(path, node) for path, node in nodes if isinstance(node, ast.ClassDef)]
    counts = Counter(node.name for _, node in classes)
    bases = [(path, node, subtypes) for path, node in classes if len(subtypes := _subtypes(classes, node.name)) > 1]
    # With a namesake in the family, names alone could not give the right answer.
    plain = [each for each in bases if all(counts[node.name] == 1 for node in (each[1], *each[2].values()))]
    for path, node, subtypes in chance.sample(plain, _EACH):
        yield Task("subtypes", _PYTHON, node.name, (path, node.lineno - 1), set(subtypes))


def _subtypes(classes: list[tuple[str, ast.ClassDef]], name: str) -> dict[Line, ast.ClassDef]:
    found: dict[Line, ast.ClassDef] = {}
    names = [name]
    for base in names:
        for path, node in classes:
            written = (ast.unparse(each).partition("[")[0].rpartition(".")[2] for each in node.bases)
            if (path, node.lineno - 1) not in found and base in written:
                found[path, node.lineno - 1] = node
                names.append(node.name)
    return found
