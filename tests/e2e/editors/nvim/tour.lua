-- A note from the repository: listed, walked, asked about, and brought up to date.
local editor = dofile(vim.env.REPOSITORY .. '/tests/e2e/editors/nvim/editor.lua')

local ANSWER = 'askbase://answer'
local STEP = [[matchstr(getwinvar(bufwinid('askbase://answer'), '&winbar'), '\d of \d')]]
local CODE = [[bufname(winbufnr(1)) .. ':' .. line('.', win_getid(1))]]

vim.fn.mkdir('notes')
vim.fn.writefile({
  '# How a request is sent',
  '1. The timeout is a setting: src/config.py:5.',
  '2. Each request uses it: src/client.py:8.',
  '3. In the end it gives up: src/client.py:11.',
}, 'notes/guide.md')
editor.run('askbase', 'notes', 'check', '--fix')
editor.commit('Add a guide')

editor.start(editor.SCRIPTED)
editor.open('notes/guide.md')
editor.expect('&conceallevel', 2)
assert(editor.unconcealed('notes/guide.md'):find('a setting: src/config.py:5.\n', 1, true))
editor.wait('the action to walk it', function()
  editor.keys('gra')
  return editor.eval([[luaeval('vim.inspect(package.loaded.ui.select) ') =~ 'Walk this']]) == 1
end)
editor.choose('Walk this note')
editor.sees(ANSWER, '3 steps · notes/guide.md\n\n1. The timeout is a setting: config.py:5.')

for step, place in ipairs({ 'src/config.py:5', 'src/client.py:8', 'src/client.py:11' }) do
  editor.keys('<Tab>')
  editor.expect(CODE, place)
  editor.expect(STEP, step .. ' of 3')
  editor.expect('getline(".")[0]', tostring(step))
end
editor.keys('<S-Tab>')
editor.expect(CODE, 'src/client.py:8')
editor.keys('a')
editor.sees('border', 'Ask about step 2 of 3')
editor.keys('Why this step?<C-s>')
editor.answered('So that nothing hangs')
editor.keys('<Tab>')
editor.expect(STEP, '3 of 3')

editor.change('src/config.py', '= 30', '= 60')
editor.change('src/client.py', '    raise', '    log(path)\n    raise')
editor.sees(ANSWER, 'config.py:5 (changed)')
editor.sees(ANSWER, 'gives up: client.py:12.')
editor.keys(':Askbase walk<CR>')
editor.choose('How a request is sent · 3 steps · 1 changed, 1 moved')
editor.wait('the note alone', function()
  return not editor.text(ANSWER):find('So that nothing')
end)
editor.keys('gg/Update 1 moved<CR><CR>')
editor.sees('messages', 'wrote notes/guide.md')
editor.sees(ANSWER, '3 steps · 1 changed · notes')
editor.finish()
