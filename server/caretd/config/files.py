"""Reads `caretd.toml`: the user's over the defaults, and the workspace's over that."""

from __future__ import annotations

import os
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import msgspec

from caretd.config.hooks import HookRule, HookRules
from caretd.config.modes import Mode, Source, SourceRule
from caretd.config.settings import USER_ONLY, Config, HelperSettings, SemanticSettings
from caretd.config.templates import CODED_FORMATS, Template
from caretd.places import CONFIG_NAME, user_config_file
from caretd.reasons import in_words
from caretd_index.vfs.reading import UnreadableError, read_text

Shape = TypeVar("Shape")


class ConfigError(ValueError):
    """Its message names the file, the key and the cause."""


def config_files(root: Path) -> list[tuple[Path, bool]]:
    """Lowest first, each with whether it is trusted. Only the user's own may be a link."""
    own, workspace = Path(os.path.realpath(user_config_file())), root / CONFIG_NAME
    return [(own, True)] if own == workspace else [(own, True), (workspace, False)]


def text_in(file: Path) -> str:
    try:
        return read_text(file)
    except FileNotFoundError:
        return ""
    except UnreadableError as error:
        raise ConfigError(in_words(error.reason)) from None


def laid_over(base: Config, text: str, *, is_trusted: bool = False) -> Config:
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"not valid TOML: {error}") from None
    for key in USER_ONLY:
        if key in table and not is_trusted:
            raise ConfigError(f"{key}: only your own configuration, {user_config_file()}, may set this")
    modes, templates = dict(base.modes), dict(base.templates)
    for name, entry in _convert("modes", table.pop("modes", {}), dict[str, Any]).items():
        modes[name] = _mode(name, _convert(f"modes.{name}", entry, dict[str, Any]), modes)
    for name, entry in _convert("templates", table.pop("templates", {}), dict[str, Any]).items():
        if name in CODED_FORMATS:
            raise ConfigError(f"templates.{name}: a built-in format has this name")
        templates[name] = _convert(f"templates.{name}", entry, Template)
    hooks = _hooks(_convert("hooks", table.pop("hooks", {}), dict[str, Any]), base.hooks)
    for key, shape in (("semantic", SemanticSettings), ("helper", HelperSettings)):
        if isinstance(table.get(key), dict):
            _convert(key, table[key], shape)
    stated = _convert("", table, Config)
    if any(pattern.startswith("!") for pattern in stated.deny):
        raise ConfigError("deny: a pattern may not start with `!`, since nothing undoes a denial")
    changes = {key: getattr(stated, key) for key in table} | {"deny": (*base.deny, *stated.deny)}
    config = msgspec.structs.replace(base, **changes, modes=modes, templates=templates, hooks=hooks)
    _check_choice("default_mode", config.default_mode, list(modes))
    _check_choice("format", config.format, config.formats)
    for name, mode in modes.items():
        _check_choice(f"modes.{name}.template", mode.template or config.format, config.formats)
    return config


def _mode(name: str, table: dict[str, Any], modes: dict[str, Mode]) -> Mode:
    """A table changes the mode of its name, or a copy of the one that it `extends`."""
    key = f"modes.{name}"
    if name == "auto":
        raise ConfigError(f"{key}: `auto` chooses among the modes, and is not one of them")
    base = modes.get(name, Mode())
    if "extends" in table:
        base = modes[_check_choice(f"{key}.extends", table.pop("extends"), list(modes))]
    sources = dict(base.sources)
    for spelt, rule in _convert(f"{key}.sources", table.pop("sources", {}), dict[str, Any]).items():
        source: Source = _check_choice(f"{key}.sources", spelt, get_args(Source))
        current = msgspec.structs.asdict(sources.pop(source, SourceRule()))
        if rule is not False:
            changes = {} if rule is True else _convert(f"{key}.sources.{source}", rule, dict[str, Any])
            sources[source] = _convert(f"{key}.sources.{source}", current | changes, SourceRule)
    if (total := sum(rule.share for rule in sources.values())) > 1.001:
        raise ConfigError(f"{key}.sources: the shares add up to {total:g}, and may reach 1")
    stated = _convert(key, table, Mode)
    return msgspec.structs.replace(base, **{field: getattr(stated, field) for field in table}, sources=sources)


def _hooks(table: dict[str, Any], base: HookRules) -> HookRules:
    """An event's table changes only the keys that it has."""
    rules = msgspec.to_builtins(base)
    _convert("hooks", dict.fromkeys(table, HookRule()), HookRules)
    for event, rule in table.items():
        key = f"hooks.{event}"
        rules[event] = _convert(key, rules[event] | _convert(key, rule, dict[str, Any]), HookRule)
    return msgspec.convert(rules, HookRules)


def _convert(key: str, value: object, type: type[Shape]) -> Shape:
    fields = getattr(type, "__struct_fields__", ())
    if fields and isinstance(value, dict):
        for name in sorted(value.keys() - set(fields)):
            meant = get_close_matches(name, fields, 1)
            hint = f"did you mean `{meant[0]}`?" if meant else f"the keys are {', '.join(fields)}"
            raise ConfigError(f"{key}.{name}: there is no such key; {hint}".removeprefix("."))
    try:
        return msgspec.convert(value, type)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$")
        where = f"{key}{place.removesuffix('`')}".removeprefix(".")
        raise ConfigError(f"{where}: {cause}{_choices_in(type, place)}" if where else cause) from None


def _choices_in(type: Any, place: str) -> str:
    field = get_type_hints(type).get(place.strip(".`")) if hasattr(type, "__struct_fields__") else None
    return f"; it may be {', '.join(get_args(field))}" if get_origin(field) is Literal else ""


def _check_choice(key: str, value: Any, choices: list[str] | tuple[str, ...]) -> Any:
    if value not in choices:
        raise ConfigError(f"{key}: {value!r} is unknown; it may be {', '.join(choices)}")
    return value


def json_schema() -> dict[str, Any]:
    """The schema of a file, which may leave out and switch off what the types above require."""
    schema = msgspec.json.schema(Config)
    types = schema["$defs"]
    for struct in ("Config", "Mode"):
        for field in types[struct]["properties"].values():
            if field.get("default") == {}:
                del field["default"]
    mode = types["Mode"]["properties"]
    mode["extends"] = {"type": "string"}
    rule = {"anyOf": [{"type": "boolean"}, {"$ref": "#/$defs/SourceRule"}]}
    mode["sources"] = {"type": "object", "propertyNames": {"enum": [*get_args(Source)]}, "additionalProperties": rule}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
