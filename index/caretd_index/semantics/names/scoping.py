"""Which declaration of a name a place sees, where its file has several to offer."""

from __future__ import annotations

from caretd_index.indexing.document import Definition, Document
from caretd_index.semantics.names.modules import Entities, Modules
from caretd_index.semantics.values import Entity, External, Module
from caretd_parsers.grammar.builtins import Builtins
from caretd_parsers.model.expressions import NULL, Call, Expression, Name, Required, last_name, named_by, path_of
from caretd_parsers.model.facts import CALLABLE_KINDS, TYPE_KINDS, Kind
from caretd_parsers.model.occurrences import Role

_NO_BUILTINS = Builtins()
_ONLY_TYPES = frozenset({Kind.INTERFACE, Kind.ALIAS, Kind.NAMESPACE})


def builtins_of(document: Document) -> Builtins:
    return document.language.builtins if document.language else _NO_BUILTINS


def is_super(document: Document, expression: Expression | None) -> bool:
    """As `super`, `super()` and `super<Base>` are, and a member named `parent` is not."""
    named, language = named_by(expression), document.language
    return isinstance(named, Name) and language is not None and named.name in language.super_names


def in_scope(modules: Modules, document: Document, within: Definition | None, name: str) -> Entities:
    """What a name that is neither local nor a member means inside `within`."""
    if within and within.symbol.kind in CALLABLE_KINDS and (starred := modules.starred_inside(within, name)):
        return starred
    found = modules.meaning(document, name)
    if not found and document.language and document.language.modules.opens_imports:
        opened = (entity for module in opened_by(modules, document) for entity in modules.exported(module, name))
        found = list(dict.fromkeys(opened))
    if len(found) < 2:
        return found
    if imports := modules.imports(document, name):  # one may stand inside a function or an inline module
        places = {statement: document.enclosing(statement.start) for statement in imports}
        around = within
        while around:
            if own := [statement for statement, place in places.items() if place == around]:
                return modules.imported(document, own)
            around = around.parent
        elsewhere = modules.imported(document, (statement for statement, place in places.items() if place))
        outermost = modules.imported(document, (statement for statement, place in places.items() if not place))
        found = [entity for entity in found if entity in outermost or entity not in elsewhere] or found
    found = [e for e in found if not (isinstance(e, Definition) and e.symbol.value == NULL)] or found
    prefix = f"{within.symbol.qualified_name}." if within else ""
    depths = [_depth_in(prefix, entity) for entity in found]
    if document.language and document.language.grammar.overloads and _is_function(found[0]):
        return [entity for entity, depth in zip(found, depths, strict=True) if depth >= 0] or found
    return [entity for entity, depth in zip(found, depths, strict=True) if depth == max(depths)]


def opened_by(modules: Modules, document: Document) -> list[Module]:
    """Dart's plain imports. A part has none of its own, and shares those of its library."""
    if not (document.language and document.language.modules.opens_imports):
        return []
    for importer in [document, *modules.starred(document)[:1]]:
        if found := [Module(importer, each.module) for each in modules.imports(importer, "")]:
            return found
    return []


def modules_named(modules: Modules, module: Required) -> Entities:
    """Elixir's, which may be declared in any file."""
    found = [each for each in modules.definitions(last_name(module)) if each.symbol.value == module]
    return [each for each in found if each.symbol.kind in TYPE_KINDS] or (External(module.module),)


def spelt_in_full(document: Document, expression: Expression | None) -> Expression | None:
    """A module's name before a cursor, which no parser has expanded, by the file's aliases and its own modules."""
    path = path_of(expression)
    if not path or not all(word[:1].isupper() for word in path):
        return expression
    imports = document.facts.imports
    first = next((each.name for each in imports if each.alias == path[0]), path[0])
    own = (each.symbol.value for each in document.named(first) if each.parent)
    known = [*(each.module for each in imports), *(value.module for value in own if isinstance(value, Required))]
    return Required(".".join([next((each for each in known if each.endswith(f".{first}")), first), *path[1:]]))


def may_name(document: Document, entity: Entity, role: Role, call: Call | None = None) -> bool:
    return not isinstance(entity, Definition) or document.rules.may_name(entity.symbol, role, call)


def of_namespace(found: Entities, *, is_type: bool) -> Entities:
    """A type and a value may share a name."""
    if is_type:
        return [e for e in found if isinstance(e, Module) or _kind(e) in (*TYPE_KINDS, Kind.NAMESPACE)] or found
    return [e for e in found if isinstance(e, Definition) and e.symbol.kind not in _ONLY_TYPES] or found


def _depth_in(prefix: str, entity: Entity) -> int:
    """How long the name is of the namespace that it shares with a place, or -1 if it lies in another."""
    if not isinstance(entity, Definition) or (parent := entity.parent) is None:
        return 0
    if parent.symbol.kind is Kind.ENUM:
        return _depth_in(prefix, parent)
    return len(parent.symbol.qualified_name) if prefix.startswith(f"{parent.symbol.qualified_name}.") else -1


def _kind(entity: Entity) -> Kind | None:
    return entity.symbol.kind if isinstance(entity, Definition) else None


def _is_function(entity: Entity) -> bool:
    return _kind(entity) in CALLABLE_KINDS
