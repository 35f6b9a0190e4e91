"""The configuration in force for one workspace."""

from __future__ import annotations

import os
import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct, field

from caretd.config.hooks import HookRules
from caretd.config.modes import Mode
from caretd.config.templates import CODED_FORMATS, Template
from caretd_index.vfs.secrets.masking import mask_plain_text

MAX_BUDGET = 2_000_000
MAX_DENIED = 10_000

Budget = Annotated[int, Meta(ge=0, le=MAX_BUDGET)]
Reserve = Annotated[float, Meta(ge=0, lt=1)]

# These name files, models or servers, or decide what is kept, so a cloned repository may not set them.
USER_ONLY = ("helper", "remember_turns", "semantic", "tokenizer", "trace_text")


class SemanticSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The models for search by meaning."""

    enabled: bool = True
    model: str = "Xenova/all-MiniLM-L6-v2"
    reranker: str | None = None

    def __post_init__(self) -> None:
        for key, name in (("model", self.model), ("reranker", self.reranker)):
            if name and name.startswith("."):
                raise ValueError(f"`{key}` may be a model's name, or a folder that starts with / or ~")


class HelperSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The server that writes summaries of a conversation."""

    url: str
    model: Annotated[str, Meta(min_length=1)]
    key_variable: str = ""
    timeout_seconds: Annotated[float, Meta(gt=0, le=3600)] = 120

    def __post_init__(self) -> None:
        # The status shows both, so neither may hold a credential, and neither is quoted here.
        if not re.fullmatch(r"https?://[^\s/@?#]+(?:/[^\s?#]*)?", self.url) or urlsplit(self.url).port == 0:
            raise ValueError("`url` may be an address such as http://127.0.0.1:8080/v1, with no password or query")
        if (
            not re.fullmatch(r"(?:[A-Za-z_]\w*)?", self.key_variable)
            or mask_plain_text(self.key_variable) != self.key_variable
        ):
            raise ValueError("`key_variable` may be the name of an environment variable, and never the key itself")


@cache
def _built_in() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "defaults.toml").read_text("utf-8"))


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    """The settings of caretd.toml."""

    budget: Budget = 2000
    reserve: Reserve = 0.2
    encoding: Literal["o200k_base", "cl100k_base"] = "o200k_base"
    format: str = "markdown"
    default_mode: str = "hybrid"
    deny: Annotated[tuple[str, ...], Meta(max_length=MAX_DENIED)] = ()
    modes: dict[str, Mode] = field(default_factory=lambda: msgspec.convert(_built_in()["modes"], dict[str, Mode]))
    templates: dict[str, Template] = field(
        default_factory=lambda: msgspec.convert(_built_in()["templates"], dict[str, Template])
    )
    hooks: HookRules = HookRules()
    remember_turns: bool = True  # the prompts and final replies that hooks pass on
    semantic: SemanticSettings = SemanticSettings()
    helper: HelperSettings | None = None
    tokenizer: str = ""  # the path of a tokenizer.json
    trace_text: bool = False

    def __post_init__(self) -> None:
        # The daemon has no working folder that a relative path could start from.
        if self.tokenizer and not os.path.isabs(os.path.expanduser(self.tokenizer)):
            raise ValueError("`tokenizer` may be a path that starts with / or ~")

    @property
    def formats(self) -> list[str]:
        return list(dict.fromkeys([*CODED_FORMATS, "numbered", *self.templates]))
