"""Finds the values that are given to a name which says that they are secret, such as `DB_PASSWORD`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

MAX_NAME = 100
MAX_VALUE = 2000

_STEMS = ("pass", "pwd", "_pw", "secret", "token", "key", "credential", "salt", "auth")  # every such name has one
_SECRET = r"pass(?:word|wd|phrase|code)|secret|(?:api|secret|private|access|signing|encryption|master) ?key"
_SURELY_SECRET = re.compile(rf"(?:{_SECRET}|key base|\w (?:pass|pwd?))(?: (?:\d+|value|confirm\w*|prod\w*|dev|test))?$")
_PERHAPS_SECRET = re.compile(
    rf"{_SECRET}|token\b|\b(?:pass|pwd|credentials?|salt|auth(?:orization)?)$"
    r"|(?:app|auth|client|licen[cs]e|account) key$"
)
# These say that the value tells of a secret, and is none itself.
_ABOUT_A_SECRET = re.compile(
    r"\b(?:id|name|field|label|file|path|dir|url|uri|env|var|header|param|type|format|pattern|regexp?|prefix|length"
    r"|algorithm|encoding|chars|alphabet|message|error|ref)s?$"
)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_NAME_END = re.compile(r"[\w-]*")

_QUOTED = rf"""(?:[rbuL@]|u8)?(?P<quote>\"\"\"|'''|\\?["']|`)(?P<quoted>(?:\\.|[^\\\n]){{1,{MAX_VALUE}}}?)(?P=quote)"""
_BARE = rf"""(?P<bare>(?!--)(?:(?<==)[!*?]|[^\s"'`(\[{{<|>&*!?=:\\])[^\s"'`]{{0,{MAX_VALUE}}})"""
_TYPE = r"(?:\??: ?[\w&'.\[\]|? ]{1,40}?| string|\[\d*\])"
_WRAPPER = r"(?:(?:new )?(?:\w*Secret\w*|String(?:::from)?|\[\]byte)\()?"
# What may follow the name. The first form that matches counts.
_FORMS = tuple(
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"""(?:\\?["'`]\]?|\])?{_TYPE}?[ \t]*(?:=>|:=|[?|]{{0,2}}=(?!=)|:(?!:))\s{{0,80}}{_WRAPPER}{_QUOTED}""",
        rf"""["']?\s{{0,80}}value[ \t]*[=:][ \t]*(?:{_QUOTED}|{_BARE})""",  # Kubernetes' and XML's pairs
        rf"""["']?\)?[ \t]*(?:\|\||\?\?|or\b)[ \t]*{_QUOTED}""",  # a default, where the environment has none
        r"""[ \t]*:[ \t]*[|>][+-]?[ \t]*\n[ \t]+(?P<bare>\S+)(?=\n|\Z)""",  # a block of YAML
        rf"""(?:[ \t]*[:?]?=[ \t]*|:-|:[ \t]+)(?:(?:Bearer|Basic|Token) )?{_BARE}""",
        rf""">(?P<bare>[^\s<>]{{1,{MAX_VALUE}}})</""",
    )
)
# These hold only after the right words, since lists and prose look the same.
_ARGUMENT = re.compile(rf"""["'],[ \t]*(?:default[ \t]*=[ \t]*)?{_QUOTED}""")
_SETTER_ARGUMENT = re.compile(rf"\({_QUOTED}\)")
_DEFAULT = re.compile(f":{_BARE}")  # Spring's `${NAME:default}`
_OPERAND = re.compile(rf"[ \t]+(?:{_QUOTED}|{_BARE})")
_TAKES_A_PAIR = re.compile(
    r"""(?:define|env|env(?:iron)?\.(?:get|fetch|setdefault)|Property|put|set)\(["']\Z""", re.IGNORECASE
)
_TAKES_AN_OPERAND = re.compile(r"(?:^[ \t]*(?:#define|ENV) +|WITH (?:LOGIN |ENCRYPTED )?)\Z", re.MULTILINE)

