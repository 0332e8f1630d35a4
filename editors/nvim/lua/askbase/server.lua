--- Starts one language server for each project, and sends it commands.
local config = require('askbase.config')
local message = require('askbase.message')

local M = {}

--- A server that keeps crashing is started again only when the user asks for something.
local MAX_AUTOMATIC_RESTARTS = 3

--- What to do when a server speaks or dies. `askbase.handlers` provides it.
---@class askbase.Listeners
---@field messages table<string, fun(params: any, root: string): any>
---@field commands table<string, fun(command: lsp.Command, context: table)>
---@field on_exit fun(root: string, expected: boolean)
M.listeners = { messages = {}, commands = {}, on_exit = function() end }

local crashes = 0

--- Commands that wait for a server to finish starting, by client id.
---@type table<integer, fun()[]>
local waiting = {}

--- Neovim 0.12 decodes JSON's null as `vim.NIL`, which is truthy.
---@param value any
---@return any
local function without_nulls(value)
  if value == vim.NIL then
    return nil
  elseif type(value) == 'table' then
    for key, item in pairs(value) do
      value[key] = without_nulls(item)
    end
  end
  return value
end

---@return vim.lsp.Client[]
local function running()
  return vim.tbl_filter(function(client)
    return not client:is_stopped()
  end, vim.lsp.get_clients({ name = 'askbase', _uninitialized = true }))
end

---@param root string
---@return vim.lsp.ClientConfig
local function client_config(root)
  local settings = config.settings()
  return {
    name = 'askbase',
    cmd = config.options.cmd,
    root_dir = root,
    init_options = { panel = true, versions = true, picker = ':Askbase model', askbase = settings },
    commands = M.listeners.commands,
    handlers = vim.tbl_map(function(listener)
      return function(_, params)
        return listener(without_nulls(params), root)
      end
    end, M.listeners.messages),
    on_init = vim.schedule_wrap(function(client)
      for _, send in ipairs(waiting[client.id] or {}) do
        send()
      end
      waiting[client.id] = nil
    end),
    on_exit = vim.schedule_wrap(function(code, signal, id)
      local expected = code == 0 and signal == 0
      crashes = crashes + (expected and 0 or 1)
      if waiting[id] then
        message.warn('the server stopped as it started; see ' .. vim.lsp.log.get_filename())
      end
      waiting[id] = nil
      M.listeners.on_exit(root, expected)
    end),
  }
end

--- The client for `root`, which may still be starting.
---@param root string
---@return vim.lsp.Client?
local function client_for(root)
  for _, client in ipairs(running()) do
    if client.root_dir == root then
      return client
    end
  end
  local id = not M.missing_binary() and vim.lsp.start(client_config(root), { attach = false })
  if not id then
    return nil
  end
  -- After a restart, the new server must learn of every unsaved buffer.
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.bo[buffer].modified and M.is_file(buffer) and M.root_of(buffer) == root then
      vim.lsp.buf_attach_client(buffer, id)
    end
  end
  return vim.lsp.get_client_by_id(id)
end

---@param client vim.lsp.Client
---@param send fun()
local function when_ready(client, send)
  if client.initialized and not waiting[client.id] then
    return send()
  end
  waiting[client.id] = waiting[client.id] or {}
  table.insert(waiting[client.id], send)
end

--- Runs a command of the server at `root`, starting that server if need be.
---@param root string
---@param name string The command, without its `askbase.` prefix.
---@param argument table
---@param on_result? fun(result: any)
---@param on_error? fun(text: string) By default, the user is told.
function M.command(root, name, argument, on_result, on_error)
  on_error = on_error or message.warn
  local client = client_for(root)
  if not client then
    return on_error(M.missing_binary() or 'the server did not start; see :checkhealth askbase')
  end
  local params = {
    command = 'askbase.' .. name,
    arguments = { next(argument) and argument or vim.empty_dict() },
  }
  when_ready(client, function()
    client:request('workspace/executeCommand', params, function(err, result)
      if err then
        on_error(err.message)
      elseif on_result then
        on_result(without_nulls(result))
      end
    end)
  end)
end

--- Runs a command, and waits for its result or its error. Past the time limit, it returns neither.
---@param root string
---@param name string
---@param argument table
---@param time_limit_ms integer
---@return any result
---@return string? failure
function M.wait_for(root, name, argument, time_limit_ms)
  local result, failure
  M.command(root, name, argument, function(value)
    result = value
  end, function(text)
    failure = text
  end)
  vim.wait(time_limit_ms, function()
    return (result or failure) ~= nil
  end)
  return result, failure
end

--- Says what to do if the server's program cannot be found.
---@return string?
function M.missing_binary()
  local program = config.options.cmd[1] or ''
  if vim.fn.executable(program) == 0 then
    return ('cannot find `%s`; put it on PATH, or set `cmd` (:help askbase-options)'):format(
      program
    )
  end
end

---@param buffer integer
---@return boolean
function M.is_file(buffer)
  local name = vim.api.nvim_buf_get_name(buffer)
  return vim.bo[buffer].buftype == '' and name ~= '' and not name:find('^%a[%w+.-]*://')
end

--- Whether a buffer shows a file or a commit from history.
---@param buffer integer
---@return boolean
function M.is_version(buffer)
  return vim.b[buffer].askbase_root ~= nil
end

--- The projects whose servers are running.
---@return string[]
function M.roots()
  return vim.tbl_map(function(client)
    return client.root_dir
  end, running())
end

--- The project that a buffer belongs to. A submodule or a dependency belongs to the current one.
---@param buffer integer
---@return string
function M.root_of(buffer)
  local cwd = vim.fs.normalize(vim.fn.getcwd())
  local here = vim.fs.root(cwd, '.git')
  if M.is_file(buffer) then
    local path = vim.api.nvim_buf_get_name(buffer)
    local in_dotfiles = here == vim.fs.normalize('~')
    if not here or in_dotfiles or not vim.fs.relpath(here, path) then
      here = vim.fs.root(path, '.git') or here
    end
  end
  return vim.b[buffer].askbase_root or here or cwd
end

--- Attaches a buffer to its project's server, if it is a file or a version of one.
---@param buffer integer
function M.attach(buffer)
  local is_file = vim.api.nvim_buf_is_loaded(buffer) and (M.is_file(buffer) or M.is_version(buffer))
  local client = is_file and client_for(M.root_of(buffer))
  if client and not vim.lsp.buf_is_attached(buffer, client.id) then
    vim.lsp.buf_attach_client(buffer, client.id)
  end
end

---@param buffer integer
function M.auto_attach(buffer)
  if config.options.auto_attach and crashes < MAX_AUTOMATIC_RESTARTS then
    M.attach(buffer)
  end
end

function M.send_settings()
  local params = { settings = { askbase = config.settings() } }
  for _, client in ipairs(running()) do
    when_ready(client, function()
      client:notify('workspace/didChangeConfiguration', params)
    end)
  end
end

function M.restart()
  for _, client in ipairs(running()) do
    client:stop()
  end
  crashes = 0
  M.attach(vim.api.nvim_get_current_buf())
end

return M
