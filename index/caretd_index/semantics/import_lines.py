"""The line by which a file would import a symbol of the workspace, written as the project writes such lines."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath

from caretd_index.indexing.document import Definition, Document
from caretd_index.indexing.usage import sample_places
from caretd_index.semantics.facade import Semantics
from caretd_index.semantics.values import Module
from caretd_index.text.terms import Field
from caretd_parsers.grammar.modules import ModuleRules
from caretd_parsers.model.facts import Import

_MAX_PRECEDENTS = 6


def import_line(semantics: Semantics, user: Document, definition: Definition) -> str | None:
    """None if it needs none, or if no line is found that resolves to it. A static member needs its type's."""
    if (parent := definition.parent) and definition.symbol.static:
        definition = parent
    symbol, home = definition.symbol, definition.document
    if user.language is None or home is user or home.root.is_library or definition.parent or symbol.owner:
        return None
    if semantics.meaning(user, symbol.name) or _is_in_imported_module(semantics, user, definition):
        return None
    rules = user.language.modules
    for module, model in _ways_to(semantics, rules, user, definition):
        for exported in (symbol.name, "default") if rules.default_exports else (symbol.name,):
            if _gives(semantics, Module(user, module), exported, definition):
                return rules.write_import(module, exported, symbol.name, model)
    return None


def _ways_to(
    semantics: Semantics, rules: ModuleRules, user: Document, definition: Definition
) -> Iterator[tuple[str, str]]:
    """Modules that may give it, each with a statement whose style to follow. First those that other files name."""
    snapshot, name, home = semantics.snapshot, definition.symbol.name, definition.document
    layout = snapshot.layout
    ours = next((s for s in user.facts.imports if s.module and rules.locate(layout, user.path, s.module)), None)
    model = _text_of(user, ours or user.facts.imports[0]) if user.facts.imports else ""
    places = sample_places(snapshot, Field.MENTION, name, _MAX_PRECEDENTS, skip=user.path)
    votes, models = Counter[str](), dict[str, str]()
    for other in dict.fromkeys(document for document, _ in places if document is not home):
        for statement in other.facts.imports:
            if statement.module and statement.alias == (name if statement.name else home.facts.package or name):
                module = statement.module
                if module.startswith("."):  # it holds only in that file's folder
                    paths = rules.locate(layout, other.path, module)
                    module = rules.module_for(layout, user.path, paths[0], module) if paths else ""
                if module:
                    votes[module] += 2 if name in other.called_names else 1  # not one that only passes it on
                    models.setdefault(module, model or _text_of(other, statement))
    yield from ((module, models[module]) for module, _ in votes.most_common())
    if module := rules.module_for(layout, user.path, home.path, ours.module if ours else ""):
        yield module, model


def _is_in_imported_module(semantics: Semantics, user: Document, definition: Definition) -> bool:
    home = definition.document
    path = PurePosixPath(home.path)
    names = {path.stem, path.parent.name, home.facts.package}
    return any(
        isinstance(entity, Module) and _gives(semantics, entity, definition.symbol.name, definition)
        for statement in user.facts.imports
        if statement.name in names or PurePosixPath(statement.module.replace(".", "/")).name in names
        for entity in semantics.meaning(user, statement.alias)
    )


def _gives(semantics: Semantics, module: Module, name: str, definition: Definition) -> bool:
    return definition in semantics.imported(module.importer, Import(module.specifier, name, name, 0, 0))


def _text_of(document: Document, statement: Import) -> str:
    return "\n".join(document.lines(statement.start, statement.end))
