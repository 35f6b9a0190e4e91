"""The packaged extension in code-server, with a real daemon. The tests share one window, which is slow to open."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.editors.workbench import CodeServer, ProbeError

# With columns miscounted, the emoji would move the cursor out of the call.
CALL = '    label = "é😀😀😀😀😀😀😀😀😀😀😀😀"; vat = tax_rate(country); rest = 0'
IN_THE_CALL = len(CALL[: CALL.index("country")].encode("utf-16-le")) // 2 + 1
CALLEE = "the cursor is in a call of `tax_rate`"
CLIENT = (
    "import socket\n\n\nclass Client:\n"
    + "".join(f"    def option_{number}(self):\n        return {number}\n\n" for number in range(150))
    + "    def follow_redirects(self, response):\n        return response.next\n\n"
    + "    def close(self):\n        socket.close(self.option_3())\n"
)
FILES = {
    "tax.py": 'def tax_rate(country):\n    return {"de": 19, "fr": 20}[country]\n',
    "shipping.py": 'def shipping_cost(weight):\n    """Postage for a parcel."""\n    return 4 + weight // 2\n',
    "billing.py": f"from tax import tax_rate\n\n\ndef invoice(country):\n{CALL}\n    return vat\n",
    "checkout.py": "import shipping\n\n\ndef total(weight):\n    return shipping.shipping_cost(weight)\n",
    "glossary.txt": "".join(f"entry {number}\n" for number in range(1, 61)),
    "client.py": CLIENT,
    "ledger.txt": "".join(f"line {number} of the ledger\n" for number in range(3000)),
    "draft.txt": "a draft\n",
    ".env": "KEY=value\n",
    # The folder is not trusted, so neither may be used.
    ".vscode/settings.json": json.dumps({"caretd.path": "/bin/false", "python.defaultInterpreterPath": "/untrusted"}),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("shop é")
    for name, text in FILES.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.fixture(scope="module")
def code_server(tools, tmp_path_factory):
    server = CodeServer(tools / "code-server", tmp_path_factory.mktemp("home"))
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
    """The window with its cursor in the call of `tax_rate`. It leaves a screenshot in the test's folder."""
    window.go_to("billing.py", 5, IN_THE_CALL)
    expect(window.row(CALLEE)).to_be_visible()
    yield window
    window.page.screenshot(path=tmp_path / "window.png")
    window.page.keyboard.press("Escape")


@pytest.fixture
def pinning(editor):
    """Pins `lines` of a file from the line `first`, or else all of it."""

    def pin(name, first=1, lines=0):
        editor.go_to(name, first, 1)
        for _ in range(lines):
            editor.page.keyboard.press("Shift+ArrowDown")
        editor.command("caretd: Pin File or Selection")
        expect(editor.row("pinned")).to_be_visible()

    yield pin
    editor.command("caretd: Clear Pins")


def test_side_view_shows_items_with_tokens_and_reasons(editor):
    context = editor.probe("api", "context")
    item = next(item for item in context["items"] if item.get("path") == "tax.py")
    expect(editor.row("definition")).to_contain_text("tokens")
    expect(editor.row(CALLEE)).to_contain_text(f"{item['tokens']} tokens")
    expect(editor.status).to_contain_text(f"{context['mode']} · {context['tokens']} / {context['budget']:,} tokens")


def test_side_view_follows_the_cursor(editor):
    editor.go_to("checkout.py", 5, 35)
    expect(editor.row("in a call of `shipping_cost`")).to_contain_text("shipping.py:1")


def test_hover_shows_the_code(editor):
    editor.probe("api", "context")
    editor.row(CALLEE).get_by_text("tax.py").hover()
    expect(editor.page.locator(".monaco-hover", has_text="score")).to_contain_text(re.compile(r"def\stax_rate"))


def test_click_jumps_to_the_item(editor):
    editor.row(CALLEE).click()
    editor.expect_cursor("tax.py", "Ln 1,")


def test_side_view_follows_an_unsaved_edit(editor, project):
    expect(editor.row(CALLEE)).to_contain_text("tax.py:1-2")
    editor.go_to("tax.py", 1, 23)
    editor.page.keyboard.type("\ncountry = country.lower()")
    editor.go_to("billing.py", 5, IN_THE_CALL)
    expect(editor.row(CALLEE)).to_contain_text("tax.py:1-3")
    assert "country = country.lower()" in editor.probe("api", "cached")["text"]
    assert (project / "tax.py").read_text() == FILES["tax.py"]
    editor.go_to("tax.py", 1, 1)
    editor.command("File: Revert File")


