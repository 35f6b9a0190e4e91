from caretd_index.frameworks.linkers.template_files import in_templates_folder
from caretd_index.frameworks.routing.route import BRACES
from caretd_index.frameworks.routing.routers import Routers
from caretd_index.frameworks.rules import ANY, Argument
from caretd_index.frameworks.wiring import Dialect, Framework
from caretd_parsers.model.terms import Referent
from caretd_parsers.templates.jinja import read_jinja

FRAMEWORK = Framework(
    name="FastAPI",
    family="python",
    words="fastapi",
    strings=(
        Argument(Referent.URL_NAME, "url_for url_path_for", "fastapi|starlette"),
        Argument(Referent.TEMPLATE, "TemplateResponse", "fastapi|starlette", (0, 1, "name")),
        Argument(Referent.TEMPLATE, "get_template", ANY),
    ),
    routes=Routers(
        family="python",
        library="fastapi",
        words="fastapi",
        syntax=BRACES,
        apps="FastAPI",
        parts="APIRouter",
        verbs="get post put patch delete head options trace websocket",
        adders="api_route add_api_route route add_route",
        default_method="GET",
        mounts="include_router mount",
        prefix_label="prefix",
        name_label="name",
    ),
    templates=Dialect(
        r"(?:^|/)templates/|\.(?:j2|jinja2?)$", read_jinja, in_templates_folder, r"\{[{%]", registrars="filters globals"
    ),
)
