"""The ranked tests, the commands that run them, and what else must change."""

import shlex
import subprocess
import sys

import pytest

from caretd_index.git.changes import FileChange
from caretd_index.ide import Analysis
from caretd_index.impact.runners import commands_for
from caretd_index.impact.testing import Test as Case
from caretd_parsers import language_of
from caretd_parsers.syntax.tokens import tokens_of
from tests.support.repositories import committed, git, replace_in
from tests.support.workspaces import files_of, snapshot_of


async def impact_of(files, path, old, new, **options):
    base, present = snapshot_of(files), snapshot_of(files | {path: files[path].replace(old, new)})
    versions = base.document(path), present.document(path)
    change = FileChange(*versions, *(tokens_of(language_of(path), each.text) for each in versions))
    return await Analysis(present).impact([change], 2, **options)


async def test_callers_come_before_messages_fixtures_and_the_rest_which_is_counted():
    far = {f"tests/test_far_{n}.py": "from bill import total\ndef test_far(): total()\n" for n in range(12)}
    files = far | files_of("""
        #- tax.py
        def rate(country):
            raise ValueError(f"no rate is known for {country}")
        #- bill.py
        from tax import rate
        def total(): rate("se")
        #- tests/conftest.py
        import pytest, tax
        @pytest.fixture
        def taxed(): tax.rate("se")
        #- tests/test_a_fixture.py
        def test_given(taxed): ...
        #- tests/test_b_message.py
        def test_output(run):
            assert "rate is known" in run()
        #- tests/test_c_call.py
        import tax
        def test_rate(): tax.rate("se")
        #- tests/test_apart.py
        def test_other(run):
            assert "rate is high" in run()
    """)
    found = await impact_of(files, "tax.py", "no rate is known for", "unknown country")
    assert [(each.test.name, str(each.reach.via)) for each in found.tests[:4]] == [
        ("test_rate", "call"), ("test_output", "message"), ("test_given", "fixture"), ("test_far", "users"),
    ]  # fmt: skip
    assert (len(found.tests), found.further_tests) == (10, 5)
    assert len((await impact_of(files, "tax.py", "no rate", "none", test_files=100)).tests) == 15


@pytest.mark.parametrize(
    ("files", "tests", "command"),
    [
        ({}, [("t/test_a.py", "TestA.test_b"), ("-test_b.py", "")], "pytest t/test_a.py::TestA::test_b ./-test_b.py"),
        ({"api/pyproject.toml": ""}, [("api/test_a.py", "AMixin.test_b")], "(cd api && pytest test_a.py)"),
        ({"manage.py": ""}, [("a/tests.py", "ATest.test_b")], "python manage.py test a.tests.ATest.test_b"),
        ({"package.json": '{"jest": {}}'}, [("[id].test.js", "a")], "npx jest --runTestsByPath './[id].test.js'"),
        ({"web/vitest.config.ts": ""}, [("web/a.test.ts", "$(a)")], "(cd web && npx vitest run a.test.ts)"),
        ({}, [("a/a_test.go", "TestA"), ("a/b_test.go", "TestB")], "go test ./a -run '^(TestA|TestB)$'"),
        ({}, [("a_test.go", "Suite.TestA")], "go test ."),
        ({"Cargo.toml": ""}, [("src/a.rs", "tests.adds")], "cargo test -- tests::adds"),
        ({"pom.xml": ""}, [("a/ATest.java", "ATest.b"), ("BTest.java", "")], "mvn test -Dtest=ATest,BTest"),
        ({"settings.gradle": "", "a/build.gradle": ""}, [("a/ATest.kt", "")], "gradle :a:test --tests ATest"),
        ({"Gemfile": ""}, [("spec/a b_spec.rb", "it's")], "bundle exec rspec 'spec/a b_spec.rb'"),
        ({"bin/rails": ""}, [("test/a_test.rb", ""), ("spec/support/b.rb", "")], "bin/rails test test/a_test.rb"),
    ],
)
def test_the_command_of_each_runner(files, tests, command):
    snapshot = snapshot_of(files | {path: "" for path, _ in tests})
    assert commands_for(snapshot, [Case(*each) for each in tests]) == [command]


@pytest.mark.skipif(sys.platform == "win32", reason="the commands are for a POSIX shell")
def test_a_shell_runs_the_command_and_takes_names_as_text(project, connect):
    test = "import tax\ndef test_rate(): assert tax.rate() == 1\ndef test_apart(): assert False\n"
    root = committed(project({"tax.py": "def rate(): return 1\n", "test_'$(touch made) a.py": test}))
    replace_in(root / "tax.py", "1", "2")
    found = connect(root).request("caretd/impact", {})
    (command,) = found["commands"]
    run = subprocess.run(
        f"{shlex.quote(sys.executable)} -m {command}", shell=True, cwd=root, capture_output=True, check=False
    )
    assert b"1 failed in" in run.stdout
    assert not (root / "made").exists()
    assert f"$ {command}\n" in found["text"]


