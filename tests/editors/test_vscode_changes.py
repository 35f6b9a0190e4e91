"""The extension in a workspace with two roots: results that outlive edits, problems, renames, routes and tests."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.editors.workbench import CodeServer
from tests.support.lsp import wait_until
from tests.support.repositories import committed

SHOP = {
    "tax.py": "def rate(country):\n    return 19\n",
    "bill.py": (
        "from tax import rate\n\n\ndef total(order):\n    return rate(order)\n\n\n"
        "def unrelated():\n    return 0\n\n\ndef checkout(order):\n    return total(order)\n"
    ),
    "cart.py": (
        "from tax import rate\n\n\nclass Cart:\n    def __init__(self):\n        self._vat = rate('de')\n\n"
        "    @property\n    def vat(self):\n        return self._vat\n\n"
        "    @vat.setter\n    def vat(self, country):\n        self._vat = rate(country)\n"
    ),
    "Till.java": "\ufeffpublic class Till {\r\n  Till next; // the next Till\r\n}\r\n",
    "notes.md": "Ask `rate` for the tax.\n",
}
DEPOT = {
    "tax.py": "def rate(weight):\n    return 2 * weight\n",
    "web.py": (
        "from flask import Flask\nfrom tax import rate\n\napp = Flask(__name__)\n\n\n"
        "@app.get('/postage/<int:weight>')\ndef postage(weight):\n    return str(rate(weight))\n"
    ),
    "test_tax.py": "from tax import rate\n\n\ndef test_rate():\n    assert rate(1) == 2\n",
}
ROOTS = {"shop": SHOP, "the depot": DEPOT}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("roots")
    for root, files in ROOTS.items():
        (folder / root).mkdir()
        for name, text in files.items():
            (folder / root / name).write_bytes(text.encode())
        committed(folder / root)
    (folder / "both.code-workspace").write_text(json.dumps({"folders": [{"path": root} for root in ROOTS]}))
    return folder


@pytest.fixture(scope="module")
def window(browser, tools, home, tmp_path_factory):
    settings = {"security.workspace.trust.enabled": False}
    server = CodeServer(tools / "code-server", tmp_path_factory.mktemp("home"), settings)
    server.install_extensions()
    with server.serve(), server.open_window(browser, home / "both.code-workspace") as workbench:
        workbench.status.click()
        yield workbench


@pytest.fixture
def editor(window, home, tmp_path):
    """The window with its cursor on the shop's `rate`. It puts both folders back as they were committed."""
    window.go_to("tax.py", 1, 6)
    yield window
    window.page.screenshot(path=tmp_path / "window.png")
    window.page.keyboard.press("Escape")
    window.probe("reset")
    for root in ROOTS:
        subprocess.run("git checkout -q . && git clean -fdq", shell=True, cwd=home / root, check=True)


def add_lines(editor, name, line, text):
    editor.go_to(name, line, 1)
    editor.probe("insert", text)


def show_callers(editor):
    editor.command("caretd: Show Hierarchy")
    editor.choice("Callers").click()
    expect(editor.heading.first).to_contain_text("3 callers of rate")


def test_a_caller_that_has_moved_unfolds_to_its_own_callers(editor):
    show_callers(editor)
    add_lines(editor, "bill.py", 4, "def first():\n    return 1\n\n\n")
    editor.unfold(editor.result("exact · bill.py:8"))
    editor.result("checkout").click()
    editor.expect_cursor("bill.py", "Ln 16, Col 5")


def test_a_caller_that_is_gone_says_so(editor, home):
    show_callers(editor)
    (home / "shop/bill.py").write_text(SHOP["bill.py"].replace("def total(order):\n    return rate(order)\n\n\n", ""))
    editor.unfold(editor.result("changed since · bill.py"))
    expect(editor.result("total is no longer there")).to_be_visible()


def test_a_setter_opens_and_a_constructor_has_its_icon(editor):
    show_callers(editor)
    expect(editor.result("Cart.__init__").locator(".codicon-symbol-constructor")).to_be_visible()
    editor.result("Cart.vat").click()
    editor.expect_cursor("cart.py", "Ln 13, Col 9")


def test_a_use_opens_on_its_code_after_an_edit_or_a_change_on_disk(editor, home):
    editor.command("caretd: Find References")
    expect(editor.heading.first).to_contain_text("5 uses of rate, and 1 mention")
    editor.go_to("bill.py", 5, 12)
    editor.probe("insert", "1 + ")
    add_lines(editor, "bill.py", 2, "import os\n")
    editor.result("rate(order)").click()
    editor.expect_cursor("bill.py", "Ln 6, Col 16")
    (home / "shop/notes.md").write_text("# Notes\n\n" + SHOP["notes.md"])
    editor.result("exact").click()
    editor.result("notes.md:3").click()
    editor.expect_cursor("notes.md", "Ln 3, Col 6")


