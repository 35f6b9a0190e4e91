"""Where manifests send an import. The cases are in imports/*.txt.

After `=== title` come lines of the form `IMPORTER SPECIFIER -> FILES`, and then `#- path` files. No file means that the
module is not the workspace's, and several that it is not known which.
"""

import re
from pathlib import Path

import pytest

from caretd_parsers import language_of
from tests.support.workspaces import files_of, snapshot_of

CASES = {
    f"{file.stem}: {text.partition(chr(10))[0]}": text
    for file in sorted(Path(__file__).with_name("imports").glob("*.txt"))
    for text in re.split(r"^=== ", file.read_text("utf-8"), flags=re.MULTILINE)[1:]
}


def imports_of(text):
    return {
        (importer, module): files.split() for importer, module, files in re.findall(r"(?m)^(\S+) (\S+) ->(.*)", text)
    }


@pytest.mark.parametrize("title", CASES)
def test_case(title):
    expected = imports_of(CASES[title])
    named = [path for (importer, _), paths in expected.items() for path in (importer, *paths)]
    layout = snapshot_of(dict.fromkeys(named, "") | files_of(CASES[title])).saved.layout

    def located(importer, module):
        return list(language_of(importer).modules.locate(layout, importer, module))

    assert expected
    assert {each: located(*each) for each in expected} == expected
