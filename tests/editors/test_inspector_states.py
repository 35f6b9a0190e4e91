"""The inspector's page in Chromium, while the daemon, the search model and the helper go through their states."""

from contextlib import ExitStack

import psutil
import pytest
from playwright.sync_api import expect

from caretd.daemon.client import Client
from tests.support.helper_server import HelperServer, completion
from tests.support.hub import await_first_download, running_hub
from tests.support.inspector import running_inspector
from tests.support.lsp import caretd

SUMMARY = "They settled on a table of events."


@pytest.fixture
def open_page(page, project, tmp_path):
    """Starts the daemon with the environment as it is then, and returns a client of it."""
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    with ExitStack() as stack:

        def start(view):
            root = project({"garage.py": "def park(car): ...\n"})
            page.goto(stack.enter_context(running_inspector(root)))
            page.get_by_role("link", name=view, exact=True).click()
            (client := stack.enter_context(Client(root))).wait_until_ready()
            return client

        yield start
        page.screenshot(path=tmp_path / "page.png")
    assert not errors


def expect_part(page, part, state, detail):
    cells = page.get_by_role("row", name=part).first.get_by_role("cell")
    expect(cells.nth(1)).to_have_text(state)
    expect(cells.nth(2)).to_contain_text(detail)


def test_with_both_off_it_says_what_that_means(page, open_page):
    open_page("Index")
    expect_part(page, "search model", "off", "search is by words and names")
    expect_part(page, "summary helper", "off", "no conversation is sent anywhere")


def test_the_search_model_loads_is_ready_and_embeds(page, open_page, tmp_path, monkeypatch):
    with running_hub(tmp_path) as hub:
        await_first_download(hub, monkeypatch)
        client = open_page("Index")
        expect_part(page, "search model", "loading", "downloading")
        expect(page.get_by_role("status")).to_contain_text("search model loading")
        hub.may_answer.set()
        expect_part(page, "search model", "ready", "1 chunks")
        expect(page.get_by_role("status")).not_to_contain_text("model")

        workers = psutil.Process(client.request("caretd/status")["pid"]).children()
        (embedder,) = (each for each in workers if "embedding" in each.cmdline())
        embedder.suspend()
        try:
            (client.root / "bank.py").write_text("def count(money): ...\n")
            expect_part(page, "search model", "embedding", "the rest are found by words")
            expect(page.get_by_role("status")).to_contain_text("still embedding")
        finally:
            embedder.resume()
        expect_part(page, "search model", "ready", "2 chunks")
        client.request("caretd/search", {"query": "automobile"})
        page.get_by_role("link", name="Requests").click()
        expect(page.locator("#trace .item").first).to_contain_text("garage.py")


def test_a_search_model_that_fails_is_seen_in_every_view(page, open_page, tmp_path, monkeypatch):
    with running_hub(tmp_path) as hub:
        await_first_download(hub, monkeypatch)
        (hub.folder / "model.safetensors").unlink()
        hub.may_answer.set()
        open_page("Index")
        expect_part(page, "search model", "failed", "found by words and names")
        page.get_by_role("link", name="Requests").click()
        expect(page.get_by_role("status")).to_contain_text("search model failed")


def test_the_helper_is_ready_works_and_is_degraded(page, open_page, project, monkeypatch):
    def talk(session):
        for number in range(5):
            turn = {"sessionId": session, "role": "user", "text": f"We decided to keep table_{number}."}
            client.request("caretd/memory/addTurn", turn)

    with HelperServer() as helper:
        own = project({"caretd.toml": f'[helper]\nurl = "{helper.url}"\nmodel = "small"\n'}, "own")
        monkeypatch.setenv("CARETD_CONFIG_DIR", str(own))
        client = open_page("Index")
        expect_part(page, "summary helper", "ready", f"small at {helper.url}")
        helper.body = completion(SUMMARY)
        helper.may_answer.clear()
        talk("good")
        expect_part(page, "summary helper", "working", "masked turns go to")
        helper.may_answer.set()
        expect_part(page, "summary helper", "ready", "masked turns go to")
        helper.status = 400
        talk("bad")
        expect_part(page, "summary helper", "degraded", "the extracted summary stands")
    page.get_by_role("link", name="Memory", exact=True).click()
    page.get_by_role("link", name="good").click()
    expect(page.locator("#memory")).to_contain_text(SUMMARY)


def test_a_stopped_daemon_marks_the_page_as_old_and_the_next_one_still_shows_old_results(page, open_page):
    client = open_page("Requests")
    client.request("caretd/outline", {"textDocument": {"uri": client.uri("garage.py")}})
    client.request("caretd/context", {"query": "park"})
    expect(page.locator("#trace .spent")).to_be_visible()
    caretd("stop", cwd=client.root)
    expect(page.get_by_role("alert")).to_contain_text("no longer updated")
    expect(page.locator("#requests")).to_have_css("opacity", "0.5")
    page.locator(".request", has_text="outline").click()

    caretd("status", cwd=client.root)
    expect(page.locator("#requests")).to_have_css("opacity", "1")
    expect(page.locator("#trace").get_by_role("row", name="garage.py:1")).to_contain_text("function")
    expect(page.locator("#trace")).not_to_contain_text("{")