def test_budget_setting_folds_what_it_drops(editor):
    editor.probe("configure", "budget", 30)
    expect(editor.status).to_contain_text("/ 30 tokens")
    expect(editor.row("dropped")).to_have_attribute("aria-expanded", "false")
    editor.probe("configure", "budget", None)


def test_copy_gives_the_exact_text(editor):
    editor.command("caretd: Copy Context")
    expect(editor.page.get_by_text("Copied the context")).to_be_visible()
    assert editor.probe("clipboard") == editor.probe("api", "context")["text"]


def test_show_opens_the_text_beside_the_code(editor):
    editor.command("caretd: Show Context")
    preview = editor.page.locator(".editor-group-container", has_text="caretd context.md")
    expect(preview).to_contain_text(re.compile(r"def\stax_rate"))
    preview.locator(".view-lines").click()
    editor.command("caretd: Show Context")
    editor.go_to("checkout.py", 5, 35)
    expect(editor.page.locator(".editor-group-container")).to_have_count(2)
    editor.command("View: Close All Editor Groups")


def test_search_opens_the_chosen_hit(editor):
    editor.command("caretd: Search Code")
    expect(editor.page.get_by_placeholder("Search the workspace")).to_be_visible()
    editor.pick("follow redirects", "Client.follow_redirects")
    editor.expect_cursor("client.py", "Ln 455,")


def test_search_previews_each_hit_and_gives_more(editor):
    editor.command("caretd: Search Code")
    editor.page.get_by_placeholder("Search the workspace").fill("follow redirects")
    expect(editor.choices().first).to_contain_text(re.compile(r"client\.py:455.*def follow_redirects"))
    editor.page.get_by_placeholder("Search the workspace").fill("ledger line")
    expect(editor.choices().first).to_contain_text("ledger.txt")
    editor.page.keyboard.press("ArrowUp")
    editor.choice("Show more than the best 20").click()
    expect(editor.choices().first).not_to_have_attribute("aria-setsize", "21")


def test_enter_at_once_opens_a_hit_of_the_new_query(editor):
    editor.command("caretd: Search Code")
    field = editor.page.get_by_placeholder("Search the workspace")
    field.fill("follow redirects")
    expect(editor.choices().first).to_contain_text("client.py")
    field.fill("postage for a parcel")
    editor.page.keyboard.press("Enter")
    editor.expect_cursor("shipping.py", "Ln 2,")


def test_switch_mode(editor):
    editor.command("caretd: Switch Mode")
    editor.choice("none").click()
    expect(editor.status).to_contain_text("none · 0 /")
    editor.command("caretd: Switch Mode")
    editor.choice("As in the settings").click()
    expect(editor.status).not_to_contain_text("none")


def test_pinned_lines_follow_edits_and_stay_until_unpinned(editor):
    editor.go_to("glossary.txt", 40, 1)
    editor.page.keyboard.press("Shift+End")
    editor.command("caretd: Pin File or Selection")
    expect(editor.row("pinned")).to_be_visible()
    editor.go_to("glossary.txt", 1, 1)
    editor.page.keyboard.insert_text("a heading\n")
    editor.go_to("billing.py", 5, IN_THE_CALL)
    expect(editor.row(CALLEE)).to_be_visible()
    expect(editor.row("glossary.txt:41")).to_be_visible()
    text = editor.probe("api", "context")["text"]
    assert [number for number in (39, 40, 41) if f"entry {number}" in text] == [40]
    editor.row("glossary.txt:41").hover()
    editor.row("glossary.txt:41").get_by_label("Unpin").click()
    expect(editor.row("pinned")).to_be_hidden()
    editor.go_to("glossary.txt", 1, 1)
    editor.command("File: Revert File")


def pinned_text(editor):
    editor.go_to("billing.py", 5, IN_THE_CALL)
    return next(item["text"] for item in editor.probe("api", "context")["items"] if "pinned" in item["reason"])


def test_pinned_lines_follow_a_change_on_disk_whether_open_or_not(editor, pinning, project):
    file = project / "ledger.txt"
    pinning("ledger.txt", 11, 2)
    file.write_text("one\ntwo\n" + FILES["ledger.txt"].replace("line 50 ", "LINE 50 "))
    expect(editor.row("ledger.txt:13-14")).to_be_visible()
    editor.command("View: Close All Editors")
    file.write_text("one\n" + FILES["ledger.txt"])
    expect(editor.row("ledger.txt:12-13")).to_be_visible()
    assert pinned_text(editor) == "line 10 of the ledger\nline 11 of the ledger"
    file.write_text(FILES["ledger.txt"])


