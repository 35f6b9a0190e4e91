"""The real command-line assistants, with a scratch home, a scripted model and no network."""

import json
import os
import shutil
import sys
from pathlib import Path

from tests.support import scripted_model
from tests.support.homes import Home
from tests.support.scripted_model import URL

_MODELS = {"m": {"limit": {"context": 200_000, "output": 1000}}}
_PROVIDER = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": URL, "apiKey": "x"}, "models": _MODELS}
_OPENCODE = ".config/opencode/opencode.jsonc", '{\n// mine\n"provider": {"mock": ' + json.dumps(_PROVIDER) + "}\n}"
# Each program's settings as a user may have them, with the mock as their model.
SETTINGS = {
    "claude": (".claude.json", '{"theme": "mine", "projects": {"PROJECT": {"hasTrustDialogAccepted": true}}}'),
    "codex": (
        ".codex/config.toml",
        '# mine\nmodel = "gpt-5.5"\nmodel_provider = "mock"\n'
        f'[model_providers.mock]\nname = "mock"\nbase_url = "{URL}"\n',
    ),
    "gemini": (
        ".gemini/settings.json",
        '{\n// mine\n"security": {"folderTrust": {"enabled": false}, "auth": {"selectedType": "gemini-api-key"}}\n}',
    ),
    "opencode": _OPENCODE,
    "opencode2": _OPENCODE,
}
_VARIABLES = {
    "ANTHROPIC_BASE_URL": URL, "ANTHROPIC_API_KEY": "x", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_MAX_RETRIES": "0", "GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": "x",
    "OPENCODE_DISABLE_AUTOUPDATE": "1", "OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
    "npm_config_offline": "true",  # OpenCode 1 tries to install a package before it loads a plugin
}  # fmt: skip
# What a program leaves running ends with its namespace.
_APART = ("--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc")


def home_with(program, folder):
    prefix = Path(os.environ["CARETD_TEST_TOOLS"], "opencode2" if program == "opencode2" else "hosts")
    folders = [prefix / "node_modules" / ".bin", Path(shutil.which("node")).parent, "/usr/bin", "/bin"]
    home = Home(folder, os.pathsep.join(map(str, folders)), wrapper=(shutil.which("unshare"), *_APART))
    home.variables |= _VARIABLES
    home.run("git", "init")
    path, settings = SETTINGS[program]
    home.write(path, settings.replace("PROJECT", str(home.project)))
    return home


def with_a_model(home, command, script=()):
    """Its standard output has the model's requests."""
    return home.run(sys.executable, scripted_model.__file__, json.dumps(script), "sh", "-c", command)
