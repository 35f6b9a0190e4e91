-- Where the user is: the buffer, its cursor, selection and diagnostics, and the pins.
local pins = require("caretd.pins")
local positions = require("caretd.positions")
local workspace = require("caretd.workspace")

local M = {}

local MAX_DIAGNOSTICS = 50

local last_file ---@type integer?

---@param bufnr integer
function M.visit(bufnr)
  last_file = bufnr
end

--- The buffer meant by `bufnr`. From a chat, terminal or preview, nil and 0 mean the file that was visited last.
---@param bufnr? integer
---@return integer
function M.buffer(bufnr)
  if bufnr and bufnr ~= 0 then
    return bufnr
  end
  local current = vim.api.nvim_get_current_buf()
  if vim.bo[current].buftype ~= "" and last_file and workspace.is_file(last_file) then
    return last_file
  end
  return current
end

local function nearest_diagnostics(bufnr, line, encoding)
  local diagnostics = vim.diagnostic.get(bufnr)
  local function rank(diagnostic)
    return diagnostic.severity ^ 2 * (15 + math.abs(diagnostic.lnum - line))
  end
  table.sort(diagnostics, function(a, b)
    return rank(a) < rank(b)
  end)
  return vim.tbl_map(function(diagnostic)
    return {
      range = {
        start = positions.position(bufnr, diagnostic.lnum, diagnostic.col, encoding),
        ["end"] = positions.position(bufnr, diagnostic.end_lnum, diagnostic.end_col, encoding),
      },
      message = diagnostic.message,
      severity = diagnostic.severity,
    }
  end, vim.list_slice(diagnostics, 1, MAX_DIAGNOSTICS))
end

--- The parameters that caretd/context and caretd/didMoveCursor share.
---@param client vim.lsp.Client
---@param bufnr integer
---@return table
function M.params(client, bufnr)
  local encoding = client.offset_encoding
  local line, byte = positions.cursor(bufnr)
  return {
    textDocument = { uri = vim.uri_from_bufnr(bufnr) },
    position = positions.position(bufnr, line, byte, encoding),
    selection = positions.selection(bufnr, encoding),
    diagnostics = nearest_diagnostics(bufnr, line, encoding),
    pins = pins.to_wire(client.root_dir),
  }
end

return M
