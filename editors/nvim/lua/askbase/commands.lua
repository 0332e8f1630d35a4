--- `:Ask`, and the subcommands of `:Askbase`.
local anchors = require('askbase.anchors')
local ask = require('askbase.ask')
local citations = require('askbase.citations')
local message = require('askbase.message')
local notes = require('askbase.notes')
local panel = require('askbase.panel')
local review = require('askbase.review')
local server = require('askbase.server')
local subject = require('askbase.subject')
local thread = require('askbase.thread')
local threads = require('askbase.threads')
local versions = require('askbase.versions')

server.listeners = require('askbase.handlers')

local M = { read_version = versions.read }

---@param buffer integer
function M.auto_attach(buffer)
  server.auto_attach(buffer)
  local is_file = vim.api.nvim_buf_is_loaded(buffer) and server.is_file(buffer)
  if is_file and vim.bo[buffer].filetype == 'markdown' then
    anchors.attach(buffer)
  end
end

--- A command line, as `nvim_create_user_command` passes it, less any subcommand.
---@alias askbase.Command { args: string, range: integer, line1?: integer, line2?: integer }

---@param command askbase.Command
---@return askbase.Subject?
local function range_of(command)
  return command.range > 0 and subject.lines(command.line1, command.line2) or nil
end

---@param command askbase.Command
function M.ask(command)
  ask.about(range_of(command) or subject.workspace(), command.args)
end

--- A subcommand that asks a set question about the range, or else what the cursor points at.
---@param name askbase.Preset
---@return fun(command: askbase.Command)
local function preset(name)
  return function(command)
    local about = range_of(command) or subject.cursor()
    about.argument.preset = name
    ask.send(about)
  end
end

---@type table<string, fun(command: askbase.Command)>
local SUBCOMMANDS = {
  ask = M.ask,
  explain = preset('explain'),
  usage = preset('usage'),
  why = preset('why'),
  cancel = ask.cancel,
  toggle = panel.toggle,
  copy = threads.copy,
  delete = threads.delete,
  accept = review.accept,
  reject = review.reject,
  restart = server.restart,
  ['note-update'] = notes.update,
  ['note-refresh'] = notes.refresh,
}

function SUBCOMMANDS.diagnostic(command)
  local about = subject.diagnostics()
  if not about then
    return message.info('no diagnostic on this line')
  end
  about.argument.preset, about.argument.question =
    'problem', command.args ~= '' and command.args or nil
  ask.send(about)
end

function SUBCOMMANDS.at(command)
  versions.ask_at(command.args)
end

function SUBCOMMANDS.change(command)
  versions.explain_change(command.args)
end

function SUBCOMMANDS.walk(command)
  notes.walk(subject.root(), command.args)
end

function SUBCOMMANDS.reply(command)
  ask.reply(command.args, range_of(command))
end

function SUBCOMMANDS.jump()
  local target = panel.target() or {}
  if target.citation or target.commit then
    citations.jump(target)
  elseif target.fold then
    panel.toggle_fold(target)
  elseif target.proposal then
    review.open(target.proposal)
  elseif target.subcommand then
    M.run({ args = target.subcommand, range = 0 })
  elseif target.reply then
    ask.reply(target.reply)
  end
end

function SUBCOMMANDS.preview()
  local target = panel.target() or {}
  if target.citation or target.commit then
    citations.preview(target)
  elseif target.detail then
    message.info(target.detail)
  end
end

function SUBCOMMANDS.next()
  citations.step(1)
end

function SUBCOMMANDS.previous()
  citations.step(-1)
end

function SUBCOMMANDS.review()
  review.open()
end

function SUBCOMMANDS.note(command)
  local answer = (panel.target() or {}).answer
  review.save_note(answer and not answer.note and answer or thread.last(), command.args)
end

SUBCOMMANDS['note-thread'] = function(command)
  review.save_note(thread.last(), command.args, true)
end

function SUBCOMMANDS.threads(command)
  threads.pick(subject.root(), command.args)
end

function SUBCOMMANDS.model(command)
  require('askbase.model').choose(subject.root(), command.args)
end

function SUBCOMMANDS.help()
  vim.cmd.help('askbase-window')
end

---@param command askbase.Command
function M.run(command)
  local name, rest = command.args:match('^%s*(%S*)%s*(.-)%s*$')
  local subcommand = SUBCOMMANDS[name == '' and 'toggle' or name]
  if not subcommand then
    return message.warn(('no subcommand `%s`; to ask a question, use :Ask'):format(name))
  end
  command.args = rest
  subcommand(command)
end

---@param lead string
---@param line string
---@return string[]
function M.complete(lead, line)
  if line:find('Askb%a*%s+%S+%s') then
    return {}
  end
  local names = vim.tbl_filter(function(name)
    return vim.startswith(name, lead)
  end, vim.tbl_keys(SUBCOMMANDS))
  table.sort(names)
  return names
end

return M
