--- Jumps to citations and commits, previews them, and lists citations in the quickfix list.
local message = require('askbase.message')
local panel = require('askbase.panel')
local places = require('askbase.places')
local preview = require('askbase.preview')
local server = require('askbase.server')
local thread = require('askbase.thread')

local M = {}

local QUICKFIX_TYPES = { stale = 'W' }

--- The citation last visited, which `step` goes on from.
local visited = { thread = '', answer = -1, citation = 0 }
local quickfix_id = 0
---@type askbase.Target?
local last_jump

---@param target askbase.Target A citation or a commit.
---@param on_place fun(place: askbase.Place, citation?: askbase.Citation)
local function locate(target, on_place)
  local answer, position = target.answer, target.citation
  ---@cast answer askbase.Answer
  local citation = position and answer.citations[position]
  if citation and not citation.opens then
    return message.info(('%s is %s'):format(citation.label, citation.standing.words))
  end

  local argument = { thread = answer.thread, answer = answer.index, commit = target.commit }
  argument.note = answer.note and answer.note.path
  argument.citation = position and position - 1
  server.command(thread.root, 'open', argument, function(place)
    on_place(place, citation)
  end)
end

---@param target askbase.Target
---@param stay? boolean Leave the cursor in the current window.
function M.jump(target, stay)
  if target.citation and thread.tour and target.answer == thread.tour.note then
    thread.tour.step = target.citation
    panel.draw()
  elseif target.citation then
    visited =
      { thread = target.answer.thread, answer = target.answer.index, citation = target.citation }
  end
  last_jump = target
  locate(target, function(place)
    -- Replies can overtake each other while a key is held down.
    if target ~= last_jump then
      return
    end
    local window = places.show(place)
    if not stay then
      vim.api.nvim_set_current_win(window)
    end
  end)
end

---@param target askbase.Target
function M.preview(target)
  locate(target, preview.show)
end

--- A step whose code is gone is visited too, since its sentence is still part of the note.
---@param tour askbase.Tour
---@param direction 1|-1
local function walk(tour, direction)
  local step = ((tour.step or (direction == 1 and 0 or 1)) - 1 + direction) % #tour.note.citations
    + 1
  panel.open()
  M.jump({ answer = tour.note, citation = step }, panel.has_focus())
  panel.point_at(tour.note, step)
end

--- Visits the next or previous citation that can be opened, wrapping at the ends.
---@param direction 1|-1
function M.step(direction)
  if thread.tour and #thread.tour.note.citations > 0 then
    return walk(thread.tour, direction)
  end
  local answer, position = thread.last(), direction == 1 and 0 or 1
  for _, earlier in ipairs(thread.answers) do
    if earlier.thread == visited.thread and earlier.index == visited.answer then
      answer, position = earlier, visited.citation
    end
  end
  for _ = 1, answer and #answer.citations or 0 do
    ---@cast answer askbase.Answer
    position = (position - 1 + direction) % #answer.citations + 1
    if answer.citations[position].opens then
      panel.point_at(answer, position)
      return M.jump({ answer = answer, citation = position }, panel.has_focus())
    end
  end
  message.info('no citation to go to')
end

---@param answer askbase.Answer
---@return table
local function quickfix_list(answer)
  local items = {}
  for _, citation in ipairs(answer.citations) do
    if citation.uri then
      table.insert(items, {
        bufnr = places.buffer(citation.uri),
        lnum = citation.start_line,
        end_lnum = citation.end_line,
        type = QUICKFIX_TYPES[citation.standing.kind],
        text = ('[%s] %s'):format(citation.standing.words, (citation.claim:gsub('%s+', ' '))),
      })
    end
  end
  return { title = 'askbase: ' .. answer.question:match('[^\n]*'), items = items }
end

--- Starts a quickfix list for the newest answer, and makes `step` start from its first citation.
function M.list()
  local answer = thread.last()
  visited.answer, quickfix_id = -1, 0
  if answer and #answer.citations > 0 then
    vim.fn.setqflist({}, ' ', quickfix_list(answer))
    quickfix_id = vim.fn.getqflist({ id = 0 }).id
  end
end

--- Brings that list up to date, wherever it now is in the stack of lists.
function M.update_list()
  local answer = thread.last()
  if answer and quickfix_id ~= 0 then
    local place = { id = quickfix_id, idx = vim.fn.getqflist({ id = quickfix_id, idx = 0 }).idx }
    vim.fn.setqflist({}, 'r', vim.tbl_extend('error', quickfix_list(answer), place))
  end
end

return M
