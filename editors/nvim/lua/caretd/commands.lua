-- The subcommands of :Caretd.
local clipboard = require("caretd.clipboard")
local config = require("caretd.config")
local context = require("caretd.context")
local events = require("caretd.events")
local impact = require("caretd.impact")
local navigation = require("caretd.navigation")
local pins = require("caretd.pins")
local place = require("caretd.place")
local positions = require("caretd.positions")
local prefetch = require("caretd.prefetch")
local preview = require("caretd.preview")
local problems = require("caretd.problems")
local quickfix = require("caretd.quickfix")
local rename = require("caretd.rename")
local server = require("caretd.server")
local status = require("caretd.status")

local M = {}

local BUILT_IN_MODES = { "auto", "completion", "edit", "chat", "retrieval", "tool", "hybrid", "none" }
local MAX_DROPPED = 10000
-- The hits are for a person, so no model's budget should thin them out.
local SEARCH_LIMITS = { limit = 100, budget = 1000000 }

local function say(message, level)
  vim.notify("caretd: " .. message, level)
end

local function complain(message)
  say(message, vim.log.levels.WARN)
end

---@return caretd.Callback
local function on_success(use)
  return function(err, result)
    if err then
      complain(err.message)
    else
      use(result)
    end
  end
end

local function with_status(use)
  local client, why_not = context.client_for(place.buffer())
  if not client then
    return complain(why_not)
  end
  status.fetch(client, on_success(function(known)
    use(known, client)
  end))
end

local function with_context(query, lines, use)
  local selection = lines and positions.lines(vim.api.nvim_get_current_buf(), lines[1], lines[2], "utf-16")
  local client = context.client_for(place.buffer())
  context.fetch({ query = query, selection = selection, droppedLimit = MAX_DROPPED }, on_success(function(result)
    vim.list_extend(result.warnings, pins.shortfalls(client.root_dir, result))
    use(result)
  end))
end

local function modes_of(known)
  return known and known.modes or BUILT_IN_MODES
end

---@type table<string, fun(argument: string?, lines: [integer, integer]?)>
local subcommands = {}

function subcommands.context(query, lines)
  with_context(query, lines, preview.open)
end

function subcommands.copy(query, lines)
  with_context(query, lines, clipboard.copy)
end

function subcommands.quickfix(query, lines)
  with_context(query, lines, function(result)
    quickfix.show_items("caretd context", result, "the context quotes no file")
  end)
end

function subcommands.search(query)
  query = query or vim.fn.expand("<cword>")
  if query == "" then
    return complain("give a query, as in :Caretd search retry policy")
  end
  local params = vim.tbl_extend("error", SEARCH_LIMITS, { query = query })
  context.in_workspace("caretd/search", params, on_success(function(hits)
    quickfix.show_items("caretd search: " .. query, hits, "nothing found for " .. query)
  end))
end

function subcommands.references(name)
  navigation.references(name, on_success)
end

for _, direction in ipairs(navigation.DIRECTIONS) do
  subcommands[direction] = function(depth)
    if depth and not depth:find("^%d+$") then
      return complain(("`%s` takes a depth, such as 2, or nothing"):format(direction))
    end
    navigation.hierarchy(direction, tonumber(depth), on_success)
  end
end

function subcommands.routes(query)
  navigation.routes(query, on_success)
end

function subcommands.check(argument)
  if argument ~= "on" and argument ~= "off" then
    return problems.list(argument, on_success)
  end
  config.options.check_on_save = argument == "on"
  problems.clear()
  problems.check_soon(place.buffer())
  say("check on save is " .. argument)
end

function subcommands.rename(new_name)
  rename.start(new_name, on_success)
end

function subcommands.impact(argument)
  local words = " " .. (argument or "")
  local depth, base = words:match("%sdepth=(%d+)"), vim.trim((words:gsub("%sdepth=%d+", "")))
  impact.list(base ~= "" and base or nil, tonumber(depth) or impact.USUAL_DEPTH, on_success)