FIELDS = """
    #- models.py
    class Book:
        title = Text()
        isbn = Text()
        year = Number()
    #- forms.py
    from models import Book
    class BookForm:
        fields = ["title", "isbn", "year"]
    class Ahead:
        fields = ["title", "isbn", "year", "pages"]
    def describe(book: Book):
        return book.title + book.isbn + book.year
    #- films.py
    FIELDS = ["title", "isbn", "year"]
"""
CASES = """
    #- zone.go
    package post
    type Zone int
    const (
        Near Zone = iota
        Far
    )
    #- price.go
    package post
    func price(zone Zone) int {
        switch zone {
        case Near: return 1
        case Far: return 2
        }
    }
    func isNear(zone Zone) bool { return zone == Near }
    #- zone.ts
    export type Zone = 'near' | 'far';
    export const prices: Record<Zone, number> = { near: 1, far: 2 };
"""


@pytest.mark.parametrize(
    ("fixture", "change", "places"),
    [
        (FIELDS, ("models.py", "Number()", "Number()\n    pages = Number()"), [("forms.py", 2)]),
        (CASES, ("zone.go", "Far", "Far\n    Abroad"), [("price.go", 3)]),
        (CASES, ("zone.ts", "'far'", "'far' | 'abroad'"), [("zone.ts", 1)]),
    ],
)
async def test_the_places_that_list_the_siblings_of_a_new_member(fixture, change, places):
    found = await impact_of(files_of(fixture), *change)
    assert [(each.document.path, each.line) for each in found.sibling_lists] == places


def test_problems_lead_and_files_that_usually_change_too_are_named(project, connect):
    files = {"tax.py": "def rate(): ...\n", "bill.py": "from tax import rate\n", "rates.md": "", "notes.md": ""}
    root = committed(project(files))
    for number in range(4):
        for path in ("tax.py", "rates.md", *["notes.md"] * (number < 2)):
            (root / path).write_text(f"{files[path]}# {number}\n")
        git(root, "commit", "--all", "--message", "more")
    replace_in(root / "tax.py", "rate", "levy")
    client = connect(root)
    found = client.request("caretd/impact", {})
    assert found["text"].startswith("1 problem against HEAD, in 1 file:\nbill.py\n")
    assert [each["code"] for each in found["problems"]] == ["unresolved-import"]
    assert [(each["path"], each["reason"]) for each in found["related"]] == [
        ("rates.md", "changed in 4 of the last 4 commits to tax.py")
    ]
    (root / "rates.md").write_text("levy\n")
    assert client.request("caretd/impact", {})["related"] == []


async def test_a_common_name_is_followed_only_into_the_files_that_depend_on_its_own_and_that_is_said():
    files = {"noise.py": "def noise(job):\n" + "    job.run()\n" * 300} | files_of("""
        #- tax.py
        def rate(): return 1
        #- bill.py
        from tax import rate
        class Bill:
            def run(self): rate()
        #- test_bill.py
        from bill import Bill
        def test_run(): Bill().run()
    """)
    found = await impact_of(files, "tax.py", "1", "2")
    assert [each.symbol.symbol.name for each in found.affected] == ["run", "test_run"]
    assert found.narrowed == 1
    assert found.test_places[Case("test_bill.py", "test_run")][1:] == (1, 4, 8)
    direct = await impact_of(files, "bill.py", "rate()", "-rate()")
    assert {each.symbol.symbol.name for each in direct.affected} == {"noise", "test_run"}


async def test_the_users_of_a_very_common_name_are_those_that_can_get_hold_of_its_type():
    others = "".join(f"class Other{number}:\n    def run(self, times): ...\n" for number in range(60))
    files = {"noise.py": "def noise(job):\n" + "    job.run()\n" * 1100 + others} | files_of("""
        #- base.py
        class Job:
            def run(self): ...
        #- bill.py
        from base import Job
        class Bill(Job):
            def run(self, late): ...
        def make(): return Bill()
        #- overdue.py
        from bill import Bill
        class Overdue(Bill):
            def run(self, late): ...
        #- worker.py
        from base import Job
        def through_base(job: Job): job.run()
        #- factory.py
        from bill import make
        def made(): return make()
        #- far.py
        from factory import made
        def through_a_chain(): made().run()
        #- tests/conftest.py
        import pytest
        from bill import Bill
        @pytest.fixture
        def bill(): return Bill()
        #- tests/test_bill.py
        def test_run(bill): bill.run()
    """)
    found = await impact_of(files, "bill.py", "late", "late, early")
    users = {each.symbol.symbol.qualified_name for each in found.affected if each.depth == 1}
    assert users == {"Job.run", "Overdue.run", "through_base", "through_a_chain", "test_run"}
    assert found.narrowed


def test_a_file_that_has_just_come_to_depend_on_a_user_is_searched(project, connect):
    files = {
        "tax.py": "def rate(): return 1\n",
        "bill.py": "from tax import rate\nclass Bill:\n    def run(self): rate()\n",
        "noise.py": "def noise(job):\n" + "    job.run()\n" * 300,
        "shop.py": "def sell(): ...\n",
    }
    root = project(files)
    committed(root)
    client = connect(root)
    client.request("caretd/repoMap", {})
    (root / "shop.py").write_text("from bill import Bill\ndef sell(): Bill().run()\n")
    committed(root)
    (root / "tax.py").write_text("def rate(): return 2\n")
    assert [each["name"] for each in client.request("caretd/impact", {})["affected"]] == ["run", "sell"]
