"""Which file an import leads to, in Python, JavaScript, TypeScript, Go, Java, Rust, C and C#."""

import pytest

from caretd_index.indexing.document import Definition
from caretd_index.semantics.facade import Semantics
from caretd_parsers import language_of
from caretd_parsers.grammar.paths import folders_above
from tests.support.workspaces import files_of, snapshot_of


def located(files, importer, module):
    """`files` is a string of paths, or a mapping where the texts matter."""
    files = dict.fromkeys(files.split(), "") if isinstance(files, str) else files
    layout = snapshot_of({importer: "", **files}).saved.layout
    return " ".join(language_of(importer).modules.locate(layout, importer, module))


def meaning(fixture, name):
    """What `name` is in the fixture's last file."""
    files = files_of(fixture)
    snapshot = snapshot_of(files)
    return " ".join(
        repr(e) for e in Semantics(snapshot).meaning(snapshot.document([*files][-1]), name) if isinstance(e, Definition)
    )


@pytest.mark.parametrize(
    ("files", "importer", "module", "expected"),
    [
        ("a/b.py a/b.pyi", "a/x.py", ".b", "a/b.py"),
        ("a/__init__.py", "a/b/x.py", "..", "a/__init__.py"),
        ("a.py", "x.py", "...a", ""),
        ("src/shop/__init__.py src/shop/tax.py", "tests/x.py", "shop.tax", "src/shop/tax.py"),
        ("libs/one/corp/tax.py libs/two/corp/pay.py", "app/x.py", "corp.pay", "libs/two/corp/pay.py"),
        ("a/__init__.py a/json.py", "a/x.py", "json", ""),
        ("a/__init__.py a/tax.py", "a/x.py", "tax", ""),
        ("tools/tax.py tax.py", "tools/x.py", "tax", "tools/tax.py"),
        ("src/a.ts src/a.js", "src/x.ts", "./a.js", "src/a.ts"),
        ("src/a.mts", "src/x.ts", "./a.mjs", "src/a.mts"),
        ("src/a/index.tsx", "src/b/x.ts", "../a", "src/a/index.tsx"),
        ("src/a.config.js", "src/x.js", "./a.config", "src/a.config.js"),
        ("a.ts", "x.ts", "../a", ""),
        ("src/a.h include/a.h", "src/x.c", "a.h", "src/a.h"),
        ("include/shop/a.h other/shop/a.h", "src/deep/x.c", "shop/a.h", "include/shop/a.h"),
        ("lib/include/a.h lib/test/a.h", "app/x.cc", "a.h", "lib/include/a.h"),
        ("a.h", "src/x.c", "../a.h", "a.h"),
        ("src/lib.rs src/a.rs src/a/b/mod.rs", "src/x.rs", "crate::a::b", "src/a/b/mod.rs"),
        ("src/lib.rs src/x/a.rs src/a.rs", "src/x.rs", "self::a", "src/x/a.rs"),
        ("src/lib.rs src/a/mod.rs src/b.rs", "src/a/x.rs", "super::super::b", "src/b.rs"),
        ("src/lib.rs src/main.rs", "src/x.rs", "crate", "src/lib.rs src/main.rs"),
        ("Cargo.toml tests/common/mod.rs", "tests/x.rs", "common", "tests/common/mod.rs"),
        ("src/lib.rs src/io.rs", "src/x.rs", "std::io", ""),
    ],
)
def test_by_the_places_of_files(files, importer, module, expected):
    assert located(files, importer, module) == expected


NODE = files_of("""
    #- tsconfig.base.json
    {
      // Comments and trailing commas are allowed: "paths": {}
      "compilerOptions": {
        "baseUrl": "./app", /* "a//b" */
        "paths": {"@/*": ["missing/*", "src/*",], "@/ui/*": ["widgets/*"], "config": ["src/settings.ts"],},
      },
    }
    #- app/tsconfig.json
    {"extends": ["./tsconfig", "../tsconfig.base"]}
    #- app/package.json
    {"imports": {"#inner/*": "./src/*.js"}}
    #- app/src/settings.ts
    #- app/widgets/button.tsx
    #- packages/tax/package.json
    {"name": "@shop/tax", "exports": {".": {"types": "./dist/index.d.ts"}, "./rules/*": "./dist/rules/*.js"}}
    #- packages/tax/src/index.ts
    #- packages/tax/src/rules/vat.ts
    #- broken/package.json
    {"name":
    """)


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("@/settings", "app/src/settings.ts"),
        ("@/ui/button", "app/widgets/button.tsx"),
        ("config", "app/src/settings.ts"),
        ("widgets/button.js", "app/widgets/button.tsx"),
        ("#inner/settings", "app/src/settings.ts"),
        ("@shop/tax", "packages/tax/src/index.ts"),
        ("@shop/tax/rules/vat", "packages/tax/src/rules/vat.ts"),
        ("react", ""),
    ],
)
def test_tsconfig_and_package_json(module, expected):
    assert located(NODE, "app/src/x.ts", module) == expected


