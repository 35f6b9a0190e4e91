"""Long work on the event loop pauses often, so that a keystroke need not wait for its end."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Generator, Iterable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import TypeVar

Result = TypeVar("Result")
StepAside = Callable[[], Awaitable[None]]
Sliced = Generator[None, None, Result]  # work that yields wherever it may pause

_SLICE_SECONDS = 0.002

current_step_aside: ContextVar[StepAside | None] = ContextVar("step_aside", default=None)  # the running request's


async def step_aside() -> None:
    """The one place where long work pauses. A request's scheduler decides; other work gives the loop a turn."""
    step = current_step_aside.get()
    await (step() if step else asyncio.sleep(0))


async def with_pauses(work: Sliced[Result]) -> Result:
    """A snapshot stays as it is meanwhile."""
    pause_at = time.perf_counter() + _SLICE_SECONDS
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: Result = end.value
            return result
        if time.perf_counter() > pause_at:
            await step_aside()
            pause_at = time.perf_counter() + _SLICE_SECONDS


async def finish(steps: Iterable[Result | None]) -> list[Result]:
    """`with_pauses` for work that yields its results. It gives all besides None."""

    def collect() -> Sliced[list[Result]]:
        results = []
        for result in steps:
            if result is not None:
                results.append(result)
            yield
        return results

    return await with_pauses(collect())


def at_once(work: Sliced[Result]) -> Result:
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: Result = end.value
            return result


@asynccontextmanager
async def stopping_at(deadline: float | None) -> AsyncIterator[None]:
    """Raises `TimeoutError` then. Urgent work does not pause by itself, so it is made to once it is late."""
    if deadline is None:
        yield
        return
    pause = current_step_aside.get()

    async def pause_if_late() -> None:
        await (pause() if pause and time.monotonic() < deadline else asyncio.sleep(0))

    outer = current_step_aside.set(pause_if_late)
    try:
        async with asyncio.timeout(deadline - time.monotonic()):
            yield
    finally:
        current_step_aside.reset(outer)
