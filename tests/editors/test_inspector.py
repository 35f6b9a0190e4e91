"""The inspector's page in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from caretd.daemon.client import Client, RequestError, place_params
from tests.support.inspector import running_inspector
from tests.support.shop import TAX, write_shop

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    root = write_shop(tmp_path_factory.mktemp("shop"))
    (root / "tax.py").write_text(TAX.replace("The share", MARKUP))
    (root / "logo.py").write_bytes(b"\0\1\2")
    (root / ".env").write_text("KEY=value\n")
    with Client(root) as client:
        client.wait_until_ready()
        yield client


@pytest.fixture(scope="module")
def url(daemon):
    with running_inspector(daemon.root) as url:
        yield url


@pytest.fixture
def inspector(page, url, tmp_path):
    """The open page, which must raise no error, ask no other site and make no element out of code."""
    errors, asked = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: asked.append(request.url))
    page.goto(url)
    expect(page.get_by_role("status")).to_contain_text("3 files")
    yield page
    page.screenshot(path=tmp_path / "page.png")
    assert not errors
    assert all(address.startswith(url.partition("#")[0]) for address in asked)
    assert page.locator("main img").count() == 0


def ask(daemon, **more):
    return daemon.request("caretd/context", place_params(daemon.root, "bill.py", 5, 34) | more)


def test_a_new_request_appears_with_its_budget_items_and_exact_text(inspector, daemon):
    result = ask(daemon, budget=500)
    trace = inspector.locator("#trace")
    expect(trace).to_contain_text(result["requestId"])
    expect(trace.get_by_role("heading", level=2)).to_have_text("bill.py:5:34")
    expect(trace.locator(".spent")).to_contain_text(f"{result['tokens']} of 500 tokens")
    expect(trace.locator(".bar [data-source=definition]")).to_be_visible()
    expect(trace.locator(".stages")).to_contain_text("pack")

    definition = trace.locator("details", has_text="tax.py:1")
    definition.locator("summary").click()
    expect(definition.locator("pre")).to_be_visible()
    expect(definition.locator("pre")).to_contain_text(MARKUP)
    trace.get_by_role("button", name="Exact text").click()
    assert trace.locator("pre.exact").text_content() == result["text"]


def test_a_chosen_request_stays_while_others_arrive(inspector, daemon):
    tight = ask(daemon, budget=30, mode="completion", query=MARKUP)
    inspector.locator(".request", has_text=MARKUP).click()
    ask(daemon, query="a later one")
    inspector.get_by_role("button", name="Show 1 new").click()
    expect(inspector.locator(".request").first).to_contain_text("a later one")
    expect(inspector.locator("#trace")).to_contain_text(tight["requestId"])
    inspector.get_by_role("button", name="Dropped").click()
    expect(inspector.locator("#trace .item")).to_have_count(len(tight["dropped"]))
    expect(inspector.locator("#trace .item").first).to_contain_text("dropped")


def test_two_modes_stand_side_by_side(inspector):
    inspector.get_by_role("link", name="Compare").click()
    inspector.get_by_label("Cursor").fill("bill.py:5:34")
    inspector.get_by_label("Second mode").select_option("none")
    inspector.get_by_role("button", name="Run both").click()
    expect(inspector.locator(".side .mode")).to_have_text(["completion", "none"])
    expect(inspector.locator(".side details", has_text="tax.py:1")).to_contain_text("only here")

    inspector.get_by_label("Cursor").fill("gone.py:1")
    inspector.get_by_role("button", name="Run both").click()
    expect(inspector.locator("#comparison")).to_contain_text("there is no file gone.py")


def test_a_sessions_memory_is_shown(inspector, daemon):
    daemon.request("caretd/memory/set", {"sessionId": "talk", "key": "banner", "value": MARKUP})
    daemon.request("caretd/memory/addTurn", {"sessionId": "talk", "role": "user", "text": "Why is tax_rate 0.2?"})
    inspector.get_by_role("link", name="Memory", exact=True).click()
    inspector.get_by_role("link", name="talk").click()
    expect(inspector.get_by_role("row", name="banner")).to_contain_text(MARKUP)
    expect(inspector.locator("#memory")).to_contain_text("Why is tax_rate 0.2?")


def test_the_index_shows_its_health_and_what_it_skipped(inspector):
    inspector.get_by_role("link", name="Index", exact=True).click()
    expect(inspector.get_by_role("row", name="watcher")).to_contain_text("watching")
    expect(inspector.get_by_role("row", name="logo.py")).to_contain_text("binary")


def test_the_token_leaves_the_address_and_survives_a_reload(inspector):
    assert "token" not in inspector.url
    inspector.reload()
    expect(inspector.get_by_role("status")).to_contain_text("3 files")


def test_without_the_token_the_page_says_what_to_do(page, url):
    page.goto(url.partition("#")[0])
    expect(page.get_by_role("alert")).to_contain_text("Use the address that caretd inspect printed")


def compare(page, place, first="completion", second="edit", budget=""):
    page.get_by_role("link", name="Compare").click()
    page.get_by_label("Cursor").fill(place)
    page.get_by_label("Budget").fill(budget)
    page.get_by_label("First mode").select_option(first)
    page.get_by_label("Second mode").select_option(second)
    page.get_by_role("button", name="Run both").click()


def test_modes_are_compared_by_lines(inspector, daemon):
    trial = place_params(daemon.root, "bill.py", 5, 34) | {"trace": False}

    def lines(mode):
        items = daemon.request("caretd/context", trial | {"mode": mode})["items"]
        return {line for item in items for line in item["text"].splitlines() if line.strip(" .")}

    only_editing = lines("edit") - lines("completion")
    assert only_editing
    compare(inspector, "bill.py:5:34")
    expect(inspector.locator(".side")).to_have_count(2)
    marked = inspector.locator(".side").last.locator(".line.only").all_text_contents()
    assert {line.rstrip("\n") for line in marked} == only_editing
    expect(inspector.locator(".side details", has_text="bill.py:5").first).not_to_contain_text("only here")


@pytest.mark.parametrize(
    ("place", "said"),
    [
        ("bill.py:5:400", "past the end of line 5"),
        ("bill.py:" + "9" * 30, "past the end of bill.py"),
        (":5", "needs its file"),
    ],
)
def test_a_position_that_is_not_there_is_refused(inspector, place, said):
    compare(inspector, place)
    expect(inspector.locator("#comparison")).to_contain_text(said)


def test_the_address_keeps_each_choice_and_back_returns_to_it(inspector, daemon):
    chosen = ask(daemon, query="the chosen one")
    ask(daemon, query="the latest")
    inspector.locator(".request", has_text="the chosen one").click()
    expect(inspector.locator("#trace")).to_contain_text(chosen["requestId"])
    inspector.get_by_role("button", name="Exact text").click()
    inspector.reload()
    assert inspector.locator("pre.exact").text_content() == chosen["text"]

    compare(inspector, "tax.py:3", second="none")
    expect(inspector.locator(".side")).to_have_count(2)
    inspector.reload()
    expect(inspector.locator(".side .mode")).to_have_text(["completion", "none"])
    expect(inspector.get_by_label("Cursor")).to_have_value("tax.py:3")
    inspector.go_back()
    inspector.go_back()
    expect(inspector.locator("#trace").get_by_text(chosen["requestId"])).to_be_visible()


def test_the_list_holds_still_under_the_pointer(inspector, daemon):
    ask(daemon, query="being read")
    row = inspector.locator(".request", has_text="being read")
    row.hover()
    before = row.bounding_box()
    ask(daemon, query="an arrival")
    expect(inspector.get_by_role("button", name="Show 1 new")).to_be_visible()
    assert row.bounding_box() == before
    inspector.get_by_role("heading", level=1).hover()
    expect(inspector.locator(".request").first).to_contain_text("an arrival")


def test_older_requests_can_be_listed(inspector, daemon):
    ask(daemon, query="long ago")
    for _ in range(55):
        ask(daemon, query="since then", mode="none")
    expect(inspector.locator(".request", has_text="since then")).to_have_count(50)
    inspector.get_by_role("button", name="Show older").click()
    expect(inspector.locator(".request", has_text="long ago")).to_be_visible()


@pytest.mark.parametrize(("path", "title"), [("logo.py", "logo.py"), (".env", "A cursor in a secret file")])
def test_a_cursor_in_a_skipped_file_gives_the_cause_and_unless_it_is_secret_the_name(inspector, daemon, path, title):
    (warning,) = daemon.request("caretd/context", place_params(daemon.root, path, 1, 1))["warnings"]
    expect(inspector.locator("#trace h2")).to_have_text(title)
    expect(inspector.locator(".request .name").first).to_have_text(title)
    expect(inspector.locator("#trace .notice")).to_have_text(warning)


def test_all_that_was_dropped_is_counted_and_can_be_listed(inspector, daemon):
    total = ask(daemon, budget=30, droppedLimit=2)["droppedTotal"]
    expect(inspector.locator("#trace .spent")).to_contain_text("of 30 tokens")
    inspector.get_by_role("button", name=f"Dropped {total}").click()
    expect(inspector.locator("#trace")).to_contain_text(f"The best 2 of {total}")
    inspector.get_by_role("button", name="Ask again for all").click()
    expect(inspector.locator("#trace .item")).to_have_count(total)


def test_lookups_and_refusals_have_rows(inspector, daemon):
    daemon.request("caretd/search", {"query": "tax rate of a region"})
    expect(inspector.locator(".request").first).to_contain_text(re.compile("tax rate of a region.*search"))
    expect(inspector.locator("#trace .item").first).to_contain_text("tax.py:")

    uses = daemon.request("caretd/references", {"name": "tax_rate"})
    expect(inspector.locator("#trace .mode")).to_have_text("references")
    assert inspector.locator("pre.exact").text_content() == uses["text"]

    with pytest.raises(RequestError):
        daemon.request("caretd/outline", {"textDocument": {"uri": daemon.uri("gone.py")}})
    expect(inspector.locator("#trace .problem")).to_contain_text("there is no file gone.py")


def test_memory_stays_live_is_exact_and_gives_every_turn(inspector, daemon):
    inspector.get_by_role("link", name="Memory", exact=True).click()
    for number in range(8):
        daemon.request("caretd/memory/addTurn", {"sessionId": "long", "role": "user", "text": f"question {number}"})
    inspector.get_by_role("link", name="long").click()
    expect(inspector.locator("#memory")).to_contain_text("The last 5 of 8")
    inspector.get_by_role("link", name="Show all").click()
    expect(inspector.get_by_role("row", name="question")).to_have_count(8)
    daemon.request("caretd/memory/set", {"sessionId": "long", "key": "order", "value": {"id": 2**53 + 1}})
    expect(inspector.get_by_role("row", name="order")).to_contain_text(str(2**53 + 1))


def test_the_index_stays_live_and_pages_what_it_skipped(page, project):
    root = project({"main.py": "x = 1\n"} | {f"blobs/{number:04}.py": b"\0" for number in range(1100)})
    with running_inspector(root) as url:
        page.goto(url)
        page.get_by_role("link", name="Index", exact=True).click()
        expect(page.locator("#skipped")).to_contain_text("1 to 100 of 1,100")
        page.get_by_role("link", name="Next").click()
        expect(page.get_by_role("row", name="0100.py")).to_be_visible()
        page.get_by_label("Filter").fill("1099")
        expect(page.locator("#skipped tbody tr")).to_have_text([re.compile("1099.py")])
        (root / "also_1099.py").write_bytes(b"\0")
        expect(page.locator("#skipped tbody tr")).to_have_count(2)


@pytest.mark.parametrize(("view", "cell"), [("Memory", "wordy"), ("Index", "binary")])
def test_tables_can_be_read_in_a_narrow_window(inspector, daemon, view, cell):
    daemon.request("caretd/memory/set", {"sessionId": "talk", "key": "a_long_key_" * 8, "value": "wordy " * 40})
    inspector.set_viewport_size({"width": 380, "height": 800})
    inspector.get_by_role("link", name=view, exact=True).click()
    assert inspector.locator("td", has_text=cell).first.bounding_box()["width"] > 300
    assert inspector.locator("main:visible").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_a_cold_start_shows_progress(page, url, daemon):
    held = []
    page.route("**/api/status", lambda route: held.append(route))
    with page.expect_request("**/api/status"):
        page.goto(url)
    expect(page.get_by_text("Waiting for the daemon")).to_be_visible()
    indexing = daemon.request("caretd/status") | {"state": "indexing", "progress": {"done": 300, "total": 1200}}
    held[0].fulfill(json=indexing)
    expect(page.locator("#waiting")).to_contain_text("300 of 1,200 files")


def test_why_something_is_not_there_is_answered_and_survives_a_reload(inspector, daemon):
    expect(inspector.locator("#trace")).to_contain_text(ask(daemon, excludeSources=["similar"])["requestId"])
    inspector.get_by_role("button", name="Why not?").click()
    inspector.get_by_label("Why is this not here?").fill("logo.py")
    inspector.get_by_role("button", name="Explain").click()
    expect(inspector.locator(".verdict")).to_contain_text("Its file is not read: binary")
    inspector.get_by_label("Why is this not here?").fill("report.py:1")
    inspector.get_by_role("button", name="Explain").click()
    expect(inspector.locator(".verdict")).to_contain_text("report.py:1")
    inspector.reload()
    expect(inspector.locator(".verdict")).to_contain_text("never a candidate")
    expect(inspector.locator(".notes")).to_contain_text("The request excludes similar")


def test_a_contexts_parameters_are_shown(inspector, daemon):
    expect(inspector.locator("#trace")).to_contain_text(ask(daemon, budget=321, query=MARKUP)["requestId"])
    inspector.get_by_role("button", name="Parameters").click()
    for name, value in {"budget": "321", "query": MARKUP, "position": "line 5, column 34"}.items():
        expect(inspector.get_by_role("row", name=name).get_by_role("cell").last).to_have_text(value)


def test_another_request_opens_at_its_top(inspector, daemon):
    inspector.set_viewport_size({"width": 1000, "height": 300})
    first, second = (ask(daemon, query=f"the {each} to scroll") for each in ("first", "second"))
    trace = inspector.locator("#trace")
    expect(trace).to_contain_text(second["requestId"])
    assert trace.evaluate("trace => (trace.scrollTop = 100, trace.scrollTop)") == 100
    inspector.locator(".request", has_text="the first to scroll").click()
    expect(trace).to_contain_text(first["requestId"])
    expect(trace).to_have_js_property("scrollTop", 0)


def test_a_session_that_holds_nothing_is_not_listed(inspector, daemon):
    for session in ("kept", "forgotten"):
        daemon.request("caretd/memory/set", {"sessionId": session, "key": "style", "value": "tabs"})
    daemon.request("caretd/memory/addTurn", {"sessionId": "filler", "role": "user", "text": "ok"})
    inspector.get_by_role("link", name="Memory", exact=True).click()
    inspector.get_by_role("link", name="forgotten").click()
    daemon.request("caretd/memory/forget", {"sessionId": "forgotten"})
    expect(inspector.locator("#memory")).to_contain_text("forgotten holds nothing now")
    assert {"kept", "forgotten", "filler"} & set(inspector.locator(".choices a").all_text_contents()) == {"kept"}


def test_a_hooks_event_shows_what_it_added_or_why_nothing(inspector, daemon):
    event = {"host": "claude", "sessionId": "claude:1", "event": "prompt", "expires": 1e12}
    added = daemon.request("caretd/_hook", event | {"text": "explain tax_rate"})
    expect(inspector.locator(".request").first).to_contain_text(re.compile("explain tax_rate.*prompt hook"))
    expect(inspector.locator("#trace .item")).to_contain_text("which the prompt names")
    inspector.get_by_role("button", name="Exact text").click()
    assert inspector.locator("pre.exact").text_content() == added["text"]

    daemon.request("caretd/_hook", event | {"text": "explain tax_rate again"})
    inspector.get_by_role("button", name="Show 1 new").click()
    inspector.locator(".request", has_text="nothing added").click()
    expect(inspector.locator("#trace .mode-line")).to_contain_text("added nothing: the session has been given this")
