local editor = require("editor")

local function completions(line)
  return editor.run(function(typed)
    return vim.fn.getcompletion(typed, "cmdline")
  end, line)
end

local function pinned_text()
  local _, result = editor.context()
  local pinned = vim.iter(result.items):find(function(item)
    return item.reason:find("pinned") ~= nil
  end)
  return pinned and pinned.text
end

editor.open("shop/checkout.py", { budget = 900 })

editor.assert_equal(completions("Caretd co"), { "context", "copy" })
editor.assert_equal(completions("Caretd mode ret"), { "retrieval" })
editor.type(":Caretd mode sideways<CR>")
editor.wait_for_message("there is no mode `sideways`")
editor.type(":Caretd mode edit<CR>")
editor.wait_for("the mode in the status line", function()
  return require("caretd").statusline():find("^caretd edit %d+/900$")
end)

editor.run(function()
  vim.diagnostic.set(vim.api.nvim_create_namespace("linter"), 0, {
    { lnum = 5, col = 4, message = "the total is never rounded" },
    { lnum = 500, col = 900, message = "left behind by a deletion" },
  })
end)
editor.wait_for_cached("the total is never rounded")

editor.type(":edit shop/refunds.py<CR>:5,6Caretd pin<CR>ggOimport os<CR>import sys<Esc>:edit shop/checkout.py<CR>")
editor.assert_has(pinned_text(), "def void_voucher(code):\n    return code")
editor.assert_lacks(pinned_text(), "return -order.total")
editor.type(":Caretd status<CR>")
editor.assert_has(editor.wait_for_message("ready in"), "pinned shop/refunds.py:7-8")

-- The command line has no cursor of its own, so it answers from the one that the editor reported.
editor.wait_for_cached("void_voucher")
local reported = vim.system({ "caretd", "context", "--query", "what is here" }):wait()
editor.assert_has(reported.stdout .. reported.stderr, "def checkout(order)")

editor.type(":Caretd pin clear<CR>")
editor.assert_equal(pinned_text(), nil)

local err = editor.context({ budget = "plenty" })
editor.assert_equal(err.code, -32602)
editor.assert_has(err.message, "budget")

editor.type(":checkhealth caretd<CR>")
editor.wait_for("a healthy workspace", function()
  return vim.fn.search("ready: 7 files", "nw") > 0 and vim.fn.search([[ERROR\|WARNING]], "nw") == 0
end)
editor.assert_equal(completions("help :Caretd-pin"), { ":Caretd-pin" })
editor.quit()
