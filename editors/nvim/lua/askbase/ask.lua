--- Sends questions, follow-ups and replies.
local message = require('askbase.message')
local prompt = require('askbase.prompt')
local server = require('askbase.server')
local subjects = require('askbase.subject')
local symbols = require('askbase.symbols')
local thread = require('askbase.thread')

local M = {}

--- The last question that was sent, and the name of its run.
local sent = { run = '', question = nil }

--- Puts the last question back in the prompt, if `run` is its own, since it will get no answer.
---@param run string
function M.take_back(run)
  if run == sent.run and sent.question then
    prompt.keep(sent.question)
  end
end

--- Asks what the subject's argument says: a question, a preset or a change.
---@param subject askbase.Subject
function M.send(subject)
  local run = ('nvim-%.0f'):format(vim.uv.hrtime())
  sent = { run = run, question = subject.argument.question }
  if not subject.argument.step and not subject.argument.thread then
    thread.tour = nil
  end

  local function with(found)
    local argument =
      vim.tbl_extend('force', subject.argument, found, { run = run, background = true })
    server.command(subject.root, 'ask', argument, nil, function(text)
      M.take_back(run)
      message.warn(text)
    end)
  end
  if subject.symbol and vim.api.nvim_buf_is_loaded(subject.symbol.buffer) then
    symbols.look_up(subject.symbol, with)
  else
    with({})
  end
end

--- Asks about a subject. Without a question, opens the prompt and warms the index meanwhile.
---@param subject askbase.Subject
---@param question string
function M.about(subject, question)
  local function send(text)
    subject.argument.question = text
    M.send(subject)
  end
  if vim.trim(question) ~= '' then
    return send(question)
  end
  server.command(subject.root, 'warm', {})
  if not server.missing_binary() then
    prompt.open(subject, send)
  end
end

--- The choices for a paused run. Refusal comes first, so that a stray <CR> approves nothing.
---@param pending askbase.Pending
---@return string title
---@return { label: string, reply: string }[]
local function choices(pending)
  if pending.type == 'web' then
    return ('Search the web for "%s"?'):format(pending.query),
      { { label = 'Do not search', reply = 'no' }, { label = 'Search', reply = 'yes' } }
  end
  local options = vim.tbl_map(function(option)
    return { label = option, reply = option }
  end, pending.options)
  table.insert(options, { label = 'Something else…', reply = '' })
  return pending.question, options
end

--- Follows up the thread on show, or replies to what its run waits for.
---@param text string Empty, to be prompted.
---@param subject? askbase.Subject
function M.reply(text, subject)
  local last = thread.last()
  if thread.is_streaming() then
    return message.info('the answer is still coming; :Askbase cancel stops it')
  elseif not last and thread.tour then
    return M.about(subject or subjects.workspace(), text)
  elseif not last then
    return message.info('no thread to follow up; ask with :Ask')
  end
  if not subject then
    subject = subjects.workspace()
    subject.title = subject.argument.step and subject.title or 'Follow up'
    subject.version = last.revision and last.revision.name
  end
  subject.root, subject.argument.thread = thread.root, thread.id

  local pending = last.pending
  if pending then
    subject.argument.reply_to, subject.argument.active, subject.argument.step = last.index, nil, nil
  end
  if text ~= '' or not pending then
    return M.about(subject, text)
  end
  local title, options = choices(pending)
  subject.title = 'Reply'
  if #options == 1 then
    return M.about(subject, '')
  end
  vim.ui.select(options, {
    prompt = title:gsub('%s+', ' '),
    format_item = function(option)
      return (option.label:gsub('%s+', ' '))
    end,
  }, function(option)
    if option then
      M.about(subject, option.reply)
    end
  end)
end

function M.cancel()
  if not thread.is_running() then
    return message.info('no question is running')
  end
  local which = thread.is_streaming() and { run = thread.run.name } or { thread = thread.id }
  server.command(thread.root, 'cancel', which, function(result)
    if result.cancelled == 0 and thread.is_running() and not thread.is_streaming() then
      message.info('another editor or a terminal is answering this; stop it there')
    end
  end)
end

return M
