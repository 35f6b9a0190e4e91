"""The `symbols` and `chunks` tables, as another program sees them."""

import json
import shutil
from pathlib import Path

import lancedb

from tests.support.live import contents_under
from tests.support.lsp import caretd


def indexed(root):
    assert caretd("index", cwd=root).returncode == 0
    return Path(json.loads(caretd("status", "--json", cwd=root).stdout)["store"]["path"])


def rows(folder, table, *columns):
    found = lancedb.connect(folder).open_table(table).to_arrow().select(columns).to_pylist()
    return sorted(tuple(row.values()) for row in found)


def test_the_tables_hold_the_saved_files_and_nothing_older(project):
    files = {
        "bill.py": "class Invoice:\n    def total(self, net):\n        return net * body_of_total\n",
        "it's.go": "package tax\n\nfunc (t *Tax) Rate() int {\n\treturn 1\n}\n",
        "customers.py": "def canary_of_customers(): ...\n",
        "notes.txt": "words\n",
        "empty.py": "",
        ".env": "KEY=1\n",
    }
    root = project(files)
    folder = indexed(root)
    assert rows(folder, "symbols", "path", "name", "qualified_name", "kind", "line", "signature")[:2] == [
        ("bill.py", "Invoice", "Invoice", "class", 0, "class Invoice"),
        ("bill.py", "total", "Invoice.total", "method", 1, "def total(self, net)"),
    ]
    assert ("it's.go", "Tax.Rate") in rows(folder, "symbols", "path", "qualified_name")
    assert rows(folder, "chunks", "path", "start_line", "end_line", "symbol")[0] == ("bill.py", 0, 3, "Invoice")
    assert {path for (path,) in rows(folder, "chunks", "path")} == files.keys() - {"empty.py", ".env"}

    (root / "bill.py").write_text("\ndef gross(): ...\n")
    (root / "it's.go").rename(root / "tax.go")
    (root / "notes.txt").unlink()
    (root / ".caretdignore").write_text("customers.py\n")
    expected = [("bill.py", "gross", 1), ("tax.go", "Rate", 2)]
    assert rows(indexed(root), "symbols", "path", "name", "line") == expected
    assert {path for (path,) in rows(folder, "chunks", "path")} <= {"bill.py", "tax.go", ".caretdignore"}
    stored = b"".join(contents_under(folder).values())
    assert b"canary_of_customers" not in stored

    caretd("stop", cwd=root)
    (root / "tax.go").write_text("package tax\n")
    assert rows(indexed(root), "symbols", "path", "name", "line") == expected[:1]
    shutil.rmtree(folder / "symbols.lance")
    assert rows(indexed(root), "symbols", "path", "name", "line") == expected[:1]
