from collections.abc import Iterator

from caretd_index.frameworks.linkers.template_files import in_templates_folder
from caretd_index.frameworks.project import Project
from caretd_index.frameworks.routing.route import ANGLES, Route, Spot
from caretd_index.frameworks.routing.router_rules import RouterRules
from caretd_index.frameworks.routing.routers import RouterReader
from caretd_index.frameworks.rules import LABELS, Argument
from caretd_index.frameworks.supported.flask.resources import ResourceReader
from caretd_index.frameworks.supported.flask.settings import ConfigLinker
from caretd_index.frameworks.wiring import Dialect, Framework
from caretd_parsers.model.terms import Referent
from caretd_parsers.templates.jinja import read_jinja

_ROUTERS = RouterRules(
    family="python",
    library="flask",
    words="flask",
    syntax=ANGLES,
    apps="Flask",
    parts="Blueprint",
    verbs="get post put patch delete",
    adders="route add_url_rule",
    default_method="GET",
    mounts="register_blueprint",
    prefix_label="url_prefix",
    mount_replaces_prefix=True,
    name_label="endpoint",
)


def _read_routes(project: Project) -> Iterator[Route | Spot | None]:
    yield from (flask := RouterReader(_ROUTERS, project)).read()
    yield from ResourceReader(project, flask).read()
    yield from flask.mounts.unfollowed


FRAMEWORK = Framework(
    name="Flask",
    family="python",
    words="flask",
    strings=(
        Argument(Referent.URL_NAME, "url_for", "flask", (0, "endpoint")),
        Argument(Referent.TEMPLATE, "render_template stream_template", "flask"),
        Argument(Referent.SETTING, "config get setdefault", r"flask.*\.config"),
        Argument(Referent.SETTING, "from_mapping update", r"flask.*\.config", (LABELS,)),
    ),
    routes=_read_routes,
    templates=Dialect(
        files=r"(?:^|/)templates/|\.(?:j2|jinja2?)$",
        telltale=r"\{[{%]",
        read=read_jinja,
        find=in_templates_folder,
        registrars="template_filter app_template_filter template_global app_template_global filters globals",
    ),
    linkers=(ConfigLinker,),
)
