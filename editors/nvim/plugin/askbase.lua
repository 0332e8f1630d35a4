-- Runs at every start-up, so it only names the entry points. Each loads its code on first use.
if vim.g.loaded_askbase then
  return
end
vim.g.loaded_askbase = true

local api = vim.api

api.nvim_create_user_command('Ask', function(command)
  require('askbase.commands').ask(command)
end, { nargs = '*', range = true, desc = 'Ask about the workspace, or about a range' })

api.nvim_create_user_command('Askbase', function(command)
  require('askbase.commands').run(command)
end, {
  nargs = '*',
  range = true,
  desc = 'Run an askbase subcommand',
  complete = function(lead, line)
    return require('askbase.commands').complete(lead, line)
  end,
})

local silent = { noremap = true, silent = true }
for _, name in ipairs({ 'ask', 'explain', 'usage', 'why' }) do
  api.nvim_set_keymap('', '<Plug>(askbase-' .. name .. ')', ':Askbase ' .. name .. '<CR>', silent)
end
for _, name in ipairs({ 'diagnostic', 'reply', 'cancel', 'next', 'previous', 'toggle' }) do
  api.nvim_set_keymap(
    'n',
    '<Plug>(askbase-' .. name .. ')',
    '<Cmd>Askbase ' .. name .. '<CR>',
    silent
  )
end

-- Loading `vim.lsp` takes milliseconds, so it waits until the file is on the screen.
local ATTACH_DELAY_MS = 100

local group = api.nvim_create_augroup('askbase', {})

api.nvim_create_autocmd('BufReadCmd', {
  group = group,
  pattern = 'askbase-version://*',
  nested = true,
  callback = function(event)
    require('askbase.commands').read_version(event.buf)
  end,
})

api.nvim_create_autocmd({ 'VimEnter', 'BufEnter', 'BufReadPost', 'BufNewFile', 'BufWritePost' }, {
  group = group,
  callback = function(event)
    if vim.v.vim_did_enter == 1 then
      vim.defer_fn(function()
        require('askbase.commands').auto_attach(event.buf)
      end, ATTACH_DELAY_MS)
    end
  end,
})
