from caretd_index.frameworks.linkers.template_files import in_templates_folder
from caretd_index.frameworks.routing.route import ANGLES
from caretd_index.frameworks.routing.routers import Routers
from caretd_index.frameworks.rules import LABELS, Argument
from caretd_index.frameworks.supported.flask.settings import ConfigLinker
from caretd_index.frameworks.wiring import Dialect, Framework
from caretd_parsers.model.terms import Referent
from caretd_parsers.templates.jinja import read_jinja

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
    routes=Routers(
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
    ),
    templates=Dialect(
        files=r"(?:^|/)templates/|\.(?:j2|jinja2?)$",
        telltale=r"\{[{%]",
        read=read_jinja,
        find=in_templates_folder,
        registrars="template_filter app_template_filter template_global app_template_global filters globals",
    ),
    linkers=(ConfigLinker,),
)
