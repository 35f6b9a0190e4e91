import pytest
from hypothesis import given
from hypothesis import strategies as st

from caretd_index.search.logs import GAP, condensing, without_decoration
from caretd_index.search.query import Zone, read_query
from caretd_index.workers.pacing import at_once
from tests.search.asking import answer
from tests.support.workspaces import snapshot_of

FAILURES = {
    "pytest": ["____ test_total ____", "E   AssertionError: assert 3 == 4", "shop/cart.py:2: AssertionError"],
    "go": ["    cart_test.go:14: got 3, want 4", "--- FAIL: TestTotal (0.00s)"],
    "jest": ["  ● Cart › totals", "    Expected: 4", "      at total (src/cart.js:2:9)"],
    "cargo": ["thread 'total' panicked at src/cart.rs:2:5:", "assertion `left == right` failed"],
    "maven": ["[ERROR] CartTest.total:14 expected: <4> but was: <3>", "\tat shop.Cart.total(Cart.java:2)"],
}


def passing(start, count):
    return [f"tests/test_ship.py::test_error_{number} PASSED [ 10%]" for number in range(start, start + count)]


def from_ci(lines):
    return "".join(f"2031-05-04T10:11:{at % 60:02}.1234567Z \x1b[31m{line}\x1b[0m\r\n" for at, line in enumerate(lines))


@pytest.mark.parametrize("failure", FAILURES.values(), ids=FAILURES)
def test_a_failure_in_the_middle_of_a_long_log_is_kept_without_its_decoration(failure):
    text, is_log = at_once(condensing(from_ci([*passing(0, 2000), *failure, *passing(2000, 2000)]), 1000))
    assert is_log
    assert text.splitlines() == [GAP, *failure, GAP]


def test_repeats_do_not_crowd_out_a_later_failure():
    noise = [f"ERROR: connection {number} refused" for number in range(3000)]
    text, _ = at_once(condensing("\n".join([*noise, *FAILURES["go"], *noise]), 1000))
    assert "--- FAIL: TestTotal" in text
    assert text.count("refused") == 3


@given(
    st.lists(st.sampled_from([*FAILURES["pytest"], "x" * 900, "\x1b[", "\r", "10:11:12 "]) | st.text(), max_size=40),
    st.integers(10, 600),
)
def test_what_is_kept_fits(lines, most):
    assert len(at_once(condensing("\n".join(lines), most)).text) <= most


def test_text_that_is_no_log_keeps_its_times_and_brackets():
    text = "The job at 10:11:12 fails\nwith items[0] and [1]\n"
    assert without_decoration(text) == text
    assert not read_query(text).is_log


@pytest.mark.parametrize("end", ["", "  "])
def test_a_logs_failures_stand_for_its_title(end):
    query = read_query(from_ci([line + end for line in [*passing(0, 3), *FAILURES["pytest"]]]))
    assert "test_total" in query.written_in(Zone.TITLE)
    assert "test_ship" not in query.written_in(*Zone)


@pytest.mark.parametrize("method", ["caretd/search", "caretd/context"])
def test_a_server_takes_a_long_log_and_says_that_it_condensed_it(project, connect, method):
    files = {
        "shop/cart.py": "def total(items):\n    assert len(items) == 4\n",
        "tests/test_ship.py": "def ship(): ...\n",
    }
    log = from_ci([*passing(0, 2000), *FAILURES["pytest"], *passing(2000, 2000)])
    result = connect(project(files)).request(method, {"query": log, "budget": 500})
    assert "assert len(items) == 4" in result["text"]
    assert f"condensed from {len(log):,}" in result["warnings"][0]


@pytest.mark.parametrize(("format", "header"), [("numbered", "cart.py:64\n"), ("located", "cart.py:64 (lines 63-64)")])
async def test_a_hits_header_names_the_matching_line(format, header):
    methods = "".join(f"    def step_{number}(self):\n        return {number}\n\n" for number in range(20))
    snapshot = snapshot_of({"cart.py": f"class Cart:\n{methods}    def pay(self):\n        a = 1\n        refund(a)\n"})
    assert header in (await answer(snapshot, '"refund(a)"', format=format)).text
