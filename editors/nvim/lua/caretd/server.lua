-- Starts `caretd lsp`, one for each workspace, and attaches buffers to it.
local config = require("caretd.config")
local rpc = require("caretd.rpc")
local status = require("caretd.status")
local workspace = require("caretd.workspace")

local M = {}

local MAX_EXITS, WITHIN_SECONDS = 3, 60
local REINSTALLED = 75 -- the exit status of `caretd lsp`

local running = {} ---@type table<string, integer> client ids by root, including those still initializing
local exits = {} ---@type table<string, integer[]> when each root's server ended unasked
local dismissed = {} ---@type table<integer, true> the clients that `restart` stopped
local announced = {} ---@type table<string, true>

local function announce_once(message)
  if not announced[message] then
    announced[message] = true
    vim.notify("caretd: " .. message, vim.log.levels.WARN)
  end
end

---@return string? message nil when the program is there
function M.missing_program()
  local program = config.options.cmd[1]
  if vim.fn.executable(program) == 0 then
    return ("cannot run `%s`. Install it with `pipx install .` in a clone of caretd, or set `cmd`."):format(program)
  end
end

local function keeps_exiting(root)
  local times = exits[root] or {}
  if #times >= MAX_EXITS and times[#times] - times[#times - MAX_EXITS + 1] <= WITHIN_SECONDS then
    return "the server keeps exiting. See :checkhealth caretd, then run :Caretd restart."
  end
end

local function on_exit(root, client_id, code)
  if not dismissed[client_id] then
    exits[root] = exits[root] or {}
    table.insert(exits[root], os.time())
  end
  status.forget(client_id)
  rpc.on_exit(client_id)
  if code == REINSTALLED and not dismissed[client_id] then
    -- Agents read through this editor, so they must not wait for the user's next move.
    for _, bufnr in ipairs(vim.api.nvim_list_bufs()) do
      if workspace.root_of_buffer(bufnr) == root then
        M.attach(bufnr)
      end
    end
  end
end

local function start(root)
  local capabilities = vim.lsp.protocol.make_client_capabilities()
  -- Most language servers count in UTF-16, and Neovim warns when the clients of one buffer differ.
  capabilities.general.positionEncodings = { "utf-16" }
  return vim.lsp.start({
    name = "caretd",
    cmd = vim.list_extend(vim.deepcopy(config.options.cmd), config.options.navigation and { "--navigation" } or {}),
    root_dir = root,
    capabilities = capabilities,
    on_init = vim.schedule_wrap(function(client)
      rpc.on_ready(client)
      status.refresh(client)
    end),
    on_exit = vim.schedule_wrap(function(code, _, client_id)
      on_exit(root, client_id, code)
    end),
  }, {
    attach = false,
    silent = true,
    reuse_client = function()
      return false
    end,
  })
end

local function live_client(client_id)
  local client = client_id and vim.lsp.get_client_by_id(client_id)
  return client and not dismissed[client_id] and not client:is_stopped() and client or nil
end

--- A server that refuses or ignores `initialize` would otherwise stay "starting" for ever.
local function stop_if_it_never_starts(client)
  vim.defer_fn(function()
    if not client.initialized then
      client:stop(true)
    end
  end, config.options.timeout_ms)
end

--- The client of a workspace, started if need be. It may still be initializing.
---@param root string
---@return vim.lsp.Client?
---@return string? why_not
function M.for_root(root)
  local client = live_client(running[root])
  if client then
    return client
  end
  local obstacle = M.missing_program() or keeps_exiting(root)
  if not obstacle then
    running[root] = start(root)
    client = live_client(running[root])
    obstacle = not client and ("could not start `%s`"):format(table.concat(config.options.cmd, " ")) or nil
  end
  if client then
    stop_if_it_never_starts(client)
  else
    announce_once(obstacle)
  end
  return client, obstacle
end

--- The client that a buffer is attached to. Starts nothing.
---@param bufnr integer
---@return vim.lsp.Client?
function M.attached(bufnr)
  for _, client_id in pairs(running) do
    local client = live_client(client_id)
    if client and vim.lsp.buf_is_attached(bufnr, client_id) then
      return client
    end
  end
end

---@param bufnr integer
---@return vim.lsp.Client?
---@return string? why_not
function M.attach(bufnr)
  local client = M.attached(bufnr)
  if client then
    return client
  end
  local root, why_not = workspace.root_of_buffer(bufnr)
  if not root then
    return nil, why_not
  end
  client, why_not = M.for_root(root)
  if client then
    -- A new server knows none of the unsaved text, so it gets every buffer of its workspace.
    local is_new = next(client.attached_buffers) == nil
    for _, other in ipairs(is_new and vim.api.nvim_list_bufs() or { bufnr }) do
      if other == bufnr or workspace.root_of_buffer(other) == root then
        vim.lsp.buf_attach_client(other, client.id)
      end
    end
  end
  return client, why_not
end

---@param bufnr integer
function M.detach(bufnr)
  local client = M.attached(bufnr)
  if client then
    vim.lsp.buf_detach_client(bufnr, client.id)
  end
end

--- Ends every connection and forgives past failures. The next use connects again.
function M.reset()
  for _, client_id in pairs(running) do
    local client = live_client(client_id)
    dismissed[client_id] = true
    if client then
      client:stop()
    end
  end
  running, exits, announced = {}, {}, {}
end

return M
