"""The extension in a trusted git repository: navigation, agents, the interpreter, installation and a reload."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.editors.workbench import CodeServer
from tests.support.lsp import wait_until
from tests.support.repositories import committed

CELLS = [
    {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None, "source": source}
    for source in ("from quote import price", "wall = None\ntotal = price(wall)")
]
FILES = {
    "shapes.py": (
        "class Shape:\n    def area(self):\n        return 0\n\n\n"
        "class Square(Shape):\n    def area(self):\n        return 4\n"
    ),
    "paint.py": (
        "from shapes import Shape, Square\n\n\ndef litres(wall: Square):\n    return wall.area() / 10\n\n\n"
        "def cover(any_shape: Shape):\n    return any_shape.area()\n\n\ndef guess(thing):\n    return thing.area()\n"
    ),
    "quote.py": "from paint import litres\n\n\ndef price(wall):\n    return 9 * litres(wall)\n",
    "test_paint.py": "import paint\nimport shapes\n\n\ndef test_litres():\n    paint.litres(shapes.Square())\n",
    "plan.ipynb": json.dumps({"nbformat": 4, "nbformat_minor": 2, "metadata": {}, "cells": CELLS}),
    "Wall.vue": '<script setup>\nconst colour = "red";\n</script>\n',
}
SETTINGS = {
    "security.workspace.trust.enabled": False,
    "python.defaultInterpreterPath": "/first/bin/python",
    "files.simpleDialog.enable": True,
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("paint")
    for name, text in FILES.items():
        (root / name).write_text(text)
    committed(root)
    return root


@pytest.fixture(scope="module")
def code_server(tools, tmp_path_factory):
    server = CodeServer(tools / "code-server", tmp_path_factory.mktemp("home"), SETTINGS)
    server.install_extensions()
    with server.serve():
        yield server


@pytest.fixture(scope="module")
def window(browser, code_server, project):
    with code_server.open_window(browser, project) as workbench:
        workbench.status.click()
        yield workbench


@pytest.fixture
def editor(window, tmp_path):
    """The window with its cursor on the name of `Square.area`."""
    window.go_to("shapes.py", 7, 10)
    expect(window.row("the cursor is in `Square.area`")).to_be_visible()
    yield window
    window.page.screenshot(path=tmp_path / "window.png")
    window.page.keyboard.press("Escape")
    window.command("caretd: Close Results")


def test_references_are_listed_by_certainty(editor):
    editor.command("caretd: Find References")
    expect(editor.heading.first).to_contain_text("3 uses of Square.area")
    expect(editor.results).to_contain_text(
        ["exact", "return wall.area()", "dispatch", "return any_shape.area()", "possible", "return thing.area()"]
    )
    editor.row("paint.py:9").click()
    editor.expect_cursor("paint.py", "Ln 9, Col 22")


def test_references_of_nothing_say_why_there_are_none(editor):
    editor.go_to("shapes.py", 4, 1)
    editor.command("caretd: Find References")
    expect(editor.side_view.locator(".pane", has_text="References").locator(".message")).to_contain_text("shapes.py")


def test_a_hierarchy_grows_where_it_is_unfolded(editor):
    editor.command("caretd: Show Hierarchy")
    editor.choice("Callers").click()
    expect(editor.row("dispatch · paint.py:8")).to_contain_text("cover")
    editor.unfold(editor.row("exact · paint.py:4"))
    editor.row("exact · quote.py:4").click()
    editor.expect_cursor("quote.py", "Ln 4, Col 5")


def test_impact_lists_what_an_unsaved_change_affects_and_its_tests(editor):
    editor.command("caretd: Show Impact of Changes")
    expect(editor.heading.first).to_contain_text("No code differs")
    editor.go_to("shapes.py", 8, 17)
    editor.page.keyboard.insert_text("0")
    editor.command("caretd: Show Impact of Changes")
    expect(editor.heading.first).to_contain_text("up to 2 steps away")
    expect(editor.results.first).to_contain_text("affected")
    expect(editor.row("2 steps away · quote.py:4")).to_contain_text("price")
    editor.result("Look one step further").click()
    expect(editor.heading.first).to_contain_text("up to 3 steps away")
    editor.result("affected").click()
    expect(editor.row("body · shapes.py:7")).to_contain_text("Square.area")
    editor.result("exact · 1 test").click()
    editor.expect_cursor("test_paint.py", "Ln 5,")
    editor.go_to("shapes.py", 1, 1)
    editor.command("File: Revert File")


def test_standard_navigation_is_off_until_it_is_switched_on(editor):
    editor.go_to("quote.py", 5, 18)
    assert editor.probe("definitions") == []
    editor.command("caretd: Toggle Standard Navigation")
    wait_until(lambda: editor.probe("definitions") == ["paint.py"])
    editor.command("caretd: Toggle Standard Navigation")
    wait_until(lambda: editor.probe("definitions") == [])


def test_a_file_of_any_kind_is_followed_unsaved(editor):
    editor.go_to("Wall.vue", 2, 1)
    editor.page.keyboard.insert_text("const coats = 2;\n")
    expect(editor.heading).to_contain_text("Wall.vue:3")
    assert "const coats" in editor.probe("api", "context")["text"]
    editor.command("File: Revert File")


def test_a_notebooks_cell_is_opened_and_followed(editor):
    editor.go_to("quote.py", 4, 6)
    editor.command("caretd: Find References")
    expect(editor.row("plan.ipynb cell 2:2")).to_contain_text("total = price(wall)")
    editor.row("plan.ipynb cell 2:2").click()
    expect(editor.heading.last).to_contain_text("plan.ipynb:2")
    items = {item["source"]: item for item in editor.probe("api", "context")["items"]}
    assert items["cursor"]["cell"]["index"] == 1
    assert "def price(wall)" in editor.probe("api", "context")["text"]
    editor.command("View: Close All Editors")


def test_vs_code_starts_the_mcp_server_and_calls_its_tools(editor):
    reply = editor.probe("mcp", "get_context", {})
    assert len(reply["tools"]) == 9
    assert "class Square(Shape)" in reply["text"]


def test_the_chosen_interpreter_is_sent_when_it_changes_and_at_each_start(editor, code_server):
    wait_until(lambda: '"pythonPath":"/first/bin/python"' in code_server.sent())
    editor.probe("configure", "defaultInterpreterPath", "/second/bin/python", "python")
    wait_until(lambda: '{"settings":{"caretd":{"pythonPath":"/second/bin/python"}}}' in code_server.sent())
    editor.command("caretd: Restart")
    wait_until(lambda: '"initializationOptions":{"pythonPath":"/second/bin/python"}' in code_server.sent())


def test_a_missing_program_is_installed_from_a_clone(editor, code_server):
    clone = Path(__file__).parents[2]
    code_server.write_program("pipx", f'[ "$*" = "install {clone}" ] && ln -s caretd ~/.local/bin/caretd-new')
    editor.probe("configure", "path", "caretd-new")
    editor.page.get_by_role("button", name="Install…").click()
    expect(editor.page.get_by_text("Choose your clone of caretd")).to_be_visible()
    expect(editor.choices().first).to_be_visible()
    editor.page.locator(".quick-input-widget input[type=text]").fill(f"{clone}/")
    expect(editor.choice("benchmarks")).to_be_visible()
    editor.page.get_by_role("button", name="Install", exact=True).click()
    expect(editor.status).to_contain_text("ready")
    editor.probe("configure", "path", None)


def test_the_notice_of_a_missing_program_opens_its_setting(editor):
    editor.probe("configure", "path", "no-such-caretd")
    editor.page.get_by_role("button", name="Open Settings").click()
    expect(editor.page.locator(".settings-editor").get_by_text("The caretd program")).to_be_visible()
    editor.probe("closeEditor")  # the settings are a dialog, over which the palette does not open
    editor.probe("configure", "path", None)


def test_the_shown_context_comes_back_after_a_reload(editor):
    editor.command("caretd: Show Context")
    preview = editor.page.locator(".editor-group-container", has_text="caretd context.md")
    expect(preview).to_contain_text(re.compile(r"File:\sshapes"))  # only the lines in view are in the page
    with editor.page.expect_navigation():
        editor.command("Developer: Reload Window")
    expect(preview).to_contain_text(re.compile(r"File:\sshapes"))
    editor.go_to("quote.py", 5, 18)
    expect(preview).to_contain_text(re.compile(r"File:\squote"))
    expect(editor.page.locator(".editor-group-container")).to_have_count(2)
