-- Drives a second Neovim by its keyboard. A script run with -l has no main loop, and so no cursor events of its own.
local M = {}

local PATIENCE_MS = 60000

local channel = vim.fn.jobstart({ vim.v.progpath, "--clean", "--embed", "--headless", "-n" }, { rpc = true })

--- Runs a function in the editor. It is sent as bytecode, so it sees its arguments and no outer locals.
function M.run(action, ...)
  local code = "local action = loadstring((...)) return action(select(2, ...))"
  local result = vim.rpcrequest(channel, "nvim_exec_lua", code, { string.dump(action), ... })
  if result ~= vim.NIL then
    return result
  end
end

function M.messages()
  return M.run(function()
    return vim.g.notified or {}
  end)
end

--- Waits until a function in the editor returns something, and returns that.
function M.wait_for(description, probe, ...)
  local arguments, result = { ... }, nil
  vim.wait(PATIENCE_MS, function()
    result = M.run(probe, unpack(arguments))
    return result and true or false
  end, 20)
  return result or error(("never saw %s; messages: %s"):format(description, vim.inspect(M.messages())), 2)
end

local typed = 0

--- Types keys, and returns when the editor has taken them all.
function M.type(keys)
  typed = typed + 1
  vim.rpcrequest(channel, "nvim_input", ("%s<Cmd>let g:typed = %d<CR>"):format(keys, typed))
  M.wait_for("the keys " .. keys, function(count)
    return vim.g.typed == count
  end, typed)
end

function M.wait_for_message(text)
  return M.wait_for("the message " .. text, function(wanted)
    return vim.iter(vim.g.notified or {}):rfind(function(message)
      return message:find(wanted, 1, true) ~= nil
    end)
  end, text)
end

--- Waits for a prefetched result, made for the present cursor, that holds `text`.
function M.wait_for_cached(text)
  return M.wait_for("prefetched context with " .. text, function(wanted)
    local result, is_current = require("caretd").cached()
    return is_current and result.complete and result.text:find(wanted, 1, true) and result
  end, text)
end

---@return table? err
---@return table? result
function M.context(opts)
  M.run(function(params)
    vim.g.answer = nil
    require("caretd").context(params, function(err, result)
      vim.g.answer = { err = err, result = result }
    end)
  end, opts or {})
  local answer = M.wait_for("an answer", function()
    return vim.g.answer
  end)
  return answer.err, answer.result
end

function M.setup(opts)
  M.run(function(options)
    vim.o.columns, vim.o.lines, vim.o.more, vim.o.cmdheight = 120, 60, false, 10
    vim.opt.runtimepath:append(vim.env.CARETD_PLUGIN)
    vim.notify = function(message)
      vim.g.notified = vim.list_extend(vim.g.notified or {}, { message })
    end
    require("caretd").setup(options)
  end, opts or {})
end

--- Sets the plugin up and opens a file of an indexed workspace.
function M.open(path, opts)
  M.setup(opts)
  M.type((":edit %s<CR>"):format(path))
  M.wait_for_cached("")
end

function M.commit()
  vim.system({ "git", "add", "." }):wait()
  vim.system({ "git", "-c", "user.name=t", "-c", "user.email=t@example.invalid", "commit", "-m." }):wait()
end

function M.text()
  return M.run(function()
    return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n")
  end)
end

function M.line()
  return M.run(function()
    return vim.fn.getline(".")
  end)
end

--- Waits for a quickfix list with `title` in its own, and returns its entries as "path:line text".
function M.wait_for_list(title)
  return M.wait_for("a list of " .. title, function(wanted)
    return vim.fn.getqflist({ title = true }).title:find(wanted, 1, true)
      and vim.tbl_map(function(item)
        return ("%s:%d %s"):format(vim.fn.fnamemodify(vim.fn.bufname(item.bufnr), ":."), item.lnum, item.text)
      end, vim.fn.getqflist())
  end, title)
end

function M.assert_equal(actual, expected)
  if not vim.deep_equal(actual, expected) then
    error(("expected %s, got %s"):format(vim.inspect(expected), vim.inspect(actual)), 2)
  end
end

function M.assert_has(text, wanted)
  if not text:find(wanted, 1, true) then
    error(("%q is missing from:\n%s"):format(wanted, text), 2)
  end
end

function M.assert_lacks(text, unwanted)
  if text:find(unwanted, 1, true) then
    error(("%q is present in:\n%s"):format(unwanted, text), 2)
  end
end

--- Fails if the plugin raised an error in any callback along the way.
function M.quit()
  local history = M.run(function()
    return vim.fn.execute("messages")
  end)
  M.assert_lacks(history, "stack traceback")
  vim.rpcnotify(channel, "nvim_command", "qall!")
  M.assert_equal(vim.fn.jobwait({ channel }, PATIENCE_MS), { 0 })
end

return M
