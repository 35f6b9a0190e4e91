-- References and hierarchies as quickfix lists, and routes in a picker.
local context = require("caretd.context")
local quickfix = require("caretd.quickfix")

local M = {}

local MAX = 10000

M.DIRECTIONS = { "callers", "callees", "subtypes", "supertypes" }

local function show_listing(noun, result, entries, mentions)
  local names = vim.tbl_map(function(target)
    return target.qualifiedName
  end, result.targets)
  local subject, remarks = ("%s of %s"):format(noun, table.concat(names, ", ")), quickfix.caveats(result)
  if #entries < result.total then
    table.insert(remarks, 1, ("The first %d of %d; `caretd refs --offset` gives more."):format(#entries, result.total))
  elseif #entries == 0 and #names > 0 then
    table.insert(remarks, 1, (mentions and mentions[1] and "only mentions, and no resolved " or "no ") .. subject)
  end
  if mentions and #mentions < result.mentionTotal then
    table.insert(remarks, ("The first %d of %d mentions."):format(#mentions, result.mentionTotal))
  end
  quickfix.show("caretd: " .. subject, vim.list_extend(entries, mentions or {}), remarks)
end

---@return caretd.Entry
function M.mention_entry(mention)
  return { place = mention, note = "mention in " .. mention.kind }
end

---@return caretd.Entry
function M.reached_entry(symbol, ...)
  local notes = { ... }
  table.insert(notes, symbol.certainty)
  if symbol.depth > 1 then
    table.insert(notes, symbol.depth .. " steps away")
  end
  return { place = symbol, text = symbol.qualifiedName, note = table.concat(notes, ", ") }
end

---@param name? string by default, the symbol at the cursor
---@param on_success fun(use: fun(result: table)): caretd.Callback
function M.references(name, on_success)
  context.about_symbol("caretd/references", { name = name, limit = MAX }, on_success(function(result)
    local uses = vim.tbl_map(function(use)
      return { place = use, note = use.certainty .. " " .. use.role .. (use.why and ": " .. use.why or "") }
    end, result.references)
    show_listing("uses", result, uses, vim.tbl_map(M.mention_entry, result.mentions))
  end))
end

---@param direction string
---@param depth? integer
function M.hierarchy(direction, depth, on_success)
  local params = { direction = direction, depth = depth, limit = MAX }
  context.about_symbol("caretd/hierarchy", params, on_success(function(result)
    show_listing(direction, result, vim.tbl_map(M.reached_entry, result.symbols))
  end))
end

local function describe_route(route)
  local handler = route.handler and route.handler.qualifiedName or route.path
  return ("%-6s %s  %s%s"):format(route.method, route.pattern, handler, route.name and "  (" .. route.name .. ")" or "")
end

---@param query? string
function M.routes(query, on_success)
  context.in_workspace("caretd/routes", { query = query, limit = MAX }, on_success(function(result)
    if #result.routes == 0 then
      return vim.notify("caretd: " .. vim.trim(result.text))
    end
    local remarks = quickfix.caveats(result)
    for _, gap in ipairs(result.unfollowed) do
      table.insert(remarks, ("More routes are computed at %s:%d."):format(gap.path, gap.line + 1))
    end
    local prompt = vim.trim("caretd routes " .. table.concat(remarks, " "))
    vim.ui.select(result.routes, { prompt = prompt, format_item = describe_route }, function(route)
      if route then
        quickfix.jump(route.handler or route)
      end
    end)
  end))
end

return M
