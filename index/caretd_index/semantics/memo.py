"""Remembers answers that may depend on one another in cycles, so that the order of asking changes none."""

from __future__ import annotations

import sys
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from caretd_index.indexing.dependencies import Dependencies, Query

Answer = TypeVar("Answer")

_MAX_DEPTH = 40  # questions under way at once


class Reads(set["str | Query | _Frame"]):
    """The keys and queries that an answer has read itself, and the answers that it has built on."""

    __slots__ = ()

    def dependencies(self) -> Dependencies:
        reached, pending = set(self), [each for each in self if type(each) is _Frame]
        for frame in pending:
            new = frame.reads - reached
            reached |= new
            pending += [each for each in new if type(each) is _Frame]
        keys = (sys.intern(each) for each in reached if type(each) is str)  # many values then share each string
        return Dependencies(tuple(keys), tuple(each for each in reached if type(each) is Query))


class _Frame:
    """A question under way."""

    __slots__ = ("assumed", "cycle", "height", "is_open", "reads")

    def __init__(self) -> None:
        self.assumed: frozenset[_Frame] = frozenset()  # the open questions whose answers it had to do without
        self.cycle: frozenset[Hashable] = frozenset()  # the questions that had to do without its answer
        self.height = 0
        self.is_open = True
        self.reads = Reads()


class Memo:
    """An answer is reused only where working it out afresh would give the same."""

    def __init__(self) -> None:
        self._answers: dict[Hashable, tuple[Any, _Frame]] = {}
        self._open: dict[Hashable, _Frame] = {}
        self._stack: list[_Frame] = []
        self.reads = Reads()  # of the innermost question

    @contextmanager
    def tracking(self) -> Iterator[Reads]:
        outer, self.reads = self.reads, Reads()
        try:
            yield self.reads
        finally:
            self.reads = outer

    def get(self, key: Hashable, work_out: Callable[[], Answer], circular: Answer, too_deep: Answer) -> Answer:
        stack = self._stack
        if (entry := self._answers.get(key)) and self._still_applies(entry[1]):
            answer: Answer = entry[0]
            self.reads.add(entry[1])
            if stack:
                self._inherit(key, entry[1])
            return answer
        if key in self._open or len(stack) >= _MAX_DEPTH:
            is_circular = key in self._open
            stack[-1].assumed |= {self._open[key] if is_circular else stack[0]}
            stack[-1].height = max(stack[-1].height, not is_circular)
            return circular if is_circular else too_deep
        frame = self._open[key] = _Frame()
        stack.append(frame)
        outer, self.reads = self.reads, frame.reads
        try:
            answer = work_out()
        finally:
            stack.pop()
            outer.add(frame)
            self.reads = outer
            del self._open[key]
            frame.is_open = False
        if frame.assumed:
            frame.assumed -= {frame}
        self._answers[key] = answer, frame
        if stack:
            self._inherit(key, frame)
        return answer

    def plain(self, key: Hashable, work_out: Callable[[], Answer]) -> Answer:
        """For a question that no other answer of its kind depends on."""
        if (entry := self._answers.get(key)) is None:
            frame = _Frame()
            outer, self.reads = self.reads, frame.reads
            try:
                entry = self._answers[key] = work_out(), frame
            finally:
                self.reads = outer
        self.reads.add(entry[1])
        answer: Answer = entry[0]
        return answer

    def _still_applies(self, frame: _Frame) -> bool:
        if frame.assumed:
            return all(other.is_open for other in frame.assumed)
        fits = len(self._stack) + frame.height < _MAX_DEPTH or not self._stack
        return fits and (not frame.cycle or frame.cycle.isdisjoint(self._open))

    def _inherit(self, key: Hashable, frame: _Frame) -> None:
        asker = self._stack[-1]
        if frame.height >= asker.height:
            asker.height = frame.height + 1
        if frame.assumed:
            asker.assumed |= frame.assumed
            asker.cycle |= frame.cycle | {key}
