"""`caretd/references` and `caretd/hierarchy` on a real server."""

import json

import pytest

from caretd_index.text.tokens import count_tokens
from tests.support import shapes
from tests.support.lsp import LspError, caretd


def uses(client, **params):
    return client.request("caretd/references", params)


def related(client, name, direction, **more):
    result = client.request("caretd/hierarchy", {"name": name, "direction": direction, **more})
    return [(symbol["qualifiedName"], symbol["depth"]) for symbol in result["symbols"]]


def test_each_use_says_how_sure_it_is_with_production_code_first(client):
    result = uses(client, name="Square.area")
    assert [(use["container"], use["certainty"], use["role"]) for use in result["references"]] == [
        ("covered", "exact", "call"),
        ("summed", "dispatch", "call"),
        ("guessed", "possible", "call"),
        ("test_area", "exact", "call"),
    ]
    assert result["references"][0]["range"]["start"] == client.place("report.py", "area")["position"]
    assert "report.py\n in covered\n  6: return" in result["text"]
    assert (result["total"], result["complete"]) == (4, True)


def test_a_declaration_a_use_and_a_name_are_the_same_target(client):
    places = client.place("shapes.py", "area", 1), client.place("report.py", "area"), {"name": "shapes.py:Square.area"}
    assert all(uses(client, **place) == uses(client, name="Square.area") for place in places)


def test_a_name_with_several_definitions_says_whose_each_use_is(client):
    result = uses(client, name="area")
    exact = [use for use in result["references"] if use["certainty"] == "exact"]
    assert [result["targets"][use["target"]]["qualifiedName"] for use in exact] == [
        "Square.area", "Plot.area", "Shape.area", "Square.area"
    ]  # fmt: skip


def test_a_misspelt_name_gets_suggestions(client):
    result = uses(client, name="coverd")
    assert (result["targets"], result["total"]) == ([], 0)
    assert "`covered`" in result["text"]


def test_pages_add_up_to_the_total(client):
    pages = [uses(client, name="tick", limit=40, offset=offset) for offset in range(0, 212, 40)]
    assert [use for page in pages for use in page["references"]] == uses(client, name="tick", limit=999)["references"]
    assert {page["total"] for page in pages} == {212}
    assert "40 of 212 uses; offset=40" in pages[0]["text"]


@pytest.mark.parametrize("budget", [0, 5, 30, 200])
@pytest.mark.parametrize("method", ["caretd/references", "caretd/hierarchy", "caretd/read", "caretd/outline"])
def test_the_budget_bounds_the_text(client, method, budget):
    place = client.place("long.py", "long") if method == "caretd/read" else client.place("many.py", "tick")
    result = client.request(method, {**place, "direction": "callers", "budget": budget})
    assert count_tokens(result["text"]) == result["tokens"] <= budget
    assert result.get("total", 212) >= 212
    assert budget < 200 or "offset=" in result["text"] or "read on from line" in result["text"]


def test_uses_follow_unsaved_buffers(client):
    client.open("tests/test_square.py", "from shapes import Square as Box\n\nmeasure = Box.area\n")
    in_buffer = [use for use in uses(client, name="Square.area")["references"] if use["path"].startswith("tests")]
    client.close("tests/test_square.py")
    assert [(use["range"]["start"]["line"], use["role"], use["certainty"]) for use in in_buffer] == [
        (2, "read", "exact")
    ]


def test_relations_reach_any_depth_and_end_in_a_cycle(client):
    assert related(client, "Shape", "subtypes") == [("Square", 1)]
    assert related(client, "Shape", "subtypes", depth=9) == [("Square", 1), ("Tile", 2)]
    assert related(client, "Tile", "supertypes", depth=9) == [("Square", 1), ("Shape", 2)]
    assert related(client, "Shape.area", "subtypes") == [("Square.area", 1)]
    assert related(client, "covered", "callers", depth=99) == [
        ("ping", 1), ("cover", 1), ("pong", 2), ("test_by_fixture", 2),
    ]  # fmt: skip
    assert set(related(client, "pong", "callees", depth=2)) == {
        ("ping", 1), ("pong", 2), ("covered", 2), ("Square", 2), ("Plot", 2)
    }  # fmt: skip


@pytest.mark.parametrize(
    ("params", "field"),
    [({}, "name"), ({"name": "tick", "limit": 10_001}, "limit"), ({"name": "tick", "offset": -1}, "offset")],
)
def test_a_bad_request_names_its_field(client, params, field):
    with pytest.raises(LspError, match=f"^{field}"):
        uses(client, **params)


def test_a_long_search_lets_a_keystroke_pass_and_can_be_cancelled(project, connect):
    calls = "from base import tick\n" + "".join(f"def f{n}(x):\n    tick(x.tick)\n" for n in range(1500))
    client = connect(project({"base.py": "def tick(x): ...\n", **{f"m{n}.py": calls for n in range(12)}}))
    slow = client.begin("caretd/references", {"name": "tick"})
    assert client.context("base.py", (0, 0), mode="completion")["text"]
    client.notify("$/cancelRequest", {"id": slow})
    with pytest.raises(LspError) as raised:
        client.result_of(slow)
    assert raised.value.code == -32800


def test_an_answer_says_when_indexing_is_not_finished(project, connect):
    """A request would wait for a few hundred files."""
    text = "".join(f"def f{n}(): tick()\n" for n in range(100))
    result = uses(connect(project({f"m{n}.py": f"{text}# {n}" for n in range(3000)}), ready=False), name="tick")
    assert not result["complete"]
    assert result["text"].startswith("Indexing is not finished")


def test_the_commands(tmp_path):
    root = shapes.write(tmp_path)

    def ask(*arguments):
        run = caretd(*arguments, cwd=root)
        assert run.returncode == 0, run.stderr
        return run.stdout

    assert ask("refs", "shapes.py:7") == ask("refs", "report.py:6:25") == ask("refs", "Square.area")
    assert len(json.loads(ask("refs", "Shape", "--subtypes", "--depth", 2, "--json"))["symbols"]) == 2
    assert "6-8: class Square(Shape)" in ask("outline", "shapes.py")
    assert "8:         return scale * scale" in ask("read", "Square.area")
    assert "land.py:1\n```python\n1: class Plot:" in ask("symbol", "Plot")
