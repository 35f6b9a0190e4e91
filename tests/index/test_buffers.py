"""A buffer's document is that of a fresh parse, however its text was typed."""

import random

from caretd_index.indexing.document import Document
from caretd_index.indexing.loading import jobs
from caretd_index.indexing.loading.buffers import Buffer
from tests.parsers.test_reparsing import unpacked

STEPS = "".join(
    f'def step_{n}(value):\n    password = "Tr0ub4dor-{n}7x"\n    value += 1\n    return value\n\n\n' for n in range(20)
)
STATEMENTS = ['api_key = "k9Zq-77xLm2é"', "value = work(value).size", "value = [é for é in value]", "pass"]


async def test_typing_gives_the_document_of_a_fresh_parse_and_sends_only_the_function(project, start, monkeypatch):
    workspace, buffer, chance = await start(project({"steps.py": STEPS})), Buffer("steps.py", STEPS), random.Random(2)
    await buffer.parsed(workspace)
    sent, call = [], workspace.loader.live.call
    monkeypatch.setattr(
        workspace.loader.live, "call", lambda *given, **limits: sent.append(given) or call(*given, **limits)
    )
    for _ in range(8):
        line = 6 * chance.randrange(20) + chance.choice([1, 2])
        buffer.replace((line, 4), (line, len(buffer.lines[line])), "")
        for column, key in enumerate(chance.choice(STATEMENTS), 4):
            buffer.replace((line, column), (line, column), key)
            document = await buffer.parsed(workspace)
        fresh = Document("steps.py", *jobs.parse_file("steps.py", "\n".join(buffer.lines)))
        assert (document.text, unpacked(document.facts)) == (fresh.text, unpacked(fresh.facts))
        assert (document.summary, document.lines(0, 200)) == (fresh.summary, fresh.lines(0, 200))
        assert "Tr0ub4dor" not in document.text
        assert "k9Zq" not in document.text
    assert {given[3].count("def ") for given in sent} == {1}
