-- What has changed since a commit, what that affects, and the tests to run.
local context = require("caretd.context")
local navigation = require("caretd.navigation")
local place = require("caretd.place")
local problems = require("caretd.problems")
local quickfix = require("caretd.quickfix")

local M = {}

M.USUAL_DEPTH = 2

local VIAS = {
  changed = "changed",
  call = "uses it",
  request = "by a request",
  message = "quotes a changed message",
  fixture = "through a fixture",
  users = "through other code",
  file = "depends on an affected file",
}
-- The commands are quoted for these. Another shell may run a part of a file's name.
local POSIX_SHELLS = { "sh", "bash", "dash", "ksh", "zsh" }

local function ask(params, on_success, use)
  local client = context.client_for(place.buffer())
  context.in_workspace("caretd/impact", params, on_success(function(result)
    use(result, client.root_dir)
  end))
end

--- What needs work comes first.
local function entries_of(result, root)
  local entries = vim.tbl_map(problems.entry, result.problems)
  local function add(list, entry_of)
    vim.list_extend(entries, vim.tbl_map(entry_of, list))
  end
  local function file(note)
    return function(path)
      return { place = { uri = vim.uri_from_fname(vim.fs.joinpath(root, path)) }, text = path, note = note }
    end
  end
  add(result.affected, function(symbol)
    return navigation.reached_entry(symbol, "affected")
  end)
  add(result.mentions, navigation.mention_entry)
  add(result.related, function(related)
    return { place = related, text = related.reason, note = "may have to change" }
  end)
  add(result.changed, function(symbol)
    -- A removed symbol's line is that of the committed file.
    local at = symbol.change == "removed" and { uri = symbol.uri } or symbol
    return { place = at, text = symbol.qualifiedName, note = "changed, " .. symbol.change }
  end)
  add(result.otherFiles, file("changed outside any symbol"))
  add(result.unreadFiles, file("changed, not read"))
  add(result.tests, function(test)
    local note = ("test, %s, %s"):format(test.certainty, VIAS[test.via] or test.via)
    return { place = test, text = test.name or "the whole file", note = note }
  end)
  return entries
end

---@param base? string a git revision
---@param depth integer
---@param on_success fun(use: fun(result: table)): caretd.Callback
function M.list(base, depth, on_success)
  ask({ base = base, depth = depth }, on_success, function(result, root)
    local entries, remarks = entries_of(result, root), quickfix.caveats(result)
    local reach = ("Users are listed up to %d step%s away; depth=N sets that."):format(depth, depth == 1 and "" or "s")
    if result.furtherTests > 0 then
      reach = ("%s Further test files that may be reached: %d."):format(reach, result.furtherTests)
    end
    table.insert(remarks, 1, #entries == 0 and vim.trim(result.text) or reach)
    quickfix.show("caretd: impact since " .. (base or "HEAD"), entries, remarks)
  end)
end

--- Types the command into a terminal. The user presses Enter.
---@param base? string
---@param on_success fun(use: fun(result: table)): caretd.Callback
function M.offer_tests(base, on_success)
  ask({ base = base }, on_success, function(result, root)
    local shell = vim.list_contains(POSIX_SHELLS, vim.fn.fnamemodify(vim.o.shell, ":t:r")) and vim.o.shell or "sh"
    local command = table.concat(result.commands, "; ")
    if command == "" then
      local unknown = "no command is known for the tests that :Caretd impact lists"
      return vim.notify("caretd: " .. (result.tests[1] and unknown or "no test is seen to reach a change"))
    elseif vim.fn.executable(shell) == 0 then
      return vim.notify("caretd: there is no POSIX shell for " .. command)
    elseif #vim.fn.getbufinfo({ bufmodified = 1, buflisted = 1 }) > 0 then
      vim.notify("caretd: write your changes first, since the tests read the saved files")
    end
    vim.cmd("botright 15new")
    vim.fn.chansend(vim.fn.jobstart({ shell }, { term = true, cwd = root }), command)
    vim.cmd.startinsert()
  end)
end

return M
