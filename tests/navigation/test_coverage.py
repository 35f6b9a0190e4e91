"""Every line that holds a name is a target, a use, a mention or a namesake, or lies in a file that is named."""

import re

import pytest

from caretd_index.vfs.grep import MAX_FILE_BYTES
from tests.support.lsp import LspClient, LspError
from tests.support.workspaces import files_of

FILES = files_of("""
    #- models.py
    class Book:
        isbn = ""  # the isbn of 13 digits
    class Shelf:
        isbn = None
    #- api.py
    from django.db.models import Q
    from models import Book, Shelf
    FIELDS = ["isbn"]
    def show(book: Book, shelf: Shelf, isbn):
        print(book.isbn)
        print(shelf.isbn)
        print(isbn, "isbn")
        # not the isbn
        return Q(isbn=1)
    #- book.html
    <p class="btn-danger-soft">é😀 {{ book.isbn }}</p>
    #- web/show.ts
    export const label = (book: any) => book.isbn;
    #- README.md
    # Errors
    A missing isbn gives 404.
    #- settings.yaml
    db:
      pool_size: 4
    #- pool.py
    def size(settings): return settings["db"]["pool_size"]
    class Money:
        def __add__(self, other): ...
    #- helper.rb
    def money_tag(cents); end
    #- show.html.erb
    <%= money_tag(1) %>
    #- pair.js
    export const a = () => 1, twin = () => 2;
    #- other.js
    export function twin() {}
    #- .env
    isbn=1
""") | {"table.py": f"from models import Book\nBook.isbn\nBLOB = {'q' * 30_000!r}; isbn = 1\n", "a.png": "\0\0isbn\0\0"}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    root = tmp_path_factory.mktemp("books")
    for path, text in FILES.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text, "utf-8")
    started = LspClient(root)
    yield started
    started.kill()


def places(entries, key="range"):
    return [(each["path"], each[key]["start"]["line"] + 1) for each in entries]


def references(client, name, **params):
    return client.request("caretd/references", {"name": name, **params})


def test_each_line_is_of_one_kind(client):
    answer = references(client, "Book.isbn", namesakes=True)
    assert places(answer["references"]) == [("api.py", 5)]
    assert places(answer["namesakes"]) == [("api.py", 4), ("api.py", 6), ("models.py", 4)]
    assert list(zip(places(answer["mentions"]), (each["kind"] for each in answer["mentions"]), strict=True)) == [
        (("api.py", 3), "string"),
        (("api.py", 7), "string"),
        (("api.py", 9), "code"),
        (("book.html", 1), "text"),
        (("web/show.ts", 1), "code"),
        (("table.py", 2), "code"),
        (("table.py", 3), "code"),
        (("README.md", 2), "text"),
        (("api.py", 8), "comment"),
    ]
    assert answer["mentions"][3]["range"]["start"]["character"] == 39  # in UTF-16
    assert (answer["mentionTotal"], answer["namesakeTotal"], answer["unsearched"], answer["complete"]) == (
        9,
        3,
        [],
        True,
    )
    assert "Namesakes" in answer["text"]
    assert "namesakes" not in references(client, "Book.isbn")


@pytest.mark.parametrize(
    "name", ["isbn", "Book", "btn-danger-soft", "book.isbn", "404", "pool_size", "Errors", "print"]
)
def test_no_line_with_the_word_is_unaccounted_for(client, name):
    answer, word = references(client, name, namesakes=True), re.compile(rf"\b{re.escape(name)}\b")
    lines = {(p, at) for p, text in FILES.items() for at, line in enumerate(text.split("\n"), 1) if word.search(line)}
    listed = places(answer["references"] + answer["mentions"] + answer["namesakes"])
    declared = places([each for each in answer["targets"] if "path" in each], "selectionRange")
    assert set() != lines - {(".env", 1), ("a.png", 1)} <= {*listed, *declared}
    assert ".env" not in str(answer)


