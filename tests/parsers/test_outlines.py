"""Settings, styles and schemas: their outlines, and that they stay out of the way of code."""

import json

import pytest

from caretd_index.ide.naming import definitions_named
from caretd_index.semantics.facade import Semantics
from caretd_parsers import language_named, parse
from tests.support.samples import sample_of
from tests.support.workspaces import snapshot_of

OUTLINES = {
    "json": "name scripts scripts.test files",
    "yaml": "services services.web services.web.image services.web.ports limits limits.cpu",
    "toml": "title tool.build tool.build.jobs tool.build.limits tool.build.limits.d bin bin.name",
    "hcl": "receipts receipts.bucket receipts.versioning receipts.versioning.enabled locals locals.region",
    "css": ":root :root.--gap cart-line wide fade",
    "sql": "carts carts.id carts.owner carts_owner full_carts size total carts carts.note",
}


@pytest.mark.parametrize("name", OUTLINES)
def test_the_outline_of_the_sample(name):
    language = language_named(name)
    symbols = parse(language, sample_of(language)).symbols
    assert " ".join(symbol.qualified_name for symbol in symbols) == OUTLINES[name]


def test_a_file_with_many_keys_keeps_its_outer_ones_and_says_so():
    text = json.dumps({page: {f"key{n}": "text" for n in range(150)} for page in ("home", "cart")}, indent=1)
    facts = parse(language_named("json"), text)
    assert ([symbol.name for symbol in facts.symbols], facts.is_abridged) == (["home", "cart"], True)


def test_a_key_is_found_by_name_only_where_no_code_has_it():
    files = {"a.py": "def build(): ...", "a.toml": "build = 1\n[tool.lint]\nwidth = 2", "a.css": ".total { top: 0 }"}
    semantics = Semantics(snapshot_of(files))
    found = [str(each) for name in ("build", "lint.width", ".total") for each in definitions_named(semantics, name)]
    assert found == ["a.py:build", "a.toml:tool.lint.width", "a.css:total"]
    assert semantics.snapshot.namesakes("build") == 1
