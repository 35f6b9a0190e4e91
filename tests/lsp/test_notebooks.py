"""Notebooks, saved and open, through a real server."""

import json

import pytest

from caretd_index.vfs.reading import UnreadableError
from caretd_index.vfs.saved_text import text_in
from caretd_parsers import language_of, parse
from tests.support.lsp import LspClient, at

CLEAN = "%matplotlib inline\ndef clean_rows(frame, keep):\n    !ls\n"
PLOT = {"output_type": "display_data", "data": {"image/png": "OUTPUT" * 500_000}}


def notebook(*sources, **metadata):
    cells = [{"cell_type": "code", "source": each.splitlines(True), "outputs": [PLOT]} for each in sources]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# A study"}, *cells], "metadata": metadata})


@pytest.fixture
def client(project):
    files = {
        "study.ipynb": notebook(CLEAN, "clean_rows(1, 2)"),
        "kiln.py": "class Kiln:\n    def fire(self, hours): ...",
    }
    client = LspClient(project(files))
    yield client
    client.shutdown()


def test_a_saved_notebook_is_its_cells_and_a_place_names_its_cell(client):
    assert "def clean_rows(frame, keep):" in (text := client.symbol("clean_rows"))
    assert "OUTPUT" not in text
    (use,) = client.request("caretd/references", {"name": "clean_rows"})["references"]
    assert use["cell"] == {"index": 2, "range": {"start": at((0, 0)), "end": at((0, 10))}}


def test_a_cursor_in_a_cell_sees_the_cells_above_as_they_change(client):
    whole, uris = {"uri": client.uri("study.ipynb")}, [f"vscode-notebook-cell:/study.ipynb#{n}" for n in range(3)]
    cells = [{"kind": 2, "document": uri} for uri in uris]
    texts = [
        {"uri": uri, "languageId": "python", "text": text}
        for uri, text in zip(uris, ["from kiln import Kiln", "oven", "oven = Kiln()"], strict=True)
    ]
    opened = {"notebookDocument": whole | {"cells": cells[:2]}, "cellTextDocuments": texts[:2]}
    client.notify("notebookDocument/didOpen", opened)
    typed = {
        "document": {"uri": uris[1]},
        "changes": [{"range": {"start": at((0, 4)), "end": at((0, 4))}, "text": "."}],
    }
    inserted = {"array": {"start": 1, "deleteCount": 0, "cells": cells[2:]}, "didOpen": texts[2:]}
    change = {"cells": {"structure": inserted, "textContent": [typed]}}
    client.notify("notebookDocument/didChange", {"notebookDocument": whole, "change": change})

    answer = client.request("caretd/context", {"textDocument": {"uri": uris[1]}, "position": at((0, 5))})
    assert "def fire(self, hours)" in answer["text"]
    (oven,) = (each for each in client.request("workspace/symbol", {"query": "oven"}) if each["name"] == "oven")
    assert oven["location"] == {"uri": uris[2], "range": {"start": at((0, 0)), "end": at((0, 4))}}
    assert not client.request("workspace/symbol", {"query": "clean_rows"})

    client.notify("notebookDocument/didClose", {"notebookDocument": whole, "cellTextDocuments": []})
    assert client.request("workspace/symbol", {"query": "clean_rows"})[0]["location"]["cell"]["index"] == 1


CELLS = [
    "class Oven:\n    def heat(self): ...",
    "\n\ndef bake():\n    Oven().heat()\n\nclass Stove(Oven): ...",
    "bake()",
    "rounds = 2\nbake()",
]
URIS = [f"vscode-notebook-cell:/study.ipynb#{number}" for number in range(len(CELLS))]


def span(line, start, end):
    return {"start": at((line, start)), "end": at((line, end))}


@pytest.fixture
def editor(client):
    whole = {"uri": client.uri("study.ipynb"), "cells": [{"kind": 2, "document": uri} for uri in URIS]}
    texts = [{"uri": uri, "languageId": "python", "text": text} for uri, text in zip(URIS, CELLS, strict=True)]
    client.notify("notebookDocument/didOpen", {"notebookDocument": whole, "cellTextDocuments": texts})
    return client


