"""Traces in brief: a row for each, and totals by mode and source."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from caretd.traces.trace import HOOK, Json, Trace, without

_OPENING = 200  # characters
_HEADLINE = ("mode", "modeReason", "tokens", "budget", "complete", "total", "warnings", "reason")


def summary_of(trace: Trace) -> Json:
    sources: Counter[str] = Counter()
    for item in trace.result.get("items", ()):
        sources[item["source"]] += item["tokens"]
    return {
        "requestId": trace.request_id,
        "time": trace.time,
        "method": trace.method,
        "params": without(trace.params, "diff", "text") | _opening(trace),  # those may be long
        **{name: trace.result[name] for name in _HEADLINE if name in trace.result},
        "error": trace.error,
        "switchedFrom": trace.switched_from,
        "ms": round(trace.total_ms, 3),
        "sources": dict(sources),
    }


def _opening(trace: Trace) -> Json:
    """Only its text tells one prompt's event from another's."""
    return {"text": text[:_OPENING]} if trace.method == HOOK and (text := trace.params.get("text")) else {}


def totals_of(traces: Iterable[Trace]) -> Json:
    modes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    times: defaultdict[str, list[float]] = defaultdict(list)
    sources: defaultdict[str, Json] = defaultdict(lambda: {"items": 0, "tokens": 0, "dropped": 0})
    switches: Counter[tuple[str, str]] = Counter()
    for trace in traces:
        result, mode = trace.result, trace.result["mode"]
        modes[mode].update(requests=1, tokens=result["tokens"], budget=result["budget"])
        times[mode].append(trace.total_ms)
        for item in result["items"]:
            sources[item["source"]]["items"] += 1
            sources[item["source"]]["tokens"] += item["tokens"]
        for dropped in result["dropped"]:
            sources[dropped["source"]]["dropped"] += 1
        if trace.switched_from:
            switches[trace.switched_from, mode] += 1
    return {
        "requests": sum(map(len, times.values())),
        "modes": {
            mode: {**counts, "p50Ms": _percentile(times[mode], 0.5), "p95Ms": _percentile(times[mode], 0.95)}
            for mode, counts in sorted(modes.items())
        },
        "sources": dict(sorted(sources.items(), key=lambda entry: -entry[1]["tokens"])),
        "switches": [{"from": old, "to": new, "count": count} for (old, new), count in switches.most_common()],
    }


def _percentile(values: list[float], fraction: float) -> float:
    return round(sorted(values)[math.ceil(len(values) * fraction) - 1], 3)
