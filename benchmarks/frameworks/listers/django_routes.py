"""Run with a project's own Python, in its folder, with DJANGO_SETTINGS_MODULE set."""

import inspect
import os
import sys

sys.path.insert(0, os.getcwd())

import django
from django.contrib.admindocs.views import simplify_regex
from django.urls import URLResolver, get_resolver


def walk(patterns, prefix=""):
    for each in patterns:
        whole = prefix + str(each.pattern).removeprefix("^")
        yield from walk(each.url_patterns, whole) if isinstance(each, URLResolver) else [(whole, each.callback)]


django.setup()
for pattern, view in walk(get_resolver().url_patterns):
    if "format>" in pattern and hasattr(view, "cls"):  # the twin with a suffix that REST framework adds to each route
        continue
    handler = getattr(view, "cls", None) or getattr(view, "view_class", None) or inspect.unwrap(view)
    is_own = getattr(sys.modules[handler.__module__], "__file__", "").startswith(os.getcwd())
    name = getattr(handler, "__name__", "") if is_own and not hasattr(view, "model_admin") else ""
    for method in getattr(view, "actions", None) or ["any"]:
        print(method.upper(), simplify_regex(pattern), name, sep="\t")
