from __future__ import annotations

import re
from collections.abc import Sequence

from caretd_index.frameworks.rules import ANY, Argument
from caretd_index.frameworks.supported.laravel.routes import read_routes
from caretd_index.frameworks.wiring import Dialect, Framework, KeyFiles, Quoted, Wiring
from caretd_parsers.model.terms import Referent
from caretd_parsers.templates.directives import read_blade


def _find_view(wiring: Wiring, quoted: Quoted) -> Sequence[str]:
    is_component = quoted.in_template is not None and quoted.in_template.passed is None
    return wiring.snapshot.layout.ending_with(
        f"views/{'components/' * is_component}{quoted.text.replace('.', '/')}.blade.php"
    )


def _under_its_file(path: str, key: str) -> str:
    stem = re.sub(r"^.*?(?:lang/[^/]+|[Cc]onfig)/|\.php$", "", path)
    return key if path.endswith(".json") else f"{stem}.{key}"


FRAMEWORK = Framework(
    name="Laravel",
    family="php",
    words="Illuminate Route",
    strings=(
        Argument(Referent.URL_NAME, "route to_route", "|redirect|URL"),
        Argument(Referent.TEMPLATE, "view make", "|View|view|response"),
        Argument(Referent.TEMPLATE, "view", "Route", (1,)),
        Argument(Referent.MESSAGE, "__ trans trans_choice", ""),
        Argument(Referent.SETTING, "config", ""),
        Argument(Referent.SETTING, "get set", "Config|config"),
        Argument(Referent.REQUEST, "url redirect", ANY),
    ),
    routes=read_routes,
    templates=Dialect(r"\.blade\.php$", read_blade, _find_view, setters="with"),
    keys=(
        KeyFiles(Referent.MESSAGE, r"(?:^|/)lang/.*\.(?:php|json)$", _under_its_file),
        KeyFiles(Referent.SETTING, r"(?:^|/)[Cc]onfig/.*\.php$", _under_its_file),
    ),
)
