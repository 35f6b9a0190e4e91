"""What a newcomer to a project asks first: what it is built with, where it starts, and how it is tested."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname
from typing import NamedTuple

from caretd_index.frameworks.project import family_of
from caretd_index.ide.project_files import MANIFESTS, commands_in, dependencies_of, entry_points_in
from caretd_index.indexing.document import Document
from caretd_index.indexing.occurrences import lines_with
from caretd_index.indexing.purposes import Purpose, purpose_of
from caretd_index.indexing.snapshot import UNTITLED, Snapshot

_ENTRY_POINT = re.compile(
    r"(?:^|/)(?:manage\.py|__main__\.py|[aw]sgi\.py|config\.ru|artisan|main\.(?:rs|c|cpp|py)|Program\.cs)$"
    r"|(?:^(?:[^/]+/){0,2}|/src/)main\.[jt]sx?$"
    r"|^(?:[^/]+/)?(?:src/)?(?:app|server)\.(?:py|[jt]s)$|^public/index\.php$"
)
# A family of languages, a word, and how a line with that word starts.
_MAIN_DECLARATIONS = (("java", "SpringBootApplication", "@SpringBootApplication"), ("go", "main", "func main("))
_BESIDE_THE_PROJECT = re.compile(
    r"(?:^|/)(?:examples?|docs?|tests?|testing|fixtures|vendor|contrib|dev-docs|themes|static|assets|\.storybook)/"
)
_OWN_CODE = (Purpose.SOURCE, Purpose.TEST)
_NOT_SHIPPED = (Purpose.TEST, Purpose.EXAMPLE, Purpose.GENERATED)
_MAX_DEPTH = 2  # of a manifest that is about the project, and not about one of its many packages
_DOMINANT, _MINOR = 0.4, 0.02  # shares of the code: above the first a folder is opened, and below the second left out


class Overview(NamedTuple):
    """Each list has the most important first."""

    languages: Sequence[tuple[str, int]]  # with their lines
    dependencies: Sequence[tuple[str, Sequence[str]]]  # by manifest
    entry_points: Sequence[str]
    folders: Sequence[tuple[str, int]]  # with their lines of code
    commands: Sequence[str]  # that test or lint


def overview_of(snapshot: Snapshot) -> Overview:
    documents = [each for each in snapshot.documents() if not each.path.startswith(UNTITLED)]
    documents.sort(key=lambda each: (each.path.count("/"), each.path))
    code = [each for each in documents if each.language and each.language.is_program and purpose_of(each) in _OWN_CODE]
    languages = Counter[str]()
    for document in code:
        languages[document.summary.language] += document.line_count
    outer = [each for each in documents if each.path.count("/") <= _MAX_DEPTH and _is_about_the_project(each)]
    dependencies = [
        (each.path, found) for each in outer if basename(each.path) in MANIFESTS and (found := dependencies_of(each))
    ]
    dependencies.sort(key=lambda each: -sum(one.line_count for one in code if one.path.startswith(dirname(each[0]))))
    ci_last = sorted(outer, key=lambda each: each.path.startswith("."))
    return Overview(
        [each for each in languages.most_common() if each[1] >= _MINOR * languages.total()],
        dependencies,
        list(dict.fromkeys(_entry_points(snapshot, outer, documents))),
        sorted(_main_folders(code, "", languages.total()), key=lambda each: -each[1]),
        list(dict.fromkeys(command for each in ci_last for command in commands_in(snapshot, each))),
    )


def _is_about_the_project(document: Document) -> bool:
    """A package of Java may well be called `example`."""
    return not _BESIDE_THE_PROJECT.search(re.split("src/main/(?:java|kotlin|scala)/", document.path)[0])


def _entry_points(snapshot: Snapshot, outer: Sequence[Document], documents: Sequence[Document]) -> Iterator[str]:
    yield from (entry for each in outer for entry in entry_points_in(each))
    declaring = {
        document
        for family, word, start in _MAIN_DECLARATIONS
        for document, lines in lines_with(snapshot, word)
        if family_of(document) == family and any(document.line(at).startswith(start) for at in lines)
    }
    for document in (each for each in documents if each in declaring or _ENTRY_POINT.search(each.path)):
        if purpose_of(document) not in _NOT_SHIPPED and _is_about_the_project(document):
            yield document.path


def _main_folders(code: Sequence[Document], folder: str, total: int) -> Iterator[tuple[str, int]]:
    inside: dict[str, list[Document]] = {}
    for document in code:
        name, slash, _ = document.path[len(folder) :].partition("/")
        inside.setdefault(f"{folder}{name}/" if slash else folder, []).append(document)
    for path, documents in inside.items():
        lines = sum(each.line_count for each in documents)
        if path != folder and lines > _DOMINANT * total and any(f"{dirname(each.path)}/" != path for each in documents):
            yield from _main_folders(documents, path, total)
        elif path and lines >= _MINOR * total:
            yield path, lines
