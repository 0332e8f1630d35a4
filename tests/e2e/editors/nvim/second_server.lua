-- lua-language-server shares the buffer: askbase never holds it up, and uses what it knows.
local editor = dofile(vim.env.REPOSITORY .. '/tests/e2e/editors/nvim/editor.lua')

editor.start(editor.SCRIPTED)
editor.open('lua/cart.lua')
editor.call(function()
  local scratch = vim.fn.tempname()
  local program = vim.env.EDITOR_TOOLS .. '/lua/bin/lua-language-server'
  vim.lsp.start({
    name = 'luals',
    cmd = { program, '--logpath=' .. scratch .. '/log', '--metapath=' .. scratch .. '/meta' },
    root_dir = vim.fn.getcwd(),
  })
end)
editor.keys('4G0f.l')
editor.wait('lua-language-server to read the project', function()
  return editor.call(function()
    local params = vim.lsp.util.make_position_params(0, 'utf-16')
    params.context = { includeDeclaration = false }
    local client = vim.lsp.get_clients({ name = 'luals' })[1]
    local reply = client and client:request_sync('textDocument/references', params, 1000, 0)
    return vim.inspect(reply):find('till.lua')
  end)
end)

-- Neovim waits for every server, so these appear only if askbase answers in the middle of a run.
editor.keys(':Ask Never finish.<CR>')
editor.sees('askbase://answer', 'Still thinking')
editor.keys('K')
editor.sees('float', 'Adds up the prices.')
editor.keys('lgra')
editor.choose('Cancel')
editor.answered('cancelled')

-- On a loaded machine the other server can miss its deadline, so the question is asked again.
editor.wait('references to go with a question', function()
  editor.keys(':Askbase delete<CR>')
  editor.choose('Delete it')
  editor.sees('askbase://answer', 'Ask with :Ask')
  editor.keys('<Plug>(askbase-usage)')
  editor.answered('Where is `total` used?')
  return editor.text('askbase://answer'):find('It has one caller.')
end)

-- A server that never answers delays a question only until the deadline.
editor.call(function()
  local function mute()
    return {
      request = function(method, _, reply)
        if method == 'initialize' then
          reply(nil, { capabilities = { referencesProvider = true } })
        end
        return true, 1
      end,
      notify = function() end,
      is_closing = function() end,
      terminate = function() end,
    }
  end
  vim.lsp.start({ name = 'mute', cmd = mute })
end)
editor.keys(':.Ask Where is the request timeout set?<CR>')
editor.answered('It is set in')
editor.finish()
