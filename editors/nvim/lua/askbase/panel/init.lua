--- The answer window.
local Page = require('askbase.panel.page')
local config = require('askbase.config')
local layout = require('askbase.panel.layout')
local thread = require('askbase.thread')

local api = vim.api

local M = {}

--- A model sends hundreds of pieces a second; they are drawn together at about this pace.
local REDRAW_MS = 30

--- The window's keys, and the subcommand that each runs.
local KEYS = {
  ['<CR>'] = 'jump',
  ['K'] = 'preview',
  ['<Tab>'] = 'next',
  ['<S-Tab>'] = 'previous',
  ['a'] = 'reply',
  ['A'] = 'ask',
  ['s'] = 'note',
  ['S'] = 'note-thread',
  ['gy'] = 'copy',
  ['r'] = 'review',
  ['T'] = 'threads',
  ['W'] = 'walk',
  ['<C-c>'] = 'cancel',
  ['q'] = 'toggle',
  ['g?'] = 'help',
}

local buffer = -1
local drawn = Page.new(0)
local redraw_due = false

local function create_buffer()
  if api.nvim_buf_is_valid(buffer) then
    api.nvim_buf_delete(buffer, { force = true })
  end
  buffer = api.nvim_create_buf(false, true)
  drawn.lines = {}
  api.nvim_buf_set_name(buffer, 'askbase://answer')
  vim.bo[buffer].undolevels = -1
  vim.bo[buffer].filetype = 'markdown'
  vim.bo[buffer].formatlistpat = [[^\s*\(\d\+\.\|[-·…✓✗!→±●○]\)\s]]
  vim.treesitter.start(buffer, 'markdown')
  for key, name in pairs(KEYS) do
    local options = { buffer = buffer, nowait = true, desc = 'askbase: ' .. name }
    vim.keymap.set('n', key, '<Cmd>Askbase ' .. name .. '<CR>', options)
  end
  api.nvim_create_autocmd('WinResized', {
    group = api.nvim_create_augroup('askbase.panel', {}),
    callback = function()
      M.draw_soon()
    end,
  })
end

--- The answer window of this tab page, if it is open.
---@return integer?
function M.window()
  local window = api.nvim_buf_is_loaded(buffer) and vim.fn.bufwinid(buffer) or -1
  return window ~= -1 and window or nil
end

---@return boolean
function M.has_focus()
  return api.nvim_get_current_buf() == buffer
end

--- Replaces only the lines that differ, so that streaming text costs the same however long it is.
---@param lines string[]
local function write(lines)
  local same = 0
  while same < #lines and lines[same + 1] == drawn.lines[same + 1] do
    same = same + 1
  end
  vim.bo[buffer].modifiable = true
  api.nvim_buf_set_lines(buffer, same, -1, false, vim.list_slice(lines, same + 1))
  vim.bo[buffer].modifiable = false
end

local function title()
  if thread.is_running() then
    local doing = thread.run and thread.run.mending and 'mending…' or 'working…'
    return ' askbase  %#AskbaseStale#' .. doing .. '%*%=%#AskbaseDim#<C-c> cancel '
  end
  if thread.tour then
    local position = thread.step_label() or layout.counted(#thread.tour.note.citations, 'step')
    return ' ' .. position .. '%<%=%#AskbaseDim#<Tab> next · <S-Tab> previous · a ask · g? help '
  end
  return ' askbase%<%=%#AskbaseDim#<CR> jump · K preview · a reply · g? help '
end

function M.draw()
  redraw_due = false
  if not api.nvim_buf_is_loaded(buffer) then
    return
  end
  local window = M.window()
  local cursor = window and api.nvim_win_get_cursor(window)
  -- As in a terminal, a cursor that the user put on the last line follows the text.
  local follow = cursor and cursor[1] >= #drawn.lines and cursor[1] > drawn.last_question
  local built = layout.build(window and api.nvim_win_get_width(window) - 1 or 0)
  write(built.lines)
  drawn = built
  built:paint(buffer)
  if window and cursor then
    vim.wo[window][0].winbar = title()
    local row = follow and #built.lines or math.min(cursor[1], #built.lines)
    api.nvim_win_set_cursor(window, { row, cursor[2] })
  end
end

function M.draw_soon()
  if not redraw_due then
    redraw_due = true
    vim.defer_fn(M.draw, REDRAW_MS)
  end
end

--- Opens the window, if need be, and draws it. The cursor stays in the current window.
---@return integer window
function M.open()
  if not api.nvim_buf_is_loaded(buffer) then
    create_buffer()
  end
  local window = M.window()
  if not window then
    local split, size = config.options.split, config.options.size
    local upright = split == 'left' or split == 'right'
    window = api.nvim_open_win(buffer, false, {
      win = -1,
      split = split,
      width = upright and math.ceil(vim.o.columns * size) or nil,
      height = not upright and math.ceil(vim.o.lines * size) or nil,
    })
    local options = vim.wo[window][0]
    options.number, options.relativenumber, options.signcolumn = false, false, 'no'
    options.wrap, options.linebreak, options.breakindent, options.smoothscroll =
      true, true, true, true
    options.spell, options.list, options.foldenable, options.colorcolumn = false, false, false, ''
    options.conceallevel, options.concealcursor, options.statuscolumn = 2, 'nc', ' '
    options.breakindentopt = 'list:-1'
    options.diff, options.scrollbind, options.cursorbind = false, false, false
    options.winfixwidth, options.winfixheight, options.winfixbuf = upright, not upright, true
  end
  M.draw()
  return window
end

--- Enters the window or, from inside, closes it.
function M.toggle()
  if not M.has_focus() then
    api.nvim_set_current_win(M.open())
  elseif not pcall(api.nvim_win_close, 0, false) then
    -- It is the last window, which cannot be closed.
    vim.wo[0][0].winfixbuf = false
    vim.cmd.enew()
  end
end

--- Opens the window with the newest question at its top, so that the answer is read from its start.
---@return integer window
function M.open_at_question()
  local window = M.open()
  api.nvim_win_call(window, function()
    local row = drawn.last_question
    vim.fn.winrestview({ lnum = row, col = 0, topline = row, skipcol = 0 })
  end)
  return window
end

--- What the cursor is on or, failing that, the first target on its line.
---@return askbase.Target?
function M.target()
  if not M.has_focus() then
    return nil
  end
  local row, column = unpack(api.nvim_win_get_cursor(0))
  local first
  for _, mark in ipairs(drawn.marks) do
    if mark.target and mark.row == row then
      if mark.from <= column and column < mark.to then
        return mark.target
      elseif not first or mark.from < first.from then
        first = mark
      end
    end
  end
  return first and first.target
end

--- Opens or closes the part of an answer that a line stands for.
---@param target askbase.Target
function M.toggle_fold(target)
  local view = vim.fn.winsaveview()
  thread.unfolded[target.fold] = not target.is_open
  M.draw()
  vim.fn.winrestview(view)
end

--- Moves the window's cursor to the first mention of a citation.
---@param answer askbase.Answer
---@param citation integer
function M.point_at(answer, citation)
  local window = M.window()
  for _, mark in ipairs(window and drawn.marks or {}) do
    local target = mark.target
    if window and target and target.answer == answer and target.citation == citation then
      api.nvim_win_set_cursor(window, { mark.row, mark.from })
      return vim.fn.win_execute(window, answer.note and 'normal! zz' or '')
    end
  end
end

return M
