-- Asking at a version, reading and asking about an old file, and explaining a change.
local editor = dofile(vim.env.REPOSITORY .. '/tests/e2e/editors/nvim/editor.lua')

local ANSWER = 'askbase://answer'

editor.run('git', 'tag', 'v1.0')
editor.change('src/config.py', 'RETRIES = 3', 'RETRIES = 5')
editor.commit('Retry more often')

editor.start(editor.SCRIPTED)
editor.open('src/client.py')
editor.keys(':Askbase at<CR>')
editor.choose('v1.0  (tag')
editor.sees('border', 'at \n v1.0')
editor.keys('How many retries then?<C-s>')
editor.answered('Three, then: config.py@')
editor.sees(ANSWER, '\nat v1.0\n')

editor.keys(':Askbase next<CR>')
editor.expect('[getline("."), &modifiable, &filetype]', { 'MAX_RETRIES = 3', 0, 'python' })
editor.keys(':.Ask What was this for?<CR>')
editor.answered('It capped the retries: config.py@')

local session = vim.env.HOME .. '/session.vim'
editor.keys(':only | mksession ' .. session .. '<CR>')
editor.wait('the session', function()
  return editor.read(session):find('askbase%-version')
end)
editor.finish()

editor.start()
editor.keys(':source ' .. session .. '<CR>')
editor.expect('[getline(6), &modifiable]', { 'MAX_RETRIES = 3', 0 })

-- With no model, the change itself is the answer.
editor.change('src/client.py', 'def fetch', 'def download')
editor.keys(':Askbase change<CR>')
editor.choose('Retry more often')
editor.answered('MAX_RETRIES = 5')
editor.keys(':Askbase change<CR>')
editor.choose('Uncommitted work')
editor.answered('download')
editor.finish()
