--- A second Neovim with the plugin on its runtime path, driven by keys as a user would drive it.
local editor = {}

--- Long enough for a loaded machine; only a failing test waits it out.
local PATIENCE_MS = 60000

local WITH_PLUGIN = { '--clean', '--cmd', 'set rtp^=' .. vim.env.REPOSITORY .. '/editors/nvim' }

local job, channel

--- The variables that point the server at the scripted model.
editor.SCRIPTED = {
  ASKBASE_MODEL = 'openai-compatible:scripted',
  ASKBASE_BASE_URL = vim.env.SCRIPTED_URL,
  ASKBASE_WEB = 'true',
  ASKBASE_SEARXNG_URL = vim.env.SCRIPTED_URL,
}

--- Runs a function, which can use no outer local, inside the editor.
function editor.call(action, ...)
  local code = 'local code = ...; return loadstring(code)(select(2, ...))'
  local result = vim.rpcrequest(channel, 'nvim_exec_lua', code, { string.dump(action), ... })
  return result ~= vim.NIL and result or nil
end

function editor.eval(expression)
  return vim.rpcrequest(channel, 'nvim_eval', expression)
end

function editor.keys(keys)
  vim.rpcrequest(channel, 'nvim_input', keys)
end

--- Records messages and holds prompts, as the plugins that replace them do.
local function replace_ui()
  local ui = { messages = {} }
  package.loaded.ui = ui
  vim.o.columns, vim.o.lines, vim.o.swapfile = 160, 50, false
  -- Looking for Python can take seconds.
  vim.g.loaded_python3_provider = 0
  vim.notify = function(text)
    table.insert(ui.messages, text)
  end
  vim.ui.select = function(items, options, on_choice)
    local labels = vim.tbl_map(options.format_item or tostring, items)
    ui.select = { prompt = options.prompt, labels = labels, items = items, reply = on_choice }
  end
  vim.ui.input = function(options, on_text)
    ui.input = { prompt = options.prompt, reply = on_text }
  end
end

---@param env? table<string, string>
---@param arguments? string[] By default, those that put the plugin on the runtime path.
function editor.start(env, arguments)
  local command =
    vim.list_extend({ vim.v.progpath, '--embed', '--headless' }, arguments or WITH_PLUGIN)
  job = vim.fn.jobstart(command, { rpc = true, env = env })
  channel = job
  editor.call(replace_ui)
end

--- Starts an editor that draws a real screen, in a terminal that nobody watches.
---@param env table<string, string>
function editor.start_in_terminal(env)
  local socket = vim.fn.tempname()
  local command = vim.list_extend({ vim.v.progpath, '--listen', socket }, WITH_PLUGIN)
  job = vim.fn.jobstart(command, { pty = true, width = 160, height = 50, env = env })
  channel = editor.wait('the editor', function()
    local connected, id = pcall(vim.fn.sockconnect, 'pipe', socket, { rpc = true })
    return connected and id
  end)
  editor.expect('v:vim_did_enter', 1)
  editor.call(replace_ui)
end

function editor.quit()
  vim.rpcnotify(channel, 'nvim_command', 'qall!')
  vim.fn.jobwait({ job }, PATIENCE_MS)
end

local function describe()
  local parts = { 'mode: ' .. vim.fn.mode(1), vim.fn.execute('messages') }
  for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    local buffer = vim.api.nvim_win_get_buf(window)
    table.insert(parts, ('--- %s:%d'):format(vim.fn.bufname(buffer), vim.fn.line('.', window)))
    vim.list_extend(parts, vim.api.nvim_buf_get_lines(buffer, 0, 80, false))
  end
  local ui = package.loaded.ui
  table.insert(parts, vim.inspect({ ui.messages, ui.select and ui.select.labels }))
  return table.concat(parts, '\n')
end

--- Polls until `found` returns something, and returns that.
function editor.wait(what, found)
  local deadline = vim.uv.now() + PATIENCE_MS
  repeat
    local result = found()
    if result then
      return result
    end
    vim.wait(20)
  until vim.uv.now() > deadline
  error(('waited in vain for %s\n%s'):format(what, editor.call(describe)), 0)
end

