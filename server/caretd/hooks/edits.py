"""The files that a tool has edited, with what the payload tells of their earlier text."""

from __future__ import annotations

import os
import re
from typing import Any

Json = dict[str, Any]

PATCH_START = "*** Begin Patch"
MAX_ORIGINAL_LENGTH = 2_000_000

_PATHS = ("file_path", "filePath", "path")
_PAIRS = (("old_string", "new_string"), ("oldString", "newString"), ("old_str", "new_str"))
_FILE_LINE = re.compile(r"\*\*\* (Add File|Update File|Delete File|Move to): (.+)")


def edits_by_tool(given: Json, result: Json, folder: str) -> list[Json]:
    path = next((given[key] for key in _PATHS if given.get(key)), None)
    if path is None:
        patches = (value for value in given.values() if isinstance(value, str) and PATCH_START in value)
        several = (edit for each in given.get("replacements", ()) for edit in edits_by_tool(each, {}, folder))
        return [*edits_by_patch(next(patches, ""), folder), *several]
    steps = given.get("edits") or [given]
    replacements = [[step[old], step[new]] for step in steps for old, new in _PAIRS if old in step and new in step]
    shown = result.get("returnDisplay")
    original = shown.get("originalContent") if isinstance(shown, dict) else result.get("originalFile")
    earlier = {"original": original} if isinstance(original, str) and len(original) <= MAX_ORIGINAL_LENGTH else {}
    is_new = result.get("type") == "create"
    return [{"path": os.path.join(folder, path), "replacements": replacements, "isNew": is_new} | earlier]


def edits_by_patch(patch: str, folder: str) -> list[Json]:
    """In the format of `apply_patch`. Each hunk is one replacement."""
    edits: list[Json] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        if header := _FILE_LINE.match(line):
            is_new = header[1] in ("Add File", "Move to")
            edits.append({"path": os.path.join(folder, header[2].strip()), "replacements": [], "isNew": is_new})
        elif line.startswith("*** End Patch"):
            break
        elif edits and not (line.startswith("***") or edits[-1]["isNew"]):
            hunks = edits[-1]["replacements"]
            if line.startswith("@@") or not hunks:
                hunks.append(["", ""])
            if not line.startswith("@@"):
                hunks[-1][0] += "" if line.startswith("+") else f"{line[1:]}\n"
                hunks[-1][1] += "" if line.startswith("-") else f"{line[1:]}\n"
    return edits
