import asyncio
import time

import pytest

from caretd.session import precedence as precedence_module
from caretd.session.precedence import Precedence
from caretd_index.workers import pacing
from tests.support.live import modules


async def request(precedence, log, name, steps, **kind):
    with precedence.turn(**kind):
        for _ in range(steps):
            await pacing.step_aside()
            log.append(name)
            await asyncio.sleep(0)


async def test_a_deadline_ends_urgent_work(monkeypatch):
    monkeypatch.setattr(precedence_module, "_URGENT_SECONDS", 120)

    async def work():
        async with pacing.stopping_at(time.monotonic()):
            for _ in range(10):
                await pacing.step_aside()

    with Precedence().turn(is_urgent=True), pytest.raises(TimeoutError):
        await work()


async def test_no_slice_runs_while_a_keystroke_is_answered(monkeypatch):
    monkeypatch.setattr(precedence_module, "_SLICE_SECONDS", 0)
    monkeypatch.setattr(precedence_module, "_MAX_PATIENCE_SECONDS", 120)
    monkeypatch.setattr(precedence_module, "_URGENT_SECONDS", 120)
    precedence, log = Precedence(), []
    slow = [asyncio.create_task(request(precedence, log, name, 3)) for name in "ab"]
    while not log:
        await asyncio.sleep(0)
    await request(precedence, log, "K", 100, is_urgent=True)
    await asyncio.gather(*slow)
    assert "".join(log) == "a" + "K" * 100 + "babab"


async def test_a_keystroke_that_hangs_holds_nobody():
    precedence, log = Precedence(), []
    with precedence.turn(is_urgent=True):
        async with asyncio.timeout(120):
            await request(precedence, log, "slow", 1)
    assert log == ["slow"]


async def test_a_request_that_runs_long_loses_its_urgency(monkeypatch):
    monkeypatch.setattr(precedence_module, "_URGENT_SECONDS", 0)
    monkeypatch.setattr(precedence_module, "_MAX_PATIENCE_SECONDS", 600)
    precedence, log = Precedence(), []
    with precedence.turn(is_urgent=True) as step_aside:
        async with asyncio.timeout(120):
            await step_aside()
            await request(precedence, log, "other", 1)
    assert log == ["other"]


def test_a_keystroke_overtakes_maps_that_were_asked_for_first(project, connect):
    client = connect(project(modules(300)))
    client.context("pkg0/unit0.py", (1, 0))
    maps = [client.begin("caretd/repoMap", {"budget": 20_000}) for _ in range(6)]
    client.context("pkg0/unit0.py", (1, 0))
    assert client.notifications == []
    assert {client.receive()["id"] for _ in maps} == set(maps)
