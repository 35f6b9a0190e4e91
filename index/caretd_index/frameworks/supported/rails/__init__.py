from __future__ import annotations

from caretd_index.frameworks.rules import ANY, EACH, LABELS, Argument
from caretd_index.frameworks.supported.rails.records import ON_THE_CLASS, RecordLinker
from caretd_index.frameworks.supported.rails.routes import read_routes
from caretd_index.frameworks.supported.rails.views import find_view, helpers_named, instance_variable, message_keys
from caretd_index.frameworks.wiring import Dialect, Framework, KeyFiles
from caretd_parsers.model.terms import Referent
from caretd_parsers.templates.directives import read_erb

_WITH_VALUES = """where not find_by find_by! find_or_create_by find_or_create_by! find_or_initialize_by exists? new
    build create create! update update! update_all update_columns assign_attributes order reorder delete_by"""
_WITH_NAMES = """order reorder pluck pick select group includes joins left_joins left_outer_joins preload eager_load
    sum average minimum maximum count update_column update_attribute increment! decrement! toggle! touch permit"""
_CALLBACKS = " ".join(
    f"{when}_{event}"
    for when in ("before", "after", "around", "skip_before")
    for event in ("action", "validation", "save", "create", "update", "destroy", "commit", "initialize")
)

FRAMEWORK = Framework(
    name="Rails",
    family="ruby",
    words="Rails ActiveRecord ApplicationRecord ApplicationController ActionController",
    strings=(
        Argument(Referent.FIELD, _WITH_VALUES, ANY, (LABELS,)),
        Argument(Referent.FIELD, _WITH_NAMES, ANY, (EACH,)),
        Argument(Referent.FIELD, ON_THE_CLASS, "", ("scope", "through", "foreign_key")),
        Argument(Referent.MODEL, ON_THE_CLASS, "", ("class_name",)),
        Argument(Referent.METHOD, f"{_CALLBACKS} validate validates", "", ("if", "unless", "only", "except")),
        Argument(Referent.METHOD, "rescue_from", "", ("with",)),
        Argument(Referent.TEMPLATE, "render render_to_string", "", (0, "partial", "template", "action")),
        Argument(Referent.MESSAGE, "t t! translate", "|I18n"),
    ),
    routes=read_routes,
    templates=Dialect(r"\.erb$", read_erb, find_view, variable=instance_variable, helpers=helpers_named),
    keys=(
        KeyFiles(Referent.MESSAGE, r"(?:^|/)locales/.*\.ya?ml$", lambda _, key: key.partition(".")[2], message_keys),
    ),
    linkers=(RecordLinker,),
)
