-- Lays a result out as lines for the preview. Touches no buffer.
local quickfix = require("caretd.quickfix")

local M = {}

---@class caretd.Page
---@field lines string[]
---@field highlights { line: integer, from: integer, to: integer, group: string }[] from 0
---@field code { first: integer, last: integer, path: string }[] lines from 1
---@field items table<integer, table> the item that each line, from 1, belongs to
---@field fold? integer the first line of the dropped items

local BAR_WIDTH = 24

local function new_page()
  return { lines = {}, highlights = {}, code = {}, items = {} }
end

---@param pieces [string, string?][] texts and their highlight groups
local function add_line(page, pieces, item)
  local line = ""
  for _, piece in ipairs(pieces) do
    local text = piece[1]:gsub("[\r\n]+", " ")
    if piece[2] then
      table.insert(page.highlights, { line = #page.lines, from = #line, to = #line + #text, group = piece[2] })
    end
    line = line .. text
  end
  table.insert(page.lines, line)
  page.items[#page.lines] = item
end

local function split(text)
  return vim.split((text:gsub("\r?\n$", "")), "\r?\n")
end

local function add_shares(page, result)
  local sources, tokens = {}, {}
  for _, item in ipairs(result.items) do
    if not tokens[item.source] then
      table.insert(sources, item.source)
    end
    tokens[item.source] = (tokens[item.source] or 0) + item.tokens
  end
  for _, source in ipairs(sources) do
    local filled = math.min(BAR_WIDTH, math.ceil(BAR_WIDTH * tokens[source] / math.max(result.budget, 1)))
    add_line(page, {
      { ("%-11s"):format(source), "CaretdSource" },
      { ("━"):rep(filled), "CaretdSource" },
      { ("─"):rep(BAR_WIDTH - filled), "CaretdReason" },
      { ("%6d"):format(tokens[source]), "CaretdTokens" },
    })
  end
end

local function add_heading(page, item)
  local line = item.range and ":" .. quickfix.start_of(item).line + 1 or ""
  local location = item.path and item.path .. line .. "  " or ""
  add_line(page, {
    { item.source .. "  ", "CaretdSource" },
    { location, "CaretdPath" },
    { ("%d tokens"):format(item.tokens), "CaretdTokens" },
  }, item)
  add_line(page, { { "  " .. item.reason, "CaretdReason" } }, item)
end

local function add_item(page, item)
  add_line(page, {})
  add_heading(page, item)
  local first = #page.lines + 1
  for _, line in ipairs(split(item.text)) do
    add_line(page, { { "  " .. line } }, item)
  end
  if item.path and item.source ~= "diagnostic" and item.source ~= "edit" then
    table.insert(page.code, { first = first, last = #page.lines, path = item.path })
  end
end

--- Warnings, the budget by source, each item under its reason, then the dropped items.
---@param result table
---@return caretd.Page
function M.explained(result)
  local page = new_page()
  for _, warning in ipairs(result.warnings) do
    add_line(page, { { (warning:gsub("^%l", string.upper)), "WarningMsg" } })
  end
  add_line(page, { { result.mode .. "  ", "CaretdSource" }, { result.modeReason or "", "CaretdReason" } })
  if not result.complete then
    add_line(page, { { "Incomplete: a file is not indexed, or the deadline cut a source short.", "WarningMsg" } })
  end
  add_shares(page, result)
  for _, item in ipairs(result.items) do
    add_item(page, item)
  end
  if #result.dropped > 0 then
    add_line(page, {})
    local cut = result.droppedTotal > #result.dropped and (", the best %d listed"):format(#result.dropped) or ""
    add_line(page, { { ("%d dropped%s"):format(result.droppedTotal, cut), "CaretdSource" } })
    page.fold = #page.lines
    for _, item in ipairs(result.dropped) do
      add_heading(page, item)
    end
  end
  return page
end

--- The text as the model gets it.
---@param result table
---@return caretd.Page
function M.exact(result)
  return vim.tbl_extend("force", new_page(), { lines = split(result.text) })
end

return M
