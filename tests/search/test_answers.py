import pytest

from caretd.answers.errors import BadRequestError
from caretd.config.settings import Config
from caretd.features.context.build import Services, build_context
from caretd.features.context.request import ContextRequest
from caretd.features.repo_map import candidates
from caretd.features.repo_map.candidates import offer_map
from caretd.features.repo_map.signatures import map_context
from caretd.features.search.candidates import offer_search
from caretd_index.ide import Analysis
from caretd_index.repo_map.centrality import central_definitions
from caretd_index.repo_map.graph import warm_up
from caretd_index.text.tokens import count_tokens
from tests.search.asking import answer
from tests.support.workspaces import snapshot_of

STEPS = "".join(f"        step_{number}(url)\n" for number in range(12))
FILES = {
    "net.py": f"class Client:\n    def fetch(self, url):\n{STEPS}        raise TimeoutError(url)\n{STEPS}"
    f"\n    def close(self):\n{STEPS}{STEPS}",
    **{
        f"job{n}.py": f"from net import Client\n\ndef job_{n}(url):\n    Client().fetch(url + {n})\n" for n in range(20)
    },
}


@pytest.mark.parametrize("format", ["markdown", "xml", "located"])
@pytest.mark.parametrize("budget", [0, 7, 40, 150, 5000])
async def test_answers_stay_within_the_budget(budget, format):
    snapshot = snapshot_of(FILES)
    for packed in (
        await answer(snapshot, "fetch a url", budget, format),
        await map_context(Analysis(snapshot), [], budget, Config(), format),
    ):
        assert packed.tokens == count_tokens(packed.text) <= budget
        assert packed.items or budget < 150


async def test_search_gives_at_most_the_limit_best_first_and_says_why():
    items = (await answer(snapshot_of(FILES), "Client.fetch", limit=3)).items
    assert len(items) == 3
    assert [item.score for item in items] == sorted((item.score for item in items), reverse=True)
    assert items[0].focus.symbol == "Client.fetch"
    assert all(item.reason for item in items)


async def test_a_hit_that_does_not_fit_shrinks_to_its_best_lines_under_their_headers():
    (item,) = (await answer(snapshot_of(FILES), "timeout error", 90, limit=1)).items
    assert item.text.startswith("class Client:\n    def fetch(self, url):\n        ...\n")
    assert "raise TimeoutError" in item.text


async def test_an_empty_query_is_refused():
    with pytest.raises(BadRequestError, match=r"^query:"):
        await answer(snapshot_of(FILES), " ")


async def test_the_map_has_an_item_of_signatures_for_each_file_with_the_most_central_first():
    items = (await map_context(Analysis(snapshot_of(FILES)), [], 5000, Config())).items
    assert len(items) == len(FILES)
    assert items[0].text == "class Client:\n    def fetch(self, url):\n        ...\n    def close(self):"
    central = (await central_definitions(snapshot_of(FILES), [], 1)).best[0]
    assert (central.definition.symbol.name, central.users) == ("Client", 20)


async def test_the_map_shows_a_signature_as_the_buffer_has_it():
    snapshot = snapshot_of(FILES, {"net.py": FILES["net.py"].replace("(self, url)", "(self, url, retries)")})
    assert "def fetch(self, url, retries):" in (await map_context(Analysis(snapshot), [], 200, Config())).text


async def test_the_sources_offer_chances():
    snapshot = snapshot_of(FILES)
    await warm_up(snapshot.tables)
    found, (central, _) = await offer_search(snapshot, "fetch", None), await offer_map(Analysis(snapshot), ["job3.py"])
    assert (found[0].source, found[0].score) == ("search", pytest.approx(0.6))
    assert (central[0].source, central[0].score) == ("map", pytest.approx(0.1))
    assert all(0 < candidate.score <= 1 for candidate in found + central)


async def test_the_map_shows_a_short_value_whole():
    modes = 'MODES = [\n    "fast",\n    "safe",\n]'
    snapshot = snapshot_of({"modes.py": modes + "\n", "main.py": "from modes import MODES\n"})
    assert modes in (await map_context(Analysis(snapshot), [], 200, Config())).text


async def test_a_partly_built_map_makes_the_answer_incomplete(monkeypatch):
    snapshot, request = snapshot_of(FILES), ContextRequest(mode="hybrid")
    monkeypatch.setattr(candidates, "PATIENCE", 0)
    assert not (await build_context(snapshot, request, Services(Config()))).complete
    monkeypatch.setattr(candidates, "PATIENCE", None)
    result = await build_context(snapshot, request, Services(Config()))
    assert result.complete
    assert [item.document.path for item in result.packed.items if item.source == "map"] == ["net.py"]
