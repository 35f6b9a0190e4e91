-- The user's options. What is left nil here is decided by the project's caretd.toml.
local M = {}

---@class caretd.Options
---@field cmd? string[]
---@field budget? integer
---@field mode? string
---@field format? string
---@field encoding? string
---@field prefetch? boolean
---@field check_on_save? boolean
---@field navigation? boolean
---@field delay_ms? integer
---@field timeout_ms? integer
---@field should_attach? fun(bufnr: integer): boolean

local defaults = {
  cmd = { "caretd", "lsp" },
  prefetch = true,
  check_on_save = true,
  navigation = false,
  delay_ms = 60,
  timeout_ms = 30000,
}

local function of_type(name, description)
  return {
    description = description,
    accepts = function(value)
      return type(value) == name
    end,
  }
end

local whole_number = {
  description = "a whole number, 0 or more",
  accepts = function(value)
    return type(value) == "number" and value >= 0 and value % 1 == 0
  end,
}

local text = of_type("string", "a string")

local command = {
  description = 'a list of strings, such as { "caretd", "lsp" }',
  accepts = function(value)
    return vim.islist(value) and #value > 0 and vim.iter(value):all(text.accepts)
  end,
}

local rules = {
  cmd = command,
  budget = whole_number,
  mode = text,
  format = text,
  encoding = text,
  prefetch = of_type("boolean", "true or false"),
  check_on_save = of_type("boolean", "true or false"),
  navigation = of_type("boolean", "true or false"),
  delay_ms = whole_number,
  timeout_ms = whole_number,
  should_attach = of_type("function", "a function"),
}

---@type caretd.Options
M.options = vim.deepcopy(defaults)

--- What was wrong with the options last given. A bad option keeps its default, so the others still apply.
---@type string[]
M.problems = {}

---@param opts? caretd.Options
function M.set(opts)
  vim.validate("opts", opts, "table", true)
  M.options, M.problems = vim.deepcopy(defaults), {}
  for name, value in pairs(opts or {}) do
    local rule = rules[name]
    if not rule then
      table.insert(M.problems, ("there is no option `%s`; see :help caretd-options"):format(name))
    elseif not rule.accepts(value) then
      table.insert(M.problems, ("option `%s` must be %s"):format(name, rule.description))
    else
      M.options[name] = value
    end
  end
  table.sort(M.problems)
  for _, problem in ipairs(M.problems) do
    vim.notify("caretd: " .. problem, vim.log.levels.WARN)
  end
end

return M