def test_a_save_shows_the_problems_of_its_own_root(editor, home):
    editor.go_to("../the depot/tax.py", 1, 16)
    editor.probe("insert", ", zone")
    editor.command("File: Save All")
    message = "arguments: `rate` needs an argument for `zone`"
    both = [f"the depot/test_tax.py:5 {message}", f"the depot/web.py:9 {message}"]
    wait_until(lambda: sorted(editor.probe("problems")) == both)
    editor.command("caretd: Toggle Check on Save")
    wait_until(lambda: not editor.probe("problems"))
    editor.command("caretd: Check Changes")
    expect(editor.notifications).to_contain_text("2 problems in the changes to the depot")
    editor.command("caretd: Toggle Check on Save")
    wait_until(lambda: sorted(editor.probe("problems")) == both)
    add_lines(editor, "../the depot/web.py", 3, "import os\n")
    wait_until(lambda: f"the depot/web.py:10 {message}" in editor.probe("problems"))
    (home / "the depot/tax.py").write_text(DEPOT["tax.py"])
    wait_until(lambda: not editor.probe("problems"))


def test_a_rename_is_shown_first_and_stays_in_its_root(editor, home, tmp_path):
    editor.command("caretd: Rename Symbol")
    editor.answer("class")
    expect(editor.page.locator(".quick-input-message")).to_contain_text("`class` is a keyword")
    editor.answer("levy")
    expect(editor.heading.first).to_contain_text("rate becomes levy: 6 edits in 3 files")
    editor.result("return levy(order)").click()
    expect(editor.page.locator(".monaco-diff-editor")).to_contain_text("levy(order)")
    editor.page.screenshot(path=tmp_path / "preview.png")
    assert (home / "shop/bill.py").read_text() == SHOP["bill.py"]

    (home / "shop/late.py").write_text("import tax\n\ntax.rate('é😀'), tax.rate('se')\n")
    editor.result("Apply 6 edits").click()
    expect(editor.heading.first).to_contain_text("The code has changed")
    editor.result("Apply 8 edits").click()
    expect(editor.heading.first).to_contain_text("rate is now levy. 1 place to review")
    expect(editor.result("notes.md:1")).to_be_visible()
    wait_until(lambda: "tax.levy('é😀'), tax.levy('se')" in (home / "shop/late.py").read_text())
    wait_until(lambda: (home / "shop/bill.py").read_text() == SHOP["bill.py"].replace("rate", "levy"))
    assert (home / "the depot/web.py").read_text() == DEPOT["web.py"]


def test_a_java_class_takes_its_file_along_and_keeps_its_line_ends(editor, home):
    editor.go_to("Till.java", 1, 15)
    editor.command("caretd: Rename Symbol")
    editor.answer("Register")
    editor.result("Apply 2 edits").click()
    expect(editor.heading.first).to_contain_text("Till is now Register")
    editor.command("File: Save All")
    renamed, wanted = home / "shop/Register.java", SHOP["Till.java"].replace("Till", "Register", 2).encode()
    wait_until(lambda: renamed.exists() and renamed.read_bytes() == wanted)
    assert not (home / "shop/Till.java").exists()


def test_a_route_of_the_second_root_opens_its_handler(editor):
    editor.command("caretd: Go to Route")
    editor.choice("GET /postage/{weight}").click()
    editor.expect_cursor("web.py", "Ln 8, Col 5")


def test_the_context_comes_from_the_cursors_root(editor):
    editor.go_to("../the depot/web.py", 9, 22)
    text = editor.probe("api", "context")["text"]
    assert "def rate(weight)" in text
    assert "def rate(country)" not in text


def test_the_impact_in_the_second_root_opens_its_files_and_types_the_tests_command(editor, home, tmp_path):
    (home / "the depot/tax.py").write_text(DEPOT["tax.py"].replace("2 *", "3 *") + "print()\n")
    editor.go_to("../the depot/web.py", 1, 1)
    editor.command("caretd: Show Impact of Changes")
    expect(editor.heading.first).to_contain_text("in the depot since the last commit")
    editor.result("outside any symbol").click()
    expect(editor.page.locator(".editor-instance")).to_contain_text(re.compile(r"3\s\*\sweight"))
    editor.result("Run these tests").click()
    expect(editor.page.locator(".xterm-rows")).to_contain_text(re.compile(r"depot/'\s&&\spytest\stest_tax\.py"))
    assert not (home / "the depot/.pytest_cache").exists()
