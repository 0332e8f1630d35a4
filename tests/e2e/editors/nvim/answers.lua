-- An answer that is being mended, light citations, an excerpt, escapes, and stopping one of two runs.
local editor = dofile(vim.env.REPOSITORY .. '/tests/e2e/editors/nvim/editor.lua')

local ANSWER = 'askbase://answer'
local PLACE = 'bufname() .. ":" .. line(".")'

editor.start(editor.SCRIPTED)
editor.open('src/config.py')
editor.keys(':Ask Show me the loop.<CR>')
editor.sees(ANSWER, 'The first try is at src/client.py:99.\n\n! Mending citations')
editor.expect([[getwinvar(bufwinid('askbase://answer'), '&winbar') =~ 'mending']], 1)
vim.fn.writefile({}, vim.env.HOME .. '/mend')
editor.answered('It loops in client.py:7, and gives up (`:11`).')
assert(not editor.text(ANSWER):find('first try'), 'the first answer is still there')

editor.sees(ANSWER, 'client.py:7-8\n\n```py\n    for _ in range(MAX_RETRIES):\n')
editor.keys('<C-w>lgg/:11<CR><CR>')
editor.expect(PLACE, 'src/client.py:11')
editor.keys('<C-w>lgg/client.py:7-8<CR><CR>')
editor.expect(PLACE, 'src/client.py:7')

-- Only the run on show is stopped.
editor.keys(':Ask One: Never finish.<CR>')
editor.sees(ANSWER, 'One: Never finish.\n\nStill thinking')
editor.keys(':Ask Two: Never finish.<CR>')
editor.sees(ANSWER, 'Two: Never finish.\n\nStill thinking')
editor.keys(':Askbase cancel<CR>')
editor.answered('Cancelled.')
editor.keys(':Askbase threads<CR>')
editor.choose('(running) One')
editor.sees(ANSWER, 'still being answered')
editor.finish()

-- A commit's message reads as it was written, and the cursor on a name means its function.
editor.change('src/client.py', 'reply.ok', 'reply.is_ok')
editor.commit('Ask the reply\n\n## Summary\nIt has a **mode** of its own.')
editor.start()
editor.open('src/client.py')
editor.keys('6Gw:Askbase why<CR>')
editor.answered('Ask the reply')
local shown = editor.unconcealed(ANSWER)
assert(shown:find('It has a **mode** of its own.', 1, true) and not shown:find('\\'), shown)
editor.finish()