def test_a_pin_whose_lines_are_deleted_says_so_and_returns_with_an_undo(editor, pinning):
    pinning("glossary.txt", 20, 2)
    editor.page.keyboard.press("Delete")
    expect(editor.row("left out: its lines are no longer in the file")).to_contain_text("glossary.txt")
    editor.page.keyboard.press("Control+z")
    expect(editor.row("glossary.txt:20-21")).to_be_visible()
    assert pinned_text(editor).endswith("...\nentry 20\nentry 21")


def test_a_pin_says_when_it_is_shortened_or_left_out(editor, pinning, project):
    for name in ("draft.txt", ".env", "ledger.txt"):
        pinning(name)
    editor.command("View: Close All Editors")
    (project / "draft.txt").unlink()
    editor.go_to("billing.py", 5, IN_THE_CALL)
    editor.probe("configure", "mode", "tool")
    expect(editor.status).to_contain_text("tool")
    expect(editor.row("left out: the file is not read")).to_contain_text(".env")
    expect(editor.row("left out: there is no such file")).to_contain_text("draft.txt")
    expect(editor.row("of 3,000 lines of text fit")).to_contain_text("ledger.txt")
    assert "line 100 of the ledger" in editor.probe("api", "cached")["text"]
    editor.probe("configure", "mode", "")


def test_a_reverted_edit_is_no_edit(editor):
    editor.go_to("shipping.py", 3, 1)
    editor.page.keyboard.insert_text("    weight += 1\n")
    editor.go_to("billing.py", 5, IN_THE_CALL)
    expect(editor.row("the latest edit")).to_contain_text("shipping.py")
    editor.go_to("shipping.py", 1, 1)
    editor.command("File: Revert File")
    editor.go_to("billing.py", 5, IN_THE_CALL)
    expect(editor.row(CALLEE)).to_be_visible()
    assert "shipping.py" not in [i["path"] for i in editor.probe("api", "context")["items"] if i["source"] == "edit"]


def test_a_row_names_the_lines_that_it_shows_and_opens_at_its_reason(editor):
    editor.go_to("client.py", 459, 9)
    row = editor.row("the cursor is in `Client.close`")
    expect(row).to_contain_text(re.compile(r"client\.py:\d+-459 \+\d+ lines?"))
    editor.page.keyboard.press("Shift+End")
    row = editor.row("the selection is in `Client.close`")
    row.click()
    expect(editor.page.locator('[id="status.editor.selection"]')).not_to_contain_text("selected")
    editor.expect_cursor("client.py", "Ln 459,")


def test_a_long_reason_can_be_read_whole(editor):
    reason = next(item["reason"] for item in editor.probe("api", "cached")["items"] if CALLEE in item["reason"])
    editor.row(CALLEE).get_by_text("tax.py").hover()
    paragraph = editor.page.locator(".monaco-hover p", has_text=CALLEE)
    assert paragraph.text_content() == reason
    assert paragraph.evaluate("p => p.scrollWidth <= p.closest('.monaco-hover').clientWidth")
    lines = editor.side_view.locator('[aria-level="2"] .monaco-icon-label-container')
    assert reason.replace(";", "") in " ".join(lines.all_text_contents())
    assert lines.evaluate_all("lines => lines.every(line => line.scrollWidth <= line.clientWidth)")


def test_every_row_opens_something(editor):
    editor.side_view.get_by_text("the cursor is in a call of").click()
    editor.expect_cursor("tax.py", "Ln 1,")
    editor.row("what the project is built on").click()
    expect(editor.page.locator(".tab", has_text="caretd context.md")).to_be_visible()
    editor.command("View: Close All Editor Groups")


def test_a_warning_stands_at_the_top(editor):
    editor.go_to(".env", 1, 1)
    expect(editor.heading).to_contain_text("The cursor's file is not read")
    expect(editor.status).to_contain_text("1 warning")
    assert editor.probe("tool", {}).startswith("(the cursor's file is not read")


def test_a_mistyped_mode_shows_in_the_status_bar(editor):
    editor.probe("configure", "mode", "complition")
    expect(editor.status).to_contain_text("complition")
    expect(editor.status).not_to_contain_text("ready")
    editor.probe("configure", "mode", "")


