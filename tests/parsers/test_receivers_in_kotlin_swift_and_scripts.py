"""From an import or a declaration to the members after a dot, in Kotlin, Swift, Ruby, PHP, Lua and Bash."""

from textwrap import dedent

import pytest

from caretd.features.context.predict.prediction import Prediction
from caretd.features.context.situation import situation_at
from caretd_parsers import language_named, language_of, parse
from caretd_parsers.model.expressions import Name
from caretd_parsers.model.occurrences import Role
from tests.support.samples import sample_of
from tests.support.workspaces import snapshot_at_cursor

# In each, a Store has `load`, which gives a Record, and inherits `close`. A Record has `title`.
LIBRARIES = {
    "kotlin": """
        #- disk/Stores.kt
        package shop.disk

        open class Closer {
            fun close() {}
        }

        class Store(val newest: Record) : Closer() {
            fun load(key: String): Record? = null
            fun all(): List<Record> = emptyList()
            fun watch(listener: (Record) -> Unit) {}

            companion object {
                fun open() = Store(Record(""))
            }
        }

        fun defaultStore(): Store = Store.open()
        #- disk/Record.java
        package shop.disk;

        public class Record {
          public String title() { return ""; }
        }
        #- disk/More.kt
        package shop.disk

        fun Store.oldest(): Record = newest
        #- other/Store.kt
        package other

        class Store {
            fun decoy() {}
        }
        #- app/Shelf.kt
        package shop.app

        import shop.disk.Store as Disk
        import shop.disk.*

        class Shelf(private val disk: Disk) {
            private val spare by lazy { Disk.open() }

            fun work(thing: Any) {
                CODE
            }

            fun after() {}
        }
    """,
    "swift": """
        #- Sources/Disk/Store.swift
        open class Closer {
            func close() {}
        }

        public class Store: Closer {
            static let shared = Store()
            var newest: Record { Record() }
            func load(_ key: String) throws -> Record? { nil }
            func all() -> [Record] { [] }
            func watch(_ listener: (Record) -> Void) {}
        }
        #- Sources/Disk/Models/Record.swift
        public struct Record {
            let title: String
        }
        #- Sources/Disk/More/Store+Age.swift
        extension Store {
            func oldest() -> Record { newest }
        }
        #- Tests/OtherTests/Store.swift
        class Store {
            func decoy() {}
        }
        #- Sources/App/Shelf.swift
        import Disk

        class Shelf {
            private let disk: Store

            func work(thing: Any) {
                CODE
            }

            func after() {}
        }
    """,
    "ruby": """
        #- lib/shop/closer.rb
        module Shop
          module Closer
            def close; end
          end
        end
        #- lib/shop/store.rb
        module Shop
          class Store
            include Closer
            attr_reader :newest
            has_many :records

            def self.open
              new
            end

            def initialize
              @newest = Record.new
            end

            # @return [Record, nil]
            def load(key)
              rows[key]
            end
          end
        end
        #- lib/shop/record.rb
        class Shop::Record
          def title; end
        end
        #- other/store.rb
        class Store
          def decoy; end
        end
        #- app/shelf.rb
        require "shop/store"

        class Shelf
          def initialize
            @disk = Shop::Store.new
          end

          # @param given [Shop::Store]
          def work(thing, given)
            CODE
          end

          def after; end
        end
    """,
    "php": r"""
        #- src/Disk/Closer.php
        <?php
        namespace Shop\Disk;

        trait Closer {
            public function close() {}
        }
        #- src/Disk/Store.php
        <?php
        namespace Shop\Disk;

        class Store {
            use Closer;
            public static function open(): static { return new static(); }
            public function load(string $key): ?Record {}
            /** @return Record[] */
            public function all(): array {}
        }
        #- src/Disk/Record.php
        <?php
        namespace Shop\Disk;

        class Record {
            public string $title;
        }
        #- other/Store.php
        <?php
        namespace Other;

        class Store {
            public function decoy() {}
        }
        #- helpers.php
        <?php
        function default_store(): \Shop\Disk\Store {}
        #- src/App/Shelf.php
        <?php
        namespace Shop\App;

        use Shop\Disk\{Record, Store as Disk};

        class Shelf {
            public function __construct(private Disk $disk) {}

            /** @param Disk $given */
            public function work($thing, $given) {
                CODE
            }

            public function after() {}
        }
    """,
    "lua": """
        #- lua/shop/closer.lua
        local Closer = {}
        function Closer:close() end
        return Closer
        #- lua/shop/store/init.lua
        local Closer = require("shop.closer")
        local Record = require("shop.record")

        ---@class shop.Store
        ---@field all Record[]
        local M = setmetatable({}, { __index = Closer })

        function M.open()
          local self = setmetatable({}, M)
          self.newest = Record.new()
          return self
        end

        ---@return Record?
        function M:load(key) end

        return M
        #- lua/shop/record.lua
        ---@class Record
        local Record = {}

        function Record.new()
          return setmetatable({}, { __index = Record })
        end

        function Record:title() end

        return Record
        #- other/store.lua
        local M = {}
        function M.decoy() end
        return M
        #- lua/shop/shelf.lua
        local disk = require("shop.store")
        local open = require("shop.store").open
        local Shelf = {}

        function Shelf:init()
          self.disk = disk.open()
        end

        ---@param given shop.Store
        function Shelf:work(thing, given)
          CODE
        end

        function Shelf:after() end
    """,
}
STORE, RECORD = {"load", "close"}, {"title"}
CASES = [
    ("kotlin", "disk.‸", STORE | {"oldest"}),
    ("kotlin", "this.spare.‸", STORE),
    ("kotlin", "defaultStore().‸", STORE),
    ("kotlin", "val made = Disk.open().apply { close() }\nmade.‸", STORE),
    ("kotlin", 'disk.load("a")?.‸', RECORD),
    ("kotlin", 'println(disk.load("a")!!.‸', RECORD),
    ("kotlin", "disk.oldest().‸", RECORD),
    ("kotlin", "for (each in disk.all()) {\n    each.‸\n}", RECORD),
    ("kotlin", "disk.all().forEach { it.‸ }", RECORD),
    ("kotlin", "disk.watch { changed ->\n    changed.‸\n}", RECORD),
    ("kotlin", 'disk.load("a")?.let {\n    it.‸\n}', RECORD),
    ("kotlin", "val seen = mutableListOf<Record>()\nseen.first().‸", RECORD),
    ("kotlin", "when (thing) {\n    is Record -> thing.‸\n}", RECORD),
    ("kotlin", "val made = disk.newest\nif (made.‸", RECORD),
    ("swift", "disk.‸", STORE | {"oldest"}),
    ("swift", "Store.shared.‸", STORE),
    ("swift", 'try self.disk.load("a")?.‸', RECORD),
    ("swift", 'guard let found = try? disk.load("a") else { return }\nfound.‸', RECORD),
    ("swift", "if let found = thing as? Record {\n    print(found.‸\n}", RECORD),
    ("swift", "for each in disk.all() {\n    each.‸\n}", RECORD),
    ("swift", "disk.all().map { $0.‸ }", RECORD),
    ("swift", "disk.watch { changed in\n    changed.‸\n}", RECORD),
    ("swift", "var seen = [String: Record]()\nlet one = seen[key]?.‸", RECORD),
    ("swift", "disk.oldest().‸", RECORD),
    ("ruby", "@disk.‸", STORE),
    ("ruby", "given&.‸", STORE),
    ("ruby", "made = Shop::Store.open\nmade.‸\nputs 1", STORE),
    ("ruby", "@disk.newest.‸", RECORD),
    ("ruby", "found = @disk.load :a\nputs(found.‸", RECORD),
    ("ruby", "@disk.records.each do |each|\n  each.‸\nend", RECORD),
    ("ruby", "@disk.records.map { |each| each.‸ }", RECORD),
    ("ruby", "if thing.is_a?(Shop::Record)\n  thing.‸\nend", RECORD),
    ("ruby", "Shop::Record.new.‸", RECORD),
    ("ruby", "made = @disk.newest\nif made.‸", RECORD),
    ("ruby", "@disk.records.each do |each|\n  each.‸", RECORD),
    ("ruby", "@disk.newest.‸\n  puts 1\nend", RECORD),
    ("php", "$this->disk->‸", STORE),
    ("php", "$given?->‸", STORE),
    ("php", "Disk::open()->‸", STORE),
    ("php", "default_store()->‸", STORE),
    ("php", "$made = new \\Shop\\Disk\\Store();\n$made->‸\nreturn 1;", STORE),
    ("php", "$found = $this->disk->load('a');\nprint($found->‸", RECORD),
    ("php", "foreach ($given->all() as $key => $each) {\n    $each->‸\n}", RECORD),
    ("php", "if ($thing instanceof Record) {\n    $thing->‸\n}", RECORD),
    ("php", "/** @var Record $found */\n$found = find();\n$other = $found->‸", RECORD),
    ("lua", "disk.‸", STORE),
    ("lua", "self.disk:‸", STORE),
    ("lua", "given:‸", STORE),
    ("lua", "if (given:‸\n  print(1)\nelse\n  print(2)\nend", STORE),
    ("lua", "local made = open()\nmade:‸\nreturn 1", STORE),
    ("lua", "self.disk.newest:‸", RECORD),
    ("lua", 'local found = given:load("a")\nprint(found.‸', RECORD),
    ("lua", "for _, each in ipairs(given.all) do\n  each:‸\nend", RECORD),
    ("lua", "---@type Record\nlocal found = find()\nif found.‸", RECORD),
    ("lua", "for _, each in ipairs(given.all) do\n  each:‸", RECORD),
]


