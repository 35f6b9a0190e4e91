"""The steps that add caretd's hooks to one host's file, or take them out. The user's own stay as they are."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from caretd.places import state_home
from caretd.setup import jsonc
from caretd.setup.hook_files import HookFile
from caretd.setup.steps import Rewrite, SetupError, Step, settings_in, text_of

_HOOKS, _VERSION = "hooks", "version"
_PLUGIN_MARK = "// Written by `caretd setup`"


def steps_to_add(hooks: HookFile) -> list[Step]:
    old = text_of(hooks.file)
    if hooks.text:
        if old and not old.startswith(_PLUGIN_MARK):
            raise SetupError(f"{hooks.file} is left alone: caretd did not write it")
        return [] if old == hooks.text else [Rewrite(hooks.file, old, hooks.text)]
    settings, present = settings_in(hooks.file), _lists_in(hooks)
    new = jsonc.with_member(old, [_VERSION], 1) if hooks.is_versioned and not settings else old
    for event, entry in hooks.entries.items():
        ours = {at: each for at, each in enumerate(present.get(event, ())) if _runs_caretd(each, hooks.host)}
        if not ours:
            # Last, since Codex knows the hooks that the user has trusted by their places.
            new = jsonc.with_last_item(new, [_HOOKS, event], entry)
        elif entry not in ours.values() and not _is_shared(ours[at := min(ours)], hooks.host):
            new = jsonc.with_item_replaced(new, [_HOOKS, event], at, entry)
    if new == old:
        return []
    empty = {} if is_installed(hooks) else _empty_parts(hooks, old)
    note = _note_file(hooks)
    return [Rewrite(hooks.file, old, new), *([Rewrite(note, text_of(note), json.dumps(empty) + "\n")] if empty else [])]


def steps_to_remove(hooks: HookFile) -> list[Step]:
    old = new = text_of(hooks.file)
    own_folder = hooks.file.parents[2] if hooks.host == "copilot" else hooks.file.parents[1]
    if hooks.text:
        return [Rewrite(hooks.file, old, "", own_folder)] if old.startswith(_PLUGIN_MARK) else []
    if "caretd" not in old:
        return []
    note = _note_file(hooks)
    empty = {tuple(filter(None, path.split("."))): text for path, text in settings_in(note).items()}
    for event, entries in _lists_in(hooks).items():
        for at, entry in reversed(list(enumerate(entries))):
            if _is_shared(entry, hooks.host):
                raise SetupError(f"{hooks.file} has a hook of yours in caretd's {event} entry; remove caretd's by hand")
            if _runs_caretd(entry, hooks.host):
                new = jsonc.without_item(new, [_HOOKS, event], at, empty)
    if new == old:
        return []
    if hooks.is_versioned and (_VERSION,) not in empty and jsonc.keys_of(new) == [_VERSION]:
        new = jsonc.without_member(new, [_VERSION], empty)
    rewrite = Rewrite(hooks.file, old, new, own_folder if hooks.host == "copilot" else None)
    return [rewrite, *([Rewrite(note, text_of(note), "")] if empty else [])]


def is_installed(hooks: HookFile) -> bool:
    with suppress(SetupError, OSError):
        if hooks.text:
            return text_of(hooks.file).startswith(_PLUGIN_MARK)
        return any(_runs_caretd(entry, hooks.host) for entries in _lists_in(hooks).values() for entry in entries)
    return False


def _lists_in(hooks: HookFile) -> dict[str, list[Any]]:
    """By event. Gemini also keeps settings there."""
    table = settings_in(hooks.file).get(_HOOKS, {})
    if not isinstance(table, dict) or not all(isinstance(table.get(event, []), list) for event in hooks.entries):
        raise SetupError(f"{hooks.file} is left alone: `{_HOOKS}` is not a table of lists")
    return {event: entries for event, entries in table.items() if isinstance(entries, list)}


def _whose(entry: Any, host: str) -> set[bool]:
    """For each command of an entry, whether it is ours."""
    inner = entry.get(_HOOKS, [entry]) if isinstance(entry, dict) else []
    commands = [each.get("command") for each in inner if isinstance(each, dict)] if isinstance(inner, list) else []
    return {re.search(rf"\bcaretd['\"]? hook {host}\b", str(command)) is not None for command in commands}


def _runs_caretd(entry: Any, host: str) -> bool:
    return True in _whose(entry, host)


def _is_shared(entry: Any, host: str) -> bool:
    return len(_whose(entry, host)) > 1


def _empty_parts(hooks: HookFile, text: str) -> dict[str, str]:
    """What the file has with nothing in it. Removal could not tell that from what set-up has made."""
    paths = [(), (_HOOKS,), *((_HOOKS, event) for event in hooks.entries)]
    empty = {".".join(path): found for path in paths if (found := jsonc.empty_at(text, path))}
    return empty | ({_VERSION: ""} if jsonc.keys_of(text) == [_VERSION] else {})


def _note_file(hooks: HookFile) -> Path:
    return state_home() / "hooks" / f"{hooks.host}-empty-parts.json"
