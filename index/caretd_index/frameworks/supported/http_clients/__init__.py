from caretd_index.frameworks.rules import ANY, Argument, Entry
from caretd_index.frameworks.wiring import Framework
from caretd_parsers.model.terms import Referent

_VERBS = ("get", "post", "put", "patch", "delete", "head", "options")
_SENDING = [
    *(form for verb in _VERBS for form in (verb, verb.title(), f"{verb}Json", f"{verb.title()}Async")),
    *(f"{verb}For{what}" for verb in ("get", "post", "patch") for what in ("Object", "Entity")),
    "fetch $fetch useFetch useSWR axios ajax getJSON visit goto uri exchange PostForm redirect_to",
]

FRAMEWORK = Framework(
    name="HTTP clients",
    family="",
    words="",
    strings=(
        Argument(Referent.REQUEST, " ".join(_SENDING), ANY, (0, "url", "path")),
        Argument(Referent.REQUEST, "request open call json NewRequest NewRequestWithContext", ANY, (0, 1, 2, "url")),
        Entry(Referent.REQUEST, "url href action"),
    ),
)