_SCHEME = re.compile(r"(?:Bearer|Basic|Token) ")
_END_OF_BARE = re.compile(r"[;&](?=[\w ]+=)|\\n|[,;.)}\]\\]*\Z")
_KEY_LEAD = re.compile(r"^[ \t]*[\w.]*\Z", re.MULTILINE)
_END_OF_SETTING = re.compile(r"[ \t]*(?:\n|[ \t][#;\\]|\Z)| (?=\w+=)")
_NEXT_WORD = re.compile(r" +[^\W\d]")
_REFERENCE = re.compile(
    r"[$#%]?\{[\w.\[\]:-]*\}|\{\{ ?[\w.$]|\{% |<%=|%\(\w+\)s|\$\([\w ./-]+\)|<[\w .-]+>"
    r"|\A(?:[$#]\{|\$\(|ENC[(\[]|\w+://)"
    r"|\A(?:\$[A-Z\d_]+|[$@][A-Za-z_./-]+@?|%[sdv]|%\w+%|[~.]{0,2}/[\w./-]*)\Z"
)
_PLACEHOLDER = re.compile(
    r"(?<![a-z])(?:your|change.?(?:me|this|it)|replace.?me|placeholder|redacted|todo)|xxxx|\*\*\*|\.\.\."
    r"|\A(?:true|false|yes|no|on|off|null|nil|none|undefined|required|optional|str|string|example|hidden|(.)\1*)\Z",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(r"[A-Za-z_]+(?:[./:_-]+[A-Za-z]+)*")
_SETTINGS = (".yml", ".yaml", ".properties", ".ini", ".cfg", ".conf", ".cnf")
_MESSAGES = re.compile(r"(?:^|/)(?:lang|locales?|i18n|l10n|translations?|messages(?:_\w+)?\.properties)(?:/|$)|\.po$")


class AssignedSecret(NamedTuple):
    """The offsets of a value. One without quotes may turn out to be code."""

    start: int
    end: int
    is_quoted: bool


class _Secrecy(Enum):
    """What a name says of its value."""

    SURE = auto()
    POSSIBLE = auto()  # a `token` may be a lexer's, so the value must also look random


class FileStyle(Enum):
    """What a file's path says of how values are written in it."""

    MESSAGES = auto()  # a catalogue of translations, where the value of `password` is a word for it
    SETTINGS = auto()  # a value without quotes runs to the end of its line
    OTHER = auto()


def style_of(path: str) -> FileStyle:
    if _MESSAGES.search(path):
        return FileStyle.MESSAGES
    return FileStyle.SETTINGS if path.endswith(_SETTINGS) else FileStyle.OTHER


def assigned_secrets(text: str, style: FileStyle) -> Iterator[AssignedSecret]:
    for start, end in _names_with_a_stem(text):
        name, is_in_path = text[start:end], text.endswith("/", 0, start) and not text.endswith("//", 0, start)
        if is_in_path or not (secrecy := _secrecy_of(name)) or not (form := _value_after(text, start, end)):
            continue
        is_sure, is_quoted = secrecy is _Secrecy.SURE and style is not FileStyle.MESSAGES, form.lastgroup == "quoted"
        at, value = form.start(form.lastgroup or 0), form[form.lastgroup or 0]
        if is_quoted:
            scheme = _SCHEME.match(value)
            at, value = (at + scheme.end(), value[scheme.end() :]) if scheme else (at, value)
        elif is_sure and style is FileStyle.SETTINGS and _KEY_LEAD.search(text, max(start - MAX_NAME, 0), start):
            value = _END_OF_SETTING.split(text[at : at + MAX_VALUE], 1)[0]
        else:
            value = _END_OF_BARE.split(value, 1)[0]
            is_sure = is_sure and not _NEXT_WORD.match(text, at + len(value))  # as in "password: the user's"
        if _is_secret(name, value, is_sure):
            yield AssignedSecret(at, at + len(value), is_quoted)


def _names_with_a_stem(text: str) -> Iterator[tuple[int, int]]:
    """`find` is many times quicker than a pattern that ignores case."""
    lowered, ends = text.encode("ascii", "replace").lower(), set[int]()
    for stem in map(str.encode, _STEMS):
        at = lowered.find(stem)
        while at >= 0:
            end = _NAME_END.match(text, at).end()  # type: ignore[union-attr]
            if end not in ends and end - at <= MAX_NAME:
                ends.add(end)
                before = text[max(at - MAX_NAME, 0) : at][::-1]
                yield at - _NAME_END.match(before).end(), end  # type: ignore[union-attr]
            at = lowered.find(stem, end)


@lru_cache(maxsize=4096)
def _secrecy_of(name: str) -> _Secrecy | None:
    words = " ".join(_words_of(name))
    if _SURELY_SECRET.search(words):
        return _Secrecy.SURE
    return _Secrecy.POSSIBLE if _PERHAPS_SECRET.search(words) and not _ABOUT_A_SECRET.search(words) else None


def _value_after(text: str, start: int, end: int) -> re.Match[str] | None:
    lead, forms = (max(start - 40, 0), start), list(_FORMS)
    if _TAKES_A_PAIR.search(text, *lead):
        forms.append(_ARGUMENT)
    elif text.startswith(("set", "with"), start):
        forms.append(_SETTER_ARGUMENT)
    elif text.endswith("${", *lead):
        forms.append(_DEFAULT)
    elif text.startswith("--", start) or _TAKES_AN_OPERAND.search(text, *lead):
        forms.append(_OPERAND)
    return next(filter(None, (form.match(text, end) for form in forms)), None)


def _is_secret(name: str, value: str, is_sure: bool) -> bool:
    if len(value) < 4 or _REFERENCE.search(value) or _PLACEHOLDER.search(value):
        return False
    if not is_sure:
        return _looks_random(value)
    if " " in value:  # a passphrase, unless it reads as a message or as code between two strings
        words = value.split(" ")
        return any(map(_looks_random, words)) or (all(map(str.islower, words)) and not _secrecy_of(value))
    return any(map(str.isalnum, value)) and not _is_a_name(name, value)


def _is_a_name(name: str, value: str) -> bool:
    """As in `NEW_PASSWORD = "password"` and `password = "DB_PASSWORD"`."""
    if not _IDENTIFIER.fullmatch(value):
        return False
    words, own = _words_of(value), _words_of(name)
    is_qualified = "." in value or (value.isupper() and "_" in value)
    repeats = "".join(own).endswith("".join(words)) or (len(words) == 2 and words[-1] == own[-1])
    return repeats or (is_qualified and _secrecy_of(value) is not None)


def _looks_random(value: str) -> bool:
    if len(value) < 8 or " " in value or not value.isascii() or not any(map(str.isalpha, value)):
        return False
    words = _WORD.findall(value)
    return any(map(str.isdigit, words[:-1])) or (len(value) >= 16 and len(value) < 3 * len(words))


def _words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]
