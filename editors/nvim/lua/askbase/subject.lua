--- Works out what a question is about: the workspace, a range or a diagnostic.
local panel = require('askbase.panel')
local places = require('askbase.places')
local server = require('askbase.server')
local thread = require('askbase.thread')

local api = vim.api

local M = {}

local COMMIT = 'askbase-version://commit/'

---@class askbase.Subject
---@field root string
---@field title string The prompt's title.
---@field argument askbase.Asking
---@field version? string The version that its thread is at.
---@field symbol? askbase.Symbol What to look up in the file's own language server.

--- The project of the current buffer or, in the answer window, of the thread on show.
---@return string
function M.root()
  local in_thread = panel.has_focus() and thread.root ~= ''
  return in_thread and thread.root or server.root_of(api.nvim_get_current_buf())
end

--- The file that the user is in, or was in before the answer window, and the cursor's line there.
---@return askbase.ActivePosition?
local function active()
  local window = not panel.has_focus() and api.nvim_get_current_win() or places.code_window()
  local buffer = window and api.nvim_win_get_buf(window)
  if window and buffer and server.is_file(buffer) then
    local position = { line = api.nvim_win_get_cursor(window)[1] - 1, character = 0 }
    return { uri = vim.uri_from_bufnr(buffer), position = position }
  end
end

---@return askbase.Subject
function M.workspace()
  local tour = panel.has_focus() and thread.tour
  if tour and tour.step then
    local step = { note = tour.note.note.path, citation = tour.step - 1 }
    local title = 'Ask about step ' .. thread.step_label()
    return { root = thread.root, title = title, argument = { step = step } }
  end
  server.attach(api.nvim_get_current_buf())
  return { root = M.root(), title = 'Ask', argument = { active = active() } }
end

--- The symbol under the cursor.
---@return askbase.Symbol
function M.symbol()
  local row, column = unpack(api.nvim_win_get_cursor(0))
  return { buffer = api.nvim_get_current_buf(), row = row - 1, column = column }
end

--- Lines of the current buffer. Those of a terminal or an unnamed buffer are quoted.
---@param first integer
---@param last integer
---@return askbase.Subject
function M.lines(first, last)
  local subject, buffer = M.workspace(), api.nvim_get_current_buf()
  subject.title = first == last and ('Ask about line %d'):format(first)
    or ('Ask about lines %d-%d'):format(first, last)
  local is_old_file = server.is_version(buffer)
    and not vim.startswith(vim.fn.bufname(buffer), COMMIT)
  if not server.is_file(buffer) and not is_old_file then
    local lines = api.nvim_buf_get_lines(buffer, first - 1, last, false)
    subject.argument = { excerpt = table.concat(lines, '\n') }
    return subject
  end
  subject.argument = {
    uri = vim.uri_from_bufnr(buffer),
    range = {
      start = { line = first - 1, character = 0 },
      ['end'] = { line = last, character = 0 },
    },
  }
  if first == last and first == vim.fn.line('.') then
    subject.symbol = M.symbol()
  end
  return subject
end

--- What the cursor points at, which the server works out. It counts columns in bytes, as Neovim asks.
---@return askbase.Subject
function M.cursor()
  local symbol = M.symbol()
  local subject = M.lines(symbol.row + 1, symbol.row + 1)
  local position = { line = symbol.row, character = symbol.column }
  subject.argument.range = subject.argument.uri and { start = position, ['end'] = position }
  return subject
end

--- The diagnostics on the cursor's line, if it has any.
---@return askbase.Subject?
function M.diagnostics()
  local row = vim.fn.line('.')
  local quoted, last = {}, row
  for _, diagnostic in ipairs(vim.diagnostic.get(0, { lnum = row - 1 })) do
    local source = diagnostic.source and (' (%s)'):format(diagnostic.source) or ''
    local severity = vim.diagnostic.severity[diagnostic.severity]:lower()
    table.insert(quoted, ('%s: %s%s'):format(severity, diagnostic.message, source))
    last = math.max(last, math.min(diagnostic.end_lnum + 1, vim.fn.line('$')))
  end
  if #quoted == 0 then
    return nil
  end
  local subject = M.lines(row, last)
  table.insert(quoted, subject.argument.excerpt)
  subject.argument.excerpt = table.concat(quoted, '\n')
  return subject
end

return M
