from caretd_index.frameworks.linkers.template_files import in_templates_folder
from caretd_index.frameworks.rules import ANY, EACH, Argument
from caretd_index.frameworks.wiring import Dialect, Framework, Quoted, Wiring
from caretd_parsers.model.terms import Referent
from caretd_parsers.templates.go import read_go


def _find(wiring: Wiring, quoted: Quoted) -> list[str]:
    suffixes = ("", ".html", ".tmpl", ".gohtml") if not quoted.in_template else ("",)
    found = (path for suffix in suffixes for path in in_templates_folder(wiring, quoted, suffix))
    return [path for path in found if wiring.template_framework(wiring.document(path))]


FRAMEWORK = Framework(
    name="Go templates",
    family="go",
    words="template ExecuteTemplate gin",
    strings=(
        Argument(Referent.TEMPLATE, "ExecuteTemplate HTML", "template|gin-gonic", (1,), context=(2,)),
        Argument(Referent.TEMPLATE, "ParseFiles ParseFS", "template", (EACH,)),
        Argument(Referent.TEMPLATE, "ExecuteTemplate Render render", ANY, (0, 1, 2), context=(-1,)),
    ),
    templates=Dialect(
        files=r"\.(?:html|tmpl|tpl|gohtml|gotmpl)$",
        telltale=r"\{\{-?\s*(?:[.$]|define |template |range |end\b)",
        read=read_go,
        find=_find,
        setters="Set",
        registrars="FuncMap",
    ),
)
