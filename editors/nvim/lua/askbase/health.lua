--- `:checkhealth askbase`.
local server = require('askbase.server')

local health = vim.health

local M = {}

--- Trying the model can take as long as a slow network does.
local TIMEOUT_MS = 20000

---@param status askbase.SetupStatus
local function report(status)
  health.ok(('server %s, in %s'):format(status.version, table.concat(status.roots, ', ')))
  if status.error then
    health.error(status.error, 'Choose another model with :Askbase model')
  elseif status.model then
    health.ok(status.model .. ' is ready')
  else
    health.info('No model is set, so answers are local. Choose one with :Askbase model')
  end
  for _, warning in ipairs(status.warnings) do
    health.warn(warning)
  end
end

function M.check()
  health.start('askbase')
  if vim.fn.has('nvim-0.11') == 0 then
    return health.error('Neovim 0.11 or later is needed')
  end
  -- The server that this starts may stay for the session, so it needs its listeners.
  require('askbase.commands')

  local status, failure = server.wait_for(server.root_of(0), 'status', { probe = true }, TIMEOUT_MS)
  if status then
    report(status)
  else
    health.error(
      failure or 'the server did not answer',
      'Its log is ' .. vim.lsp.log.get_filename()
    )
  end
end

return M
