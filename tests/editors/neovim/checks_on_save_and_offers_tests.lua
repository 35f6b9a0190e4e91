local editor = require("editor")

local function wait_for_problems(expected)
  editor.wait_for("the problems " .. vim.inspect(expected), function(wanted)
    local found = vim.tbl_map(function(each)
      return ("%s:%d %s"):format(vim.fs.basename(vim.fn.bufname(each.bufnr)), each.lnum + 1, each.message)
    end, vim.diagnostic.get())
    return vim.deep_equal(found, wanted)
  end, expected)
end

local BROKEN = { "checkout.py:6 `add_tax` needs an argument for `year`" }

editor.commit()
editor.open("shop/tax.py")
editor.type(":Caretd check<CR>")
editor.wait_for_message("No problems found since HEAD")

editor.type(":1s/rate/rate, year/<CR>:write<CR>")
wait_for_problems(BROKEN)
editor.type(":Caretd check off<CR>")
wait_for_problems({})
editor.type(":Caretd check<CR>")
local list = editor.wait_for_list("problems since HEAD")
editor.assert_has(list[1], "Not checked: ")
editor.assert_equal(list[2], "shop/checkout.py:6 [problem]  `add_tax` needs an argument for `year`")
editor.type(":cclose<CR>:Caretd check on<CR>")
wait_for_problems(BROKEN)

-- The column is in bytes, after text that is not ASCII.
editor.type(":edit shop/checkout.py<CR>")
editor.assert_equal(editor.run(function()
  local problem = vim.diagnostic.get(0)[1]
  return vim.fn.getline(6):sub(problem.col + 1, problem.end_col)
end), "add_tax")
editor.type(":6s/total, 2/total, 2, 2030/<CR>:write<CR>")
wait_for_problems({})

editor.type(":edit shop/couriers.py<CR>8GA * 2<Esc>:write<CR>:Caretd test<CR>")
editor.wait_for("the command in a terminal", function()
  local text = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false))
  return vim.bo.buftype == "terminal" and text:find("pytest test_couriers.py::test_sending", 1, true)
end)
editor.assert_equal(vim.uv.fs_stat(".pytest_cache"), nil)
editor.quit()
