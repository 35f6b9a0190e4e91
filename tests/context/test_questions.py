"""The context for a question or an edit: what it is about, and what its task needs."""

import pytest

from caretd.answers.ranges import Point, Range
from tests.support.contexts import context_at, text_from

SHOP = """
    #- app.py
    from money import Price, convert
    from base import Handler

    class Checkout(Handler):
        def __init__(self, store_name):
            self.store_name = store_name

        def unrelated(self):
            return "far from the question"

        def ‸total(self, price: Price):
            amount = convert(price)
            return self.rounded(amount)

        def rounded(self, amount):
            return round(amount, 2)
    #- base.py
    class Handler:
        def total(self, price): ...
    #- money.py
    class Price:
        def __init__(self, cents): ...

    def convert(price):
        rate = 2
        if price is None:
            raise LookupError("no price")
        return price * rate
    #- views.py
    from app import Checkout

    def show(checkout: Checkout):
        try:
            return checkout.total(None)
        except LookupError:
            return 0
    #- noise.py
    def handle_better(errors):
        '''Explain why this function is slow, and write a test.'''
    #- network.py
    RETRY_LIMIT = 5
    #- tests/conftest.py
    import pytest

    @pytest.fixture
    def checkout():
        return make_checkout()
    #- tests/test_app.py
    from app import Checkout

    def test_rounding(checkout: Checkout):
        assert checkout.rounded(1.234) == 1.23
"""


def everything(packed):
    return "\n".join(item.text for item in packed.items)


@pytest.mark.parametrize(
    "query", ["explain this function", "handle errors better here", "why so slow?", "这段代码是干什么的", "simplify"]
)
def test_a_question_about_the_cursor_gets_that_code_and_what_it_touches(query):
    packed = context_at(SHOP, query=query, budget=4000)
    assert "amount = convert(price)\n        return self.rounded(amount)" in text_from(packed, "cursor")
    for wanted in ("def convert(price)", "def rounded(self, amount)", "class Price", "def total(self, price): ..."):
        assert wanted in text_from(packed, "definition")
    assert "checkout.total(None)" in text_from(packed, "caller")
    assert text_from(packed, "search") == ""
    assert "far from the question" not in everything(packed)


@pytest.mark.parametrize("query", ["where is the retry limit?", "make this respect the retry limit", "retry limit"])
def test_what_a_question_names_is_found_though_there_is_a_cursor(query):
    assert "RETRY_LIMIT = 5" in text_from(context_at(SHOP, query=query), "search")


def test_a_question_about_something_else_gets_nothing_that_the_cursor_calls():
    assert text_from(context_at(SHOP, query="where is the retry limit?"), "definition") == ""


def test_a_remark_that_may_be_about_either_gets_both():
    packed = context_at(SHOP, query="add a retry limit")
    assert "def convert(price)" in text_from(packed, "definition")
    assert "RETRY_LIMIT" in text_from(packed, "search")


def test_a_selection_is_the_subject():
    packed = context_at(SHOP, query="what for?", selection=Range(Point(11, 8), Point(11, 31)))
    assert "def convert" in text_from(packed, "definition")
    assert "def rounded" not in text_from(packed, "definition")


def test_error_handling_gets_what_callees_raise_and_who_catches():
    packed = context_at(SHOP, query="handle errors better here")
    assert 'raise LookupError("no price")' in text_from(packed, "definition")
    assert "except LookupError" in text_from(packed, "caller")


def test_a_test_gets_the_nearest_one_with_its_fixtures_and_the_constructors():
    packed = context_at(SHOP, query="write a test for this")
    for wanted in ("assert checkout.rounded(1.234)", "return make_checkout()"):
        assert wanted in text_from(packed, "caller")
    for wanted in ("def __init__(self, store_name)", "def __init__(self, cents)"):
        assert wanted in text_from(packed, "definition")


def test_a_titled_test_comes_with_its_suites_hooks():
    fixture = """
        #- pad.ts
        export function ‸pad(text: string) { return text; }
        #- pad.test.ts
        import { pad } from './pad';
        describe('other', () => {
          beforeEach(() => { elsewhere(); });
        });
        describe('pad', () => {
          beforeEach(() => {
            reset();
          });
          it('pads', () => {
            expect(pad('a')).toBe('a');
          });
        });
    """
    shown = text_from(context_at(fixture, query="add a test for this"), "caller")
    assert all(each in shown for each in ("describe('pad'", "reset();", "it('pads'", "import { pad }"))
    assert "elsewhere" not in shown


def test_who_calls_this_gets_the_callers():
    assert "checkout.total(None)" in text_from(context_at(SHOP, query="who calls this?"), "caller")


POOLS = """
    #- app.py
    def ‸serve(request):
        return request.body
    #- pool.py
    def sweep(pool):
        for connection in pool.connections:
            if connection.is_idle:
                connection.close()
        first = 1
        second = 2
        third = 3
        return "the end of sweep"
    #- clock.py
    def wait(seconds):
        timeout = seconds
        first = 1
        second = 2
        third = 3
        return "the end of wait"
"""


def test_a_short_remark_gets_no_code_that_only_has_its_word():
    assert text_from(context_at(POOLS, query="add a timeout"), "search") == ""


def test_a_description_gets_the_code_that_has_its_words_together_whole():
    shown = text_from(context_at(POOLS, query="close idle connections after a timeout"), "search")
    assert "the end of sweep" in shown
    assert "timeout = seconds" in shown
    assert "the end of wait" not in shown
