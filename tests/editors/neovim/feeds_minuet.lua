local editor = require("editor")

editor.open("shop/checkout.py")
editor.run(function()
  -- The two defaults that the adapter reads from minuet.
  package.loaded["minuet.config"] = {
    default_fim_template = {
      prompt = function(before)
        return before
      end,
    },
    provider_options = { openai = { chat_input = { template = "{{{context_before_cursor}}}" } } },
  }
  local adapter = require("caretd.minuet")
  package.loaded.hooks = { fim = adapter.fim_template({ budget = 300 }), chat = adapter.chat_input("openai") }
end)
editor.type("/add_tax(/e<CR>a")

local seen = editor.wait_for("the call's context in each hook", function()
  local hooks = require("hooks")
  local prompt, context = hooks.fim.prompt("BEFORE"), hooks.chat.repo_context()
  local documents = require("caretd.minuet").query_from_cache()
  return prompt:find("amount %* 1.2%s+BEFORE") -- the callee comes last
    and context:find("def add_tax")
    and vim.inspect(documents):find("def add_tax")
    and { prompt = prompt, template = hooks.chat.template }
end)
editor.assert_has(seen.prompt, "# def add_tax(amount, rate)")
assert(vim.endswith(seen.prompt, "\n\nBEFORE"))
editor.assert_lacks(seen.prompt, "ship_parcel(order.address, 3)")
editor.assert_equal(seen.template, "{{{repo_context}}}{{{context_before_cursor}}}")
editor.quit()
