from __future__ import annotations

from caretd_index.frameworks.linkers.template_files import in_templates_folder
from caretd_index.frameworks.rules import ANY, EACH, LABELS, Argument, Attribute
from caretd_index.frameworks.supported.django.lookups import EXPRESSIONS, OF_A_MODEL, LookupLinker
from caretd_index.frameworks.supported.django.settings import SettingLinker
from caretd_index.frameworks.supported.django.urls import read_urls
from caretd_index.frameworks.supported.django.views import form_field, view_variable
from caretd_index.frameworks.wiring import Dialect, Framework
from caretd_parsers.model.terms import Referent
from caretd_parsers.templates.jinja import read_jinja

FIELD, TEMPLATE, URL_NAME = Referent.FIELD, Referent.TEMPLATE, Referent.URL_NAME

_WITH_LOOKUPS = """filter exclude get create update get_or_create update_or_create
    aget acreate aupdate aget_or_create aupdate_or_create"""
_WITH_NAMES = """order_by values values_list only defer select_related prefetch_related distinct earliest latest dates
    datetimes"""
_LISTING_FIELDS = """fields exclude read_only_fields brief_fields extra_kwargs widgets labels help_texts error_messages
    field_classes ordering unique_together index_together get_latest_by order_with_respect_to list_display
    list_display_links list_editable list_filter list_select_related search_fields readonly_fields raw_id_fields
    autocomplete_fields filter_horizontal filter_vertical date_hierarchy prepopulated_fields filterset_fields
    ordering_fields lookup_field slug_field date_field USERNAME_FIELD EMAIL_FIELD REQUIRED_FIELDS"""

FRAMEWORK = Framework(
    name="Django",
    family="python",
    words="django rest_framework",
    strings=(
        Argument(FIELD, _WITH_LOOKUPS, ANY, (LABELS, f"defaults{LABELS}", f"create_defaults{LABELS}")),
        Argument(FIELD, _WITH_NAMES, ANY, (EACH,)),
        Argument(FIELD, "save asave refresh_from_db in_bulk", ANY, ("update_fields", "fields", "field_name")),
        Argument(FIELD, "bulk_update bulk_create", ANY, (1, "fields", "update_fields", "unique_fields")),
        Argument(FIELD, "get_field", ANY),
        Argument(FIELD, OF_A_MODEL, "django", (LABELS, "fields", "exclude")),
        Argument(FIELD, "Q When", "django", (LABELS,)),
        Argument(FIELD, EXPRESSIONS, r"django\.db", (EACH,)),
        Argument(FIELD, "Index UniqueConstraint", "django", (EACH, "fields", "include")),
        Argument(FIELD, "CharField ReadOnlyField IntegerField SlugRelatedField", "rest_framework", ("source",)),
        Attribute(FIELD, _LISTING_FIELDS),
        Argument(Referent.MODEL, "ForeignKey ManyToManyField OneToOneField", "django", (0, "to", "through")),
        Argument(Referent.SETTING, "override_settings settings", "django", (LABELS,)),
        Argument(URL_NAME, "reverse reverse_lazy", "django|rest_framework", (0, "viewname")),
        Argument(URL_NAME, "redirect resolve_url", "django"),
        Argument(URL_NAME, "HyperlinkedIdentityField HyperlinkedRelatedField", "rest_framework", ("view_name",)),
        Argument(TEMPLATE, "render TemplateResponse", "django", (1, "template_name", "template")),
        Argument(
            TEMPLATE, "render_to_string get_template select_template inclusion_tag", "django", (0, "template_name")
        ),
        Argument(TEMPLATE, "as_view", ANY, ("template_name",)),
        Argument(TEMPLATE, "assertTemplateUsed assertTemplateNotUsed", ANY, (1,)),
        Attribute(TEMPLATE, "template_name"),
    ),
    routes=read_urls,
    templates=Dialect(
        files=r"(?:^|/)(?:templates|jinja2)/",
        telltale=r"\{[{%]",
        read=read_jinja,
        find=in_templates_folder,
        registrars="filter simple_tag inclusion_tag simple_block_tag tag",
        variable=view_variable,
        member=form_field,
    ),
    linkers=(LookupLinker, SettingLinker),
)