def predict(fixture):
    snapshot, path, position = snapshot_at_cursor(fixture)
    return Prediction(snapshot, situation_at(snapshot.document(path), position))


def predict_in(language, code):
    library = dedent(LIBRARIES[language])
    indent = library.partition("CODE")[0].rpartition("\n")[2]
    return predict(library.replace("CODE", code.replace("\n", "\n" + indent)))


@pytest.mark.parametrize(("language", "code", "members"), CASES)
def test_the_members_after_a_dot_come_from_the_receivers_type(language, code, members):
    prediction = predict_in(language, code)
    resolved = {
        each.symbol.name
        for each in prediction.evidence.chances
        if "resolved" in prediction.evidence.paths[each].features
    }
    assert members <= resolved
    assert resolved.isdisjoint({"decoy"} | (STORE | RECORD) - members)
    assert "Shelf.after" in {symbol.qualified_name for symbol in prediction.situation.document.facts.symbols}


@pytest.mark.parametrize(
    ("language", "code", "callee"),
    [
        ("kotlin", "disk.load(‸", "Store.load"),
        ("swift", "disk.load(‸", "Store.load"),
        ("ruby", "@disk.load(‸", "Shop.Store.load"),
        ("ruby", "Shop::Store.new(‸", "Shop.Store.initialize"),
        ("php", "$this->disk->load(‸", "Store.load"),
        ("lua", "given:load(‸", "M.load"),
    ],
)
def test_an_open_call_finds_its_callee(language, code, callee):
    prediction = predict_in(language, code)
    situation = prediction.situation
    found = prediction.semantics.resolve_expression(situation.site, situation.calls[0].callee, Role.CALL)
    assert [definition.symbol.qualified_name for definition in found.definitions] == [callee]


