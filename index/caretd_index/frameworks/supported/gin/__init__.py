from caretd_index.frameworks.routing.route import COLONS
from caretd_index.frameworks.routing.routers import Routers
from caretd_index.frameworks.wiring import Framework

FRAMEWORK = Framework(
    name="Gin",
    family="go",
    words="gin",
    routes=Routers(
        family="go",
        library="gin-gonic",
        words="gin",
        syntax=COLONS,
        apps="Default New Engine",
        parts="RouterGroup IRouter IRoutes",
        verbs="GET POST PUT PATCH DELETE HEAD OPTIONS Any",
        adders="Handle Match",
        groups="Group",
    ),
)
