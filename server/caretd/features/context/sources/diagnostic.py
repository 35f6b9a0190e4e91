"""`diagnostic`: the problems that the client reports, the gravest and nearest first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from textwrap import shorten

from caretd.answers.candidate import Candidate, Note
from caretd.features.context import weights
from caretd.features.context.request import Diagnostic
from caretd.features.context.situation import Situation
from caretd_index.indexing.snapshot import Snapshot

_SEVERITIES = {1: "error", 2: "warning", 3: "note", 4: "hint"}
_MAX_DIAGNOSTICS = 12
_MAX_MESSAGE_LENGTH = 400


def offer_diagnostics(
    snapshot: Snapshot, diagnostics: Sequence[Diagnostic], situation: Situation | None
) -> Iterator[Candidate]:
    def score(diagnostic: Diagnostic) -> float:
        is_here = situation is not None and situation.document.path == diagnostic.path
        distance = abs(diagnostic.line - situation.position.line) if situation and is_here else 50
        return weights.DIAGNOSTIC / max(diagnostic.severity, 1) ** 2 / (1 + distance / 15)

    chosen = sorted(diagnostics, key=score, reverse=True)[:_MAX_DIAGNOSTICS]
    for diagnostic in sorted(chosen, key=lambda each: each.line):
        document, line = snapshot.document(diagnostic.path), diagnostic.line
        if document and line < document.line_count:
            severity = _SEVERITIES.get(diagnostic.severity, "note")
            report = f"{severity} at line {line + 1}: {shorten(diagnostic.message, _MAX_MESSAGE_LENGTH)}"
            texts = report, f"{report}\n{document.line(line)}"
            yield Note(
                "diagnostic",
                f"the editor reports this {severity}",
                score(diagnostic),
                texts,
                document,
                (line, line + 1),
            )
