"""Renames in each language. The cases are in cases.txt.

A case starts at `=== TARGET NEW: title` and a file at `--- path`. `«old→new»` is an edit, and `«R»` stands on each line
that is left for review. A title that starts with the name of an `Objection` is refused for that reason.
"""

import re
from pathlib import Path

import pytest

from caretd_index.ide import Analysis, Objection, Subject
from tests.support.workspaces import sections, snapshot_of

EDIT = re.compile(r"«([^«»→]*)→([^«»]*)»")
CASES = sections(Path(__file__).with_name("cases.txt").read_text(encoding="utf-8"), "===")


def applied(document, edits):
    text = document.text
    for line, column, length, new in reversed(edits):
        text = text[: document.offset(line, column)] + new + text[document.offset(line, column + length) :]
    return text


@pytest.mark.parametrize("heading", CASES)
async def test_the_marked_edits_are_planned_and_no_others(heading):
    target, new, first_word = re.match(r"(\S+) (\S+): (\w+)", heading).groups()
    files = sections(CASES[heading], "---")
    old, wanted = ({p: EDIT.sub(side, text.replace("«R»", "")) for p, text in files.items()} for side in (r"\1", r"\2"))
    snapshot = snapshot_of(old)
    plan = (await Analysis(snapshot).rename(Subject(target), new)).plan
    assert (plan.refusal and plan.refusal.objection) == Objection.__members__.get(first_word)
    assert {each.path: applied(each, plan.edits.get(each, [])) for each in snapshot.documents()} == wanted
    reviewed = {(each.document.path, each.line) for each in [*plan.review, *plan.mentions.found]}
    assert reviewed == {
        (p, at) for p, text in files.items() for at, line in enumerate(text.split("\n")) if "«R»" in line
    }
