-- Keeps a quickfix list's entries on their code. Neovim follows only lines that are added or deleted in a buffer.
local M = {}

local diff = vim.text and vim.text.diff or vim.diff
local KEPT_LISTS = 10 -- as many as Neovim keeps

--- By a list's id and then a buffer: the file's lines when the list was made, and each entry's place in those.
local origins = {} ---@type table<integer, table<integer, { lines: string[], places: table<integer, integer[]> }>>

--- As the editor has them, without loading the file.
---@param bufnr integer
---@return string[]
function M.lines_of(bufnr)
  if vim.api.nvim_buf_is_loaded(bufnr) then
    return vim.api.nvim_buf_get_lines(bufnr, 0, -1, false)
  end
  local is_read, lines = pcall(vim.fn.readfile, vim.api.nvim_buf_get_name(bufnr))
  return is_read and lines or {}
end

local function hunks_of(before, after)
  local function text(lines)
    return table.concat(vim.tbl_map(vim.trim, lines), "\n") .. "\n"
  end
  return diff(text(before), text(after), { result_type = "indices", algorithm = "histogram" })
end

local function nearest(lines, line)
  table.sort(lines, function(a, b)
    return math.abs(a - line) < math.abs(b - line)
  end)
  return lines[1]
end

--- The same line, wherever it has moved; or else one in its place that has the word. All count from 1.
local function line_now(hunks, before, after, line, word)
  local near, own, moved, alike = line, nil, {}, {}
  for _, hunk in ipairs(hunks) do
    local start, count, _, new_count = unpack(hunk)
    if count > 0 and start <= line and line < start + count then
      own = hunk
    elseif start < line then
      near = near + new_count - count
    end
  end
  if not own then
    return near
  end
  near = math.min(near, own[3] + math.max(own[4] - 1, 0))
  for _, hunk in ipairs(hunks) do
    for at = hunk[3], hunk[3] + hunk[4] - 1 do
      if vim.trim(after[at] or "") == vim.trim(before[line] or "") then
        table.insert(moved, at)
      elseif hunk == own and (after[at] or ""):find(word, 1, true) then
        table.insert(alike, at)
      end
    end
  end
  return nearest(moved, near) or nearest(alike, near) or math.max(near, 1)
end

local function column_now(old, new, column, word)
  local shifted = column + #new - #old
  if old:sub(1, column + #word - 1) == new:sub(1, column + #word - 1) then
    return column
  end
  return shifted > 0 and new:sub(shifted, shifted + #word - 1) == word and shifted or new:find(word, 1, true) or 1
end

local function follow(id, bufnr, is_jump)
  local origin, list = origins[id][bufnr], vim.fn.getqflist({ id = id, items = true, idx = 0 })
  local after, has_moved = M.lines_of(bufnr), false
  local hunks = hunks_of(origin.lines, after)
  for index, item in ipairs(list.items) do
    -- By its own number, since the user may have filtered the list.
    local place = item.bufnr == bufnr and origin.places[item.user_data]
    if place then
      local old = origin.lines[place[1]] or ""
      local word = old:match("^[%w_\128-\255]*", place[2]) or ""
      local line = line_now(hunks, origin.lines, after, place[1], word)
      local column = column_now(old, after[line] or "", place[2], word)
      if line ~= item.lnum or column ~= item.col then
        if is_jump and index == list.idx and vim.fn.bufnr() == bufnr and vim.fn.line(".") == item.lnum then
          vim.fn.cursor(line, column)
        end
        item.lnum, item.col, has_moved = line, column, true
      end
    end
  end
  if has_moved then
    vim.fn.setqflist({}, "r", { id = id, items = list.items, idx = list.idx })
  end
end

local function on_change(event)
  -- Later, since a list may not change during a jump to one of its entries.
  vim.schedule(function()
    for id, files in pairs(origins) do
      if files[event.buf] and vim.api.nvim_buf_is_loaded(event.buf) then
        follow(id, event.buf, event.event == "BufReadPost")
      end
    end
  end)
end

--- Follows the current list, each of whose entries has a number of its own in `user_data`.
function M.follow_list()
  local list, files = vim.fn.getqflist({ id = 0, items = true }), {}
  for _, item in ipairs(list.items) do
    if item.bufnr > 0 then
      files[item.bufnr] = files[item.bufnr] or { lines = M.lines_of(item.bufnr), places = {} }
      files[item.bufnr].places[item.user_data] = { item.lnum, item.col }
    end
  end
  origins[list.id] = files
  for id in pairs(origins) do
    origins[id] = id > list.id - KEPT_LISTS and origins[id] or nil
  end
  local group = vim.api.nvim_create_augroup("caretd.tracking", { clear = true })
  local events = { "BufReadPost", "TextChanged", "InsertLeave", "BufWritePost" }
  vim.api.nvim_create_autocmd(events, { group = group, callback = on_change })
end

return M
