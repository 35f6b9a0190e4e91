"""Routes, the overview and frameworks' links, through real processes."""

import subprocess

import pytest

from tests.support.lsp import CARETD, caretd
from tests.support.repositories import GIT, committed, replace_in

SECRET = "ghp_" + "a1B2c3D4e5F6g7H8i9J0" * 2


def patterns(client, **params):
    return [each["pattern"] for each in client.request("caretd/routes", params)["routes"]]


def test_routes_are_listed_chosen_and_paged(project, connect, shop):
    client = connect(project(shop))
    client.wait_until_ready()
    found = client.request("caretd/routes", {})
    assert (found["total"], found["complete"]) == (2, True)
    last = found["routes"][1]
    assert (last["method"], last["pattern"], last["name"]) == ("ANY", "/shop/items/{pk}/", "item")
    assert (last["path"], last["range"]["start"]["line"], last["handler"]["path"]) == (
        "shop/urls.py", 5, "shop/views.py",
    )  # fmt: skip
    assert patterns(client, query="GET /shop/items/7/") == patterns(client, offset=1) == ["/shop/items/{pk}/"]
    assert patterns(client, limit=1) == ["/shop/items/"]
    assert patterns(client, query="basket") == []
    assert all(client.request("caretd/routes", {"budget": budget})["tokens"] <= budget for budget in range(0, 70, 7))


def test_routes_follow_saves_buffers_and_new_files(project, connect, shop):
    root = project(shop)
    client = connect(root)
    client.wait_until_ready()
    assert patterns(client, limit=1) == ["/shop/items/"]
    replace_in(root / "site/urls.py", '"shop/"', '"store/"')
    assert patterns(client, limit=1) == ["/store/items/"]
    client.open("shop/urls.py", shop["shop/urls.py"].replace('"items/"', '"all/"'))
    assert patterns(client, limit=1) == ["/store/all/"]
    client.close("shop/urls.py")
    client.open("api.py", "from fastapi import FastAPI\napp = FastAPI()\n@app.put('/ping')\ndef ping(): ...\n")
    assert patterns(client, limit=2) == ["/ping", "/store/items/"]


def test_a_framework_counts_from_the_save_that_brings_it(project, connect):
    client = connect(root := project({"a.py": "a = 1\n"}))
    client.wait_until_ready()
    assert patterns(client) == []
    project({"api.py": "from fastapi import FastAPI\napp = FastAPI()\n@app.put('/ping')\ndef ping(): ...\n"})
    assert patterns(client) == ["/ping"]
    project({"next.config.js": "", "app/page.tsx": "export default function Home() {}\n"})
    assert "/" in patterns(client)
    project({"app/about/page.tsx": "export default function About() {}\n"})
    assert "/about" in patterns(client)
    (root / "app/about/page.tsx").unlink()
    assert "/about" not in patterns(client)


def test_the_command_says_when_its_list_may_be_short_or_is_empty(project, shop):
    shop["shop/urls.py"] += "urlpatterns += plugins()\n"
    listed = caretd("routes", cwd=project(shop)).stdout
    assert "  9: ANY /shop/items/{pk}/ item as item" in listed
    assert "may be short" in listed
    assert "shop/urls.py:8" in listed
    assert "search for the path as text" in caretd("routes", cwd=project({"a.py": "a = 1\n"}, "plain")).stdout


def test_the_map_opens_with_an_overview_inside_its_budget(project, connect, shop):
    root = project(shop | {"Gemfile": 'gem "rspec-rails"\n'})
    opening = caretd("map", cwd=root).stdout.partition("## ")[0]
    for fact in (
        "Built with: Django, python",
        "`python manage.py test`, `ruff check .`",
        "2 routes: /shop",
        "manage.py",
    ):
        assert fact in opening
    assert "`bundle exec rspec`" in opening
    assert "echo" not in opening
    assert "Built with" not in caretd("map", "shop/views.py", cwd=root).stdout
    client = connect(root)
    client.wait_until_ready()
    assert all(client.request("caretd/repoMap", {"budget": budget})["tokens"] <= budget for budget in range(0, 400, 23))


def test_the_overview_names_what_starts_and_tests_the_project_itself(project):
    main = "package main\n\nfunc main() {}\n"
    files = {
        "app.go": main,
        "plugin/example/main.go": main,
        "plugin/testing/main.go": main,
        "lib/main.go": "package lib\n",
    }
    files["src/main/java/com/example/App.java"] = "@SpringBootApplication\nclass App {}\n"
    files["themes/core/main.js"] = files["src/database/redis/main.js"] = "start()\n"
    files["manage.py"] = "from flask.cli import FlaskGroup\n"
    files["package.json"] = '{"scripts": {"test": "jest"}}'
    files[".github/workflows/ci.yml"] = "steps:\n  - run: npm test\n  - run: |\n      if ! test -d out; then\n"
    opening = caretd("map", cwd=project(files)).stdout
    assert "(Entry points: app.go, manage.py, src/main/java/com/example/App.java)" in opening
    assert "(Test and lint: `npm test`)" in opening


def test_the_overview_keeps_the_largest_group_of_routes_in_sight(project):
    paths = [f"/big/{n}" for n in range(20)] + [f"/small{group}/{n}" for group in range(9) for n in range(2)]
    routes = "".join(f"app.get('{path}', () => {{}})\n" for path in paths)
    root = project({"app.js": f"const app = require('express')()\n{routes}"})
    assert "38 routes: /big (20), /small" in caretd("map", cwd=root).stdout


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_rename_reaches_lookups_and_templates(project, shop, saved):
    root = committed(project({path: saved(text) for path, text in shop.items()}))
    diff = subprocess.run([*CARETD, "rename", "Maker.city", "town"], cwd=root, capture_output=True, check=True)
    subprocess.run([GIT, "apply"], cwd=root, input=diff.stdout, check=True)
    assert {path: (root / path).read_bytes() for path in shop} == {
        path: saved(text.replace("city", "town")) for path, text in shop.items()
    }


def test_a_variable_of_a_denied_file_and_a_masked_setting_show_no_value(project):
    root = project(
        {
            ".env": "API_TOKEN=hunter2hunter2\n",
            "compose.yaml": f"services:\n  web:\n    environment:\n      API_TOKEN: {SECRET}\n",
            "application.properties": f"api.token={SECRET}\n",
            "page.html.erb": f"<% token = '{SECRET}' %><%= ENV['API_TOKEN'] %>\n",
            "app.py": "import os\ntoken = os.environ['API_TOKEN']\n",
        }
    )
    asked = [("refs", "API_TOKEN"), ("read", "API_TOKEN"), ("refs", "api.token"), ("context", "app.py:2:24"), ("map",)]
    printed = "".join(caretd(*each, cwd=root).stdout for each in asked)
    assert all(path in printed for path in ("app.py", "compose.yaml", "page.html.erb", "application.properties"))
    assert "hunter2" not in printed
    assert SECRET not in printed


@pytest.mark.parametrize("query", ["/shop/items/7/", "GET http://localhost:8000/shop/items/7/ gives a 500 at times"])
def test_a_search_for_a_url_finds_its_handler(project, connect, shop, query):
    client = connect(project(shop))
    client.wait_until_ready()
    best = client.request("caretd/search", {"query": query})["items"][0]
    assert "def item(request, pk)" in best["text"]
    assert "serves `ANY /shop/items/{pk}/`" in best["reason"]
