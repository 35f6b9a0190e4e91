local editor = require("editor")

local function expect_cursor_on(text)
  editor.wait_for("the cursor on " .. text, function(wanted)
    return vim.startswith(vim.fn.getline("."):sub(vim.fn.col(".")), wanted)
  end, text)
end

local function wait_for_entry(line, column)
  editor.wait_for("the entry to move", function(wanted)
    local last = vim.fn.getqflist()[#vim.fn.getqflist()]
    return vim.deep_equal({ last.lnum, last.col }, wanted)
  end, { line, column })
end

editor.open("shop/shipping.py")
editor.type(":Caretd references ship_parcel<CR>")
editor.wait_for_list("uses of ship_parcel")

-- A file that is not loaded changes on disk.
local lines = vim.fn.readfile("shop/checkout.py")
vim.fn.writefile(vim.list_extend({ "# one", "# two" }, lines), "shop/checkout.py")
editor.type(":clast<CR>")
expect_cursor_on("ship_parcel(order")

-- The line itself is edited.
local column = editor.run(function()
  return vim.fn.col(".")
end)
editor.type("^wi0, <Esc>gg")
wait_for_entry(8, column + 3)

-- A formatter replaces every line.
editor.type(":%!sed '1i\\\\# three'<CR>")
wait_for_entry(9, column + 3)
editor.type(":cc<CR>")
expect_cursor_on("ship_parcel(order")
editor.quit()
