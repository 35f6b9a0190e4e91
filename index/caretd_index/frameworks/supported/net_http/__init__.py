from caretd_index.frameworks.routing.route import BRACES
from caretd_index.frameworks.routing.routers import Routers
from caretd_index.frameworks.wiring import Framework

FRAMEWORK = Framework(
    name="net/http",
    family="go",
    words="HandleFunc NewServeMux Handle",
    routes=Routers(
        family="go",
        library="net/http",
        words="http",
        syntax=BRACES,
        apps="NewServeMux ServeMux",
        verbs="",
        adders="Handle HandleFunc",
        mounts="Handle",
        is_router_itself=True,
    ),
)
