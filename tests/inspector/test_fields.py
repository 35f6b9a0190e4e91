"""Parameters and results as rows."""

from caretd.inspector.fields import fields_of


def test_places_are_relative_and_count_from_one(tmp_path):
    uri, start = (tmp_path / "a b.py").as_uri(), {"line": 4, "character": 0}
    record = {"textDocument": {"uri": uri}, "position": start, "pins": [{"uri": uri, "range": {"start": start}}]}
    assert fields_of(record, tmp_path) == {
        "values": [["textDocument", "a b.py"], ["position", "line 5, column 1"]],
        "tables": [{"name": "pins", "total": 1, "columns": ["place"], "rows": [["a b.py:5"]]}],
    }


def test_a_clients_own_json_is_shown_as_it_is(tmp_path):
    own, text = {"uri": "x", "id": 2**53 + 1}, '{"uri": "x", "id": 9007199254740993}'
    fields = fields_of({"value": [own], "calls": [{"arguments": own}]}, tmp_path)
    assert (fields["values"], fields["tables"][0]["rows"]) == ([["value", f"[{text}]"]], [[text]])
