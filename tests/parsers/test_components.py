"""Vue, Svelte, Astro and HTML: their regions, their names, and a cursor in them."""

import pytest

from caretd.features.context.situation import situation_at
from caretd_index.references.relatives import Relatives
from caretd_index.references.targets import Certainty
from caretd_index.references.uses import UseSearch
from caretd_index.semantics.facade import Semantics
from tests.support.workspaces import snapshot_at_cursor, snapshot_of

BASKET = "#- basket.ts\nexport class Basket { addLine(sku: string) {} }\n"
SCRIPT = "<script lang='ts'>\nimport { Basket } from './basket'\nconst basket = new Basket(), all: Basket[] = []\n"


@pytest.mark.parametrize(
    ("path", "rest"),
    [
        ("Shop.vue", "function buy() {\n  basket.‸\n}\n</script>\n<template><p>It's (new</p></template>"),
        ("Shop.vue", '</script>\n<template><b title="(" @click="basket.‸">Buy</b></template>'),
        ("Shop.vue", "</script>\n<template><b v-for='each in all'>\nIt's {{ each.‸ }}\n</b></template>"),
        ("Shop.vue", "</script>\n<template>\n<b>{{ basket.‸\n</b></template>"),
        ("Shop.svelte", "</script>\n{#each all as each}\n<b onclick={() => each.add‸}>Buy</b>\n{/each}"),
        ("shop.html", "basket.‸\n</script>"),
    ],
)
def test_a_cursor_after_a_dot_knows_its_receiver(path, rest):
    snapshot, path, position = snapshot_at_cursor(f"{BASKET}#- {path}\n{SCRIPT}{rest}")
    situation, semantics = situation_at(snapshot.document(path), position), Semantics(snapshot)
    values = semantics.evaluate(situation.site, situation.receiver)
    assert [value.type.symbol.name for value in values] == ["Basket"]


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("ui/base-button.vue", "<template><b /></template>", "BaseButton"),
        ("Menu/index.svelte", "<b />", "Menu"),
        ("Form.vue", "<script>export default { name: 'x' }</script>", "Form"),
        ("Account.vue", "<script setup lang='ts'>const a: Account = load()</script>", "AccountComponent"),
    ],
)
def test_a_component_is_named_after_its_file(path, text, name):
    assert snapshot_of({path: text}).document(path).facts.symbols[0].name == name


def test_any_name_in_a_template_that_is_not_html_may_be_a_use():
    text = '<script setup>\nconst shout = () => 1\n</script>\n<template lang="pug">\np(:title="shout()")\n</template>'
    snapshot = snapshot_of({"Note.vue": text})
    uses = filter(None, UseSearch(Relatives(Semantics(snapshot)), snapshot.definitions("shout")).uses())
    assert [(use.line, use.certainty) for use in uses] == [(4, Certainty.POSSIBLE)]


def test_each_region_has_its_language():
    text = "<script lang='ts'>\nlet a\n</script>\n<b>{a}</b>"
    facts = snapshot_of({"A.svelte": text}).document("A.svelte").facts
    assert [facts.region_at(*place) is not None for place in [(0, 3), (1, 2), (3, 1), (3, 4)]] == [False, True] * 2
    assert [(region.language, region.is_in_template) for region in facts.regions] == [
        ("typescript", False),
        ("typescript", True),
    ]
