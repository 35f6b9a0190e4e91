"""What a change breaks, in each language. The cases are in cases/LANGUAGE.txt.

A case starts at `=== title` and a file at `--- path`. `«old→new»` is a change inside a file, and `--- old → new` moves,
adds or removes one. `«B code»` stands on each line that has a problem afterwards; no other line may have one.
"""

import re
from pathlib import Path

import pytest

from caretd.features.check import code_of
from caretd_index.git.changes import FileChange
from caretd_index.ide import Analysis
from tests.support.workspaces import sections, snapshot_of

CHANGE = re.compile(r"«([^«»→]*)→([^«»]*)»")
MARK = re.compile(r"«B ([\w-]+)»")
CASES = {
    f"{file.stem}: {title}": case
    for file in sorted(Path(__file__).with_name("cases").glob("*.txt"))
    for title, case in sections(file.read_text(encoding="utf-8"), "===").items()
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
async def test_the_marked_lines_have_problems_and_no_others(case):
    old, new, wanted = {}, {}, set()
    for paths, marked in sections(case, "---").items():
        before, after = (each.strip() for each in (paths.split("→") * 2)[:2])
        old |= {before: CHANGE.sub(r"\1", MARK.sub("", marked))} if before else {}
        new |= {after: CHANGE.sub(r"\2", MARK.sub("", marked))} if after else {}
        lines = CHANGE.sub(r"\2", marked).split("\n")
        wanted |= {(after, number, code) for number, line in enumerate(lines) for code in MARK.findall(line)}
    base, present = snapshot_of(old), snapshot_of(new)
    differing = sorted(path for path in old | new if old.get(path) != new.get(path))
    found = await Analysis(present).check(
        [FileChange(base.document(each), present.document(each)) for each in differing]
    )
    assert differing
    assert {(each.document.path, each.line, code_of(each)) for each in found.problems} == wanted
