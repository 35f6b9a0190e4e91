"""What one keystroke found serves the next, and must never outlive a change anywhere else."""

import gc
from itertools import product
from weakref import ref

import pytest

from caretd.answers.ranges import Point
from caretd.features.context.predict.analysis import analysis_at
from caretd.features.context.situation import situation_at
from caretd_index.frameworks.application import Application
from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Snapshot
from caretd_index.semantics.facade import Semantics
from caretd_index.semantics.values import Site
from caretd_parsers import language_named, parse
from caretd_parsers.model.expressions import Call, Name
from tests.support.contexts import context_of
from tests.support.workspaces import snapshot_of

STORE = "class Store:\n    def fetch(self, key):\n        return key\n"
APP = "from store import Store\n\n\ndef run(store: Store):\n    {}\n    return local(1)\n\n\ndef local(n):\n    pass\n"
FILES = {"store.py": STORE, "app.py": APP.format("pass")}
CHANGED = STORE.replace("key)", "key, default)")


def typed(tables, line, buffers=None, app=APP):
    snapshot = Snapshot(tables, snapshot_of({}, {**(buffers or {}), "app.py": app.format(line)}).buffers)
    return snapshot, "app.py", Point(4, 4 + len(line))


def analysis(snapshot, path, position):
    return analysis_at(snapshot, situation_at(snapshot.document(path), position))


def test_keystrokes_on_one_line_share_their_work():
    tables = snapshot_of(FILES).tables
    assert analysis(*typed(tables, "store.")) is analysis(*typed(tables, "store.fe"))


@pytest.mark.parametrize("line", ["found = store.fetch(local(2))", "store = Store().fetch(3)"])
@pytest.mark.parametrize("asked", [{}, {"budget": 70}, {"budget": 110, "format": "xml"}, {"format": "qwen"}])
def test_each_answer_equals_that_of_a_fresh_start(line, asked):
    tables = snapshot_of(FILES).tables
    for length in range(len(line) + 1):
        fresh = context_of(*typed(snapshot_of(FILES).tables, line[:length]), **asked)
        assert repr(context_of(*typed(tables, line[:length]), **asked)) == repr(fresh)


def test_an_answer_is_reused_only_for_the_same_request():
    snapshot, path, position = typed(snapshot_of(FILES).tables, "store.fetch(1)")
    assert context_of(snapshot, path, position).items is context_of(snapshot, path, position).items
    others = [{"budget": 70}, {"format": "qwen"}, {"exclude_sources": frozenset({"definition"})}, {"most_dropped": 0}]
    for asked, column in product([{}, *others, {"encoding": "cl100k_base"}], (position.column, position.column - 1)):
        fresh = context_of(*typed(snapshot_of(FILES).tables, "store.fetch(1)")[:2], Point(4, column), **asked)
        assert repr(context_of(snapshot, path, Point(4, column), **asked)) == repr(fresh)


def test_a_save_between_keystrokes_shows():
    tables = snapshot_of(FILES).tables
    assert "fetch(self, key)" in context_of(*typed(tables, "store.")).text
    tables.put(Document("store.py", CHANGED, parse(language_named("python"), CHANGED)))
    assert "fetch(self, key, default)" in context_of(*typed(tables, "store.f")).text


def test_another_buffer_shows_and_is_forgotten_when_it_closes():
    tables = snapshot_of(FILES).tables
    context_of(*typed(tables, "store."))
    assert "default" in context_of(*typed(tables, "store.f", {"store.py": CHANGED})).text
    assert "default" not in context_of(*typed(tables, "store.fe")).text


def test_an_edit_elsewhere_in_the_same_file_shows():
    tables = snapshot_of(FILES).tables
    context_of(*typed(tables, "local("))
    assert "def local(count)" in context_of(*typed(tables, "local(", app=APP.replace("(n)", "(count)"))).text


def test_the_cursors_own_file_is_quoted_from_its_buffer():
    snapshot, path, position = typed(snapshot_of(FILES).tables, "local(")
    packed = context_of(snapshot, path, position, exclude_sources=frozenset({"cursor"}))
    assert {item.document for item in packed.items if item.document and item.document.path == path} == {
        snapshot.buffers[path]
    }


def test_a_look_for_links_does_not_keep_its_snapshot():
    """Each old revision would keep its postings, so steady saves would pile up hundreds of megabytes."""
    snapshot = snapshot_of(FILES)
    gc.disable()
    try:
        list(Application(Semantics(snapshot)).links_on(snapshot.document("app.py"), 0, 10))
        kept, snapshot = ref(snapshot), None
        assert kept() is None
    finally:
        gc.enable()


def test_resolving_leaves_nothing_for_the_garbage_collector():
    """Its pauses would land in later requests."""
    snapshot = snapshot_of(FILES | {"star.py": "from app import *\n"})
    gc.collect()
    assert Semantics(snapshot).guess(Site(snapshot.document("star.py"), 0), Call(Name("Store")))
    assert gc.collect() == 0
