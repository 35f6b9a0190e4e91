import pytest
from hypothesis import given
from hypothesis import strategies as st

from caretd.features.search.candidates import offer_search
from caretd_index.search.matches import MatchKind
from caretd_index.search.query import Zone, read_query
from caretd_index.search.retrieval import retrieve
from caretd_index.search.scope import SearchScope
from tests.search.asking import answer, opened, paths
from tests.support.workspaces import files_of, snapshot_of

LOOSE = {"quota.py": "def user_quota_exceeded(user, group):\n    # a user has exceeded the quota of files in a group\n"}
REPORT = """\
Discounts are applied twice
<!-- Describe your invoice
and its printer. -->
When I call `Cart.total` the "summer sale" is taken off again.
```python
cart = Cart(items)
ValueError: negative total
platform linux, version 3
```
"""


def test_a_report_is_read_part_by_part():
    query = read_query(REPORT)
    assert {zone: query.written_in(zone).split() for zone in Zone} == {
        Zone.TITLE: ["Discounts", "are", "applied", "twice"],
        Zone.PROSE: REPORT.split("\n")[3].split(),
        Zone.CODE: ["cart", "=", "Cart(items)"],
        Zone.ERROR: ["ValueError:", "negative", "total"],
        Zone.LOG: ["platform", "linux,", "version", "3"],
    }
    assert (("Cart", "total"), Zone.PROSE) in query.names
    assert not query.phrases


async def test_the_title_counts_for_more_than_a_pasted_log():
    snapshot = snapshot_of({"a.py": "def rotate_socket(worker): ...\n", "b.py": "def apply_discount(cart): ...\n"})
    log = "rotate socket worker\n" * 30
    assert await paths(snapshot, f"A discount is applied twice\n```\n{log}```") == ["b.py", "a.py"]


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("a.py", 'raise Full("user %s has exceeded the quota of %(n)d files" % values)'),
        ("a.py", 'raise Full(f"user {who.name!r} has exceeded the quota of {n} files")'),
        ("a.py", 'raise Full("user {} has exceeded "\n  "the quota of {} files".format(a, b))'),
        ("a.ts", "throw new Full(`user ${who} has exceeded the quota of ${n} files`);"),
        ("a.go", 'var e = fmt.Errorf("user %q has exceeded the quota of %d files", who, n)'),
        ("a.rs", 'fn f() { panic!("user {:?} has exceeded the quota of {n} files", who); }'),
        ("A.java", 'class A { String m = "user " + who + " has exceeded the quota of " + n + " files"; }'),
        ("A.cs", 'class A { string m = $"user {who} has exceeded the quota of {n} files"; }'),
    ],
)
@pytest.mark.parametrize("frame", ["{}", "Uploading is broken\nI get this:\nError: {}"])
@pytest.mark.parametrize("who", ["bob", '"bob"'])
async def test_a_message_finds_its_format_string(path, line, frame, who):
    message = frame.format(f"user {who} has exceeded the quota of 12 files")
    found = opened((await answer(snapshot_of(LOOSE | {path: line + "\n"}), message)).items[0])
    assert found[::2] == (path, line.split("\n")[0])


@pytest.mark.parametrize("query", ["/api/users/export", "who serves /api/users/export", "`/api/users/export` is slow"])
async def test_a_route_beats_its_loose_words(query):
    files = {
        "api/users/export.py": "def export_users(api, users):\n    return api.export(users)\n",
        "urls.py": 'route("/health", ping)\nroute("/api/users/export", dump)\n',
    }
    assert opened((await answer(snapshot_of(files), query)).items[0]) == ("urls.py", "", "/api/users/export")


@pytest.mark.parametrize("query", ["retry a failed download", "A failed download is not retried\nIt should retry."])
async def test_code_comes_before_pages_and_changelogs(query):
    said = "# Retry a failed download\nA failed download is retried now. Retry the download if it failed.\n"
    files = {"CHANGELOG.md": said, "docs/net.md": said + "More.\n" * 3, "net.py": "def retry(download): ...\n"}
    assert await paths(snapshot_of(files), query) == ["net.py", "docs/net.md", "CHANGELOG.md"]


async def test_a_changelog_comes_first_when_it_is_asked_for():
    files = {"CHANGELOG.md": "# 2.0\nDownloads are retried.\n", "net.py": "def retry(job): ...\n"}
    assert (await paths(snapshot_of(files), "changelog for retried downloads"))[0] == "CHANGELOG.md"


@pytest.mark.parametrize(
    ("kind", "path", "text"),
    [
        (MatchKind.USED_BY_NAMED, "api.py", "from core import squash\ndef make_thumbnail(x):\n    return squash(x)\n"),
        (MatchKind.TESTED, "tests/test_a.py", "from core import squash\ndef test_blurry_picture():\n    squash(1)\n"),
        (MatchKind.DOCUMENTED, "docs/a.md", "# Blurry pictures\nThey come from `core.squash`.\n"),
    ],
)
async def test_a_report_reaches_code_that_shares_no_word_with_it(kind, path, text):
    files = files_of("#- core.py\ndef squash(x): ...\n#- other.py\ndef squash(y): ...\n") | {path: text}
    found = await retrieve(
        snapshot_of(files), read_query("Blurry picture\nIt is from `make_thumbnail`."), SearchScope()
    )
    reached = {match.document.path for matches in found.matches.values() for match in matches if match.kind is kind}
    assert "core.py" in reached
    assert "other.py" not in reached or kind is MatchKind.DOCUMENTED


async def test_a_context_gets_the_whole_of_a_long_function_and_takes_quotes_as_a_hint():
    steps = "".join(f"    step_{number}()\n" for number in range(40))
    snapshot = snapshot_of({"a.py": f"def run():\n{steps}    apply_discount()\n{steps}"})
    first, *_ = await offer_search(snapshot, 'why is the discount "way too large"', None)
    assert first.sizes[-1].spans == ((0, 82),)


PIECES = ['File "', "a.py", '", line 2', ", in f", "\n", " at ", "(", ")", ":3", '"', "`", "```", "\\", "/", "<!--"]


@given(st.lists(st.sampled_from([*PIECES, "f", "Error: ", "é", "\r", "\t", "\x0c", "..", "@"]), max_size=25))
async def test_any_text_is_a_query_and_each_hit_opens_on_a_line_that_it_shows(pieces):
    snapshot = snapshot_of({"a.py": "\n\ndef f():\n\n    return 'é (f) at'\n\n", "b/a.py": "", "c.txt": "f: (é)"})
    if (text := "".join(pieces)).strip():
        for item in (await answer(snapshot, text)).items:
            assert any(start <= item.focus.line < end for start, end in item.spans)
            assert 0 <= item.focus.start <= item.focus.end <= len(item.document.line(item.focus.line))


async def test_a_message_is_found_in_the_code_among_many_translations_of_it():
    message = "use the [DD] hh:mm format"
    translations = {f"locale/l{number}/app.po": f'msgid "{message}"\n' for number in range(400)}
    snapshot = snapshot_of(translations | {"fields.py": f'HINT = "{message}"\n'})
    matches = (await retrieve(snapshot, read_query(f'Wrong hint\nIt says "{message}".'), SearchScope())).matches
    kinds = {match.kind for each in matches.values() for match in each if match.document.path == "fields.py"}
    assert MatchKind.LITERAL in kinds
