"""Workspaces with marks at the uses that must be found.

A case starts at `=== title` and a file at `--- path`. A mark stands before a name: «D» where a symbol is declared, «U»
at an exact use, «S» at one through dispatch, «P» at a possible one, and «I» at a subtype or an override. It belongs to
the «D» of the same name, or of the one that it gives, as in «U hectares». «N» only points out a namesake: whatever has
no mark must not be listed, except in an import.
"""

import re
from collections import defaultdict

from caretd_index.references.relatives import Relatives
from caretd_index.references.targets import Certainty, targets_at
from caretd_index.references.uses import UseSearch
from caretd_index.references.walks import Walk
from caretd_index.semantics.facade import Semantics
from caretd_parsers.model.occurrences import Role
from tests.support.workspaces import sections, snapshot_of

MARK = re.compile(r"«([DUSPIN])(?: ([^»]+))?»")
NAME = re.compile(r"[$@]?\w+(?:-\w+)*(?:\?(?=\())?")
LETTERS = {Certainty.EXACT: "U", Certainty.DISPATCH: "S", Certainty.POSSIBLE: "P"}


def read_marks(files):
    """For each symbol, the letter at each place."""
    marks = defaultdict(dict)
    for path, text in files.items():
        for number, line in enumerate(text.split("\n")):
            for mark in MARK.finditer(line):
                column = len(MARK.sub("", line[: mark.start()]))
                name = mark[2] or NAME.match(MARK.sub("", line), column)[0]
                marks[name][path, number, column] = mark[1]
    return marks


def found_for(semantics, marks):
    ((path, line, column),) = declared = [place for place, letter in marks.items() if letter == "D"]
    targets = targets_at(semantics, semantics.snapshot.document(path), line, column).targets
    found = dict.fromkeys(declared if targets else (), "D")
    for use in filter(None, UseSearch(Relatives(semantics), targets).uses()):
        place = use.document.path, use.line, use.column
        if use.role is not Role.IMPORT or place in marks:
            found[place] = LETTERS[use.certainty]
    walk = Walk(semantics, "subtypes")
    list(walk.run(targets, 10))
    for heir in walk.reached.keys() - targets:
        found[heir.document.path, heir.symbol.line, heir.symbol.column] = "I"
        upwards = Walk(semantics, "supertypes")
        list(upwards.run([heir], 10))
        assert heir.symbol.kind == "extension" or targets[0] in upwards.reached
    return found


def cases_in(files):
    return {
        f"{file.stem}: {title}": case
        for file in sorted(files)
        for title, case in sections(file.read_text(encoding="utf-8"), "===").items()
    }


def check_marks(case):
    files = {path: text for path, text in sections(case, "---").items() if path != "ROUTES"}
    snapshot = snapshot_of({path: MARK.sub("", text) for path, text in files.items()})
    assert [document.path for document in snapshot.documents() if document.facts.has_errors] == []
    faults, symbols = [], read_marks(files)
    for name, marks in symbols.items():
        found = found_for(Semantics(snapshot), marks)
        for path, line, column in sorted({*marks, *found}):
            wanted, got = (each.get((path, line, column), "N") for each in (marks, found))
            if wanted != got:
                faults.append(f"{name}: {got} for {wanted} at {column} in {snapshot.document(path).line(line).strip()}")
    assert symbols
    assert not faults, "\n".join(faults)
