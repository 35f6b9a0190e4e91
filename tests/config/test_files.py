import json
import re
import tomllib
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest

from caretd.config.denials import meant_denials
from caretd.config.files import ConfigError, json_schema, laid_over
from caretd.config.modes import SourceRule
from caretd.config.settings import Config

DOCS = Path(__file__).parents[2] / "docs"
DEFAULTS = (files("caretd.config") / "defaults.toml").read_text("utf-8")


def test_a_table_changes_only_what_it_names():
    base = Config().modes["chat"]
    mode = laid_over(Config(), "[modes.chat]\nturns = 2\nsources.open = false\nsources.cursor.priority = 1").modes[
        "chat"
    ]
    assert (mode.turns, mode.threshold) == (2, base.threshold)
    assert mode.sources.keys() == base.sources.keys() - {"open"}
    assert mode.sources["cursor"] == SourceRule(1, base.sources["cursor"].share)


def test_a_mode_may_extend_another():
    modes = laid_over(Config(), '[modes.mine]\nextends = "edit"\nsources.map = true').modes
    assert modes["mine"].sources == modes["edit"].sources | {"map": SourceRule()}
    assert modes["edit"] == Config().modes["edit"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("budget = ", "not valid TOML"),
        pytest.param("a = " + "[" * 5000, "not valid TOML", id="deep"),
        ("bugdet = 1", "bugdet: there is no such key; did you mean `budget`"),
        ('budget = "1"', "budget: Expected `int`"),
        ("reserve = nan", "reserve: "),
        ('encoding = "gpt"', "encoding: .*o200k_base, cl100k_base"),
        ('format = "pdf"', "format: .*markdown"),
        ('default_mode = "auto"', "default_mode: .*hybrid"),
        ('deny = "*.pem"', "deny: Expected `array`"),
        ('deny = ["!.env"]', "deny: .*`!`"),
        ("modes = 1", "modes: Expected `object`"),
        ("[modes.auto]", "modes.auto: "),
        ("[modes.a]\nextends = []", "modes.a.extends: .*completion"),
        ("[modes.a]\ntreshold = 0", "modes.a.treshold: .*`threshold`"),
        ('[modes.a]\nstrategy = "x"', "modes.a.strategy: .*drop-lowest, strict-order"),
        ('[modes.a]\ntemplate = "x"', "modes.a.template: .*markdown"),
        ("[modes.a]\nsources.curser = true", "modes.a.sources: 'curser' .*cursor"),
        ("[modes.a]\nsources.cursor.shares = 1", "modes.a.sources.cursor.shares: .*`share`"),
        ("[modes.a]\nsources.cursor.share = 30", "modes.a.sources.cursor.share: .*<= 1"),
        ("[modes.chat]\nsources.map.share = 0.9", "modes.chat.sources: the shares add up"),
        ("[templates.xml]", "templates.xml: a built-in"),
        ('[templates.a]\nitem = "${text.__class__}"', r"templates.a: `item` has a lone `\$`"),
        ('[templates.a]\nitem = "$HOME"', "templates.a: `item` has no placeholder"),
        ('[templates.a]\nlayout = "$items$items"', "templates.a: .*only once"),
        ('[templates.a]\nlayout = "$cursor"', r"templates.a: `layout` needs `\$items`"),
        ('[templates.a]\nlayout = "$items$suffix"', r"templates.a: .*only with `\$prefix`"),
        ('[semantic]\nmodle = "a/b"', "semantic.modle: .*`model`"),
        ('[semantic]\nmodel = "./here"', "semantic: `model` .*/ or ~"),
        ('tokenizer = "tokenizer.json"', "`tokenizer` .*/ or ~"),
    ],
)
def test_an_error_names_the_key_and_the_cause(text, message):
    with pytest.raises(ConfigError, match=f"^{message}"):
        laid_over(Config(), text, is_trusted=True)


@pytest.mark.parametrize("text", ['semantic.model = "a/b"', 'tokenizer = "/a"', "trace_text = true"])
def test_only_the_user_chooses_models_files_and_what_is_kept(text):
    assert laid_over(Config(), text, is_trusted=True) != Config()
    with pytest.raises(ConfigError, match="only your own"):
        laid_over(Config(), text)


@pytest.mark.parametrize(
    ("text", "patterns"),
    [
        ('budget = \ndeny = ["a", \'b[12]\']\nformat = "xml"', ["a", "b[12]"]),
        ('deny = [\n "a#", # "not this"\n "!b"\n "c\\u00e9"\nformat = "xml"', ["a#", "cé"]),
        ('[modes.a]\n  deny = "a"', ["a"]),
        ('# deny = ["a"]', []),
        *((f'{key} = "a"', ["a"]) for key in ("denny", "Deny", "dney", "deny_list", "denyFiles", "exclude", '"deny"')),
        ('private = [\n  "a",\n  "b/",\n]\nbudget = 3', ["a", "b/"]),
        ('[deny]\nfiles = "a"\n[modes.b]\ntemplate = "xml"', ["a"]),
        ('semantic.deny = "a"', ["a"]),
        ("deny: [a.py, “b/”]", ["a.py", "b/"]),
        ('deny = ["data\\secret"]', ["data/secret"]),
        ('formt = "xml"\n[templates.a]\nmarkers = ["<a>"]', []),
    ],
)
def test_deny_is_read_from_a_broken_file(text, patterns):
    assert meant_denials(text) == patterns


def test_the_published_schema_is_current():
    published = json.loads((DOCS / "caretd.schema.json").read_text("utf-8"))
    assert published == json.loads(json.dumps(json_schema())), "run: python -m caretd.config > docs/caretd.schema.json"


def test_the_reader_and_the_schema_accept_the_defaults_and_every_documented_example():
    examples = re.findall(r"```toml\n(.*?)```", (DOCS / "modes.md").read_text("utf-8"), re.DOTALL)
    assert laid_over(Config(), DEFAULTS) == Config()
    assert examples
    for text in [DEFAULTS, *examples]:
        laid_over(Config(), text, is_trusted=True)
        jsonschema.validate(tomllib.loads(text), json_schema())


@pytest.mark.parametrize("text", ["bugdet = 1", "budget = -1", "modes.a.sources.curser = true", "modes.a.turns = 'x'"])
def test_the_schema_catches_mistakes(text):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(tomllib.loads(text), json_schema())