def test_a_shell_script_sees_what_it_sources_and_what_that_sources():
    prediction = predict("""
        #- lib/log.sh
        warn() { echo "$1" >&2; }
        #- lib/tax.sh
        . "${BASH_SOURCE%/*}/log.sh"
        rate() { echo 20; }
        #- other/tax.sh
        rate() { echo 0; }
        #- bin/price
        #!/bin/sh
        source "$(dirname "$0")/../lib/tax.sh"
        main() {
          total=$(‸
        }
    """)
    offered = {(likely.definition.document.path, likely.definition.symbol.name) for likely in prediction.next_symbols}
    assert offered - {("bin/price", "main")} == {("lib/log.sh", "warn"), ("lib/tax.sh", "rate")}


def test_a_lua_local_is_not_seen_from_another_file_but_a_global_is():
    prediction = predict("""
        #- a.lua
        local function hidden() end
        function shared() end
        #- b.lua
        ‸
    """)
    declared = prediction.semantics.resolve_expression
    assert [len(declared(prediction.situation.site, Name(name)).definitions) for name in ("hidden", "shared")] == [0, 1]


@pytest.mark.parametrize(
    ("shebang", "language"),
    [
        ("#!/bin/sh -e", "bash"),
        ("#!/usr/bin/env bash", "bash"),
        ("#!/usr/bin/env ruby", "ruby"),
        ("#!/usr/bin/lua5.4", "lua"),
        ("#!/usr/bin/env -S php8.2 -d x=1", "php"),
        ("#!/usr/bin/env swift", "swift"),
    ],
)
def test_a_script_is_known_by_its_shebang(shebang, language):
    assert language_of("bin/tool", shebang + "\n").name == language


