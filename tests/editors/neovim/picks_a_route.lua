local editor = require("editor")

vim.fn.writefile({
  "from flask import Flask",
  "app = Flask(__name__)",
  '@app.get("/health")',
  "def health(): ...",
  '@app.post("/parcels/<int:id>")',
  "def update_parcel(id): ...",
}, "web.py")
editor.open("shop/tax.py")
editor.run(function()
  vim.ui.select = function(items, options, choose)
    vim.g.offered = vim.tbl_map(options.format_item, items)
    choose(items[1])
  end
end)
editor.type(":Caretd routes parcels<CR>")
local offered = editor.wait_for("the picker", function()
  return vim.g.offered
end)
editor.assert_equal(#offered, 1)
editor.assert_has(offered[1], "POST   /parcels/{id}  update_parcel")
editor.assert_equal(editor.line(), "def update_parcel(id): ...")
editor.quit()
