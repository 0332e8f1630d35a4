-- With no setup() and no model, the answer is local. Then a model is chosen, and remembered.
local editor = dofile(vim.env.REPOSITORY .. '/tests/e2e/editors/nvim/editor.lua')

editor.start()
editor.keys(':Ask how long is the request timeout?<CR>')
editor.answered('REQUEST_TIMEOUT_SECONDS = 30')
editor.sees('askbase://answer', 'local answer')
editor.expect('len(getqflist()) > 0', 1)
editor.expect(
  [[getcompletion('Askbase re', 'cmdline')]],
  { 'reject', 'reply', 'restart', 'review' }
)

editor.keys(':Askbase model<CR>')
editor.choose('llama.cpp')
editor.enter('scripted')
editor.enter(vim.env.SCRIPTED_URL)
editor.sees('messages', 'openai-compatible:scripted is ready')
editor.finish()

editor.start()
editor.keys(':Ask Where is the request timeout set?<CR>')
editor.answered('It is set in src/config.py:5')
editor.keys(':checkhealth askbase<CR>')
editor.sees('health://', 'openai-compatible:scripted is ready')
editor.keys(':help :Askbase-model<CR>')
editor.sees('askbase.txt', 'Choose a model.')
editor.finish()
