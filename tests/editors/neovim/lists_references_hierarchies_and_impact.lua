local editor = require("editor")

local function offers_definitions(wanted)
  editor.wait_for("the server's capabilities", function(expected)
    local client = require("caretd.server").attached(vim.api.nvim_get_current_buf())
    return client and client.initialized and client:supports_method("textDocument/definition") == expected
  end, wanted)
end

editor.commit()
editor.open("shop/couriers.py")

editor.type("7Gfh:Caretd references<CR>")
local uses = editor.wait_for_list("uses of Cyclist.hand_over")
editor.assert_equal(uses[1], "shop/couriers.py:12 [exact call]  return cyclist.hand_over(1)")
editor.assert_has(uses[2], "shop/couriers.py:16 [possible call: ")
editor.assert_equal(vim.list_slice(uses, 3), { "notes.md:1 [mention in text]  Riders call `hand_over` at the door." })

editor.type(":cclose<CR>:Caretd supertypes<CR>")
editor.assert_equal(editor.wait_for_list("supertypes of"), { "shop/couriers.py:2 [exact]  Courier.hand_over" })
editor.type(":cclose<CR>:Caretd callers 2<CR>")
editor.assert_equal(editor.wait_for_list("callers of")[3], "test_couriers.py:4 [exact, 2 steps away]  test_sending")
editor.type(":cclose<CR>:Caretd subtypes<CR>")
editor.wait_for_message("no subtypes of Cyclist.hand_over")

-- The column is in bytes, after text that is not ASCII.
editor.type(":Caretd references ship_parcel<CR>")
editor.wait_for_list("uses of ship_parcel")
editor.type(":clast<CR>:cclose<CR>")
editor.assert_equal(editor.run(function()
  return vim.fn.getline("."):sub(vim.fn.col("."))
end), "ship_parcel(order.address, 3)")

offers_definitions(false)
editor.type(":Caretd navigation on<CR>")
offers_definitions(true)
editor.type(":lua vim.lsp.buf.definition()<CR>")
editor.wait_for("the definition", function()
  return vim.fn.expand("%:t") == "shipping.py"
end)
editor.type(":Caretd navigation<CR>")
offers_definitions(false)

editor.type(":Caretd impact<CR>")
editor.wait_for_message("No code differs")
editor.type(":edit shop/couriers.py<CR>8GA * 2<Esc>:Caretd impact<CR>")
local entries = editor.wait_for_list("impact since HEAD")
local impact = table.concat(entries, "\n")
editor.assert_has(entries[1], "up to 2 steps away")
editor.assert_has(entries[2], "[affected, ")
editor.assert_has(impact, "shop/couriers.py:7 [changed, body]  Cyclist.hand_over")
editor.assert_has(impact, "shop/couriers.py:11 [affected, exact]  send")
editor.assert_has(impact, "test_couriers.py:4 [test, exact, through other code]  test_sending")
editor.type(":cclose<CR>:call setqflist([], 'f')<CR>:Caretd impact depth=1 HEAD<CR>")
editor.assert_lacks(table.concat(editor.wait_for_list("impact since HEAD"), "\n"), "2 steps away")
editor.quit()
