from __future__ import annotations

from functools import partial

from caretd_index.frameworks.linkers.template_files import in_templates_folder
from caretd_index.frameworks.routing.controllers import Controllers
from caretd_index.frameworks.routing.route import BRACES
from caretd_index.frameworks.rules import ANY, Argument, Result
from caretd_index.frameworks.supported.spring.models import model_attribute
from caretd_index.frameworks.supported.spring.prefixes import whole_patterns
from caretd_index.frameworks.supported.spring.properties import SETTINGS, PropertiesLinker
from caretd_index.frameworks.wiring import Dialect, Framework, KeyFiles
from caretd_parsers.model.terms import Referent
from caretd_parsers.templates.markup import read_thymeleaf

_VERBS = ("Get", "Post", "Put", "Patch", "Delete")

FRAMEWORK = Framework(
    name="Spring",
    family="java",
    words="springframework",
    strings=(
        Argument(Referent.SETTING, "Value Scheduled", "springframework", (0, "value", "cron"), piece=r"\$\{([\w.-]+)"),
        Argument(Referent.SETTING, "getProperty getRequiredProperty containsProperty", "springframework"),
        Argument(Referent.SETTING, "ConditionalOnProperty", "springframework", (0, "name", "value")),
        Argument(Referent.MESSAGE, "getMessage", "springframework"),
        Argument(Referent.MESSAGE, "rejectValue", "springframework", (1,)),
        Argument(Referent.TEMPLATE, "ModelAndView setViewName", "springframework"),
        Argument(Referent.TEMPLATE, "name", ANY),
        Result(Referent.TEMPLATE, " ".join(f"{verb}Mapping" for verb in (*_VERBS, "Request"))),
    ),
    routes=Controllers(
        family="java",
        library="springframework|",
        syntax=BRACES,
        prefixes="RequestMapping",
        methods={f"{verb}Mapping": verb.upper() for verb in _VERBS} | {"RequestMapping": ""},
        whole_patterns=whole_patterns,
        clients="FeignClient",
        keeps_slash=True,
    ),
    templates=Dialect(
        files=r"\.html$",
        telltale=r"\bth[:-]\w",
        read=read_thymeleaf,
        find=partial(in_templates_folder, suffix=".html"),
        setters="addAttribute addObject put",
        variable=model_attribute,
    ),
    keys=(
        SETTINGS,
        KeyFiles(Referent.MESSAGE, r"(?:^|/)messages[\w-]*\.properties$"),
    ),
    linkers=(PropertiesLinker,),
)
