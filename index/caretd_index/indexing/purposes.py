"""What a file is for: production code, tests, generated or vendored code, examples, prose and changelogs."""

from __future__ import annotations

import re
from enum import StrEnum
from functools import lru_cache
from weakref import WeakKeyDictionary

from caretd_index.indexing.document import Document


class Purpose(StrEnum):
    """The role of a file in its project, which weighs it in rankings."""

    SOURCE = "source"
    TEST = "test"
    GENERATED = "generated"
    EXAMPLE = "example"
    PROSE = "prose"
    CHANGELOG = "changelog"
    UNPARSED = "unparsed"  # settings, templates, data, and code in a language that we have no grammar for


_TEST_PATH = re.compile(
    r"(^|/)(tests?|specs?|__tests__|testdata|Tests)/"
    r"|(^|/)(test_[^/]*|conftest\.py)$"
    r"|([._-](test|spec)s?|[a-z0-9](Tests?|Spec))\.\w+$"
)
_GENERATED_PATH = re.compile(
    r"(^|/)(generated|__generated__|vendor|_vendor|vendored|third_party|dist)/"
    r"|[._-](pb|pb2|pb2_grpc|gen|generated|min|g|designer)\.\w+$"
    r"|\.pot?$|\.egg-info/|(^|/)(PKG-INFO|(gradlew|mvnw)(\.bat|\.cmd)?)$"
)
_EXAMPLE_PATH = re.compile(r"(^|/)_?(examples|samples|demos?|benchmarks?|benches|fixtures)/|^(docs|example)/")
_PROSE_PATH = re.compile(r"\.(rst|txt|adoc|mdx|rdoc|org|tex|\d)$|(^|/)([A-Z][^/.]*(?<!file)$|docs?/)")
_CHANGELOG_PATH = re.compile(
    r"(^|/)\.?(change_?logs?|changes(ets?)?|history|news|release[-_]?notes|releases|whats[-_]?new)\b", re.IGNORECASE
)
_PURPOSES: WeakKeyDictionary[Document, Purpose] = WeakKeyDictionary()


def purpose_of(document: Document) -> Purpose:
    return _PURPOSES.get(document) or _PURPOSES.setdefault(document, _judge(document))


@lru_cache(maxsize=4096)
def is_test(path: str) -> bool:
    return _TEST_PATH.search(path) is not None


def is_prose(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown")) or _PROSE_PATH.search(path) is not None


def _judge(document: Document) -> Purpose:
    if _GENERATED_PATH.search(document.path) or document.summary.is_marked_generated:
        return Purpose.GENERATED
    if is_test(document.path):
        return Purpose.TEST
    language = document.language.name if document.language and not document.language.is_data else ""
    if language == "markdown" or (not language and _PROSE_PATH.search(document.path)):
        return Purpose.CHANGELOG if _CHANGELOG_PATH.search(document.path) else Purpose.PROSE
    if _EXAMPLE_PATH.search(document.path):
        return Purpose.EXAMPLE
    return Purpose.SOURCE if language else Purpose.UNPARSED
