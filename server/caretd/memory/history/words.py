"""The content words of a text, by which turns, facts and questions are compared."""

from __future__ import annotations

import re
from collections.abc import Set
from functools import lru_cache

from caretd_index.text.terms import parts_of, words_of

_ENGLISH_STOP_WORDS = """
    about actually after again all already also am an and another any anything are as at back be because been before
    being both but by can could did didn do does doesn don done each earlier either else even for from get give go going
    good got had has have he her here him his how if in into is isn it its just know let like ll look make many may
    maybe me mean might more most much must my need next no not now of off ok okay on once one only or other our out
    over please question re really remind right said same say see she should so some something still such sure take
    tell than thank that the their them then there these they thing think this those though through to too try up us
    use ve very want was way we well were what when where whether which while who why will with won would yes yet you
    your
"""
_STOP_WORDS = frozenset(part for word in _ENGLISH_STOP_WORDS.split() for part in parts_of(word))
# Chinese is compared by pairs of characters, so its function words are cut out before the pairs are made.
_CHINESE_STOP_WORDS = re.compile(
    "为什么|是不是|要不要|有没有|什么|怎么样?|如何|是否|我们|你们|咱们|这个|那个|这里|那里|一下|一个|可以|需要|应该|已经|"
    "现在|之前|刚才|还是|然后|因为|所以|如果|但是|问题|多少|[的了吗呢吧啊呀是在把和与就都也还很我你它这那请帮给]"
)
_WORD = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,79}|[0-9]{2,20}|[^\W\x00-\x7f]{2,80}")


@lru_cache(maxsize=512)
def content_words(text: str) -> frozenset[str]:
    words: set[str] = set()
    for word in _WORD.findall(_CHINESE_STOP_WORDS.sub(" ", text)):
        words.update((word,) if word.isdigit() else words_of(word))
    return frozenset(words - _STOP_WORDS)


def coverage(words: Set[str], by: Set[str]) -> float:
    """The part of `words` that the other set has too."""
    return len(words & by) / len(words) if words else 0.0
