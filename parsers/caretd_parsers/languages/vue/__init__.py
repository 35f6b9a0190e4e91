from __future__ import annotations

from dataclasses import replace

from caretd_parsers.grammar.builtins import giving, words
from caretd_parsers.grammar.language import Language
from caretd_parsers.languages.html.components import COMPONENT, declare_component
from caretd_parsers.languages.html.composing import compose
from caretd_parsers.languages.vue.instance import instance_parts, lift_options, type_of_props
from caretd_parsers.languages.vue.template import VueTemplate
from caretd_parsers.lowering.rules import either
from caretd_parsers.model.expressions import Record
from caretd_parsers.model.facts import FileFacts

_REFS = words("ComputedRef ModelRef Ref ShallowRef WritableComputedRef")
_BUILTINS = COMPONENT.builtins


def _compose(language: Language, text: str) -> FileFacts:
    composition = compose(VueTemplate(text))
    found = composition.found
    lift_options(found)
    properties = type_of_props(found, text)
    if instance := either(instance_parts(found, properties)):
        composition.bind_in_template("this", instance)
    if isinstance(properties, Record):
        declared = {symbol.name for symbol in found.symbols}
        for name, value in zip(properties.keys, properties.values, strict=True):
            if name not in declared:
                composition.bind_in_template(name, value)
    declare_component(found, properties)
    return composition.facts(language)


LANGUAGE = replace(
    COMPONENT,
    name="vue",
    suffixes=(".vue",),
    compose=_compose,
    opened_in_templates=_REFS,
    builtins=replace(
        _BUILTINS,
        modules=_BUILTINS.modules | {"vue"},
        wrappers=_BUILTINS.wrappers | _REFS,
        methods={**_BUILTINS.methods, **giving(element="value")},
        functions={
            **_BUILTINS.functions,
            **giving(instance="defineProps", same="reactive withDefaults", wrapped="defineModel ref shallowRef"),
        },
    ),
)
