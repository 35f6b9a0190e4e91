import pytest

from caretd_index.indexing.loading.likely_imports import likely_imports
from tests.support.workspaces import snapshot_of


@pytest.mark.parametrize(
    ("path", "text", "expected", "unrelated"),
    [
        (
            "app/a.py",
            "from app.build.html import B\n",
            ["app/build/html/__init__.py", "x/html.py", "app/b.py"],
            "x/y.py",
        ),
        ("app/a.py", "from app import locale\n", ["app/locale/__init__.py", "x/locale.py"], "app/locale/de.txt"),
        ("src/a.ts", 'import { b } from "../lib/store";\n', ["lib/store/index.ts", "src/b.ts"], "lib/other.ts"),
        ("cmd/a.go", 'package a\nimport "m/store"\n', ["cmd/b.go", "store/disk.go"], "net/dial.go"),
    ],
)
def test_imports_are_recognised_by_their_paths(path, text, expected, unrelated):
    document = snapshot_of({path: text}).document(path)
    assert likely_imports(document, sorted([*expected, unrelated])) == expected
