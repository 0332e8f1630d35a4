--- Lays the thread out on a page.
local Page = require('askbase.panel.page')
local prose = require('askbase.panel.prose')
local standing = require('askbase.standing')
local thread = require('askbase.thread')

local literal = Page.literal

local M = {}

--- While a run goes on, more steps than this would push its text out of the window.
local MAX_STEPS = 10

local CALL_SIGNS = { ok = '·', failed = '✗' }

---@param count integer
---@param noun string
---@return string
function M.counted(count, noun)
  return ('%d %s%s'):format(count, noun, count == 1 and '' or 's')
end

--- Adds the line that opens and closes a part of an answer.
---@param page askbase.Page
---@param answer askbase.Answer
---@param part string
---@param title string
---@param is_urgent? boolean It is open until the user closes it.
---@return boolean is_open
local function fold(page, answer, part, title, is_urgent)
  local key = ('%d %s%s'):format(answer.index, part, is_urgent and '!' or '')
  local is_open = thread.unfolded[key]
  if is_open == nil then
    is_open = is_urgent == true
  end
  local target = { answer = answer, fold = key, is_open = is_open }
  page:add(
    (is_open and '▾ ' or '▸ ') .. title,
    is_urgent and 'AskbaseStale' or 'AskbaseDim',
    target
  )
  return is_open
end

---@param page askbase.Page
---@param asked askbase.Answer|askbase.Run
---@param revision? string
local function add_question(page, asked, revision)
  page:gap()
  page.last_question = #page.lines + 1
  local first, rest = asked.question:match('^([^\n]*)\n*(.*)$')
  page:add('# ' .. first, 'AskbaseQuestion')
  if rest ~= '' then
    -- As a quotation, a fence that the question leaves open cannot swallow the answer.
    page:add('> ' .. vim.trim(rest):gsub('\n', '\n> '), 'AskbaseDim')
    page:gap()
  end
  local span = asked.selection
  if span then
    local last = span.end_line > span.start_line and '-' .. span.end_line or ''
    page:add(('about %s:%d%s'):format(literal(span.path), span.start_line, last), 'AskbaseDim')
  end
  if revision then
    page:add('at ' .. literal(revision), 'AskbaseDim')
  end
end

---@param page askbase.Page
---@param steps askbase.ActivityStep[]
local function add_steps(page, steps)
  for _, step in ipairs(steps) do
    if step.type == 'text' then
      page:gap()
      page:add(vim.trim(step.text))
      page:gap()
    elseif step.type == 'notice' then
      page:add('! ' .. step.text, 'AskbaseStale')
    else
      local indent, sign = step.delegated and '  ' or '', CALL_SIGNS[step.outcome] or '…'
      page:add(('%s%s %s'):format(indent, sign, literal(step.text)), 'AskbaseDim')
    end
  end
end

---@param page askbase.Page
---@param pending askbase.Pending
local function add_choices(page, pending)
  if pending.type == 'web' then
    page:add('→ Search the web for this', 'AskbaseChoice', { reply = 'yes' })
    page:add('→ Do not search', 'AskbaseChoice', { reply = 'no' })
  end
  for _, option in ipairs(pending.options or {}) do
    page:add('→ ' .. literal(option), 'AskbaseChoice', { reply = option })
  end
  page:gap()
end

