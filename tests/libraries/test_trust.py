"""A cloned repository never names a folder outside itself.

Each way of naming a folder is tried twice: it must lead to one in the project, and not to the same one outside.
"""

import os

import pytest

from caretd_index.libraries.environment import Environment
from caretd_index.libraries.files import LibraryFiles
from caretd_index.vfs.gate import Gate
from tests.support.live import settled_answer

SITE = ".venv/lib/python3.12/site-packages"
PYTHON = {".venv/pyvenv.cfg": "", f"{SITE}/six.py": "", "app.py": "from kit import probe\nprobe("}
NODE = {"app.ts": 'import { probe } from "kit";\nprobe('}
GO = {"app.go": 'package app\nimport "example.com/kit"\nvar x = kit.Probe('}
RUST = {"src/app.rs": "use kit::probe;\nconst X: u8 = probe("}
LIBRARY = {
    "kit.py": "def probe(marker): ...\n",
    "lib/python3.12/site-packages/kit.py": "def probe(marker): ...\n",
    "package.json": "{}",
    "index.d.ts": "export declare function probe(marker: number): void;\n",
    "kit.go": "package kit\nfunc Probe(marker int) {}\n",
    "Cargo.toml": "",
    "src/lib.rs": "pub fn probe(marker: u8) {}\n",
    "kit.h": "void probe(int marker);\n",
    "Kit.php": "<?php\nnamespace Acme;\nclass Kit { static function probe($marker) {} }\n",
    "tsconfig.json": '{"compilerOptions": {"baseUrl": "${configDir}", "paths": {"kit": ["vendor/kit"]}}}',
}
COMPOSER = '{"packages": [{"install-path": "../../RELATIVE", "autoload": {"psr-4": {"Acme\\\\": ""}}}]}'
WAYS = {
    "a .pth file": PYTHON | {f"{SITE}/kit.pth": "ABSOLUTE\n"},
    "a relative .pth file": PYTHON | {f"{SITE}/kit.pth": "../../../../RELATIVE\n"},
    "an editable's finder": PYTHON
    | {
        f"{SITE}/__editable___kit_finder.py": "MAPPING = {'kit': 'ABSOLUTE'}\n",
        "app.py": "from kit.kit import probe\nprobe(",
    },
    "a linked environment": {"app.py": PYTHON["app.py"], ".venv": "-> ABSOLUTE"},
    "a linked module": PYTHON | {f"{SITE}/kit.py": "-> ABSOLUTE/kit.py"},
    "a linked package": NODE | {"node_modules/kit": "-> ABSOLUTE"},
    "a package's types": NODE | {"node_modules/kit/package.json": '{"types": "../../RELATIVE/index.d.ts"}'},
    "a relative import": {"app.ts": 'import { probe } from "./RELATIVE";\nprobe('},
    "a replace": GO | {"go.mod": "module app\nreplace example.com/kit => ./RELATIVE\n"},
    "a path dependency": RUST | {"Cargo.toml": '[dependencies]\nkit = { path = "RELATIVE" }\n'},
    "an include folder": {
        "app.c": "#include <kit.h>\nint x = probe(",
        "compile_commands.json": '[{"directory": "/", "arguments": ["cc", "-I", "ABSOLUTE"]}]',
    },
    "an include": {"app.c": '#include "RELATIVE/kit.h"\nint x = probe('},
    "a class map": {
        "app.php": "<?php\nuse Acme\\Kit;\nKit::probe(",
        "vendor/composer/autoload_classmap.php": "'Acme\\\\Kit' => $vendorDir . '/../RELATIVE/Kit.php'",
    },
    "an install path": {"app.php": "<?php\nuse Acme\\Kit;\nKit::probe(", "vendor/composer/installed.json": COMPOSER},
}
NEVER_FOLLOWED = {
    "pyrightconfig.json": {"app.py": PYTHON["app.py"], "pyrightconfig.json": '{"extraPaths": ["ABSOLUTE"]}'},
    "pyvenv.cfg": PYTHON | {".venv/pyvenv.cfg": "home = ABSOLUTE/bin\ninclude-system-site-packages = true\n"},
    ".python-version": {"app.py": PYTHON["app.py"], ".python-version": "../../outside\n"},
    "an absolute replace": GO | {"go.mod": "module app\nreplace example.com/kit => ABSOLUTE\n"},
    "a module's version": GO | {"go.mod": "module app\nrequire example.com/kit v1/../../../../../outside\n"},
    "a crate's version": RUST
    | {
        "Cargo.toml": '[dependencies]\nkit = "1"\n',
        "Cargo.lock": 'name = "kit"\nversion = "1/../../../../../outside"\nsource = "registry+x"\n',
    },
}
HOMES = ["go/pkg/mod/example.com/kit@v1", ".cargo/registry/src/index/kit-1", ".pyenv/versions/3.12"]


