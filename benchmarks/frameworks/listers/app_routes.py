"""Run with a project's own Python, in its folder. The argument is MODULE:NAME, of a FastAPI or Flask application."""

import importlib
import inspect
import os
import sys

sys.path.insert(0, os.getcwd())

module, name = sys.argv[1].split(":")
app = getattr(importlib.import_module(module), name)
if hasattr(app, "url_map"):
    rules = app.url_map.iter_rules()
    routes = [(each.methods - {"HEAD", "OPTIONS"}, each.rule, app.view_functions[each.endpoint]) for each in rules]
else:
    from fastapi import routing

    flat = getattr(routing, "iter_route_contexts", iter)(app.routes)  # newer versions keep included routers nested
    routes = [(each.methods, each.path, each.endpoint) for each in flat if getattr(each, "methods", None)]
for methods, pattern, view in routes:
    for method in methods:
        serving = getattr(getattr(view, "view_class", None), method.lower(), view)  # a view may be a class's methods
        is_own = inspect.getfile(inspect.unwrap(serving)).startswith(os.getcwd())
        print(method, pattern, serving.__name__ if is_own else "", sep="\t")
