-- A rename: its edits and the places to review are shown first, and applied at a key.
local context = require("caretd.context")
local float = require("caretd.float")
local place = require("caretd.place")
local quickfix = require("caretd.quickfix")
local tracking = require("caretd.tracking")

local M = {}

local KEYS = " <CR> apply  q cancel "

local function short(uri)
  return vim.fn.fnamemodify(vim.uri_to_fname(uri), ":~:.")
end

local function edited(text, edits)
  for at = #edits, 1, -1 do
    local range = edits[at].range
    local from = vim.str_byteindex(text, "utf-16", range.start.character, false)
    local to = vim.str_byteindex(text, "utf-16", range["end"].character, false)
    text = text:sub(1, from) .. edits[at].newText .. text:sub(to + 1)
  end
  return text
end

--- Each edited line as it is, and as it will be.
local function diff_lines(uri, edits)
  local text, lines, by_line = tracking.lines_of(vim.uri_to_bufnr(uri)), { "", "--- " .. short(uri) }, {}
  for _, edit in ipairs(edits) do
    by_line[edit.range.start.line + 1] = vim.list_extend(by_line[edit.range.start.line + 1] or {}, { edit })
  end
  for line, on_line in vim.spairs(by_line) do
    local old = text[line] or ""
    vim.list_extend(lines, { ("-%5d  %s"):format(line, old), ("+%5d  %s"):format(line, edited(old, on_line)) })
  end
  return lines
end

local function page_of(plan)
  local lines = quickfix.caveats(plan)
  for _, move in ipairs(plan.moves) do
    table.insert(lines, ("%s becomes %s."):format(short(move.oldUri), short(move.newUri)))
  end
  table.insert(lines, plan.review[1] and "To review, in the quickfix list afterwards:" or "Nothing is left to review.")
  for _, doubt in ipairs(plan.review) do
    table.insert(lines, ("  %s:%d  %s"):format(short(doubt.uri), doubt.range.start.line + 1, doubt.why))
  end
  for uri, edits in vim.spairs(plan.edit.changes) do
    vim.list_extend(lines, diff_lines(uri, edits))
  end
  return vim.tbl_map(function(line)
    return (line:gsub("\n", " "))
  end, lines)
end

local function review_entries(plan)
  return vim.tbl_map(function(doubt)
    return { place = doubt, note = doubt.why }
  end, plan.review)
end

local function apply(plan, title)
  -- First, so that the list follows the edits.
  if plan.review[1] then
    quickfix.show("caretd: to review after " .. title, review_entries(plan), {})
  end
  vim.lsp.util.apply_workspace_edit(plan.edit, "utf-16")
  for _, move in ipairs(plan.moves) do
    vim.lsp.util.rename(vim.uri_to_fname(move.oldUri), vim.uri_to_fname(move.newUri))
  end
  vim.notify(("caretd: %s; :wall writes the files"):format(title))
end

local function preview(plan, title, on_accept)
  local bufnr, lines = vim.api.nvim_create_buf(false, true), page_of(plan)
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, false, lines)
  vim.bo[bufnr].bufhidden, vim.bo[bufnr].syntax, vim.bo[bufnr].modifiable = "wipe", "diff", false
  local window = float.open(bufnr, #lines, title, KEYS)
  vim.wo[window][0].wrap = true
  local function close()
    pcall(vim.api.nvim_win_close, window, true)
  end
  vim.api.nvim_create_autocmd("WinLeave", { buffer = bufnr, callback = close })
  for _, key in ipairs({ "q", "<Esc>" }) do
    vim.keymap.set("n", key, close, { buffer = bufnr, nowait = true, desc = "Cancel" })
  end
  vim.keymap.set("n", "<CR>", function()
    close()
    on_accept()
  end, { buffer = bufnr, desc = "Apply the rename" })
end

--- It plans again before it applies, and makes no edit that the user has not been shown.
local function plan_then_ask(params, on_success, shown)
  context.in_workspace("caretd/rename", params, on_success(function(plan)
    if not next(plan.edit.changes) then
      local why = vim.split(plan.text, "\n")[1]
      return quickfix.show("caretd: to review for " .. params.newName, review_entries(plan), { why })
    end
    local title = ("%s becomes %s"):format(plan.targets[1].qualifiedName, params.newName)
    if shown and vim.deep_equal(shown.edit, plan.edit) and vim.deep_equal(shown.targets, plan.targets) then
      return apply(plan, title)
    elseif shown then
      table.insert(plan.remarks, 1, "The code has changed, so look at the edits again.")
    end
    preview(plan, title, function()
      plan_then_ask(params, on_success, plan)
    end)
  end))
end

---@param new_name? string by default, the user is asked
---@param on_success fun(use: fun(result: table)): caretd.Callback
function M.start(new_name, on_success)
  local bufnr = vim.api.nvim_get_current_buf()
  local client, why_not = context.client_for(bufnr)
  if not client or vim.bo[bufnr].buftype ~= "" then
    return on_success()({ message = why_not or "this buffer is not a file" })
  end
  local here = place.params(client, bufnr)
  local function plan(name)
    if name and name ~= "" then
      local target = { bufnr = bufnr, textDocument = here.textDocument, position = here.position }
      plan_then_ask(vim.tbl_extend("error", target, { newName = name, diff = false }), on_success)
    end
  end
  if new_name then
    plan(new_name)
  else
    vim.ui.input({ prompt = "New name: ", default = vim.fn.expand("<cword>") }, plan)
  end
end

return M
