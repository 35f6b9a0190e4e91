from caretd_index.frameworks.rules import Argument
from caretd_index.frameworks.wiring import Framework, KeyFiles
from caretd_parsers.model.terms import Referent

FRAMEWORK = Framework(
    name="node-config",
    family="javascript",
    words="config",
    strings=(Argument(Referent.SETTING, "get has", "^config"),),
    keys=(KeyFiles(Referent.SETTING, r"(?:^|/)config/[\w-]+\.(?:ya?ml|toml|json)$"),),
)
