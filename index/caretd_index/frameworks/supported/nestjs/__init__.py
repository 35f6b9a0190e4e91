from caretd_index.frameworks.routing.controllers import Controllers
from caretd_index.frameworks.routing.route import COLONS
from caretd_index.frameworks.rules import Argument
from caretd_index.frameworks.supported.nestjs.prefixes import whole_patterns
from caretd_index.frameworks.wiring import Framework
from caretd_parsers.model.terms import Referent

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
        whole_patterns=whole_patterns,
    ),
)
