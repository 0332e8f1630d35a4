--- What the plugin does when the server speaks, or one of its code actions is picked.
local ask = require('askbase.ask')
local citations = require('askbase.citations')
local message = require('askbase.message')
local notes = require('askbase.notes')
local panel = require('askbase.panel')
local places = require('askbase.places')
local review = require('askbase.review')
local server = require('askbase.server')
local subject = require('askbase.subject')
local thread = require('askbase.thread')
local threads = require('askbase.threads')

local api = vim.api

---@param answer askbase.Answer
local function on_answer(answer)
  panel.draw()
  citations.list()
  -- The thread has gone on in another editor, or a crash left an answer in it.
  if #thread.answers <= answer.index then
    threads.refresh()
  end
  api.nvim_exec_autocmds('User', { pattern = 'AskbaseAnswer', data = answer, modeline = false })
  -- A prompt that opened while the user types would take those keys as the reply.
  if answer.pending and panel.window() and api.nvim_get_mode().mode == 'n' then
    vim.cmd.redraw()
    ask.reply('')
  elseif answer.pending then
    message.info('the agent waits for you; :Askbase reply')
  elseif not panel.window() then
    message.info('the answer is ready; :Askbase toggle shows it')
  end
end

---@param params askbase.EventParams
---@param root string
local function on_event(params, root)
  local event = params.event
  local shown = thread.receive(root, params)
  if event.type == 'failed' then
    ask.take_back(params.run)
    panel.draw()
    message.warn(event.message)
  elseif not shown then
    if event.type == 'answer' and event.answer.thread ~= thread.id then
      message.info('an earlier question has its answer; :Askbase threads lists it')
    end
  elseif event.type == 'asked' then
    panel.open_at_question()
    if event.thread and #thread.answers == 0 then
      threads.refresh()
    end
  elseif event.type == 'answer' then
    on_answer(event.answer)
  else
    panel.draw_soon()
  end
end

---@param params table
---@param root string
local function on_show(params, root)
  if params.type == 'note' then
    notes.show(root, params.note)
  elseif params.type == 'review' then
    review.show(root, params)
  else
    threads.show(root, params)
  end
end

---@param params askbase.Changed
local function on_changed(params)
  if params.note then
    notes.fetch_again()
  elseif params.thread == thread.id then
    threads.refresh()
  end
end

--- Unlike Neovim's own handler, highlights the lines and never takes the answer window.
---@param params lsp.ShowDocumentParams
local function on_show_document(params)
  local range = params.selection
  if range then
    local last = range['end'].line + (range['end'].character > 0 and 1 or 0)
    local place = { uri = params.uri, start_line = range.start.line + 1, end_line = last }
    api.nvim_set_current_win(places.show(place))
  else
    api.nvim_set_current_win(places.open(params.uri))
  end
  return { success = true }
end

--- Adds what the file's own server knows of the symbol to a code action's question.
---@param command lsp.Command
local function on_ask_action(command)
  local argument = command.arguments[1] --[[@as table]]
  local range, symbol = argument.range, subject.symbol()
  local on_one_line = range and range.start.line == symbol.row and range['end'].line == symbol.row
  local about = { root = subject.root(), title = 'Ask', argument = argument }
  about.symbol = (on_one_line or argument.preset == 'usage') and symbol or nil
  ask.send(about)
end

---@param command lsp.Command
local function on_apply_action(command)
  local argument = command.arguments[1] --[[@as table]]
  local root = subject.root()
  server.command(
    root,
    'review',
    { thread = argument.thread, proposal = argument.proposal },
    function(found)
      review.apply(root, found)
    end
  )
end

---@param root string
---@param expected boolean
local function on_exit(root, expected)
  if thread.root == root and thread.is_streaming() then
    local cause = expected and 'The server was stopped.' or 'The server crashed.'
    thread.run.failure = cause .. ' The next question starts it again.'
    ask.take_back(thread.run.name)
    panel.draw()
  end
end

---@type askbase.Listeners
return {
  messages = {
    ['askbase/event'] = on_event,
    ['askbase/show'] = on_show,
    ['askbase/changed'] = on_changed,
    ['window/showDocument'] = on_show_document,
  },
  commands = { ['askbase.ask'] = on_ask_action, ['askbase.apply'] = on_apply_action },
  on_exit = on_exit,
}