GO = files_of("""
    #- go.mod
    module example.com/shop/v2 // the module
    require example.com/forked v1.0.0
    replace example.com/forked v1.0.0 => ./third_party/fork
    #- tax/a.go
    #- tax/a_test.go
    #- errors/a.go
    #- third_party/fork/io/a.go
    #- tools/go.mod
    module example.com/tools
    #- tools/lint/a.go
    #- vendor/example.org/lib/a.go
    """)


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("example.com/shop/v2/tax", "tax/a.go"),
        ("example.com/forked/io", "third_party/fork/io/a.go"),
        ("example.com/tools/lint", "tools/lint/a.go"),
        ("example.org/lib", "vendor/example.org/lib/a.go"),
        ("example.org/other/tax", ""),
        ("errors", ""),
    ],
)
def test_go_mod(module, expected):
    assert located(GO, "cmd/x.go", module) == expected


CARGO = files_of("""
    #- app/Cargo.toml
    [dependencies]
    money = { package = "shop-tax", path = "../tax" }
    #- tax/Cargo.toml
    package.name = "shop-tax"
    lib.path = "root.rs"
    #- tax/root.rs
    #- tax/vat.rs
    #- broken/Cargo.toml
    [package
    """)


@pytest.mark.parametrize(("module", "expected"), [("money::vat", "tax/vat.rs"), ("shop_tax::vat", "")])
def test_cargo_toml(module, expected):
    assert located(CARGO, "app/src/main.rs", module) == expected


MEANINGS = {
    "python re-export and star": """
        #- shop/tax.py
        def rate(): ...
        #- other.py
        def rate(): ...
        #- shop/__init__.py
        from .tax import *
        #- main.py
        from shop import rate as it
        """,
    "typescript barrel": """
        #- shop/tax.ts
        export default function rate() {}
        #- shop/named.ts
        export { default as vat } from "./tax.js";
        #- shop/index.ts
        export * from "./named";
        #- main.ts
        import { vat as it } from "./shop";
        """,
    "commonjs": """
        #- shop/tax.js
        function rate() {}
        module.exports = { vat: rate };
        #- shop/index.js
        module.exports = require("./tax");
        #- main.js
        const { vat: it } = require("./shop");
        """,
    "rust re-export": """
        #- shop/tax.rs
        pub fn rate() {}
        #- shop/lib.rs
        mod tax;
        pub use self::tax as duty;
        #- shop/pay.rs
        use crate::{duty::{rate as it}};
        """,
}


@pytest.mark.parametrize("case", MEANINGS)
def test_a_name_is_followed_to_its_declaration(case):
    path, _, name = meaning(MEANINGS[case], "it").partition(":")
    assert (path.partition(".")[0], name) == ("shop/tax", "rate")


def test_modules_that_import_each_other_end_in_nothing():
    fixture = (
        "#- a.rs\npub use crate::b::*;\n#- b.rs\npub use crate::a::*;\npub use x::y as x;\n#- lib.rs\nuse a::x::it;\n"
    )
    assert meaning(fixture, "it") == ""


def test_java_sees_its_package_and_static_imports():
    fixture = """
        #- x/Rates.java
        package shop.tax;
        class Rates { static int rate() { return 1; } }
        #- y/Shelf.java
        package shop;
        class Shelf {}
        #- z/Shelf.java
        package other;
        class Shelf {}
        #- Main.java
        package shop;
        import static shop.tax.Rates.rate;
        """
    assert (meaning(fixture, "rate"), meaning(fixture, "Shelf")) == ("x/Rates.java:Rates.rate", "y/Shelf.java:Shelf")


