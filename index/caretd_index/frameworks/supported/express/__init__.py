from caretd_index.frameworks.routing.route import COLONS
from caretd_index.frameworks.routing.routers import Routers
from caretd_index.frameworks.wiring import Framework

FRAMEWORK = Framework(
    name="Express",
    family="javascript",
    words="express",
    routes=Routers(
        family="javascript",
        library="express",
        words="express",
        syntax=COLONS,
        apps="express Express Application",
        parts="Router",
        verbs="get post put patch delete head options all",
        groups="route",
        mounts="use",
        mounts_middleware=True,
        keeps_slash=False,
    ),
)
