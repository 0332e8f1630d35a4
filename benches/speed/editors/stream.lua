-- Streams 5,000 words into Neovim in a terminal, with the cursor following the text.
local editor = dofile(vim.env.REPOSITORY .. '/tests/e2e/editors/nvim/editor.lua')

local QUESTION = 'Write five thousand words.'

local function command_line_ms()
  local start = vim.uv.hrtime()
  local run = vim.system({ 'askbase', 'ask', '--json', QUESTION }, { env = editor.SCRIPTED }):wait()
  assert(run.code == 0, run.stdout)
  return (vim.uv.hrtime() - start) / 1e6
end

local peer_ms = command_line_ms()

editor.start_in_terminal(editor.SCRIPTED)
editor.open('src/client.py')
editor.keys(':Ask Where is the request timeout set?<CR>')
editor.answered('It is set in')

-- A timer that should fire every millisecond shows how long a key would have had to wait.
editor.call(function(question)
  local waits, timer = {}, assert(vim.uv.new_timer())
  local start = vim.uv.hrtime()
  local last = start
  timer:start(
    1,
    1,
    vim.schedule_wrap(function()
      local now = vim.uv.hrtime()
      waits[#waits + 1], last = (now - last) / 1e6, now
    end)
  )
  vim.api.nvim_create_autocmd('User', {
    pattern = 'AskbaseAnswer',
    callback = function()
      vim.cmd.redraw()
      timer:stop()
      waits[#waits + 1] = (vim.uv.hrtime() - last) / 1e6
      vim.g.measured = { ms = (vim.uv.hrtime() - start) / 1e6, longest = math.max(unpack(waits)) }
    end,
  })
  vim.cmd.Ask(question)
  vim.defer_fn(function()
    vim.api.nvim_input('<C-w>lG')
  end, 500)
end, QUESTION)

local measured = editor.wait('the answer', function()
  vim.wait(500)
  return editor.call(function()
    return vim.g.measured
  end)
end)
editor.finish()
local report =
  'streams 5,000 words: %.0f ms; askbase ask --json: %.0f ms; %.3fx its time; longest pause %.0f ms\n'
io.write(report:format(measured.ms, peer_ms, measured.ms / peer_ms, measured.longest))
