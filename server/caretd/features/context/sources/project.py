"""`project`: the file's path and language, and the stack that the nearest manifests declare."""

from __future__ import annotations

from collections.abc import Iterator

from caretd.answers.candidate import Candidate, Note
from caretd.features.context import weights
from caretd_index.ide.project_files import MANIFESTS, dependencies_of
from caretd_index.indexing.document import Document
from caretd_index.indexing.snapshot import Snapshot


def offer_project(snapshot: Snapshot, document: Document | None) -> Iterator[Candidate]:
    lines = []
    if document:
        lines.append(f"File: {document.path}" + (f" ({document.facts.language})" if document.language else ""))
    texts = ["\n".join(lines)] if lines else []
    for manifest in _nearest_manifests(snapshot, document):
        if dependencies := dependencies_of(manifest):
            lines.append(f"{manifest.path} depends on: {', '.join(dependencies)}")
    if len(lines) > len(texts):
        texts.append("\n".join(lines))
    if texts:
        yield Note("project", "where the file is, and what the project is built on", weights.PROJECT, tuple(texts))


def _nearest_manifests(snapshot: Snapshot, document: Document | None) -> list[Document]:
    steps = document.path.split("/")[:-1] if document else []
    for depth in range(len(steps), -1, -1):
        folder = "/".join([*steps[:depth], ""])
        if found := [manifest for name in MANIFESTS if (manifest := snapshot.document(folder + name))]:
            return found
    return []