---@param page askbase.Page
---@param answer askbase.Answer
---@param source askbase.Source
local function add_source(page, answer, source)
  for order, place in ipairs(source.places) do
    local target = { answer = answer, citation = place.citation + 1 }
    local citation = answer.citations[target.citation]
    if order == 1 then
      local revision = citation.revision and '@' .. citation.revision or ''
      page:add('  ' .. literal(source.path .. revision), 'AskbaseFile', target)
    end

    local look, parts = standing.look(citation), { place.lines }
    parts[#parts + 1] = place.definition and literal(place.definition)
    if citation.standing.kind ~= 'verified' then
      table.insert(parts, literal(citation.standing.words))
    end
    page:add(('  %s %s'):format(look.sign, table.concat(parts, '  ')), look.group, target)
  end
end

---@param page askbase.Page
---@param answer askbase.Answer
local function add_answer(page, answer)
  add_question(page, answer, answer.revision and answer.revision.name)
  if #answer.steps > 0 and fold(page, answer, 'steps', M.counted(#answer.steps, 'step')) then
    add_steps(page, answer.steps)
  end
  page:gap()

  local pending = answer == thread.last() and not thread.is_running() and answer.pending
  -- A paused run's text ends with its options, which become the choices below.
  if pending and pending.question then
    if answer.preamble then
      prose.add(page, answer, answer.preamble.brief)
    end
    page:add(vim.trim(pending.question))
    page:gap()
  else
    prose.add(page, answer, answer.brief)
  end
  if pending then
    add_choices(page, pending)
  end

  local sources, is_urgent = answer.sources, answer.sources_need_attention
  local title = M.counted(#answer.citations, 'source') .. ' in ' .. M.counted(#sources, 'file')
  if #sources > 0 and fold(page, answer, 'sources', title, is_urgent) then
    for _, source in ipairs(sources) do
      add_source(page, answer, source)
    end
  end
  for _, proposal in ipairs(answer.proposals) do
    if proposal.status == 'pending' then
      local line = ('± %s  proposed: <CR> to review'):format(literal(proposal.path))
      page:add(line, 'AskbaseStale', { proposal = proposal.id })
    else
      page:add(('± %s  %s'):format(literal(proposal.path), proposal.status), 'AskbaseDim')
    end
  end

  local group = answer.stop == 'error' and 'AskbaseUnverified' or 'AskbaseDim'
  page:add(answer.footer, group, { answer = answer, detail = answer.summary })
  if answer.kind == 'local' then
    page:add('`:Askbase model` chooses a model.', 'AskbaseDim')
  end
end

---@param page askbase.Page
---@param run askbase.Run
local function add_run(page, run)
  add_question(page, run, run.revision)
  for _, item in ipairs(run.plan) do
    page:add((item.done and '● ' or '○ ') .. item.text, item.done and 'AskbaseDim' or nil)
  end
  if run.indexing then
    page:add('… indexing, ' .. run.indexing, 'AskbaseDim')
  end

  -- An answer that is being mended stays in view, whatever the model reads meanwhile.
  local hidden = run.mending and 0 or math.max(0, #run.steps - MAX_STEPS)
  if hidden > 0 then
    page:add('· ' .. M.counted(hidden, 'earlier step'), 'AskbaseDim')
  end
  add_steps(page, vim.list_slice(run.steps, hidden + 1))
  page:gap()
  if run.failure then
    page:add('✗ ' .. run.failure, 'AskbaseUnverified')
  elseif run.mending then
    page:add('! ' .. run.mending, 'AskbaseStale')
  end
end

--- Colours the paragraph or list item that holds a step's citation.
---@param page askbase.Page
---@param step integer
local function mark_step(page, step)
  local mark = vim.iter(page.marks):find(function(it)
    return it.target and it.target.citation == step
  end)
  local function goes_on(row)
    local line = page.lines[row] or ''
    local starts_block = line:find('^%s*%d+%. ') or line:find('^%s*[-|#]') or line:find('^%s*```')
    return line:find('%S') and not starts_block and page.lines[row - 1]:find('%S')
  end

  local row = mark and mark.row
  while row and goes_on(row) do
    row = row - 1
  end
  while row do
    table.insert(
      page.marks,
      1,
      { row = row, from = 0, to = #page.lines[row], group = 'AskbaseStep' }
    )
    row = goes_on(row + 1) and row + 1
  end
end

---@param page askbase.Page
---@param tour askbase.Tour
local function add_tour(page, tour)
  local answer, note = tour.note, tour.note.note or {}
  page:add('# ' .. answer.question, 'AskbaseQuestion')
  page:add(literal(answer.footer), 'AskbaseDim')
  if note.moved > 0 then
    page:add(
      ('→ Update %d moved'):format(note.moved),
      'AskbaseChoice',
      { subcommand = 'note-update' }
    )
  end
  if note.stale > 0 then
    page:add(
      ('→ Refresh %d stale'):format(note.stale),
      'AskbaseChoice',
      { subcommand = 'note-refresh' }
    )
  end
  page:gap()
  prose.add(page, answer, answer.brief)
  if tour.step then
    mark_step(page, tour.step)
  end
end

---@param width integer
---@return askbase.Page
function M.build(width)
  local page = Page.new(width)
  if thread.tour then
    add_tour(page, thread.tour)
  end
  for _, answer in ipairs(thread.answers) do
    add_answer(page, answer)
  end
  if thread.run then
    add_run(page, thread.run)
  elseif #page.lines == 0 then
    page:add('Ask with :Ask, reopen a thread with T, or walk a note with W.', 'AskbaseDim')
  end
  return page
end

return M