def test_a_cells_symbols_are_its_own_in_its_own_positions(editor):
    def symbols(cell):
        return editor.request("textDocument/documentSymbol", {"textDocument": {"uri": URIS[cell]}})

    (oven,), (bake, stove) = symbols(0), symbols(1)
    assert [(each["name"], each["selectionRange"]) for each in oven["children"]] == [("heat", span(1, 8, 12))]
    assert (bake["range"], bake["selectionRange"]) == ({"start": at((2, 0)), "end": at((3, 17))}, span(2, 4, 8))
    assert stove["selectionRange"] == span(5, 6, 11)
    assert symbols(2) == []


def test_hierarchies_name_cells_and_take_their_own_items_back(editor):
    def ask(method, cell, position):
        return editor.request(f"textDocument/{method}", {"textDocument": {"uri": URIS[cell]}, "position": at(position)})

    (bake,) = ask("prepareCallHierarchy", 2, (0, 1))
    assert (bake["uri"], bake["selectionRange"]) == (URIS[1], span(2, 4, 8))
    callers = editor.request("callHierarchy/incomingCalls", {"item": bake})
    assert [(call["from"]["uri"], call["fromRanges"]) for call in callers] == [
        (URIS[2], [span(0, 0, 4)]),
        (URIS[3], [span(1, 0, 4)]),
    ]
    callees = {call["to"]["name"]: call for call in editor.request("callHierarchy/outgoingCalls", {"item": bake})}
    heat = callees["heat"]
    assert (heat["to"]["uri"], heat["to"]["selectionRange"]) == (URIS[0], span(1, 8, 12))
    assert heat["fromRanges"] == [span(3, 11, 15)]
    (oven,) = ask("prepareTypeHierarchy", 0, (0, 7))
    (stove,) = editor.request("typeHierarchy/subtypes", {"item": oven})
    assert editor.request("typeHierarchy/supertypes", {"item": stove}) == [oven]
    assert ask("implementation", 0, (0, 7)) == [{"uri": URIS[1], "range": span(5, 6, 11)}]
    assert ask("definition", 3, (1, 0)) == [{"uri": URIS[1], "range": span(2, 4, 8)}]
    assert [use["uri"] for use in ask("references", 1, (2, 5))] == URIS[2:]
    assert "def bake" in editor.request("caretd/repoMap", {"focus": [URIS[1]]})["text"]


def test_a_notebook_that_is_open_as_json_keeps_its_cells_and_shows_no_output(client):
    saved = json.loads((client.root / "study.ipynb").read_text().replace("OUTPUT" * 500_000, "OUTPUT"))
    text = json.dumps(saved, indent=1)
    client.open("study.ipynb", text, "json")
    client.change("study.ipynb", text.replace("OUTPUT", "OUTPUT 2"))
    answer = client.context("study.ipynb", (text[: text.index("OUTPUT")].count("\n"), 0), mode="hybrid")
    assert "OUTPUT" not in answer["text"]
    assert "as JSON" in answer["warnings"][0]
    assert "def clean_rows(frame, keep):" in client.symbol("clean_rows")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_what_is_not_code_is_commented_out_line_for_line(encoding):
    saved = notebook(CLEAN, "%%bash\r\nls -l", "found = !ls \\\n -l\nx = 7 % 2").encode(encoding)
    script = text_in("study.ipynb", saved)[0]
    facts = parse(language_of("study.ipynb", script), script)
    assert ([(symbol.name, symbol.line) for symbol in facts.symbols], facts.has_errors) == (
        [("clean_rows", 4), ("x", 13)],
        False,
    )


def test_the_kernel_gives_the_language():
    script = text_in("study.ipynb", notebook("const a = 1", language_info={"name": "typescript"}).encode())[0]
    assert language_of("study.ipynb", script).name == "typescript"


@pytest.mark.parametrize("data", [b"<<<<<<< HEAD", b'{"worksheets": []}', b"[]"])
def test_what_is_no_notebook_is_refused_with_the_reason(data):
    with pytest.raises(UnreadableError, match="not a notebook of format 4"):
        text_in("study.ipynb", data)
