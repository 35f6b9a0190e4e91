"""How much each event of an agent's host may add."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta, Struct

MAX_HOOK_BUDGET = 2000  # hosts move a longer text to a file


class HookRule(Struct, frozen=True, forbid_unknown_fields=True):
    """One event's budget in tokens, of which 0 turns it off, and the least score of what it adds."""

    budget: Annotated[int, Meta(ge=0, le=MAX_HOOK_BUDGET)] = 300
    threshold: Annotated[float, Meta(ge=0, le=1)] = 0.5


class HookRules(Struct, frozen=True, forbid_unknown_fields=True):
    """The rule for each event."""

    prompt: HookRule = HookRule(800)
    edit: HookRule = HookRule(300)
    search: HookRule = HookRule(300)
    failure: HookRule = HookRule(500)
    start: HookRule = HookRule(300)
    compaction: HookRule = HookRule(600)
