"""Phrases, filters and paging."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caretd_index.search.scope import ScopeError, SearchScope
from caretd_index.text.tokens import count_tokens
from tests.search.asking import answer, opened, paths
from tests.support.workspaces import snapshot_of

BODY = "".join(f"    step_{number}_{{0}}()\n" for number in range(11))
MANY = {
    f"m{file}.py": "".join(f"def retry_{name}_{file}(job):\n{BODY.format(name)}\n" for name in "abc")
    for file in range(60)
}
TREE = dict.fromkeys(["a.py", "src/b.py", "src/deep/c.ts", "src/deep/d.tsx", "tests/e.py", "f.md"], "")
LINES = st.lists(st.sampled_from(["class A:", "  def f(x):", "x", "f(x)", " ", "\n", "\n", "é", "1", '"', "_"]))


def places(items):
    return [(item.document.path, item.focus.line) for item in items]


@given(LINES, LINES, LINES, st.data())
async def test_a_phrase_finds_each_line_that_has_it_and_no_other(saved, hidden, unsaved, data):
    texts = {"a.py": "".join(saved) + "\nf(x) é", "b.py": "".join(unsaved) + "\n."}
    line = data.draw(st.sampled_from([line for text in texts.values() for line in text.split("\n") if line]))
    start = data.draw(st.integers(0, len(line) - 1))
    phrase = line[start : data.draw(st.integers(start + 1, len(line)))]
    snapshot = snapshot_of(texts | {"b.py": "".join(hidden)}, {"b.py": texts["b.py"]})
    packed = await answer(snapshot, '"' + phrase.replace('"', '\\"') + '"', limit=1000)
    wanted = [(path, at) for path, text in texts.items() for at, line in enumerate(text.split("\n")) if phrase in line]
    assert sorted(places(packed.items)) == wanted
    assert packed.total == len(wanted)
    assert {opened(item)[2] for item in packed.items} == {phrase}


async def test_words_beside_a_phrase_order_its_lines_and_a_second_phrase_narrows_them():
    snapshot = snapshot_of({"a.py": "def up(): log('no room')\n", "b.py": "def down(): log('no room')\n", "c": "down"})
    assert await paths(snapshot, '"no room" down') == ["b.py", "a.py"]
    assert await paths(snapshot, '"no room" "def up"') == ["a.py"]


@pytest.mark.parametrize("query", ['"No room"', '"room no" log it up'])
async def test_a_phrase_that_is_nowhere_finds_nothing_and_says_why(query):
    packed = await answer(snapshot_of({"a.py": "def up(): log('no room')\n"}), query)
    assert (packed.items, packed.total, len(packed.warnings)) == ((), 0, 1)


@pytest.mark.parametrize("query", ["retry a job", '"(job)"', "Retry\nThe job is lost."])
@pytest.mark.parametrize(("per_file", "total"), [(None, 180), (2, 120)])
@pytest.mark.parametrize("budget", [700, 100_000])
async def test_the_pages_together_are_the_whole_list(query, per_file, total, budget):
    snapshot, paged = snapshot_of(MANY), []
    whole = await answer(snapshot, query, limit=1000, per_file=per_file)
    assert whole.total == len(set(places(whole.items))) == total
    assert "offset" not in whole.text
    while len(paged) < total:
        packed = await answer(snapshot, query, budget, limit=50, offset=len(paged), per_file=per_file)
        assert packed.items
        assert packed.total == total
        assert packed.tokens == count_tokens(packed.text) <= budget
        paged += packed.items
        assert (f"of {total} matches; offset={len(paged)} " in packed.text) == (len(paged) < total)
    assert places(paged) == places(whole.items)


async def test_where_the_text_cannot_tell_of_a_cut_a_warning_does():
    as_json, tiny = (
        await answer(snapshot_of(MANY), "job", format="input_extra"),
        await answer(snapshot_of(MANY), "job", 5),
    )
    assert len(json.loads(as_json.text)) == 10
    assert "10 of 180" in as_json.warnings[0]
    assert "0 of 180" in tiny.warnings[0]


async def test_one_file_does_not_crowd_out_the_others():
    many = "".join(f"def retry_job_{name}(job):\n{BODY.format(name)}\n" for name in "abcdefghijklmno")
    assert "b.py" in (await paths(snapshot_of({"a.py": many, "b.py": "def retry_job(): ...\n"}), "retry a job"))[:3]


@pytest.mark.parametrize(
    ("globs", "language", "wanted"),
    [
        (["src"], None, "bcd"),
        (["./src/"], None, "bcd"),
        (["src/**"], None, "bcd"),
        (["src/*.py"], None, "b"),
        (["*.py"], None, "abe"),
        (["**/*.{ts,md}"], None, "cf"),
        (["!tests/**"], None, "abcdf"),
        (["!deep", "src/**", "a.py"], None, "ab"),
        (["."], "Python", "abe"),
        ([], "typescript", "cd"),
        (["src"], "python", "b"),
        (["nowhere"], None, ""),
    ],
)
@pytest.mark.parametrize("query", ["needle", '"needle"'])
async def test_paths_and_language_narrow_the_search(globs, language, wanted, query):
    snapshot = snapshot_of({path: f"needle = {path[-4:]!r}\n" for path in TREE})
    packed = await answer(snapshot, query, scope=SearchScope(globs, language))
    assert sorted(path.rpartition("/")[2][0] for path, _ in places(packed.items)) == list(wanted)
    assert (packed.total, bool(packed.warnings)) == (len(wanted), not wanted)


async def test_a_filter_reaches_past_the_best_hits():
    snapshot = snapshot_of(MANY | {"far/z.py": "x = job\n"})
    assert await paths(snapshot, "retry a job", scope=SearchScope(["far"])) == ["far/z.py"]


@pytest.mark.parametrize(
    ("globs", "language", "field"), [(["!"], None, "paths"), (["{a,b}" * 40], None, "paths"), ([], "cobol", "language")]
)
def test_a_bad_filter_names_its_field(globs, language, field):
    with pytest.raises(ScopeError, match=f"^{field}:"):
        SearchScope(globs, language)