--- Waits until a Vim expression has this value.
function editor.expect(expression, value)
  editor.wait(('%s to be %s'):format(expression, vim.inspect(value)), function()
    return vim.deep_equal(editor.eval(expression), value)
  end)
end

local function shown(name)
  local lines = {}
  for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    local buffer = vim.api.nvim_win_get_buf(window)
    local config = vim.api.nvim_win_get_config(window)
    if name == 'border' then
      for _, chunk in ipairs(vim.list_extend(config.title or {}, config.footer or {})) do
        table.insert(lines, chunk[1])
      end
    elseif (config.relative ~= '' and 'float' or vim.fn.bufname(buffer)):find(name, 1, true) then
      vim.list_extend(lines, vim.api.nvim_buf_get_lines(buffer, 0, -1, false))
    end
  end
  return table.concat(name == 'messages' and package.loaded.ui.messages or lines, '\n')
end

--- The text of the windows whose buffers have this in their names, or of 'float', 'border'
--- or 'messages'.
function editor.text(name)
  return editor.call(shown, name)
end

function editor.sees(name, text)
  editor.wait(('%q in %s'):format(text, name), function()
    return editor.text(name):find(text, 1, true)
  end)
end

--- Waits for text in the answer window, and for its run to end.
function editor.answered(text)
  editor.sees('askbase://answer', text)
  editor.expect([[v:lua.require'askbase'.status()]], '')
end

--- Opens a file, and waits for the plugin to attach to it unasked.
function editor.open(path)
  editor.keys(':edit ' .. path .. '<CR>')
  editor.expect('bufname()', path)
  editor.expect([[luaeval('#vim.lsp.get_clients({ bufnr = 0, name = "askbase" })')]], 1)
end

--- Picks the item that holds `label` from the next `vim.ui.select`. Returns that list's prompt.
function editor.choose(label)
  return editor.wait('a choice of ' .. label, function()
    return editor.call(function(wanted)
      local select = package.loaded.ui.select or { labels = {} }
      for position, offered in ipairs(select.labels) do
        if offered:find(wanted, 1, true) then
          package.loaded.ui.select = nil
          select.reply(select.items[position], position)
          return select.prompt
        end
      end
    end, label)
  end)
end

--- Answers the next `vim.ui.input`.
function editor.enter(text)
  editor.wait('a prompt for ' .. text, function()
    return editor.call(function(typed)
      local input = package.loaded.ui.input
      package.loaded.ui.input = nil
      return input and (input.reply(typed) or true)
    end, text)
  end)
end

--- Ends the journey, which fails if Neovim reported any error on the way.
function editor.finish()
  local messages = editor.eval('execute("messages")')
  assert(not messages:find('stack traceback') and not messages:find('E%d+:'), messages)
  editor.quit()
end

--- The text that a window shows once its concealed signs are left out.
function editor.unconcealed(name)
  return editor.call(function(wanted)
    local buffer = vim.fn.bufnr(wanted)
    local lines = vim.api.nvim_buf_get_lines(buffer, 0, -1, false)
    local marks = vim.api.nvim_buf_get_extmarks(buffer, -1, 0, -1, { details = true })
    table.sort(marks, function(a, b)
      return a[3] > b[3]
    end)
    for _, mark in ipairs(marks) do
      local row, from, look = mark[2] + 1, mark[3], mark[4]
      if look.conceal then
        lines[row] = lines[row]:sub(1, from) .. lines[row]:sub(look.end_col + 1)
      end
    end
    return table.concat(lines, '\n')
  end, name)
end

--- Runs a program in the project, which must succeed.
function editor.run(...)
  local output = vim.fn.system({ ... })
  assert(vim.v.shell_error == 0, output)
end

function editor.commit(message)
  editor.run('git', 'add', '.')
  editor.run(
    'git',
    '-c',
    'user.name=Test',
    '-c',
    'user.email=t@example.org',
    'commit',
    '-m',
    message
  )
end

--- Changes a file on disk, as another program would.
function editor.change(path, old, new)
  vim.fn.writefile(vim.split(editor.read(path):gsub(old, new), '\n'), path)
end

--- A file's text on disk.
function editor.read(path)
  return vim.uv.fs_stat(path) and table.concat(vim.fn.readfile(path), '\n') or ''
end

return editor
