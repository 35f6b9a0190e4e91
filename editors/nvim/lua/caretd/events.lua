-- Follows the user: attaches buffers, reports the cursor and refreshes what is prefetched.
local config = require("caretd.config")
local pins = require("caretd.pins")
local place = require("caretd.place")
local prefetch = require("caretd.prefetch")
local problems = require("caretd.problems")
local server = require("caretd.server")
local status = require("caretd.status")

local M = {}

local is_due = false

local function report()
  is_due = false
  local bufnr = place.buffer()
  local client = server.attach(bufnr)
  if client and client.initialized then
    client:notify("caretd/didMoveCursor", place.params(client, bufnr))
    prefetch.refresh(bufnr)
  end
end

--- Later events join the first and do not put it off, so steady typing still gets fresh context.
local function report_soon()
  if not is_due then
    is_due = true
    vim.defer_fn(report, config.options.delay_ms)
  end
end

--- For a change of mode, pins or options, after which nothing prefetched holds.
function M.start_afresh()
  prefetch.forget()
  report_soon()
end

local function attach(event)
  if server.attach(event.buf) and event.buf == vim.api.nvim_get_current_buf() then
    place.visit(event.buf)
    report_soon()
  end
end

local function on_progress(event)
  local client = vim.lsp.get_client_by_id(event.data.client_id)
  if client and client.name == "caretd" then
    status.refresh(client)
  end
end

local states = {} ---@type table<integer, string>

local function on_status(event)
  local client_id, state = event.data.client_id, event.data.state
  local latest = prefetch.latest(place.buffer())
  local was_loading = latest and not latest.complete and #latest.warnings == 0 -- what a warning names will not come
  local is_news = state ~= states[client_id] or (state == "ready" and was_loading)
  if state == "ready" and states[client_id] ~= "ready" then
    problems.check_soon(place.buffer())
  end
  states[client_id] = state
  -- A server that stopped is started again by the user's next move, not behind their back.
  if is_news and state ~= "stopped" then
    report_soon()
  end
end

function M.listen()
  local group = vim.api.nvim_create_augroup("caretd", { clear = true })
  local function on(events, callback, pattern)
    vim.api.nvim_create_autocmd(events, { group = group, pattern = pattern, callback = callback })
  end

  on({ "BufEnter", "FileType", "BufFilePost", "BufWritePost" }, attach)
  on({ "CursorMoved", "CursorMovedI", "TextChanged", "TextChangedI", "TextChangedP" }, function(event)
    if vim.bo[event.buf].buftype == "" then
      report_soon()
    end
  end)
  on({ "DiagnosticChanged", "FocusGained" }, report_soon)
  on("ModeChanged", report_soon, { "[vV\22]*:*", "*:[vV\22]*" })
  on("BufFilePre", function(event)
    server.detach(event.buf)
    prefetch.forget(event.buf)
  end)
  on("BufReadPost", function(event)
    pins.on_load(event.buf)
  end)
  on("BufUnload", function(event)
    pins.on_unload(event.buf)
    prefetch.forget(event.buf)
  end)
  on("BufWritePost", function(event)
    problems.check_soon(event.buf)
  end)
  on({ "FocusGained", "TermLeave", "ShellCmdPost", "BufReadPost" }, function()
    problems.verify_soon(place.buffer())
  end)
  on("LspProgress", on_progress)
  on("User", on_status, "CaretdStatus")
  on("User", function()
    vim.cmd("redrawstatus")
  end, { "CaretdStatus", "CaretdContext" })

  attach({ buf = vim.api.nvim_get_current_buf() })
  M.start_afresh()
end

return M
