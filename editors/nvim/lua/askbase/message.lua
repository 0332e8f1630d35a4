--- One-line messages to the user.
local M = {}

---@param level integer
---@return fun(text: string)
local function at(level)
  return function(text)
    vim.notify('askbase: ' .. text, level)
  end
end

M.info = at(vim.log.levels.INFO)
M.warn = at(vim.log.levels.WARN)

return M
