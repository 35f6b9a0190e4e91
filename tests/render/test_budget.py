"""For any text, format, encoding and budget, the answer fits, by a count that shares no code with caretd's."""

import asyncio
import base64
import hashlib
import json
from functools import cache

import pytest
import tiktoken
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from benchmarks.tokens import VOCABULARIES, published_table
from caretd.answers.counting import counter_for
from caretd.answers.errors import BadRequestError
from caretd.answers.ranges import Point
from caretd.config.settings import Config
from caretd.features.context.build import Services, build_context
from caretd.features.context.request import ContextRequest, Diagnostic, Pin, ToolSchema
from caretd_index.text.tokens import count_tokens
from tests.support.workspaces import snapshot_of

PINNED_BY_TIKTOKEN = {
    "o200k_base": "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
    "cl100k_base": "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
}
AWKWARD = [
    "中文注释", "😀👩‍👩‍👧", "<|endoftext|>", "<|fim_prefix|>", "<｜fim▁hole｜>", "[PREFIX]", "```", "````py",
    "</file>", "&<>", '\\"', "$text", "\x0c", "\x1b", "\u2028", "        ", "a" * 90, "1234567", "\n# ",
]  # fmt: skip
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), max_size=8).map("".join)


@cache
def tiktoken_count(name):
    table = published_table(name)
    assert hashlib.sha256(table).hexdigest() == PINNED_BY_TIKTOKEN[name]
    ranks = {base64.b64decode(token): int(rank) for token, rank in map(bytes.split, table.splitlines())}
    pattern = (VOCABULARIES / f"{name}.pattern").read_text("utf-8").removesuffix("\n")
    encoding = tiktoken.Encoding(name, pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    return lambda text: len(encoding.encode(text))


@pytest.fixture(scope="module")
def byte_tokenizer(tmp_path_factory):
    """A tokenizer.json with a token for each byte, so its count is known. It asks to truncate, which must not count."""
    vocabulary = {f"<0x{byte:02X}>": byte for byte in range(256)}
    model = {"type": "BPE", "vocab": vocabulary, "merges": [], "byte_fallback": True}
    truncation = {"direction": "Right", "max_length": 8, "strategy": "LongestFirst", "stride": 0}
    file = tmp_path_factory.mktemp("tokenizer") / "tokenizer.json"
    file.write_text(json.dumps({"version": "1.0", "added_tokens": [], "truncation": truncation, "model": model}))
    return str(file)


@pytest.fixture(scope="module")
def gpt2_tokenizer():
    from huggingface_hub import hf_hub_download

    try:
        return hf_hub_download("openai-community/gpt2", "tokenizer.json")
    except OSError as error:
        pytest.skip(f"GPT-2's tokenizer cannot be fetched: {error}")


@pytest.fixture(scope="module", params=["o200k_base", "cl100k_base", "byte_tokenizer", "gpt2_tokenizer"])
def counting(request):
    """The configuration that chooses an encoding, and the recount."""
    if not request.param.endswith("tokenizer"):
        return Config(encoding=request.param), tiktoken_count(request.param)
    config = Config(tokenizer=request.getfixturevalue(request.param))
    if request.param == "byte_tokenizer":
        return config, lambda text: len(text.encode())
    tokenizer = Tokenizer.from_file(config.tokenizer).compile()
    return config, lambda text: len(tokenizer.encode(text).ids)


@pytest.mark.parametrize("format", Config().formats)
@settings(max_examples=12)
@given(
    text=TEXTS,
    query=st.just("") | TEXTS.map("rate {}".format),
    mode=st.sampled_from(["auto", *Config().modes]),
    budgets=st.tuples(st.integers(0, 30), st.integers(30, 150), st.integers(150, 900)),
)
def test_the_text_never_exceeds_the_budget(counting, format, text, query, mode, budgets):
    config, recount = counting
    text = text.replace("\r", "")
    library = "".join(f'def rate{n or ""}(a, b="{n}"):\n    """{text}"""\n    return a  # {text}\n\n' for n in range(4))
    own = f"from lib import rate, rate1\n\n\ndef total(order):\n    x = rate(order)\n    # {text}\n"
    snapshot = snapshot_of({"lib.py": library, "own.py": own, "notes.md": f"# rate\n{text}\n"}, {"own.py": own})
    more = {
        "diagnostics": (Diagnostic("own.py", 4, text),),
        "pins": (Pin("notes.md"),),
        "tools": (ToolSchema("t", text),),
    }
    for budget in budgets:
        request = ContextRequest("own.py", Point(4, 13), query=query, mode=mode, budget=budget, format=format, **more)
        packed = asyncio.run(build_context(snapshot, request, Services(config))).packed
        assert recount(packed.text) == packed.tokens <= budget
        if format == "markdown":
            at = 0
            for item in packed.items:
                at = packed.text.index(item.text, at) + len(item.text)


@pytest.mark.parametrize("format", Config().formats)
async def test_a_fair_budget_is_not_met_by_saying_nothing(counting, format):
    snapshot = snapshot_of({"lib.py": "def rate(a):\n    return a\n", "own.py": "from lib import rate\n\nrate(1)\n"})
    request = ContextRequest("own.py", Point(2, 5), budget=600, format=format)
    text = (await build_context(snapshot, request, Services(counting[0]))).packed.text
    assert "def rate(a)" in text
    assert ("from lib import rate" in text) == (format != "input_extra")


def test_a_tokenizer_that_will_not_load_is_named_and_tried_again(tmp_path, byte_tokenizer):
    config = Config(tokenizer=str(tmp_path / "tokenizer.json"))
    with pytest.raises(BadRequestError, match=r"tokenizer: cannot load .*tokenizer\.json"):
        counter_for(None, config)
    assert counter_for("cl100k_base", config)[0] == "cl100k_base"
    (tmp_path / "tokenizer.json").symlink_to(byte_tokenizer)
    assert counter_for(None, config)[1]("中") == 3


@pytest.mark.parametrize("encoding", PINNED_BY_TIKTOKEN)
@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"\n\n\n  \t\r/;}aZ'1é\x85\xa0", "//", "'s", "    x", *AWKWARD]), max_size=14))
def test_counting_line_by_line_gives_the_count_of_the_whole(encoding, pieces):
    assert count_tokens("".join(pieces), encoding) == tiktoken_count(encoding)("".join(pieces))
