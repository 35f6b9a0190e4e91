"""The steps that add the server to one host's settings, or take it out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit

from caretd.setup import jsonc
from caretd.setup.hosts import NAME, Host, ServerTable
from caretd.setup.steps import Command, Rewrite, SetupError, Step, settings_in, text_of


def steps_to_add(host: Host) -> list[Step]:
    present = _entries_in(host.merged or [host.table])
    if not present and host.add and (program := host.executable()):
        return [Command((program, *host.add))]
    # An entry is updated in the file, since the hosts' commands would drop what the user has added to it.
    entries = (present or {host.table: {}}) | {table: _entry_in(table) or {} for table in _of_profiles(host)}
    updated = {table: _updated(entry, host.value) for table, entry in entries.items()}
    return _rewrites({table: entry for table, entry in updated.items() if entry != entries[table]})


def steps_to_remove(host: Host) -> list[Step]:
    present = _entries_of(host)
    if present and host.remove and (program := host.executable()):
        return [Command((program, *host.remove))]
    return _rewrites(dict.fromkeys(present))


def is_registered(host: Host) -> bool:
    with suppress(SetupError, OSError):
        return bool(_entries_of(host))
    return False


def check(host: Host, *, is_wanted: bool) -> None:
    """A host's command may succeed and yet write to another place, as after a change of its flags."""
    if bool(_entries_of(host)) != is_wanted:
        outcome = "has no entry" if is_wanted else "still has an entry"
        raise SetupError(f"{host.program} reported success, but {host.table.file} {outcome} for {NAME}")


def _of_profiles(host: Host) -> list[ServerTable]:
    return [host.table._replace(file=folder / host.table.file.name) for folder in host.profiles(host.folder)]


def _entries_of(host: Host) -> dict[ServerTable, Mapping[str, Any]]:
    return _entries_in([host.table, *host.merged, *_of_profiles(host)])


def _entries_in(tables: Iterable[ServerTable]) -> dict[ServerTable, Mapping[str, Any]]:
    return {table: entry for table in tables if (entry := _entry_in(table)) is not None}


def _entry_in(table: ServerTable) -> Mapping[str, Any] | None:
    found = settings_in(table.file)
    for key in (*table.keys, NAME):
        if key not in found:
            return None
        if not isinstance(found := found[key], dict):
            raise SetupError(f"{table.file} is left alone: `{'.'.join(table.keys)}` is not a table of servers")
    return found


def _updated(entry: Mapping[str, Any], ours: dict[str, Any]) -> dict[str, Any]:
    variables = [key for key in ("env", "environment") if isinstance(entry.get(key), dict)]
    return dict(entry) | ours | {key: entry[key] | ours.get(key, {}) for key in variables}


def _rewrites(entries: Mapping[ServerTable, dict[str, Any] | None]) -> list[Step]:
    """One for each file, which profiles may share through a link. An entry of None is removed."""
    rewrites: dict[Path, Rewrite] = {}
    for (file, _), table in {(table.file.resolve(), table.keys): table for table in entries}.items():
        old, entry = text_of(file), entries[table]
        text = rewrites[file].new if file in rewrites else old
        new = _without_entry(table, text) if entry is None else _with_entry(table, text, entry)
        rewrites[file] = Rewrite(table.file, old, new)
    return list(rewrites.values())


def _with_entry(table: ServerTable, text: str, value: dict[str, Any]) -> str:
    if not _is_toml(table):
        return jsonc.with_member(text, (*table.keys, NAME), value)
    document = tomlkit.parse(text)
    servers = document.setdefault(table.keys[0], tomlkit.table(is_super_table=True))
    if NAME in servers:
        servers[NAME].update({key: value[key] for key in value if servers[NAME].get(key) != value[key]})
    else:
        servers[NAME] = value
    return tomlkit.dumps(document)


def _without_entry(table: ServerTable, text: str) -> str:
    if not _is_toml(table):
        return jsonc.without_member(text, (*table.keys, NAME))
    document: Any = tomlkit.parse(text)
    servers = document[table.keys[0]]
    # tomlkit counts the comments under a table as its own, though they are mostly about the next one.
    below = tomlkit.dumps({NAME: servers[NAME]}).splitlines()
    if any(line.lstrip().startswith("#") for line in below):
        raise SetupError(f"{table.file} has comments in or under [{table.keys[0]}.{NAME}]; remove that table by hand")
    del servers[NAME]
    rest = tomlkit.dumps(document).rstrip("\n")
    return rest and f"{rest}\n"


def _is_toml(table: ServerTable) -> bool:
    return table.file.suffix == ".toml"
