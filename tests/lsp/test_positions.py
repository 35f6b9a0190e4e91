"""Incremental edits in each position encoding, against a model that holds the text as one string."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caretd.answers.ranges import Point
from caretd.lsp.positions import Positions
from caretd.lsp.wire import Position, WireRange
from caretd.session.editor import Editor, OpenFile
from caretd_index.indexing.loading.buffers import Buffer

UNITS = {
    "utf-8": lambda text: len(text.encode()),
    "utf-16": lambda text: sum(1 + (ord(character) > 0xFFFF) for character in text),
    "utf-32": len,
}
# Only \n, \r\n and \r end a line in LSP. Python would also end one at the last three.
PIECES = ["a", "b ", "é", "中", "😀", "e\u0301", "\t", "\n", "\r\n", "\rx", "\x0c", "\x85", "\u2028"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
EDITS = st.lists(st.tuples(st.integers(0, 60), st.integers(0, 60), TEXTS), min_size=1, max_size=8)


def lines_in(text):
    return re.split("\r\n|\r|\n", text)


def replayed(text, edits, encoding):
    """Each edit as (start, end, inserted), with the whole text after it."""
    text = "\n".join(lines_in(text))
    for one, other, inserted in edits:
        offsets = sorted(offset % (len(text) + 1) for offset in (one, other))
        start, end = ((text[:at].count("\n"), UNITS[encoding](text[:at].rpartition("\n")[2])) for at in offsets)
        text = "\n".join(lines_in(text[: offsets[0]] + inserted + text[offsets[1] :]))
        yield start, end, inserted, text


@pytest.mark.parametrize("encoding", UNITS)
@settings(max_examples=200)
@given(first=TEXTS, edits=EDITS)
def test_a_buffer_follows_any_edits(encoding, first, edits):
    editor, positions, file = Editor(), Positions([encoding]), OpenFile("", None, Buffer("a.txt", first))
    for start, end, inserted, text in replayed(first, edits, encoding):
        lines = file.buffer.lines
        range = positions.range(WireRange(Position(*start), Position(*end)), len(lines), lines.__getitem__)
        cursor = editor.change(file, range, inserted)
        assert file.buffer.lines == text.split("\n")
        assert file.buffer.lines[cursor.line][: cursor.column].endswith(lines_in(inserted)[-1])


@given(first=TEXTS, second=TEXTS)
def test_a_whole_text_replaces_the_buffer(first, second):
    file = OpenFile("", None, Buffer("a.txt", first))
    cursor = Editor().change(file, None, second)
    assert file.buffer.lines == lines_in(second)
    assert cursor.column <= len(file.buffer.lines[cursor.line])


@pytest.mark.parametrize(
    ("encoding", "position", "point"),
    [("utf-16", (0, 2), (0, 1)), ("utf-8", (0, 3), (0, 1)), ("utf-16", (0, 99), (0, 3)), ("utf-8", (9, 0), (1, 1))],
)
def test_a_position_inside_a_character_or_past_the_end_moves_back(encoding, position, point):
    assert Positions([encoding]).point(Position(*position), 2, ["a😀b", "c"].__getitem__) == Point(*point)


@pytest.mark.parametrize("encoding", UNITS)
def test_a_real_server_counts_as_negotiated(encoding, project, connect):
    client = connect(project({}), capabilities={"general": {"positionEncodings": ["utf-7", encoding]}})
    assert client.capabilities["positionEncoding"] == encoding

    @settings(max_examples=15)
    @given(first=TEXTS, edits=EDITS)
    def follows(first, edits):
        client.open("a.txt", first)
        for start, end, inserted, text in replayed(first, edits, encoding):  # noqa: B007
            client.change("a.txt", inserted, start, end)
        config = "[templates.bare]\nitem = ''\nlayout = '$items$prefix$suffix'"
        assert client.context("a.txt", start, format="bare", config=config)["text"].strip() == text.strip()

    follows()
    line = "/* 😀中 */ function needle() {}"
    client.open("b.js", line)
    (found,) = client.request("workspace/symbol", {"query": "needle"})
    assert found["location"]["range"]["start"]["character"] == UNITS[encoding](line.partition("needle")[0])