@pytest.mark.parametrize(("name", "path"), [("money_tag", "show.html.erb"), ("db.pool_size", "pool.py")])
def test_what_is_only_mentioned_is_not_said_to_have_no_uses(client, name, path):
    for text in (references(client, name)["text"], callers(client, name)):
        assert path in text
        assert "no uses" not in text
        assert "No callers" not in text


def callers(client, name):
    return client.request("caretd/hierarchy", {"name": name, "direction": "callers"})["text"]


def test_a_member_that_the_language_calls_says_so(client):
    assert "may not be listed" in references(client, "__add__")["text"]


def test_each_array_is_paged_and_the_text_keeps_to_any_budget(client):
    assert places(references(client, "Book.isbn", offset=1, limit=2)["mentions"]) == [("api.py", 7), ("api.py", 9)]
    for budget in range(0, 260, 13):
        answer = references(client, "Book.isbn", budget=budget, namesakes=True)
        assert answer["tokens"] <= budget
        assert "9 mentions" in answer["text"] or budget < 80


def test_a_miss_says_where_to_go_on(client):
    assert "book.html:1" in client.request("caretd/read", {"name": "btn-danger-soft"})["text"]
    assert "book.html:1" in client.request("caretd/symbol", {"name": "btn-danger-soft"})["warnings"][0]
    assert "search" in references(client, "zzyzx")["text"]
    assert "Without them" in client.request("caretd/search", {"query": "pool_size", "paths": ["web"]})["warnings"][0]
    assert "table.py:3" in " ".join(client.request("caretd/search", {"query": "BLOB"})["warnings"])
    with pytest.raises(LspError, match=r"the nearest are web/show\.ts"):
        client.request("caretd/outline", {"textDocument": {"uri": client.uri("show.ts")}})


def test_each_choice_of_an_ambiguous_name_works_as_the_next_name(client):
    choices = re.findall(r"#\d \w+ twin at (\S+):", references(client, "twin")["text"])
    chosen = [references(client, choice)["targets"] for choice in choices]
    assert sorted((each["path"], each["name"]) for (each,) in chosen) == [("other.js", "twin"), ("pair.js", "twin")]


def test_a_file_that_cannot_be_searched_is_named_and_the_answer_is_not_complete(project, connect):
    root = project({"tax.py": "def levy(): ...\n", "rows.csv": "a,b\n" * 3000})
    with open(root / "rows.csv", "ab") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    answer = references(connect(root), "levy")
    assert ([each["path"] for each in answer["unsearched"]], answer["complete"]) == (["rows.csv"], False)
    assert "Not searched: rows.csv (too large" in answer["text"]
    assert "no uses" not in answer["text"]


def test_a_broken_manifest_hides_no_use(project, connect):
    files = {
        "package.json": '{"workspaces": ["libs/*"]}',
        "libs/kit/package.json": "",
        "libs/kit/index.js": "export function glyph() {}\n",
        "page.js": "import { glyph } from '@shop/icons';\nglyph();\n",
    }
    answer = references(connect(project(files)), "glyph")
    assert places(answer["references"] + answer["mentions"]) == [("page.js", 1), ("page.js", 2)]
    assert not answer["complete"]
    assert "libs/kit/package.json" in answer["warnings"][0]


def test_the_uses_of_a_guessed_target_are_only_possible(project, connect):
    source = "class Job:\n    def finish(self): ...\ndef run(job: Job, other):\n    job.finish()\n    other.finish()\n"
    client = connect(project({"jobs.py": source}))
    answers = (client.request("caretd/references", client.place("jobs.py", "finish", nth)) for nth in (1, 2))
    certainties = [[use["certainty"] for use in answer["references"]] for answer in answers]
    assert certainties == [["exact", "possible"], ["possible", "possible"]]


def test_a_docstring_is_prose_and_a_later_string_is_not(project, connect):
    source = 'def load():\n    """Reads.\n\n    The isbn is kept.\n    """\n    return """\n    select isbn"""\n'
    text = connect(project({"books.py": source})).request("caretd/references", {"name": "isbn"})["text"]
    assert text.index("select isbn") < text.index("in comments and documents") < text.index("The isbn is kept")
