-- What the changes since the last commit break, as diagnostics and as a list.
local config = require("caretd.config")
local context = require("caretd.context")
local quickfix = require("caretd.quickfix")
local rpc = require("caretd.rpc")
local server = require("caretd.server")
local tracking = require("caretd.tracking")

local M = {}

local MAX = 10000
local PAUSE_MS = 200 -- `:wall` then gives one check

local namespace = vim.api.nvim_create_namespace("caretd.check")
local marked = {} ---@type table<string, table<integer, vim.Diagnostic[]>> by root, and then by buffer
local serials = {} ---@type table<string, integer> of each root's latest check

local function by_buffer(problems)
  local diagnostics, texts = {}, {}
  for _, problem in ipairs(problems) do
    local bufnr, range = vim.uri_to_bufnr(problem.uri), problem.range
    texts[bufnr], diagnostics[bufnr] = texts[bufnr] or tracking.lines_of(bufnr), diagnostics[bufnr] or {}
    local text = texts[bufnr][range.start.line + 1] or ""
    table.insert(diagnostics[bufnr], {
      lnum = range.start.line,
      col = vim.str_byteindex(text, "utf-16", range.start.character, false),
      end_col = vim.str_byteindex(text, "utf-16", range["end"].character, false),
      message = problem.message,
      code = problem.code,
      source = "caretd",
    })
  end
  return diagnostics
end

local function mark(root, problems)
  local before = marked[root] or {}
  marked[root] = by_buffer(problems)
  for bufnr in pairs(before) do
    if vim.api.nvim_buf_is_valid(bufnr) then
      vim.diagnostic.reset(namespace, bufnr)
    end
  end
  for bufnr, diagnostics in pairs(marked[root]) do
    vim.diagnostic.set(namespace, bufnr, diagnostics)
  end
end

--- It fails in silence, as in a folder with no git repository. `:Caretd check` says why.
---@param bufnr integer
function M.check_soon(bufnr)
  local client = config.options.check_on_save and server.attached(bufnr)
  if not client then
    return
  end
  local root = client.root_dir
  local serial = (serials[root] or 0) + 1
  serials[root] = serial
  local function on_answer(_, result)
    if serials[root] == serial then
      mark(root, result and result.problems or {})
    end
  end
  vim.defer_fn(function()
    if serials[root] == serial then
      rpc.request(client, "caretd/check", function()
        return { limit = MAX }
      end, on_answer)
    end
  end, PAUSE_MS)
end

--- An agent's edit or a commit may have mended what is shown.
---@param bufnr integer
function M.verify_soon(bufnr)
  local client = server.attached(bufnr)
  if client and next(marked[client.root_dir] or {}) then
    M.check_soon(bufnr)
  end
end

function M.clear()
  for root, serial in pairs(serials) do
    serials[root] = serial + 1
    mark(root, {})
  end
end

---@param problem table
---@return caretd.Entry
function M.entry(problem)
  return { place = problem, text = problem.message, note = "problem" }
end

---@param base? string a git revision
---@param on_success fun(use: fun(result: table)): caretd.Callback
function M.list(base, on_success)
  context.in_workspace("caretd/check", { base = base, limit = MAX }, on_success(function(result)
    local since, remarks = "since " .. (base or "HEAD"), quickfix.caveats(result)
    if result.total == 0 then
      table.insert(remarks, 1, ("No problems found %s."):format(since))
    end
    quickfix.show("caretd: problems " .. since, vim.tbl_map(M.entry, result.problems), remarks)
  end))
end

return M
