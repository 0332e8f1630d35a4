--- Lists notes, puts one in the answer window to be walked, and brings it up to date.
local message = require('askbase.message')
local panel = require('askbase.panel')
local places = require('askbase.places')
local review = require('askbase.review')
local server = require('askbase.server')
local thread = require('askbase.thread')

local api = vim.api

local M = {}

--- Each note's tour so far, by its URI, so that it goes on where it was left.
---@type table<string, askbase.Tour>
local tours = {}

---@param note askbase.Answer
---@return askbase.Tour
local function tour_of(note)
  local tour = tours[note.note.uri] or {}
  tour.note, tour.step = note, note.citations[tour.step or 0] and tour.step
  tours[note.note.uri] = tour
  return tour
end

---@param root string
---@param note askbase.Answer
function M.show(root, note)
  thread.show(root, nil, {})
  thread.tour = tour_of(note)
  api.nvim_set_current_win(panel.open_at_question())
  if thread.tour.step then
    panel.point_at(note, thread.tour.step)
  end
end

---@param root string
---@param name string A note's name or path, or empty to be asked.
function M.walk(root, name)
  if name ~= '' then
    return server.command(root, 'note', { path = name }, function(note)
      M.show(root, note)
    end)
  end
  server.command(root, 'notes', {}, function(result)
    if #result.notes == 0 then
      return message.info('no note yet; :Askbase note saves an answer as one')
    end
    vim.ui.select(result.notes, {
      prompt = 'Walk a note',
      ---@param note askbase.NoteSummary
      format_item = function(note)
        return ('%s · %s · %s'):format(note.title, note.state, note.path)
      end,
    }, function(note)
      if note then
        M.walk(root, note.path)
      end
    end)
  end)
end

--- Fetches the note on show again, with today's lines and states.
function M.fetch_again()
  local tour = thread.tour
  if tour then
    server.command(thread.root, 'note', { path = tour.note.note.path }, function(note)
      tour_of(note)
      panel.draw()
    end, function() end)
  end
end

---@param action fun(note: askbase.Note)
local function with_note(action)
  if not thread.tour then
    return message.info('no note is on show; open one with :Askbase walk')
  end
  action(thread.tour.note.note)
end

--- Mends the citations that moved, and saves, unless that would save the user's own edits too.
function M.update()
  with_note(function(note)
    local buffer = places.buffer(note.uri)
    local was_modified = vim.bo[buffer].modified
    server.command(thread.root, 'fixNote', { uri = note.uri }, function()
      if not was_modified then
        review.save(buffer, note.path)
      end
    end)
  end)
end

function M.refresh()
  with_note(function(note)
    server.command(thread.root, 'refreshNote', { uri = note.uri })
  end)
end

return M
