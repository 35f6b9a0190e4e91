-- The floating window that shows a result.
local clipboard = require("caretd.clipboard")
local float = require("caretd.float")
local pages = require("caretd.page")
local quickfix = require("caretd.quickfix")

local M = {}

local namespace = vim.api.nvim_create_namespace("caretd.preview")

local KEYS = " <CR> jump  <Tab> exact text  y copy  Q quickfix  q close "
local FEW_KEYS = " <CR> jump  q close "
local LINKS = { CaretdSource = "Title", CaretdPath = "Directory", CaretdTokens = "Number", CaretdReason = "Comment" }
local WINDOW_OPTIONS = {
  wrap = true,
  linebreak = true,
  breakindent = true,
  cursorline = true,
  foldcolumn = "1",
  foldenable = true,
  foldmethod = "manual",
  foldtext = "",
}

local open_window ---@type integer?

local function close()
  local window = open_window
  open_window = nil
  if window and vim.api.nvim_win_is_valid(window) then
    vim.api.nvim_win_close(window, true)
  end
end

--- Each snippet is a region of its own language, so an unclosed string in one cannot colour the next.
local function colour_code(snippets)
  vim.cmd("syntax clear")
  local included = {}
  for _, snippet in ipairs(snippets) do
    local filetype = vim.filetype.match({ filename = snippet.path })
    if filetype and filetype:find("^%w+$") then
      if not included[filetype] then
        included[filetype] = true
        vim.b.current_syntax = nil
        vim.cmd(("silent! syntax include @caretd_%s syntax/%s.vim"):format(filetype, filetype))
      end
      local region = [[syntax region caretdCode start=/\%%%dl^/ end=/\%%%dl$/ keepend contains=@caretd_%s]]
      vim.cmd(region:format(snippet.first, snippet.last, filetype))
    end
  end
  vim.cmd("syntax sync fromstart")
end

---@param page caretd.Page
local function draw(bufnr, page)
  vim.bo[bufnr].modifiable = true
  vim.cmd("normal! zE")
  vim.api.nvim_buf_clear_namespace(bufnr, namespace, 0, -1)
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, false, page.lines)
  vim.bo[bufnr].modifiable = false
  for _, mark in ipairs(page.highlights) do
    vim.api.nvim_buf_set_extmark(bufnr, namespace, mark.line, mark.from, { end_col = mark.to, hl_group = mark.group })
  end
  colour_code(page.code)
  if page.fold then
    vim.cmd(("%d,$fold"):format(page.fold))
  end
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
end

--- With long reasons wrapped, and the dropped items folded.
local function rows_of(page, width)
  local rows = 0
  for number = 1, page.fold or #page.lines do
    rows = rows + 1 + math.floor(vim.fn.strdisplaywidth(page.lines[number]) / math.max(width - 2, 1))
  end
  return rows
end

local function open_float(result, page)
  local bufnr = vim.api.nvim_create_buf(false, true)
  local width, title = float.width(), ("%d of %d tokens"):format(result.tokens, result.budget)
  open_window = float.open(bufnr, math.max(rows_of(page, width), 5), title, #KEYS <= width and KEYS or FEW_KEYS)
  vim.bo[bufnr].bufhidden, vim.bo[bufnr].filetype = "wipe", "caretd"
  for name, value in pairs(WINDOW_OPTIONS) do
    vim.wo[open_window][0][name] = value
  end
  vim.api.nvim_create_autocmd("WinLeave", { buffer = bufnr, callback = close })
  return bufnr
end

local function jump(item)
  if item and item.uri then
    close()
    quickfix.jump(item)
  end
end

---@param result table a result of caretd/context
function M.open(result)
  close()
  for group, target in pairs(LINKS) do
    vim.api.nvim_set_hl(0, group, { link = target, default = true })
  end
  local page, other_page = pages.explained(result), pages.exact(result)
  local bufnr = open_float(result, page)
  draw(bufnr, page)

  local function map(key, description, action)
    vim.keymap.set("n", key, action, { buffer = bufnr, nowait = true, desc = description })
  end
  map("q", "Close", close)
  map("<Esc>", "Close", close)
  map("<CR>", "Jump to the item, or unfold the dropped items", function()
    if vim.fn.line(".") == page.fold or vim.fn.foldclosed(".") ~= -1 then
      vim.cmd("normal! za")
    else
      jump(page.items[vim.fn.line(".")])
    end
  end)
  map("<Tab>", "Switch between the items and the exact text", function()
    page, other_page = other_page, page
    draw(bufnr, page)
  end)
  map("y", "Copy the exact text", function()
    clipboard.copy(result)
  end)
  map("Q", "List the items in quickfix", function()
    close()
    quickfix.show_items("caretd context", result, "the context quotes no file")
  end)
end

return M
