--- The public Lua interface. See `:help askbase-lua`.
local M = {}

--- Changes the defaults. The plugin works without this call.
---@param options? askbase.Options
function M.setup(options)
  require('askbase.config').set(options or {})
  -- Loading the module only to find no server running would slow start-up.
  if package.loaded['askbase.server'] then
    require('askbase.server').send_settings()
  end
end

--- Asks about the workspace. Without a question, opens the prompt.
---@param question? string
function M.ask(question)
  require('askbase.commands').ask({ args = question or '', range = 0 })
end

--- A few words for a status line while a question runs, else an empty string.
---@return string
function M.status()
  local thread = package.loaded['askbase.thread']
  return thread and thread.is_running() and 'askbase: working' or ''
end

return M
