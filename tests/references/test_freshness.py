"""After any edits, and in any order of indexing or asking, answers from the caches equal those of a fresh index."""

import asyncio
import os
import random
import re
from pathlib import Path

import pytest

from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.references.relatives import Relatives
from caretd_index.references.uses import UseSearch
from caretd_index.references.walks import Walk
from caretd_index.references.xrefs import cache_of
from caretd_index.repo_map.centrality import central_definitions
from caretd_index.semantics.facade import Semantics
from caretd_parsers import language_of, parse
from tests.support import shapes
from tests.support.workspaces import files_of, snapshot_of

SEEDS = int(os.environ.get("CARETD_TEST_SEEDS", 2))
CIRCULAR = files_of("""
    #- a.py
    from b import *
    class A(B):
        def go(self):
            return self.other().go()
    x = y.other()
    x.go()
    #- b.py
    from a import *
    class B(A):
        def other(self):
            return self.go() or A()
    y = x.go()
    y.other()
""")


def workspaces():
    """The marked-up cases, without their marks: the first of each language, or all with more seeds."""
    yield from {"shapes": shapes.FILES, "circular": CIRCULAR}.items()
    for file in sorted(Path(__file__).with_name("cases").glob("*.txt")):
        cases = re.split(r"^=== .+\n", re.sub("«[^»]+»", "", file.read_text("utf-8")), flags=re.MULTILINE)[1:]
        for number, case in enumerate(cases if SEEDS > 2 else cases[:1]):
            parts = re.split(r"^--- (.+)\n", case, flags=re.MULTILINE)
            yield f"{file.stem}{number}", dict(zip(parts[1::2], parts[2::2], strict=True))


def edited(text, words, chance):
    lines = text.split("\n")
    at = chance.randrange(len(lines))
    match chance.choice(["delete", "copy", "rename"]):
        case "delete":
            del lines[at]
        case "copy":
            lines.insert(chance.randrange(len(lines)), lines[at])
        case "rename":
            return re.sub(rf"\b{chance.choice(words)}\b", chance.choice(words), text, count=chance.choice([0, 1]))
    return "\n".join(lines)


def answers(snapshot, chance):
    """One `Semantics` takes all the questions, in a random order."""
    semantics, found = Semantics(snapshot), {}
    symbols = [Definition(d, number) for d in snapshot.documents() for number in range(len(d.facts.symbols))]
    for symbol in chance.sample(symbols, len(symbols)):
        uses = [(use.document.path, *use[1:]) for use in UseSearch(Relatives(semantics), [symbol]).uses() if use]
        walks = [Walk(semantics, direction) for direction in ("subtypes", "supertypes", "callees")]
        for walk in chance.sample(walks, len(walks)):
            list(walk.run([symbol], 3))
        reached = [sorted((repr(each.symbol), *each[1:3]) for each in walk.reached.values()) for walk in walks]
        found[symbol.document.path, symbol.number] = uses, reached
    return found


def map_of(snapshot):
    ranking = asyncio.run(central_definitions(snapshot, (), 1000))
    return {repr(entry.definition): (round(entry.score, 6), entry.users) for entry in ranking.best}


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("original", dict(workspaces()).values(), ids=dict(workspaces()))
def test_answers_equal_those_of_a_fresh_index(original, seed):
    chance, files = random.Random(seed), dict(original)
    words = sorted({word for text in files.values() for word in re.findall(r"[A-Za-z]\w+", text)})
    tables = snapshot_of(dict(chance.sample(sorted(files.items()), len(files)))).tables
    for _ in range(4):
        before = Snapshot(tables)
        earlier = answers(before, chance)
        map_of(before)
        for path in chance.sample(sorted(original), min(2, len(original))):
            if path in files and len(files) > 1 and chance.random() < 0.15:
                del files[path]
                tables.remove(path)
            else:
                files[path] = text = edited(files.get(path, original[path]), words, chance)
                tables.put(Document(path, text, parse(language_of(path, text), text)))
        fresh = snapshot_of(dict(sorted(files.items())))
        expected = answers(fresh, chance)
        assert answers(Snapshot(tables), chance) == expected
        assert map_of(Snapshot(tables)) == map_of(fresh)
        assert answers(before, chance) == earlier  # a snapshot does not change
        sources = {path: text for path, text in files.items() if fresh.document(path).facts.symbols}
        under = files | dict.fromkeys(sources, "")
        assert answers(snapshot_of(under, sources), chance) == expected  # nor does it matter what is saved


def uses_and_misses(tables, name):
    """How many files had to be resolved anew."""
    before, snapshot = cache_of(tables).misses, Snapshot(tables)
    uses = UseSearch(Relatives(Semantics(snapshot)), snapshot.definitions(name)[:1]).uses()
    return [(use.document.path, str(use.certainty)) for use in uses if use], cache_of(tables).misses - before


PETS = files_of("""
    #- pets.py
    class Dog:
        def go(self):
            return 1
    class Cat:
        def go(self): ...
    def adopt():
        pet = Dog()
        return pet
    #- walk.py
    from pets import adopt
    adopt().go()
""")


@pytest.mark.parametrize(
    ("old", "new", "uses", "misses"),
    [
        ("return 1", "steps = 2\n        return steps", [("walk.py", "exact")], 0),
        ("    pet = Dog()", "    other = Cat()\n\n    pet = Dog()", [("walk.py", "exact")], 0),
        ("class Dog:", "def unrelated(): ...\nclass Dog:", [("walk.py", "exact")], 0),
        ("pet = Dog()", "pet = Cat()", [], 1),
        ("    return pet", "    if not pet:\n        pet = Cat()\n    return pet", [("walk.py", "possible")], 1),
    ],
)
def test_an_edit_inside_a_body_invalidates_another_file_only_if_that_infers_from_it(old, new, uses, misses):
    tables = snapshot_of(PETS).tables
    assert uses_and_misses(tables, "go") == ([("walk.py", "exact")], 2)
    assert uses_and_misses(tables, "go")[1] == 0
    text = PETS["pets.py"].replace(old, new)
    tables.put(Document("pets.py", text, parse(language_of("pets.py"), text)))
    assert uses_and_misses(tables, "go") == (uses, 1 + misses)
