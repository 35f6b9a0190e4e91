-- Which buffers caretd serves, and the workspace that each belongs to.
local config = require("caretd.config")

local M = {}

local MAX_BUFFER_SIZE = 2 * 1024 * 1024

--- A home folder counts only if it holds caretd.toml, or editing a dotfile would index all that the user owns.
local function is_too_wide(folder)
  local is_top = folder == vim.fs.normalize(vim.uv.os_homedir() or "/") or folder == vim.fs.dirname(folder)
  return is_top and not vim.uv.fs_stat(vim.fs.joinpath(folder, "caretd.toml"))
end

--- The root by the rule of caretd's command line: the nearest marked folder, else the current one.
---@param folder string
---@return string?
function M.root_of(folder)
  local marker = vim.fs.find({ ".git", "caretd.toml" }, { path = folder, upward = true })[1]
  if marker and not is_too_wide(vim.fs.dirname(marker)) then
    return vim.fs.dirname(marker)
  end
  local current = vim.fs.normalize(vim.fn.getcwd())
  if not is_too_wide(current) and vim.startswith(folder .. "/", current .. "/") then
    return current
  end
end

---@param bufnr integer
---@return boolean
function M.is_file(bufnr)
  if not vim.api.nvim_buf_is_loaded(bufnr) or vim.bo[bufnr].buftype ~= "" then
    return false
  end
  local name = vim.api.nvim_buf_get_name(bufnr)
  return name ~= "" and not name:find("^%a[%w+.-]+://") and vim.fn.isdirectory(name) == 0
end

---@param bufnr integer
---@return string? root
---@return string? why_not
function M.root_of_buffer(bufnr)
  if not M.is_file(bufnr) then
    return nil, "this buffer is not a file"
  end
  local path = vim.fs.normalize(vim.api.nvim_buf_get_name(bufnr), { expand_env = false })
  if path:find("/.git/", 1, true) then
    return nil, "this file belongs to Git"
  elseif vim.api.nvim_buf_get_offset(bufnr, vim.api.nvim_buf_line_count(bufnr)) > MAX_BUFFER_SIZE then
    return nil, "this buffer is larger than 2 MiB"
  elseif config.options.should_attach and not config.options.should_attach(bufnr) then
    return nil, "`should_attach` declined this buffer"
  end
  local root = M.root_of(vim.fs.dirname(path))
  return root, not root and "this file is in no workspace: no folder above it holds .git or caretd.toml" or nil
end

return M
