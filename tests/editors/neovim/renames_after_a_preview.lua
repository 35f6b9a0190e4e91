local editor = require("editor")

local function wait_for_preview(text)
  editor.wait_for("a preview with " .. text, function(wanted)
    return vim.bo.syntax == "diff" and table.concat(vim.fn.getline(1, "$"), "\n"):find(wanted, 1, true)
  end, text)
end

editor.open("shop/couriers.py")
local original = editor.text()
editor.type("7Gfh:Caretd rename class<CR>")
editor.wait_for_message("`class` is a keyword")

editor.type(":Caretd rename deliver<CR>")
wait_for_preview("+   12      return cyclist.deliver(1)")
editor.assert_has(editor.text(), "shop/couriers.py:16  it may be a use")
editor.type("q")
editor.assert_equal(editor.text(), original)

-- A use that comes while the preview is open is shown before it is edited.
editor.type(":Caretd rename deliver<CR>")
wait_for_preview("cyclist.deliver(1)")
vim.fn.writefile({ "from shop.couriers import Cyclist", "", 'print("é😀", Cyclist().hand_over(3))' }, "late.py")
editor.type("<CR>")
wait_for_preview('print("é😀", Cyclist().deliver(3))')
editor.assert_has(editor.text(), "The code has changed")
editor.type("<CR>")
local review = table.concat(editor.wait_for_list("to review after"), "\n")
editor.assert_has(review, "shop/couriers.py:16 [it may be a use")
editor.assert_has(review, "notes.md:1 [the word is in")
editor.type(":cclose<CR>:wall<CR>")
editor.assert_equal(vim.fn.readfile("late.py")[3], 'print("é😀", Cyclist().deliver(3))')
editor.assert_equal(select(2, editor.text():gsub("deliver", "")), 3)

-- A Java class takes its file along.
vim.fn.writefile({ "public class Till {", "  Till next;", "}" }, "Till.java")
editor.type(":edit Till.java<CR>fT:Caretd rename Register<CR>")
wait_for_preview("Till.java becomes Register.java")
editor.type("<CR>")
editor.wait_for_message("Till becomes Register")
editor.type(":wall<CR>")
editor.assert_equal(vim.fn.readfile("Register.java"), { "public class Register {", "  Register next;", "}" })
editor.assert_equal(vim.uv.fs_stat("Till.java"), nil)
editor.quit()
