-- A floating window in the middle of the editor.
local M = {}

function M.width()
  return math.max(1, math.min(110, vim.o.columns - 8))
end

-- It is as high as `rows`, if the editor has room.
function M.open(bufnr, rows, title, footer)
  local width, height = M.width(), math.max(1, math.min(rows, vim.o.lines - 8))
  return vim.api.nvim_open_win(bufnr, true, {
    relative = "editor",
    row = math.floor((vim.o.lines - height) / 2) - 2,
    col = math.floor((vim.o.columns - width) / 2) - 1,
    width = width,
    height = height,
    style = "minimal",
    border = vim.o.winborder == "" and "rounded" or nil,
    title = (" caretd: %s "):format(title),
    footer = footer,
    footer_pos = "right",
  })
end

return M
