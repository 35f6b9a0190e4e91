"""No cursor, in code however broken, makes a request fail. CARETD_TEST_SEEDS runs more of it."""

import os
import random

import pytest

from caretd_index.indexing.document import Document
from caretd_index.indexing.loading.buffers import Buffer
from caretd_index.indexing.snapshot import Snapshot
from caretd_parsers import all_languages, parse, reparse
from tests.support.live import answer
from tests.support.samples import sample_of, sample_path
from tests.support.workspaces import snapshot_of

TYPED = [
    *".,()[]{}<>'\"`\\:;=?!@#$&*|\n\t ",
    *("::", "->", "?.", "=>", "..", "().", "[0].", "/*", "//", '"""', "${", "é😀", "\u2028", "self.", "this."),
    *("super.", "new ", "await ", "import ", "from .", "class ", "return ", " as ", "(" * 300, ".a()" * 300),
]


def typed_into(text, rng):
    at = rng.randrange(len(text) + 1)
    before, after = text[:at], text[at:]
    if rng.random() < 0.6:
        before += "".join(rng.choices(TYPED, k=rng.randint(1, 3)))
    return before, rng.choice([after, after, "\n" + after.partition("\n")[2], ""])


@pytest.mark.parametrize("seed", range(int(os.environ.get("CARETD_TEST_SEEDS", "1"))))
@pytest.mark.parametrize("language", all_languages(), ids=lambda language: language.name)
async def test_any_cursor_gets_an_answer(language, seed):
    rng, text, path = random.Random(seed), sample_of(language), sample_path(language).stem
    saved = snapshot_of({path: text, f"copy/{path}": text})
    for _ in range(50):
        before, after = typed_into(text, rng)
        facts = reparse(language, text, saved.document(path).facts, before + after)
        facts = facts if rng.random() < 0.5 else parse(language, before + after)
        snapshot = Snapshot(saved.tables, {path: Document(path, before + after, facts)})
        position = before.count("\n"), len(before.rpartition("\n")[2])
        packed = await answer(
            snapshot, path, position, budget=800, mode=rng.choice(["completion", "completion", "edit"])
        )
        assert 0 < packed.tokens <= 800, before[-200:]


def test_edits_to_a_buffer_equal_edits_to_a_string():
    rng, text, buffer = random.Random(0), "", Buffer("a.py", "")
    for _ in range(3000):
        start, end = sorted(rng.choices(range(len(text) + 1), k=2))
        typed = "".join(rng.choices(["a", "😀", "\n", "\r\n", "\rb", "\f", "\u2028", "\x85"], k=rng.randrange(8)))
        places = [(text.count("\n", 0, at), at - text.rfind("\n", 0, at) - 1) for at in (start, end)]
        buffer.replace(*places, typed)
        text = text[:start] + typed.replace("\r\n", "\n").replace("\r", "\n") + text[end:]
        assert buffer.lines == text.split("\n")