def test_the_view_and_the_copy_agree_in_an_untitled_file_and_in_none(editor):
    editor.command("File: New Untitled Text File")
    expect(editor.heading).to_contain_text("Untitled-1:1")
    editor.page.keyboard.insert_text("a loose thought\n")
    expect(editor.heading).to_contain_text("Untitled-1:2")
    editor.command("caretd: Copy Context")
    expect(editor.page.get_by_text("Copied the context")).to_be_visible()
    assert "a loose thought" in editor.probe("clipboard") == editor.probe("api", "cached")["text"]
    editor.command("View: Revert and Close Editor")
    editor.command("View: Close All Editors")
    expect(editor.heading).to_contain_text("Open a file of this workspace")
    editor.command("caretd: Copy Context")
    expect(editor.notifications.filter(has_text="Open a file of this workspace")).to_be_visible()
    editor.command("Notifications: Clear All Notifications")


def test_an_untrusted_workspace_does_not_choose_the_interpreter(editor, code_server):
    editor.command("caretd: Restart")
    editor.probe("api", "status")
    assert '"initialize"' in code_server.sent()
    assert "/untrusted" not in code_server.sent()


def test_diagnostics_reach_the_context(editor):
    editor.probe("report", "country may be None")
    expect(editor.row("diagnostic")).to_be_visible()
    assert "error at line 5: country may be None" in editor.probe("api", "context")["text"]
    editor.probe("report", None)
    expect(editor.row("diagnostic")).to_be_hidden()


def test_tool_keeps_to_the_callers_budget_in_the_callers_count(editor):
    whole = editor.probe("tool", {})
    assert "def tax_rate" in whole
    assert 0 < len(editor.probe("tool", {}, len(whole) - 1)) < len(whole)


def test_tool_keeps_to_the_budget_setting(editor):
    editor.probe("configure", "budget", 40)
    assert editor.probe("tool", {}, 100_000) == editor.probe("api", "context", {"budget": 40})["text"]
    editor.probe("configure", "budget", None)


def test_tool_takes_a_place_inside_the_workspace_only(editor):
    assert "shipping.shipping_cost(weight)" in editor.probe("tool", {"path": "checkout.py", "line": 5})
    with pytest.raises(ProbeError, match="not a file of this workspace"):
        editor.probe("tool", {"path": ".."})


def test_copilot_provider_offers_other_files(editor):
    reply = editor.probe("copilot")
    assert reply["id"] == "caretd"
    assert next(item for item in reply["items"] if "def tax_rate" in item["value"])["uri"].endswith("/tax.py")
    assert all(item["importance"] in range(101) and CALL not in item["value"] for item in reply["items"])
    assert reply["onTimeout"] == reply["items"]


def test_mcp_server_is_listed(editor):
    editor.command("MCP: List Servers")
    expect(editor.choice("caretd")).to_be_visible()


def test_api_looks_things_up_and_passes_errors_on(editor):
    assert editor.probe("api", "symbol", {"name": "shipping_cost"})["items"][0]["path"] == "shipping.py"
    assert "tax_rate" in editor.probe("api", "repoMap", {})["text"]
    with pytest.raises(ProbeError, match="budget"):
        editor.probe("api", "context", {"budget": -1})


def test_missing_program_gives_one_message_and_recovers(editor):
    editor.probe("configure", "path", "no-such-caretd")
    expect(editor.status).to_contain_text("not installed")
    expect(editor.notifications.filter(has_text="caretd")).to_have_text([re.compile(r"pipx install \.")])
    editor.probe("configure", "path", None)
    expect(editor.row(CALLEE)).to_be_visible()


def test_program_that_fails_is_shown_as_stopped(editor):
    editor.probe("configure", "path", "/bin/false")
    expect(editor.status).to_contain_text("stopped")
    editor.probe("configure", "path", None)
    expect(editor.row(CALLEE)).to_be_visible()
    editor.command("Notifications: Clear All Notifications")


def test_reconnects_by_itself_when_the_daemon_ends(editor, code_server, project):
    before = editor.probe("api", "status")["pid"]
    code_server.run("caretd", "stop", "--root", project)
    editor.go_to("checkout.py", 5, 35)
    expect(editor.row("in a call of `shipping_cost`")).to_be_visible()
    assert editor.probe("api", "status")["pid"] != before


def test_restart_leaves_one_connection(editor):
    editor.command("caretd: Restart")
    editor.command("caretd: Restart")
    assert editor.probe("api", "status")["clients"] == 1
    expect(editor.row(CALLEE)).to_be_visible()
