-- References, hierarchies and the impact of changes, each as a quickfix list.
local context = require("caretd.context")
local quickfix = require("caretd.quickfix")

local M = {}

local MAX = 10000

M.DIRECTIONS = { "callers", "callees", "subtypes", "supertypes" }

local function show_listing(noun, result, entries)
  local names = vim.tbl_map(function(target)
    return target.qualifiedName
  end, result.targets)
  local subject, remarks = ("%s of %s"):format(noun, table.concat(names, ", ")), quickfix.caveats(result)
  if #entries < result.total then
    table.insert(remarks, 1, ("The first %d of %d; `caretd refs --offset` gives more."):format(#entries, result.total))
  elseif #entries == 0 and #names > 0 then
    table.insert(remarks, 1, "no " .. subject)
  end
  quickfix.show("caretd: " .. subject, entries, remarks)
end

local function reached_entry(symbol, ...)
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
    show_listing("uses", result, vim.tbl_map(function(use)
      return { place = use, note = use.certainty .. " " .. use.role }
    end, result.references))
  end))
end

---@param direction string
---@param depth? integer
function M.hierarchy(direction, depth, on_success)
  local params = { direction = direction, depth = depth, limit = MAX }
  context.about_symbol("caretd/hierarchy", params, on_success(function(result)
    show_listing(direction, result, vim.tbl_map(reached_entry, result.symbols))
  end))
end

--- An impact names a test without its line, so the name is looked for in the file.
local function test_entry(test)
  local place, name = { uri = test.uri }, test.name and test.name:match("[^.:]*$")
  local path = vim.uri_to_fname(test.uri)
  local bufnr = vim.uri_to_bufnr(test.uri)
  local is_read, text = pcall(vim.fn.readfile, path)
  text = vim.api.nvim_buf_is_loaded(bufnr) and vim.api.nvim_buf_get_lines(bufnr, 0, -1, false) or is_read and text or {}
  local line = name and vim.fn.match(text, [[\V\C\<]] .. vim.fn.escape(name, "\\") .. [[\>]]) or -1
  place.range = { start = { line = math.max(line, 0), character = 0 } }
  return { place = place, text = test.name or "the whole file", note = "test, " .. test.certainty }
end

---@param base? string a git revision
function M.impact(base, on_success)
  context.in_workspace("caretd/impact", { base = base }, on_success(function(result)
    local entries, remarks = {}, quickfix.caveats(result)
    for _, symbol in ipairs(result.changed) do
      -- A removed symbol's line is that of the committed file.
      local place = symbol.change == "removed" and { uri = symbol.uri } or symbol
      table.insert(entries, { place = place, text = symbol.qualifiedName, note = "changed, " .. symbol.change })
    end
    for _, path in ipairs(result.otherFiles) do
      table.insert(entries, { text = path, note = "changed outside any symbol" })
    end
    for _, path in ipairs(result.unreadFiles) do
      table.insert(entries, { text = path, note = "changed, not read" })
    end
    for _, symbol in ipairs(result.affected) do
      table.insert(entries, reached_entry(symbol, "affected"))
    end
    vim.list_extend(entries, vim.tbl_map(test_entry, result.tests))
    if #entries == 0 then
      table.insert(remarks, 1, vim.trim(result.text))
    end
    quickfix.show("caretd: impact since " .. (base or "HEAD"), entries, remarks)
  end))
end

return M
