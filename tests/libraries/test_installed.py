"""Dependencies in a virtual environment or node_modules, from an import to the answer."""

import asyncio
from base64 import urlsafe_b64encode
from hashlib import sha256

from caretd.answers.ranges import Point
from caretd.config.settings import Config
from caretd.features.context.build import Services, build_context
from caretd.features.context.request import ContextRequest
from caretd_index.ide.preloading import preload_imports
from caretd_index.semantics.facade import Semantics
from tests.support.live import settled_answer, until

SITE = ".venv/lib/python3.12/site-packages"
PYTHON = {
    ".venv/pyvenv.cfg": "home = /usr/bin\n",
    f"{SITE}/shipping/__init__.py": "from .rates import quote\nraise SystemExit('never run')\n",
    f"{SITE}/shipping/rates.py": "def quote(weight, express=False):\n    return 1\n",
    "app.py": "from shipping import quote\n\nquote(",
}


async def at_the_call(workspace, path):
    return (await settled_answer(workspace, path, (2, len(workspace.texts()[path].split("\n")[2])))).text


async def test_a_python_package_is_read_on_demand_and_follows_an_upgrade(project, start):
    workspace = await start(project(PYTHON))
    assert "def quote(weight, express=False)" in await at_the_call(workspace, "app.py")
    assert workspace.texts().keys() == {"app.py"}
    project({f"{SITE}/shipping/rates.py": "def quote(grams):\n    return 1\n"})
    text = await at_the_call(workspace, "app.py")
    assert "def quote(grams)" in text
    assert "express" not in text


async def test_stubs_are_preferred(project, start):
    workspace = await start(project(PYTHON | {f"{SITE}/shipping/rates.pyi": "def quote(weight: float) -> int: ...\n"}))
    assert "weight: float" in await at_the_call(workspace, "app.py")


async def test_each_poetry_project_has_the_environment_that_was_chosen_for_it(project, start):
    parts = ("api", "jobs/nightly")
    root = project({f"{part}/{name}": PYTHON.get(name, "") for part in parts for name in ("app.py", "pyproject.toml")})
    home = {".config/pypoetry/config.toml": 'virtualenvs.path = "~/envs"', "envs/envs.toml": ""}
    for number, part in enumerate(parts):
        name = f"shop-{urlsafe_b64encode(sha256(bytes(root / part)).digest()).decode()[:8]}"
        home["envs/envs.toml"] += f'[{name}]\nminor = "3.11"\n'
        for minor in (11, 12):
            site = f"envs/{name}-py3.{minor}/lib/python3.{minor}/site-packages"
            home[f"{site}/shipping.py"] = "from rates import quote\n"
            home[f"{site}/rates.py"] = f"def quote(part{number}_in_{minor}): ...\n"
    project(home, "")
    workspace = await start(root)
    for number, part in enumerate(parts):
        assert f"part{number}_in_11" in await at_the_call(workspace, f"{part}/app.py")


async def test_a_keystroke_does_not_wait_for_a_library(project, start):
    workspace = await start(project(PYTHON))
    request = ContextRequest("app.py", Point(2, 6), follows_typing=True)
    async with workspace.installed._searching:  # as a slow disk would
        assert not (await build_context(workspace.snapshot({}), request, Services(Config()))).complete
    assert "express" in await at_the_call(workspace, "app.py")


async def test_a_generated_tsconfig_is_noticed(project, start):
    files = {
        ".gitignore": "gen.json",
        "tsconfig.json": '{"extends": "./gen.json"}',
        "a.ts": 'import b from "$x";',
        "b.ts": "",
    }
    workspace = await start(project(files))

    def imported():
        snapshot = workspace.snapshot({})
        return Semantics(snapshot).imported_paths(snapshot.document("a.ts"))

    assert not imported()
    project({"gen.json": '{"compilerOptions": {"paths": {"$x": ["b"]}}}'})
    assert await until(imported) == {"b.ts"}


async def test_a_denied_dependency_is_dropped_at_once(project, start):
    workspace = await start(project(PYTHON))
    assert "express" in await at_the_call(workspace, "app.py")
    workspace.set_deny(["rates.py"])
    assert "express" not in await at_the_call(workspace, "app.py")


async def test_preloading_spares_the_first_request_its_wait_and_is_no_gap_meanwhile(project, start):
    workspace = await start(project(PYTHON))
    snapshot, installed = workspace.snapshot({}), workspace.installed
    document = snapshot.document("app.py")
    preloading = asyncio.create_task(preload_imports(installed, snapshot, document))
    while not preloading.done():
        assert not installed.is_loading
        await asyncio.sleep(0.001)
    (found,) = Semantics(snapshot).imported(document, document.facts.imports[0])
    assert found.symbol.signature == "def quote(weight, express=False)"