def test_go_sees_its_package_but_not_its_tests():
    fixture = "#- a.go\npackage p\nfunc a() {}\n#- b_test.go\npackage p\nfunc b() {}\n#- c.go\npackage p\n"
    assert (meaning(fixture, "a"), meaning(fixture, "b")) == ("a.go:a", "")


def test_csharp_prefers_a_global_using_to_a_nearer_namesake():
    fixture = """
        #- Lib/Clock.cs
        namespace Time;
        class Clock {}
        #- App/Other/Clock.cs
        namespace Other;
        class Clock {}
        #- App/App.csproj
        <Using Include="Time" />
        #- App/Main.cs
        namespace App;
        """
    assert meaning(fixture, "Clock") == "Lib/Clock.cs:Clock"


def test_c_sees_the_constants_of_an_enum_through_nested_includes():
    assert meaning('#- a.h\nenum e { ON };\n#- b.h\n#include "a.h"\n#- c.c\n#include "b.h"\n', "ON") == "a.h:e.ON"


@pytest.mark.parametrize(
    ("text", "expected"),
    [("struct a { int class; };\n", "c"), ("#pragma once\nnamespace a {\n}\n", "cpp"), ("\n#include <map>\n", "cpp")],
)
def test_a_header_is_c_unless_it_looks_like_cpp(text, expected):
    assert language_of("a.h", text).name == expected


class Dependencies(dict):
    """`InstalledFiles` over a mapping."""

    has = dict.__contains__

    def read(self, path):
        return self.get(path, "")

    read_unindexed, above = read, staticmethod(folders_above)

    def homes(self, kind):
        return []

    def cached(self, question, answer):
        return answer()

    def names_in(self, folder):
        return sorted({path[len(folder) + 1 :].partition("/")[0] for path in self if path.startswith(f"{folder}/")})


SITE = ".venv/lib/python3.12/site-packages"
INSTALLED = Dependencies({
    f"{SITE}/yaml/__init__.py": "",
    f"{SITE}/yaml-stubs/__init__.pyi": "",
    f"{SITE}/web/client.py": "",
    f"{SITE}/web/client.pyi": "",
    f"{SITE}/six.py": "",
    "api/venv/Lib/site-packages/six.py": "",
    "node_modules/typed/package.json": '{"main": "out/main.js", "types": "out/api.d.ts"}',
    "node_modules/typed/out/main.js": "",
    "node_modules/typed/out/api.d.ts": "",
    "node_modules/typed/out/more.d.ts": "",
    "node_modules/plain/package.json": '{"main": "lib/plain"}',
    "node_modules/plain/lib/plain.js": "",
    "node_modules/@a/b/package.json": "{}",
    "node_modules/@a/b/index.js": "",
    "node_modules/@types/a__b/package.json": "{}",
    "node_modules/@types/a__b/index.d.ts": "",
    "node_modules/@types/node/package.json": "{}",
    "node_modules/@types/node/fs.d.ts": "",
})  # fmt: skip


@pytest.mark.parametrize(
    ("importer", "module", "expected"),
    [
        ("src/x.py", "yaml", f"{SITE}/yaml-stubs/__init__.pyi"),
        ("src/x.py", "web.client", f"{SITE}/web/client.pyi"),
        ("api/x.py", "six", "api/venv/Lib/site-packages/six.py"),
        (f"{SITE}/web/x.py", ".client", f"{SITE}/web/client.pyi"),
        ("x.py", "missing", ""),
        ("src/x.ts", "typed", "node_modules/typed/out/api.d.ts"),
        ("src/x.ts", "plain", "node_modules/plain/lib/plain.js"),
        ("src/x.ts", "@a/b", "node_modules/@types/a__b/index.d.ts"),
        ("src/x.ts", "node:fs", "node_modules/@types/node/fs.d.ts"),
        ("node_modules/typed/out/api.d.ts", "./more.js", "node_modules/typed/out/more.d.ts"),
        ("x.ts", "./node_modules/plain/lib/plain", "node_modules/plain/lib/plain.js"),
    ],
)
def test_installed_dependencies_and_their_stubs(importer, module, expected):
    assert " ".join(language_of(importer).modules.locate_installed(INSTALLED, importer, module)) == expected
