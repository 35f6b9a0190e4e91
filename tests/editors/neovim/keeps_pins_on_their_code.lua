local editor = require("editor")

local PINNED = "def void_voucher(code):\n    return code"
local saved = vim.fn.readfile("shop/refunds.py")

local function from(source)
  -- The threshold keeps the bodies of an open file's other functions out.
  local _, result = editor.context({ bufnr = 1, config = "[modes.completion]\nthreshold = 0.003" })
  return vim.iter(result.items):find(function(item)
    return item.source == source and (source ~= "open" or item.reason:find("pinned"))
  end)
end

local function assert_pinned_from(line)
  local item = from("open")
  editor.assert_has(item.text, PINNED)
  editor.assert_lacks(item.text, "order.total")
  editor.assert_equal(item.selectionRange.start.line + 1, line)
end

local function preview()
  editor.type(":Caretd context<CR>")
  editor.wait_for("a preview", function()
    return vim.bo.filetype == "caretd"
  end)
  local text = editor.text()
  editor.type("q")
  return text
end

editor.open("shop/tax.py")
editor.type(":edit shop/refunds.py<CR>:3Caretd pin<CR>")
editor.wait_for_message("these lines are blank")
editor.type(":5,6Caretd pin<CR>5G2dd")
editor.assert_has(preview(), "The pin in shop/refunds.py is left out: its lines are no longer in the file")
editor.type("u")
assert_pinned_from(5)
editor.assert_equal(from("edit"), nil)

vim.fn.writefile({ "import os", "import sys", unpack(saved) }, "shop/refunds.py")
editor.type(":checktime<CR>")
assert_pinned_from(7)

editor.type("GAs<Esc>oprint()<Esc>")
editor.assert_has(from("open").text, PINNED .. "s")
editor.type("ddGA<BS><Esc>:bdelete!<CR>")
vim.fn.writefile({ "import os", unpack(saved) }, "shop/refunds.py")
assert_pinned_from(6)

vim.fn.writefile(vim.fn["repeat"]({ "a line of the ledger" }, 3000), "ledger.txt")
editor.type(":edit ledger.txt<CR>:Caretd pin<CR>:edit .env<CR>:Caretd pin<CR>:buffer 1<CR>:Caretd mode tool<CR>")
editor.wait_for_message("mode tool")
local text = preview()
editor.assert_has(text, "The pin in ledger.txt is shortened")
editor.assert_has(text, "The pin in .env is left out: the file is not read")
editor.quit()
