"""`caretd lsp --navigation`."""

from tests.support import shapes


def places(client, locations):
    return [(each["uri"].removeprefix(client.root.as_uri()), each["range"]["start"]["line"]) for each in locations]


def test_only_the_flag_adds_capabilities(client, connect, tmp_path):
    plain = connect(shapes.write(tmp_path), daemon=True).capabilities
    assert client.capabilities.keys() - plain.keys() == {
        f"{feature}Provider"
        for feature in (
            "definition",
            "references",
            "implementation",
            "documentSymbol",
            "callHierarchy",
            "typeHierarchy",
            "rename",
        )
    }
    assert connect(tmp_path, daemon=True, flags=["--navigation"]).capabilities == client.capabilities


def test_definitions_references_and_implementations(client):
    use = client.place("report.py", "area")
    assert places(client, client.request("textDocument/definition", use)) == [("/shapes.py", 6)]
    assert places(client, client.request("textDocument/definition", client.place("report.py", "plot", 1))) == [
        ("/report.py", 4)
    ]
    found = client.request("textDocument/references", use | {"context": {"includeDeclaration": True}})
    assert places(client, found) == [
        ("/shapes.py", 6), ("/report.py", 5), ("/tests/test_square.py", 4), ("/report.py", 9), ("/report.py", 13)
    ]  # fmt: skip
    found = client.request("textDocument/implementation", client.place("shapes.py", "Shape"))
    assert places(client, found) == [("/shapes.py", 5), ("/shapes.py", 10)]


def test_document_symbols_are_a_tree(client):
    tree = client.request("textDocument/documentSymbol", client.place("land.py", "Plot"))
    assert [(each["name"], each["kind"], [c["name"] for c in each["children"]]) for each in tree] == [
        ("Plot", 5, ["area"])
    ]
    assert client.request("textDocument/documentSymbol", client.place(".env", "PASSWORD")) == []


def test_the_hierarchies(client):
    (item,) = client.request("textDocument/prepareCallHierarchy", client.place("report.py", "area"))
    callers = client.request("callHierarchy/incomingCalls", {"item": item})
    assert [call["from"]["detail"] for call in callers][-2:] == ["summed (dispatch)", "guessed (possible)"]
    assert callers[0]["fromRanges"][0]["start"] == client.place("report.py", "area")["position"]
    callees = client.request("callHierarchy/outgoingCalls", {"item": callers[0]["from"]})
    assert {call["to"]["detail"] for call in callees} == {"Square.area", "Plot.area"}
    (item,) = client.request("textDocument/prepareTypeHierarchy", client.place("shapes.py", "Square"))
    assert [each["name"] for each in client.request("typeHierarchy/supertypes", {"item": item})] == ["Shape"]
    assert [each["name"] for each in client.request("typeHierarchy/subtypes", {"item": item})] == ["Tile"]
    assert client.request("textDocument/prepareTypeHierarchy", client.place("report.py", "ping")) is None
