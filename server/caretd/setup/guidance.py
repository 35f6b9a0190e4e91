"""The section for hosts' instruction files. An agent's own helpers read those, and not a server's instructions."""

from __future__ import annotations

import os
import re
from functools import partial
from pathlib import Path

from caretd.setup import jsonc
from caretd.setup.instructions import InstructionFile, Instructions
from caretd.setup.steps import Plan, Rewrite, SetupError, Step, settings_in, text_of

_SECTION = """\
<!-- caretd -->
## Finding and changing code

Use caretd's MCP tools before grep and before reading whole files. Each is also a command.

- `search_code` (`caretd search`) finds the place for a task, a traceback or a question.
- `read_code` (`caretd outline`, `caretd read`) gives a file's outline, or one symbol whole.
- `find_references` (`caretd refs`) lists every use. Check those that it calls possible.
- `caretd rename OLD NEW | git apply` renames a symbol, and lists the places to review.
- `get_impact` (`caretd check`, `caretd impact`) says what your edits break, and which tests to run.
- `get_context` with no arguments shows what I am looking at.
<!-- /caretd -->
"""
_PRESENT = re.compile(r"<!-- caretd -->(?:(?!<!-- caretd -->).)*?<!-- /caretd -->\n?", re.DOTALL)
_LIST = "instructions"  # in OpenCode's settings


def plans_to_add(instructions: Instructions, chosen: list[str], registered: list[str]) -> dict[str, Plan]:
    """By the file's name. An AGENTS.md that is only the section goes, if it hides a file of the user's."""
    shared, plans = instructions.shared, dict[str, Plan]()
    is_ours = not (shared.path.exists() or shared.path.is_symlink()) or _is_only_the_section(shared)
    may_share = not (is_ours and instructions.has_fallbacks())
    if not may_share and shared.path.exists():
        plans[shared.name] = partial(_steps_to_remove, shared)
        chosen = [*chosen, *(host for host in registered if shared in instructions.read_by(host))]
    files = [instructions.file_for(host, may_share=may_share) for host in chosen]
    return {**{file.name: partial(_steps_to_add, file) for file in _distinct(files)}, **plans}


def plans_to_remove(instructions: Instructions, staying: list[str]) -> dict[str, Plan]:
    """The section stays in the files that the `staying` hosts read."""
    kept = {file.target for host in staying for file in instructions.read_by(host)}
    files = [file for file in instructions.all() if file.target not in kept and b"<!-- caretd -->" in _bytes_of(file)]
    return {file.name: partial(_steps_to_remove, file) for file in _distinct(files)}


def _steps_to_add(file: InstructionFile) -> list[Step]:
    if not file.may_be_written():
        raise SetupError(f"{file.path} is left alone: it is a link to {file.target}")
    old = text_of(file.path)
    if present := _PRESENT.search(old):
        new = old[: present.start()] + _SECTION + old[present.end() :]
    else:
        new = f"{old}\n{_SECTION}" if old else file.front_matter + _SECTION
    steps: list[Step] = [] if new == old else [Rewrite(file.path, old, new)]
    if file.listed_in and not _lists_naming(file):
        # Of two such lists, only the later one counts.
        having = [each for each in file.listed_in if _list_in(each) is not None]
        settings = (having or [each for each in file.listed_in if each.is_file()] or file.listed_in[:1])[-1]
        steps.append(Rewrite(settings, text := text_of(settings), jsonc.with_item(text, _LIST, str(file.path))))
    return steps


def _steps_to_remove(file: InstructionFile) -> list[Step]:
    old = new = text_of(file.path)
    while present := _PRESENT.search(new):
        before, after = new[: present.start()], new[present.end() :]
        new = (before if after and not before.endswith("\n\n") else before.removesuffix("\n")) + after
    new = "" if new.strip() == file.front_matter.strip() else new
    return [
        *(
            Rewrite(settings, text := text_of(settings), jsonc.without_member(text, (_LIST, str(file.path))))
            for settings in ([] if new else _lists_naming(file))
        ),
        *([] if new == old else [Rewrite(file.path, old, new, file.root)]),
    ]


def _lists_naming(file: InstructionFile) -> list[Path]:
    return [settings for settings in file.listed_in if str(file.path) in (_list_in(settings) or ())]


def _list_in(settings: Path) -> list[object] | None:
    found = settings_in(settings)
    if not isinstance(found.get(_LIST, []), list):
        raise SetupError(f"{settings} is left alone: `{_LIST}` is not a list")
    return found.get(_LIST)


def _is_only_the_section(file: InstructionFile) -> bool:
    text = _bytes_of(file).decode("utf-8-sig", "replace")
    return not file.path.is_symlink() and bool(_PRESENT.fullmatch(text.strip()))


def _bytes_of(file: InstructionFile) -> bytes:
    """Empty for a file that set-up cannot have written."""
    is_ours = file.may_be_written() and file.path.is_file() and os.access(file.path, os.R_OK)
    return file.path.read_bytes() if is_ours else b""


def _distinct(files: list[InstructionFile]) -> list[InstructionFile]:
    """One file is often a link to another."""
    return list({file.target: file for file in files}.values())
