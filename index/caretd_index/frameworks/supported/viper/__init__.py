from caretd_index.frameworks.rules import Argument
from caretd_index.frameworks.wiring import Framework, KeyFiles
from caretd_parsers.model.terms import Referent

_READERS = (
    "Get GetBool GetDuration GetFloat64 GetInt GetInt64 GetString GetStringMap GetStringSlice IsSet SetDefault Sub"
)

FRAMEWORK = Framework(
    name="Viper",
    family="go",
    words="viper",
    strings=(Argument(Referent.SETTING, _READERS, "viper"),),
    keys=(KeyFiles(Referent.SETTING, r"(?:^|/)(?:config|conf|settings)[\w./-]*\.(?:ya?ml|toml|json)$"),),
)
