import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caretd.memory import limits
from caretd.memory.errors import RefusedError
from caretd.memory.history.entities import entities_in
from caretd.memory.history.summary import summary_of
from caretd.memory.history.trimming import trimmed
from caretd_index.text.tokens import count_tokens


def say(sessions, *texts):
    """The user and the assistant take turns."""
    for number, text in enumerate(texts):
        sessions.add_turn("s", "assistant" if number % 2 else "user", text)
    return sessions.read("s")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("see Store.fetch, parseURL() and MAX_SIZE.", dict.fromkeys(["Store.fetch", "parseURL", "MAX_SIZE"], "symbol")),
        ("call `flush` or close() with --dry-run", dict.fromkeys(["flush", "close", "--dry-run"], "symbol")),
        ("in src/a.py:12, `b.toml` and /api/v2.", dict.fromkeys(["src/a.py:12", "b.toml", "/api/v2"], "path")),
        ("KeyError, ENOENT and TS2322", dict.fromkeys(["KeyError", "ENOENT", "TS2322"], "error")),
        ("PAY-12 and #34 since 9fceb02", dict.fromkeys(["PAY-12", "#34", "9fceb02"], "ticket")),
        ("30 s, 1.2.3, 5,000 or 80%", dict.fromkeys(["30 s", "1.2.3", "5,000", "80%"], "number")),
        ("by 2024-03-11, June 18 or 3月5日", dict.fromkeys(["2024-03-11", "June 18", "3月5日"], "date")),
        ("把load_config改到app/conf.py，超时30秒", {"load_config": "symbol", "app/conf.py": "path", "30秒": "number"}),
        ("Plain words, e.g. read and/or write the file(s).", {}),
    ],
)
def test_entities(text, expected):
    assert entities_in(text) == expected


def test_pasted_code_gives_the_names_it_declares_and_few_others(sessions):
    body = "".join(f"    local_{number} = 1\n" for number in range(50))
    session = say(sessions, f"Compare with old_parser:\n```python\ndef parse(text):\n{body}```")
    assert [entity.text for entity in session.entities if entity.role == "user"] == ["old_parser", "parse"]
    assert len(session.entities) < 10


def test_the_summary_quotes_older_turns_with_open_questions_first(sessions):
    session = say(
        sessions,
        "I prefer small commits. The limit is 40 requests. We decided to use Redis. Do exports need a limit?",
        "I'm not sure, let me check.",
        "The latest turn is not summarised.",
    )
    assert summary_of(session, 1).splitlines() == [
        "Open question: Do exports need a limit?",
        "Decision: We decided to use Redis.",
        "Fact: The limit is 40 requests.",
        "Preference: I prefer small commits.",
    ]


@pytest.mark.parametrize(
    ("turns", "is_open"),
    [
        (["Is the cache shared?", "Yes, between all workers."], False),
        (["Which port does the worker use?", "The worker listens on port 8125."], False),
        (["Can you rename the cache?", "Done."], False),
        (["Is the cache shared?", "I renamed the module."], True),
        (["Is the cache shared?", "OK, I renamed the module."], True),
        (["Is the cache shared?", "Noted."], True),
        (["Is the cache shared?", "Whether the cache is shared is unclear."], True),
        (["Open question: is the cache shared?", "A shared cache would be faster."], True),
        (["Open question: is the cache shared?", "Fine by me.", "We decided that the cache is shared."], False),
        (["缓存是共享的吗？", "是的，所有进程共用。"], False),
        (["缓存要不要共享？", "这个回头再定。"], True),
        (["缓存要不要共享？", "这个回头再定。", "我们决定共享缓存。"], False),
    ],
)
def test_a_question_stays_open_until_it_is_answered(sessions, turns, is_open):
    assert (turns[0] in summary_of(say(sessions, *turns), 0)) == is_open


def test_entities_and_open_questions_outlive_the_summary_and_the_turns(sessions, monkeypatch):
    monkeypatch.setattr("caretd.memory.history.turns.MAX_TURNS", 20)
    decisions = (f"We decided that option_{number} gets the value {number * 7}." for number in range(60))
    session = say(sessions, "The bug is in parse_header. TBD: who reviews the patch?", *decisions)
    summary = summary_of(session, 5)
    assert count_tokens(summary) <= limits.SUMMARY_TOKENS
    assert "who reviews the patch?" in summary
    assert "parse_header" not in summary
    assert session.entities[0].text == "parse_header"
    assert [turn.number for turn in session.turns] == list(range(42, 62))


def test_a_clients_summary_stands_for_the_turns_up_to_it(sessions):
    sessions.add_turn("s", "user", "We decided to use Redis.", summary="Chose a cache.")
    assert summary_of(say(sessions, "We agreed on Friday."), 0) == "Chose a cache.\nDecision: We agreed on Friday."
    sessions.add_turn("s", "user", "", summary="")
    assert summary_of(sessions.read("s"), 0).startswith("Decision: We decided to use Redis.")


def test_filler_is_dropped_unless_it_answers_a_question(sessions):
    session = say(sessions, "Thanks a lot!", "好的，收到。", "👍", "Shall I delete the table?", "ok", "Great.", "no")
    assert [turn.text for turn in session.turns] == ["Shall I delete the table?", "ok", "no"]
    assert session.head.version == 7


def test_a_huge_paste_keeps_its_ends_and_its_errors_in_whole_paragraphs(sessions):
    paragraphs = [f"step {number} went well\nand took no time" for number in range(5000)]
    paragraphs[2500] = "DiskError: no space"
    receipt = sessions.add_turn("s", "user", "\n\n".join(["Look at this log.", *paragraphs, "What went wrong?"]))
    (turn,) = sessions.read("s").turns
    first, *middle, last = turn.text.split("\n\n")
    assert (first, last) == ("Look at this log.", "What went wrong?")
    assert "DiskError: no space" in middle
    assert all(part in paragraphs or part.endswith("paragraphs left out]") for part in middle)
    assert "trimmed" in receipt.note


def test_a_turn_past_the_limit_is_refused(sessions):
    with pytest.raises(RefusedError, match="text: may have at most 1,000,000"):
        sessions.add_turn("s", "user", "x" * (limits.MAX_TURN_LENGTH + 1))


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(
    st.lists(st.tuples(st.sampled_from(["a", "Error ", "字", "\n", "\n\n", "\r\n"]), st.integers(1, 400)), max_size=25),
    st.integers(200, 2000),
)
def test_trimming_never_exceeds_its_limit(runs, longest):
    text = "".join(piece * count for piece, count in runs)
    assert len(trimmed(text, longest)) <= longest
    assert len(text) > longest or trimmed(text, longest) == text


@pytest.mark.parametrize(
    "texts",
    [
        [
            "The webhook handler charges customers twice on a retry.",
            "Record each webhook event before charging.",
            "Make the handler skip events that were recorded.",
            "It skips them now.",
            "Our login page flashes white before the dark theme loads.",
            "Set the theme before the first paint.",
            "Does the webhook handler log skipped events?",
        ],
        [
            "库存扣减在并发下会超卖。",
            "改成带条件的更新语句。",
            "库存扣减失败时返回错误。",
            "改好了。",
            "登录页面切换深色主题时会闪白屏。",
            "首次绘制前设置主题。",
            "库存扣减失败有日志吗？",
        ],
    ],
)
def test_a_topic_changes_and_comes_back(sessions, texts):
    assert [turn.topic for turn in say(sessions, *texts).turns] == [0, 0, 0, 0, 1, 1, 0]
