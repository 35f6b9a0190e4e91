"""python -m benchmarks.conversations.summaries URL MODEL [--turns N]: a helper's summary against the extracted one."""

from __future__ import annotations

import argparse
import asyncio
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from benchmarks.conversations.retention import SCRIPTS, Script, missing, read_script
from benchmarks.figures import positive, print_row
from caretd.config.settings import HelperSettings
from caretd.memory.history.summary import summary_of
from caretd.memory.history.words import content_words, coverage
from caretd.memory.limits import TURNS_IN_A_FOLD
from caretd.memory.sessions import Sessions
from caretd.memory.summariser import Summariser


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("model")
    parser.add_argument("--turns", type=positive, default=25, help="the marked strings are in the first 20")
    parser.add_argument("--show", action="store_true", help="print the summaries")
    arguments = parser.parse_args()

    helper = HelperSettings(arguments.url, arguments.model, timeout_seconds=600)
    print_row("", ["names", "questions"])
    for file in SCRIPTS:
        script = read_script(file)
        print_row(file.stem, [len(script.identifiers), len(script.open_questions)])
        for label, settings in (("  extracted", None), ("  with the helper", helper)):
            summary, outcomes = await _summary(script._replace(turns=script.turns[: arguments.turns]), settings)
            # A model may reword a question, so half of its words will do.
            questions = sum(
                coverage(content_words(each), content_words(summary)) >= 0.5 for each in script.open_questions
            )
            print_row(label, [len(script.identifiers) - len(missing(script.identifiers, summary)), questions])
            for outcome, count in outcomes.items():
                print(f"    {count} x {outcome}")
            if arguments.show:
                print(summary)


async def _summary(script: Script, settings: HelperSettings | None) -> tuple[str, Counter[str]]:
    outcomes = Counter[str]()
    with tempfile.TemporaryDirectory() as folder, closing(Sessions(Path(folder, "memory.db"))) as sessions:
        summariser = Summariser(sessions, settings)
        for role, text in script.turns:
            receipt = sessions.add_turn("script", role, text)
            summariser.note_turn("script")
            await summariser.settled()
            if settings and receipt.stored and receipt.version % TURNS_IN_A_FOLD == 0:
                outcomes[summariser.status()["detail"].partition("; ")[2] or "accepted"] += 1
        return summary_of(sessions.read("script"), 0), outcomes


if __name__ == "__main__":
    asyncio.run(main())