end

function subcommands.test(base)
  impact.offer_tests(base, on_success)
end

function subcommands.navigation(state)
  if state and state ~= "on" and state ~= "off" then
    return complain("`navigation` takes `on`, `off` or nothing")
  end
  config.options.navigation = state == "on" or not (state or config.options.navigation)
  subcommands.restart()
  say("standard navigation is " .. (config.options.navigation and "on" or "off"))
end

function subcommands.mode(name)
  with_status(function(known)
    local modes = modes_of(known)
    local function choose(mode)
      if vim.list_contains(modes, mode) then
        config.options.mode = mode
        events.start_afresh()
        say("mode " .. mode)
      elseif mode then
        complain(("there is no mode `%s`; choose from %s"):format(mode, table.concat(modes, ", ")))
      end
    end
    if name then
      choose(name)
    else
      vim.ui.select(modes, { prompt = "caretd mode" }, choose)
    end
  end)
end

function subcommands.pin(argument, lines)
  if argument == "clear" then
    pins.clear()
    say("nothing is pinned")
  elseif argument then
    return complain("`pin` takes a range of lines, `clear` or nothing")
  else
    local bufnr = vim.api.nvim_get_current_buf()
    local client, why_not = server.attach(bufnr)
    if not client then
      return complain(why_not)
    end
    local is_pinned = pins.toggle(client.root_dir, bufnr, lines)
    if is_pinned == nil then
      return complain("these lines are blank, so there is nothing to pin")
    end
    local name = pins.describe({ path = vim.api.nvim_buf_get_name(bufnr), lines = lines })
    say((is_pinned and "pinned " or "unpinned ") .. name)
  end
  events.start_afresh()
end

function subcommands.status()
  with_status(function(known, client)
    local lines = {
      ("%s in %s"):format(status.describe(known), vim.fn.fnamemodify(client.root_dir, ":~")),
      ("%d files, %d symbols, %d skipped"):format(known.files, known.symbols, known.skippedCount),
      ("mode %s, semantic search %s"):format(config.options.mode or "auto", known.semantic.state),
    }
    for _, pin in ipairs(pins.of(client.root_dir)) do
      table.insert(lines, "pinned " .. pins.describe(pin))
    end
    local result, err = prefetch.latest(place.buffer())
    vim.list_extend(lines, pins.shortfalls(client.root_dir, result))
    vim.list_extend(lines, { err and "prefetching failed: " .. err })
    vim.list_extend(lines, result and result.warnings or { vim.tbl_get(known, "config", "error") })
    say(table.concat(lines, "\n"))
  end)
end

function subcommands.restart()
  server.reset()
  events.start_afresh()
end

local function names()
  local sorted = vim.tbl_keys(subcommands)
  table.sort(sorted)
  return sorted
end

---@param call vim.api.keyset.create_user_command.command_args
function M.run(call)
  local name, argument = vim.trim(call.args):match("^(%S*)%s*(.*)$")
  local subcommand = subcommands[name == "" and "context" or name]
  if not subcommand then
    return complain(("there is no subcommand `%s`; choose from %s"):format(name, table.concat(names(), ", ")))
  end
  subcommand(argument ~= "" and argument or nil, call.range > 0 and { call.line1 - 1, call.line2 - 1 } or nil)
end

---@param lead string the word being completed
---@param line string the command line up to the cursor
---@return string[]
function M.complete(lead, line)
  local before = vim.trim(line:sub(1, #line - #lead):match("Car%a*%s(.*)$") or "")
  local choices = {}
  if before == "" then
    choices = names()
  elseif before == "mode" then
    local client = server.attached(place.buffer())
    choices = modes_of(client and status.of(client))
  elseif before == "pin" then
    choices = { "clear" }
  elseif before == "navigation" or before == "check" then
    choices = { "on", "off" }
  end
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, lead)
  end, choices)
end

return M
