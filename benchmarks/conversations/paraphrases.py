"""python -m benchmarks.conversations.paraphrases [--model M]: topics and recall, by words alone and with meaning.

Each question is about one turn of one script, in other words. It is put to that script, and to the other one.
"""

from __future__ import annotations

import argparse
import asyncio
import csv
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from benchmarks.conversations.retention import SCRIPTS, read_script
from benchmarks.figures import print_row
from benchmarks.routing.encoder import loaded_encoder
from caretd.config.settings import SemanticSettings
from caretd.features.context.request import ContextRequest
from caretd.features.context.routing.router import Route
from caretd.features.context.sources.history import offer_history
from caretd.memory.history.meaning import meaning_of
from caretd.memory.history.topics import topic_of
from caretd.memory.sessions import Sessions


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=SemanticSettings().model, help="the encoder's name or folder")
    by_words, with_meaning = await _measure(None), await _measure(parser.parse_args().model)
    print_row("", ["words", "meaning"])
    for label in by_words:
        print_row(label, [by_words[label], with_meaning[label]])


async def _measure(model: str | None) -> Counter[str]:
    with Path(__file__).with_name("paraphrases.tsv").open(encoding="utf-8", newline="") as file:
        cases = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    counts = Counter(questions=len(cases))
    async with loaded_encoder(model) as semantic:
        with tempfile.TemporaryDirectory() as folder, closing(Sessions(Path(folder, "memory.db"))) as sessions:
            for script in (each for each in SCRIPTS if any(case["script"] == each.stem for case in cases)):
                for role, text in read_script(script).turns:
                    sessions.add_turn(script.stem, role, text, meaning=await meaning_of(semantic.sentences, text, 60))
                session = sessions.read(script.stem)
                topics = {turn.topic for turn in session.turns}
                counts["topics in the scripts"] += len(topics)
                for case in cases:
                    question = case["question"]
                    meaning = await meaning_of(semantic.sentences, question, 60)
                    is_new = topic_of(question, session.turns, session.head.topic, meaning) not in topics
                    request = ContextRequest(query=question, session_id=script.stem)
                    notes = offer_history(sessions, request, Route("chat", "", question, False, meaning), 5)
                    recalled = "".join(note.texts[-1] for note in notes if "(turn " in note.texts[-1])
                    if case["script"] == script.stem:
                        counts.update({"own: recalled": int(case["quote"] in recalled), "own: new topic": int(is_new)})
                    else:
                        counts.update({"other: recalled": int(bool(recalled)), "other: new topic": int(is_new)})
    return counts


if __name__ == "__main__":
    asyncio.run(main())
