-- Seen text is kept, a running thread is shown as running, and a thread outlives a change of folders.
local editor = dofile(vim.env.REPOSITORY .. '/tests/e2e/editors/nvim/editor.lua')

local ANSWER = 'askbase://answer'

local function reopen(label)
  editor.keys(':Askbase threads<CR>')
  editor.choose(label)
end

editor.start(editor.SCRIPTED)
editor.open('src/client.py')

editor.keys(':Ask Explain, then ask me.<CR>')
editor.answered('Shall I go on?')
assert(editor.text(ANSWER):find('is in config.py:5.\n\nShall I go on?', 1, true))
editor.choose('Do')
editor.answered('Going on.')
editor.sees(ANSWER, 'is in config.py:5.')

-- Its own run, reopened from history and then stopped.
editor.keys(':Ask Begin, and hang.<CR>')
editor.sees(ANSWER, 'and then')
reopen('(running) Begin')
editor.sees(ANSWER, 'still being answered')
editor.keys(':Askbase reply And the retries?<CR>')
editor.sees('messages', 'still answering another question')
editor.keys('<Plug>(askbase-cancel)')
editor.answered('cancelled · partial · 1 verified')
editor.sees(ANSWER, 'and then')

-- The store lists a running question too, but masked. Fetching the thread must not double it.
editor.keys(':Ask Where is the request timeout set?<CR>')
editor.answered('It is set in')
editor.keys((':Askbase reply With ghp_%s: Never finish. <CR>'):format(('a1B2'):rep(9)))
editor.sees(ANSWER, 'Still thinking')
editor.change('src/config.py', '= 30', '= 31')
editor.sees(ANSWER, '(changed)')
assert(select(2, editor.text(ANSWER):gsub('Never finish', '')) == 1, editor.text(ANSWER))
editor.change('src/config.py', '= 31', '= 30')
editor.keys('<Plug>(askbase-cancel)')
editor.answered('Cancelled.')

-- A terminal's run, which is then killed.
local terminal = vim.system(
  { 'askbase', 'ask', 'In a terminal: Begin, and hang.' },
  { env = editor.SCRIPTED }
)
editor.wait('the run to be listed', function()
  return vim.fn.system({ 'askbase', 'threads', 'list' }):find('(running)', 1, true)
end)
reopen('(running) In a terminal')
editor.sees(ANSWER, 'running · partial · 1 verified')
editor.keys('<Plug>(askbase-cancel)')
editor.sees('messages', 'stop it there')
terminal:kill('sigkill')
editor.answered('This run was interrupted.')

editor.keys(':Ask Raise the timeout to a minute.<CR>')
editor.answered('I propose a minute.')
editor.call(function()
  local folder = vim.env.HOME .. '/other'
  vim.fn.mkdir(folder)
  vim.lsp.buf.add_workspace_folder(folder)
end)
editor.sees(ANSWER, '± project/src/config.py')
editor.keys(':Askbase reply And the timeout?<CR>')
editor.answered('Still config.py:5')
editor.keys('<C-w>lG?1 source<CR><CR><C-w>p')
editor.sees(ANSWER, '\n  project/src/config.py\n')
editor.keys(':Askbase review<CR>')
editor.sees('askbase://proposed/', 'SECONDS = 60')
editor.keys('a')
editor.sees(ANSWER, 'config.py  accepted')
editor.call(function()
  vim.lsp.buf.remove_workspace_folder(vim.env.HOME .. '/other')
end)
editor.sees(ANSWER, '\n  src/config.py\n')

-- Quitting in mid-answer.
editor.keys(':Ask Before quitting: Begin, and hang.<CR>')
editor.sees(ANSWER, 'and then')
editor.finish()

editor.start(editor.SCRIPTED)
reopen('Before quitting')
editor.answered('cancelled · partial · 1 verified')
editor.sees(ANSWER, 'and then')
editor.finish()
