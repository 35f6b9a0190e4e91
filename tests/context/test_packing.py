import ast
import os

import pytest

from caretd.answers.candidate import Excerpt, Note, Size
from caretd.answers.pack import pack
from caretd.answers.render import Scene, renderer_for
from caretd.config.modes import Mode, SourceRule
from caretd.config.settings import Config
from caretd_index.text.tokens import count_tokens
from tests.support.contexts import context_at, context_of, text_from
from tests.support.workspaces import snapshot_at_cursor

WIDE = '''
#- lib.py
def ship(
    parcel: "Parcel",
    street: str,
    city: str,
    country: str = "somewhere far away",
) -> None:
    """Send it."""
    label = print_label(
        parcel,
        street,
    )
    hand_over(label)
#- app.py
from lib import ship
ship(‸
'''


def packed_notes(notes, mode, budget):
    return pack(notes, mode, budget, renderer_for("markdown", mode, Config(), Scene()), count_tokens)


def notes(source, score, count):
    return [Note(source, "given", score, (f"{source} note number {number} of several",)) for number in range(count)]


def test_a_definition_steps_down_in_whole_units():
    snapshot, path, position = snapshot_at_cursor(WIDE)
    seen = {}
    for budget in range(140):
        packed = context_of(snapshot, path, position, budget=budget, exclude_sources=frozenset({"cursor", "project"}))
        seen.update({item.detail: item.text for item in packed.items})
    assert list(seen) == ["name", "signature", "full"]
    assert seen["name"] == "def ship("
    assert seen["signature"].endswith(') -> None:\n    """Send it."""')
    assert isinstance(ast.parse(seen["full"]).body[0].body[-1], ast.Expr)


def test_a_share_is_kept_and_an_unused_one_flows_on():
    mode = Mode({"memory": SourceRule(share=0.4), "history": SourceRule(), "tool": SourceRule(share=0.5)})
    packed = packed_notes([*notes("memory", 0.01, 30), *notes("history", 0.9, 30)], mode, 200)
    tokens = {item.source: item.tokens for item in packed.items}
    assert 60 <= tokens["memory"] <= 80
    assert tokens["history"] >= 95


@pytest.mark.parametrize(("strategy", "kept"), [("strict-order", "memory"), ("drop-lowest", "history")])
def test_the_strategy_chooses_between_priority_and_score(strategy, kept):
    mode = Mode({"memory": SourceRule(priority=2), "history": SourceRule(priority=1)}, strategy=strategy)
    packed = packed_notes([*notes("memory", 0.1, 30), *notes("history", 0.9, 30)], mode, 100)
    assert [item.source for item in packed.items] == [kept]
    assert {dropped.cause for dropped in packed.dropped} == {"budget"}


def test_nothing_below_the_threshold_gets_in_whatever_the_room():
    packed = packed_notes(notes("memory", 0.1, 1), Mode({"memory": SourceRule()}, threshold=0.2), 10_000)
    assert packed.text == ""
    assert [dropped.cause for dropped in packed.dropped] == ["threshold"]


def test_no_line_is_shown_twice():
    packed = context_at("""
        #- a.py
        class Mode:
            sources: dict
        #- b.py
        from a import Mode
        def f(mode: Mode):
            mode.sources.clear()
            g(mode, mode.sources, ‸)
    """)
    assert packed.text.count("sources: dict") == packed.text.count("class Mode:") == 1


@pytest.mark.parametrize("budget", [220, 300, 2000])
def test_typing_changes_nothing_ahead_of_the_cursor(budget):
    library = "".join(f"def helper_{n}(first: int, second: str) -> int:\n    return {n}\n" for n in range(30))
    imports = f"from lib import {', '.join(f'helper_{n}' for n in range(8))}\n"
    texts = []
    for length in range(1, len("1234 + 99")):
        typed = "1234 + 99"[:length]
        packed = context_at(f"#- lib.py\n{library}#- app.py\n{imports}def f(x):\n    y = {typed}‸\n", budget=budget)
        assert "helper_" in text_from(packed, "definition")
        texts.append(packed.text)
    assert os.path.commonprefix(texts).endswith("    y = 1")


def test_what_had_no_room_is_listed_with_what_it_needs_and_what_was_left():
    snapshot, path, position = snapshot_at_cursor(WIDE)
    reasons = []
    for budget in range(0, 140, 5):
        packed = context_of(snapshot, path, position, budget=budget)
        for dropped in (each for each in packed.dropped if each.cause == "budget"):
            free = budget - packed.tokens
            assert f"needs {dropped.tokens} tokens" in dropped.reason
            assert (f"the answer leaves {free}" in dropped.reason) == (dropped.tokens > free)
            reasons.append(dropped.reason)
    assert reasons


def test_a_place_that_is_offered_twice_is_dropped_once():
    snapshot, path, _ = snapshot_at_cursor(WIDE)
    sizes = (Size("full", ((0, 1),)),)
    twice = [
        Excerpt("similar", reason, score, snapshot.document(path), sizes) for reason, score in (("a", 0.1), ("b", 0.2))
    ]
    packed = packed_notes([*twice, *notes("memory", 0.1, 2)], Mode(), 3)
    assert ([each.reason.partition(";")[0] for each in packed.dropped], packed.unlisted) == (["b", "given", "given"], 0)
