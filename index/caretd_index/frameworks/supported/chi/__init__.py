from caretd_index.frameworks.routing.route import BRACES
from caretd_index.frameworks.routing.routers import Routers
from caretd_index.frameworks.wiring import Framework

FRAMEWORK = Framework(
    name="chi",
    family="go",
    words="chi",
    routes=Routers(
        family="go",
        library="go-chi",
        words="chi",
        syntax=BRACES,
        apps="NewRouter NewMux Mux",
        parts="Router",
        verbs="Get Post Put Patch Delete Head Options",
        adders="Handle HandleFunc Method MethodFunc",
        groups="Route",
        scopes="Group",
        mounts="Mount",
        mounts_apps=True,
        keeps_slash=False,
    ),
)
