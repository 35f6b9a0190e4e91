-- Places as a quickfix list.
local tracking = require("caretd.tracking")

local M = {}

---@class caretd.Entry
---@field place? table anything with a `uri`, and perhaps a `selectionRange` or a `range`; nil makes a line of text
---@field text? string by default, the line at the place
---@field note? string

--- Where a place opens: the line that its reason is about.
---@param place table
---@return lsp.Position
function M.start_of(place)
  local range = place.selectionRange or place.range
  return range and range.start or { line = 0, character = 0 }
end

---@param place table
function M.jump(place)
  local start = M.start_of(place)
  vim.lsp.util.show_document({ uri = place.uri, range = { start = start, ["end"] = start } }, "utf-16")
end

local function items_of(entries)
  local locations = {}
  for index, entry in ipairs(entries) do
    if entry.place then
      local start = M.start_of(entry.place)
      table.insert(locations, { uri = entry.place.uri, range = { start = start, ["end"] = start }, index = index })
    end
  end
  local items = {}
  -- This reads each line and counts its column in bytes, but sorts by file.
  for _, item in ipairs(vim.lsp.util.locations_to_items(locations, "utf-16")) do
    items[item.user_data.index] = { filename = item.filename, lnum = item.lnum, col = item.col, text = item.text }
  end
  for index, entry in ipairs(entries) do
    local item = items[index] or {}
    item.text = (entry.note and "[" .. entry.note .. "]  " or "") .. (entry.text or vim.trim(item.text))
    items[index], item.user_data = item, index
  end
  return items
end

--- `remarks` stand at the top. With no entries, they are a message instead.
---@param title string
---@param entries caretd.Entry[]
---@param remarks string[]
function M.show(title, entries, remarks)
  if #entries == 0 then
    return vim.notify("caretd: " .. table.concat(remarks, "\n"))
  end
  local all = vim.tbl_map(function(remark)
    return { text = remark }
  end, remarks)
  vim.fn.setqflist({}, " ", { title = title, items = items_of(vim.list_extend(all, entries)) })
  tracking.follow_list()
  vim.cmd("botright copen")
  vim.wo[0][0].wrap, vim.wo[0][0].linebreak = true, true -- or a long reason would be cut off
end

--- All that an answer says of its own gaps.
---@param result table
---@return string[]
function M.caveats(result)
  local caveats = vim.list_extend(vim.deepcopy(result.remarks or {}), result.warnings)
  if not (result.complete or table.concat(caveats):find("incomplete")) then
    table.insert(caveats, "This may be incomplete.")
  end
  return caveats
end

--- The items of a context or a search. Those that stand in no file, such as a session's memory, are left out.
---@param title string
---@param result table
---@param when_none string
function M.show_items(title, result, when_none)
  local entries, remarks = {}, M.caveats(result)
  for _, item in ipairs(result.items) do
    if item.uri then
      table.insert(entries, { place = item, note = item.source == "search" and item.symbol or item.reason })
    end
  end
  if #entries == 0 then
    table.insert(remarks, 1, when_none)
  elseif result.total and result.total > #entries then
    table.insert(remarks, 1, ("The best %d of %d matches."):format(#entries, result.total))
  end
  M.show(title, entries, remarks)
end

return M
