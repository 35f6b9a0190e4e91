"""Why an answer lacks some code: its file is not read, no source offered it, or it was dropped."""

from __future__ import annotations

from collections.abc import Sequence

from caretd.traces.trace import CONTEXT, HOOK, Json

_MAX_ROWS = 5

# Of the sources that can offer any file's code, what each offers.
_OFFERS = {
    "cursor": "the code around the cursor",
    "definition": "what the code at the cursor uses, or may use next",
    "caller": "existing calls of that",
    "similar": "lines like those at the cursor",
    "edit": "recent edits",
    "open": "open and pinned files",
    "search": "the query's best matches",
    "map": "the most central signatures",
}
_AT_A_CURSOR = ("cursor", "definition", "caller", "similar")


def explained(trace: Json, found: Json, dropped: Sequence[Json]) -> Json:
    """`found` is the result of `caretd/_places`, and `dropped` has all that the request dropped."""
    verdicts = [
        {"place": _label(place), "name": place["name"], "doubt": place["doubt"]} | _verdict(place, trace, dropped)
        for place in found["places"]
    ]
    is_unexplained = any(each["state"] in ("not offered", "not listed") for each in verdicts)
    notes = _what_was_asked(trace, found["sources"]) if is_unexplained else []
    if verdicts and trace["result"].get("droppedTotal", 0) > len(trace["result"].get("dropped", ())):
        notes.append(
            "The trace holds only the best of what was dropped. The rest is from asking again, on today's files."
        )
    if found["total"] > len(verdicts):
        notes.append(f"These are {len(verdicts)} of {found['total']:,} places. A path or a class's name narrows them.")
    if not verdicts:
        notes.append("No indexed file has that path or declares that name.")
        notes += [f"The nearest are {_listed(found['nearest'])}."] if found["nearest"] else []
        notes.append("An ignored file is never read, so its names are not known. Ask for it by its whole path.")
    return {"verdicts": verdicts, "notes": notes}


def _label(place: Json) -> str:
    return f"{place['path']}:{place['lines'][0] + 1}" if place["lines"] else str(place["path"])


def _verdict(place: Json, trace: Json, dropped: Sequence[Json]) -> Json:
    if place["unread"]:
        return {"state": "not read", "why": f"Its file is not read: {place['unread']}.", "items": []}
    result, path, lines = trace["result"], place["path"], place["lines"]
    if kept := _meeting(result["items"], path, lines):
        shown = {line for each in kept for run in _runs_of(each) for line in range(*run)}
        own = range(*lines or (0, 0))
        have = len(shown.intersection(own))
        why = f"The answer shows {have} of its {len(own)} lines." if have < len(own) else "The answer has it."
        return {"state": "kept", "why": why, "items": kept}
    # A symbol is offered whole, though it is listed at its smallest size.
    if kept := _meeting(result["items"], path, place["around"] or lines):
        why = f"The answer shows a part of `{place['name']}`, without this line."
        return {"state": "cut", "why": why, "items": kept}
    if offered := _meeting(dropped, path, place["around"] or lines):
        return {"state": "dropped", "why": "It was offered, and then dropped.", "items": offered}
    if "dropped" not in result:
        return {"state": "not listed", "why": "Its file is indexed, but it is not among the results.", "items": []}
    return {"state": "not offered", "why": "Its file is indexed, but it was never a candidate.", "items": []}


def _meeting(entries: Sequence[Json], path: str, lines: Sequence[int] | None) -> list[Json]:
    return [
        entry
        for entry in entries
        if entry.get("path") == path
        if not lines or any(first < lines[1] and lines[0] < end for first, end in _runs_of(entry))
    ][:_MAX_ROWS]


def _runs_of(entry: Json) -> list[list[int]]:
    whole = [[entry["range"]["start"]["line"], entry["range"]["end"]["line"] + 1]] if "range" in entry else []
    return entry.get("lines") or whole


def _what_was_asked(trace: Json, sources: Sequence[str]) -> list[str]:
    params, result = trace["params"], trace["result"]
    if trace["method"] == HOOK:
        return [f"This event offers only what bears on it. Here, {result['reason']}."]
    if trace["method"] != CONTEXT:
        return ["This request lists only its best results. A larger limit or budget, or other words, may reach it."]
    late = {each["source"] for each in result["dropped"] if each["cause"] == "deadline"}
    asked, notes = [], []
    for source, offers in _OFFERS.items():
        if source not in sources:
            notes += [f"Mode `{result['mode']}` does not search."] * (source == "search")
        elif source in params.get("excludeSources", ()):
            notes.append(f"The request excludes `{source}`.")
        elif source in late:
            notes.append(f"The deadline passed before `{source}` was asked.")
        elif source == "search" and not params.get("query"):
            notes.append("The request has no query to search for.")
        elif source not in _AT_A_CURSOR or "textDocument" in params:
            asked.append(f"`{source}` for {offers}")
    notes += ["The request has no cursor."] * ("textDocument" not in params)
    notes += ["The answer was incomplete, so the file may not have been indexed yet."] * (not result["complete"])
    opening = [f"Mode `{result['mode']}` asked {'; '.join(asked)}."] if asked else []
    return [*opening, *notes, "To get it, name it in the query or pin its file."]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
