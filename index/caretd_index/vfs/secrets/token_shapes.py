"""Finds the credentials that have a known shape: private keys, passwords in URLs, and well-known tokens."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import import_module
from itertools import accumulate
from string import ascii_letters, digits

from caretd_index.importing import defer_package

# The detectors of detect-secrets that know a credential by its shape. Those that guess would mask ordinary code.
_DETECTORS = {
    "aws": "AWSKeyDetector",
    "azure_storage_key": "AzureStorageKeyDetector",
    "discord": "DiscordBotTokenDetector",
    "github_token": "GitHubTokenDetector",
    "gitlab_token": "GitLabTokenDetector",
    "jwt": "JwtTokenDetector",
    "mailchimp": "MailchimpDetector",
    "npm": "NpmDetector",
    "openai": "OpenAIDetector",
    "pypi_token": "PypiTokenDetector",
    "sendgrid": "SendGridDetector",
    "slack": "SlackDetector",
    "square_oauth": "SquareOAuthDetector",
    "stripe": "StripeDetector",
    "telegram_token": "TelegramBotTokenDetector",
    "twilio": "TwilioKeyDetector",
}
_NEWER_SHAPES = (r"sk-(?:ant|proj)-[\w-]{32,}", r"github_pat_\w{40,}", r"AIza[\w-]{35}", r"hf_[A-Za-z0-9]{34}")
_QUALIFIED_NAME = re.compile(r"[A-Za-z_]+(?:\.[A-Za-z_]+)+\.?")  # Discord's shape fits a long one

_PRIVATE_KEY = re.compile(
    r"BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?(.{0,16000}?(?=END [A-Z0-9 ]{0,20}PRIV)|.{0,8000})", re.S
)
# A long line of base 64, or the short last one.
_KEY_MATERIAL = re.compile(
    r"""(?<!\\)[A-Za-z0-9+/]++(?:(?<=[A-Za-z0-9+/]{40})=*|=++(?=[\\\n"'])|(?=(?:\\[rn]|[\s"'+,]){1,80}-----\Z))"""
)
_URL_PASSWORD = re.compile(r"://[\w.%-]{1,200}:([^\s:/@{}$<>'\"`%][^\s/@{}<>'\"`]{0,200})@")
_TOKEN = re.compile(r"[\w+/=.:-]+")
_SHORTEST = 20
_TOKEN_BYTES = bytes(b"x"[0] if chr(byte) in ascii_letters + digits + "_-+/" else 0 for byte in range(256))
_MAX_LEAD_LENGTH = 80


def shaped_secrets(text: str) -> Iterator[tuple[int, int]]:
    """Their start and end offsets, in no order. They may overlap."""
    for key in _PRIVATE_KEY.finditer(text) if "PRIVATE KEY" in text else ():
        yield from (part.span() for part in _KEY_MATERIAL.finditer(text, *key.span()))
    yield from (url.span(1) for url in _URL_PASSWORD.finditer(text))
    yield from _tokens_in(text)


def _tokens_in(text: str) -> Iterator[tuple[int, int]]:
    spans = list(_long_tokens_in_context(text))
    suspects = "\n".join(text[start:end] for start, end in spans)
    offsets = [0, *accumulate(end - start + 1 for start, end in spans)]
    for shape, matches in _matches_in(suspects) if spans else ():
        end = 0
        for match in matches:
            group = 1 if shape.groups and len(match[1] or "") >= _SHORTEST else 0
            start = match.start(group)
            if match.end(group) > end and (group or not suspects[start - 1 : start].isalnum()):
                rest = _TOKEN.match(suspects, match.end(group))  # some shapes match only the start of a credential
                span = bisect(offsets, start) - 1
                end = min(rest.end() if rest else match.end(group), offsets[span + 1] - 1)
                shift = spans[span][0] - offsets[span]
                if not _QUALIFIED_NAME.fullmatch(suspects, start, end):
                    yield start + shift, end + shift


@lru_cache(maxsize=1)
def _matches_in(suspects: str) -> list[tuple[re.Pattern[str], list[re.Match[str]]]]:
    """A keystroke seldom changes a buffer's suspects."""
    return [(shape, list(shape.finditer(suspects))) for shape in _shapes()]


def _long_tokens_in_context(text: str) -> Iterator[tuple[int, int]]:
    """Every shape holds a long run of token characters. Finding those first is fifty times quicker."""
    classes, run, end = text.encode("ascii", "replace").translate(_TOKEN_BYTES) + b"\0", b"x" * _SHORTEST, 0
    while (start := classes.find(run, end)) >= 0:
        end = classes.find(0, start)
        token = text[start:end]
        if not token.replace("_", "").isalpha() or token.isupper() or end - start >= 2 * _SHORTEST - 8:
            lead, line_end = max(start - _MAX_LEAD_LENGTH, 0), text.find("\n", end)
            end = len(text) if line_end < 0 else line_end
            yield max(text.rfind("\n", lead, start) + 1, lead), end


@cache
def _shapes() -> list[re.Pattern[str]]:
    # Only its patterns are used. The scanner and the HTTP client would cost each process 12 MB and a tenth of a second.
    defer_package("detect_secrets")
    defer_package("requests")
    detectors = (
        getattr(import_module(f"detect_secrets.plugins.{module}"), name) for module, name in _DETECTORS.items()
    )
    return [*(shape for detector in detectors for shape in detector.denylist), *map(re.compile, _NEWER_SHAPES)]