def test_markdown_is_chunked_at_headings_of_either_style():
    body = "text\n" * 20
    text = f"Guide\n=====\n\n{body}\n### Install\n\n```sh\n# a comment\n```\n{body}\nUse\n---\n\n{body}"
    facts = parse(language_named("markdown"), text)
    assert [symbol.qualified_name for symbol in facts.symbols] == ["Guide", "Guide.Install", "Guide.Use"]
    assert [(chunk.start, chunk.symbol) for chunk in facts.chunks] == [
        (symbol.line, index) for index, symbol in enumerate(facts.symbols)
    ]


@pytest.mark.parametrize(
    "text",
    [
        sample_of(language_named("kotlin")).replace("        }\n        return found", "        ]        return found"),
        "class Shelf {\n  val size = 1\n  @Inject",
    ],
    ids=["parser", "scanner"],
)
def test_text_that_would_stall_the_kotlin_grammar_still_gives_facts(text):
    assert parse(language_named("kotlin"), text).chunks


def test_a_long_kotlin_file_is_not_taken_for_a_stall():
    text = "class Shelf {\n" + "".join(f"  fun step{n}() = run(a.b(1), c)\n" for n in range(1500)) + "}\n"
    assert len(parse(language_named("kotlin"), text).symbols) == 1501


def test_a_php_line_may_end_in_the_dot_that_joins_strings():
    assert not parse(language_named("php"), "<?php\n$text = 'a'.\n'b';\n").has_errors


def test_self_in_a_ruby_mixin_has_its_methods():
    prediction = predict("""
        #- request.rb
        class Request
          module Helpers
            def host; end
            def url
              self.‸
            end
          end
        end
    """)
    assert "host" in {likely.definition.symbol.name for likely in prediction.next_symbols}


def test_a_global_lua_table_gathers_its_functions_from_every_file():
    prediction = predict("""
        #- shared.lua
        local app = app or {}
        function app.split() end
        #- more.lua
        local app = assert(app)
        function app.notify() end
        #- main.lua
        local app = app
        app.‸
    """)
    assert {likely.definition.symbol.name for likely in prediction.next_symbols} == {"split", "notify"}


@pytest.mark.parametrize(
    "member",
    ['val size\n    @JvmName("size")\n    get() = 1', "fun copy() {\n    val bytes = make()\n    get(bytes)\n  }"],
)
def test_kotlin_accessors_and_calls_that_look_like_them_parse(member):
    assert not parse(language_named("kotlin"), f"class Shelf {{\n  {member}\n}}\n").has_errors