async def is_shown(project, start, files, library):
    root = project({".gitignore": "vendor\n"})
    project({f"{home}/empty": "" for home in HOMES}, "")
    for path, text in files.items():
        text = text.replace("ABSOLUTE", str(library)).replace("RELATIVE", os.path.relpath(library, root))
        project({path: text})
        if text.startswith("-> "):
            (root / path).unlink()
            (root / path).symlink_to(text[3:])
    (own,) = (path for path in files if "app." in path)
    lines = (root / own).read_text().split("\n")
    # The user has chosen the project's own environment, which gives it no more say.
    environment = Environment(str(root / ".venv/bin/python"), {"VIRTUAL_ENV": str(root / ".venv")})
    workspace = await start(root, environment=environment)
    return "marker" in (await settled_answer(workspace, own, (len(lines) - 1, len(lines[-1])))).text


@pytest.mark.parametrize("way", WAYS)
async def test_it_leads_to_a_folder_in_the_project(project, start, way):
    root = project({f"vendor/kit/{path}": text for path, text in LIBRARY.items()})
    assert await is_shown(project, start, WAYS[way], root / "vendor/kit")


@pytest.mark.parametrize("way", WAYS | NEVER_FOLLOWED)
async def test_it_leads_to_no_folder_outside(project, start, way):
    assert not await is_shown(project, start, (WAYS | NEVER_FOLLOWED)[way], project(LIBRARY, "outside"))


def test_a_tsconfig_extends_nothing_outside(project):
    outside = project(LIBRARY, "outside")
    files = LibraryFiles(Gate(project({"own.json": "{}"})), Environment(variables={"CPATH": str(outside)}))
    paths = ["own.json", "../outside/tsconfig.json", f"{outside}/tsconfig.json"]
    assert [files.read_unindexed(path) for path in paths] == ["{}", "", ""]


def test_of_a_home_only_its_languages_sources_are_read_and_the_gate_applies(project):
    names = ["kit.py", "notes.txt", "denied.py", ".ssh/keys.py", ".env.py", "link.py", "../beside.py"]
    site = project({f"{SITE}/{name}": "" for name in names if name != "link.py"}, "envs") / SITE
    (site / "link.py").symlink_to("../beside.py")
    root = project({})
    (root / "linked.py").symlink_to(site / "kit.py")
    environment = Environment(variables={"VIRTUAL_ENV": str(site.parents[2])})
    files = LibraryFiles(Gate(root, ["denied.py"]), environment)
    assert [name for name in names if files.source(f"{site}/{name}")] == ["kit.py"]
    assert not files.source("linked.py")
    assert not files.source(os.path.relpath(site / "kit.py", root))


def test_an_ignored_header_is_shown_only_from_a_build_folder(project):
    paths = ["src/arduino_secrets.h", "private/wifi.h", "build/config.h", "cmake-build-debug/deps/zip.h"]
    files = LibraryFiles(Gate(project({".gitignore": "*.h"} | dict.fromkeys(paths, ""))), Environment())
    assert [path for path in paths if files.source(path)] == paths[2:]


def test_an_ignored_source_of_the_project_is_no_library(project):
    root = project({".gitignore": "local.*", "local.ts": "", ".caretdignore": "hidden", "node_modules/hidden/a.ts": ""})
    files = LibraryFiles(Gate(root), Environment())
    assert [files.source(path) for path in ("local.ts", "node_modules/hidden/a.ts")] == [None, None]
