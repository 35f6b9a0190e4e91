"""Masks the secrets in what a client sends, before any of it is stored."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from caretd.memory.limits import LONGEST_NAME
from caretd.places import digest_of
from caretd_index.vfs.masking import mask_plain_text

MASKED = "the request seems to hold a secret, which was masked in what caretd stores"
MAX_SECRETS_SOUGHT = 200  # in what may quote them, where each word is compared with all
MAX_LENGTH_SOUGHT = 20_000

_LABEL = "REDACTED"
_MASK = re.compile(rf"{_LABEL}_*|_{{4,}}")
# A shorter part tells little of a secret, and may be any word. The letter of an escape belongs to no word.
_WORD = re.compile(r"\\[nrt]|[^\W_]{6,}")
_ONE_WORD = re.compile(r"""[^\s"]{1,2000}""")


class Masker:
    """Masks the parts of one request, and notes its secrets, so that it can mask what quotes them too."""

    def __init__(self) -> None:
        self.secrets: set[str] = set()

    def text(self, text: str, name: str = "") -> str:
        """`name` is what the text is the value of. `db_password` tells that a word is secret, though not a sentence."""
        lead = f'{name} = "' if name and _ONE_WORD.fullmatch(text) else ""
        masked = mask_plain_text(text)
        if lead and masked == text:
            masked = mask_plain_text(f'{lead}{text}"')[len(lead) : -1]
        if masked != text:
            hidden = (text[mask.start() : mask.end()] for mask in _MASK.finditer(masked))
            self.secrets.update(each for each in hidden if not is_mask(each))
        return masked

    def name(self, name: str) -> str:
        return name if self.text(name) == name else masked_name(name)

    def json(self, value: Any, name: str = "") -> Any:
        if isinstance(value, str):
            return self.text(value, name)
        if isinstance(value, list | tuple):
            return [self.json(each, name) for each in value]
        if isinstance(value, dict):
            label = str(value.get("key", value.get("name", "")))[:LONGEST_NAME]
            return {self.name(key): self.json(each, label if key == "value" else key) for key, each in value.items()}
        return value

    def quotes_in(self, value: Any) -> Any:
        """A reason or an error may quote a secret out of its setting: alone, in lower case, or in part."""
        if not self.secrets:
            return value
        longest_first = sorted(self.secrets, key=len, reverse=True)[:MAX_SECRETS_SOUGHT]
        lowered = "\n".join(longest_first).lower()[:MAX_LENGTH_SOUGHT]

        def mask(text: str) -> str:
            for secret in longest_first:
                text = text.replace(secret, _LABEL)
            return _WORD.sub(lambda word: _LABEL if word[0].lower() in lowered else word[0], text)

        return _with_strings(value, mask)


@lru_cache(maxsize=1024)
def masked_name(name: str) -> str:
    """A digest keeps two names apart that differ only in their secrets."""
    if (masked := mask_plain_text(name)) == name:
        return name
    digest = f" {digest_of(name.encode(errors='replace'))}"
    return masked[: LONGEST_NAME - len(digest)] + digest


def is_mask(name: str) -> bool:
    return bool(_MASK.fullmatch(name))


def _with_strings(value: Any, change: Callable[[str], str]) -> Any:
    """Keys are left as they are."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list | tuple):
        return [_with_strings(each, change) for each in value]
    return {key: _with_strings(each, change) for key, each in value.items()} if isinstance(value, dict) else value
