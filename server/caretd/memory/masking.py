"""Masks the secrets in what a client sends, before any of it is stored."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from caretd.memory.limits import MAX_NAME_LENGTH
from caretd.places import digest_of
from caretd_index.vfs.secrets.masking import mask_plain_text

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
        masked = mask_plain_text(text)
        if masked == text and (assignment := _assignment(name, text)):
            masked = mask_plain_text(assignment)[-len(text) - 1 : -1]
        if masked != text:
            hidden = (text[mask.start() : mask.end()] for mask in _MASK.finditer(masked))
            self.secrets.update(each for each in hidden if not is_mask(each))
        return masked

    def name(self, name: str) -> str:
        return name if self.text(name) == name else masked_name(name)

    def json(self, value: Any, name: str = "") -> Any:
        """One search of all its strings comes first, since most have no secret and a search of each is slow."""
        strings: set[tuple[str, str]] = set()
        _mapped(value, name, lambda text, name: strings.add((text, name)), lambda key: strings.add((key, "")))
        forms = (form for text, name in strings for form in (text, _assignment(name, text)))
        together = "\n\0\n".join(dict.fromkeys(forms))
        return value if mask_plain_text(together) == together else _mapped(value, name, self.text, self.name)

    def quotes_in(self, value: Any) -> Any:
        """A reason or an error may quote a secret out of its setting: alone, in lower case, or in part."""
        if not self.secrets:
            return value
        longest_first = sorted(self.secrets, key=len, reverse=True)[:MAX_SECRETS_SOUGHT]
        lowered = "\n".join(longest_first).lower()[:MAX_LENGTH_SOUGHT]

        def mask(text: str, _name: str) -> str:
            for secret in longest_first:
                text = text.replace(secret, _LABEL)
            return _WORD.sub(lambda word: _LABEL if word[0].lower() in lowered else word[0], text)

        return _mapped(value, "", mask, str)


@lru_cache(maxsize=1024)
def masked_name(name: str) -> str:
    """A digest keeps two names apart that differ only in their secrets."""
    if (masked := mask_plain_text(name)) == name:
        return name
    digest = f" {digest_of(name.encode(errors='replace'))}"
    return masked[: MAX_NAME_LENGTH - len(digest)] + digest


def is_mask(name: str) -> bool:
    return bool(_MASK.fullmatch(name))


def _assignment(name: str, text: str) -> str:
    return f'{name} = "{text}"' if name and _ONE_WORD.fullmatch(text) else ""


def _mapped(value: Any, name: str, of_string: Callable[[str, str], object], of_key: Callable[[str], object]) -> Any:
    """Each string is given with its name, which for the `value` of a pair is the pair's `key` or `name`."""
    if isinstance(value, str):
        return of_string(value, name)
    if isinstance(value, list | tuple):
        return [_mapped(each, name, of_string, of_key) for each in value]
    if not isinstance(value, dict):
        return value
    label = str(value.get("key", value.get("name", "")))[:MAX_NAME_LENGTH] if "value" in value else ""
    return {
        of_key(key): _mapped(each, (label or name) if key == "value" else key, of_string, of_key)
        for key, each in value.items()
    }
