from caretd_index.frameworks.project import Project
from caretd_index.frameworks.routing.controllers import Controllers
from caretd_index.frameworks.routing.route import COLONS
from caretd_index.frameworks.rules import Argument
from caretd_index.frameworks.wiring import Framework
from caretd_parsers.model.terms import Referent


def _global_prefix(project: Project, path: str) -> str:
    for document, lines in project.holding("setGlobalPrefix", "javascript"):
        for call in project.terms_on(document, lines) if path.startswith(document.path.rpartition("/")[0]) else ():
            if call.text == "setGlobalPrefix":
                return project.text(call.argument(0))
    return ""


FRAMEWORK = Framework(
    name="NestJS",
    family="javascript",
    words="nestjs",
    strings=(Argument(Referent.VARIABLE, "get getOrThrow", "nestjs/config"),),
    routes=Controllers(
        family="javascript",
        library="nestjs",
        syntax=COLONS,
        prefixes="Controller",
        methods={name: name.upper() for name in ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options")}
        | {"All": "", "Sse": "GET"},
        outer_prefix=_global_prefix,
    ),
)
