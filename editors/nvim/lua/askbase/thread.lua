--- The thread on show, the run that is adding to it, and any note above them.
--- Invariant: nothing here draws.
local M = {}

---@class askbase.Run
---@field name string
---@field index? integer The position that its answer takes in the thread, once it has started.
---@field question string
---@field revision? string
---@field selection? askbase.Span
---@field steps askbase.ActivityStep[]
---@field plan askbase.PlanItem[]
---@field indexing? string
---@field mending? string Why the text so far, which is a whole answer, is being written again.
---@field failure? string Why it ended with no answer.

--- A note that is being walked.
---@class askbase.Tour
---@field note askbase.Answer
---@field step? integer A position in its citations, from 1.

--- The project's root. It is empty until a thread is on show.
M.root = ''
---@type string?
M.id = nil
---@type askbase.Answer[]
M.answers = {}
---@type askbase.Run?
M.run = nil
---@type askbase.Tour?
M.tour = nil

--- The parts of answers that the user has opened or closed.
---@type table<string, boolean>
M.unfolded = {}

---@param root string
---@param id string?
---@param answers askbase.Answer[]
function M.show(root, id, answers)
  M.root, M.id, M.answers, M.run, M.tour, M.unfolded = root, id, answers, nil, nil, {}
end

--- `3 of 12`, while a note is being walked.
---@return string?
function M.step_label()
  return M.tour and M.tour.step and ('%d of %d'):format(M.tour.step, #M.tour.note.citations)
end

--- Takes the stored answers, unless one has arrived since they were fetched.
---@param answers askbase.Answer[]
function M.update(answers)
  -- The store lists an answer for the run that is on show, too.
  answers = vim.list_slice(answers, 1, M.run and M.run.index)
  if #answers >= #M.answers then
    M.answers = answers
  end
end

--- Whether this editor is streaming an answer into the thread on show.
---@return boolean
function M.is_streaming()
  return M.run ~= nil and not M.run.failure
end

--- Whether an answer is still coming: as a stream, or to a thread that was reopened.
---@return boolean
function M.is_running()
  local last = M.last()
  return M.is_streaming() or (last ~= nil and last.stop == 'running')
end

---@return askbase.Answer?
function M.last()
  return M.answers[#M.answers]
end

--- The proposals that await a decision. A later answer's word on a proposal replaces an earlier one.
---@return askbase.ProposalSummary[]
function M.pending_proposals()
  local latest = {}
  for _, answer in ipairs(M.answers) do
    for _, proposal in ipairs(answer.proposals) do
      latest[proposal.id] = proposal
    end
  end
  local pending = {}
  for _, proposal in vim.spairs(latest) do
    pending[#pending + 1] = proposal.status == 'pending' and proposal or nil
  end
  return pending
end

---@param answer askbase.Answer
local function finish(answer)
  M.id, M.run = answer.thread, nil
  if M.last() and M.last().index == answer.index then
    table.remove(M.answers)
  end
  table.insert(M.answers, answer)
end

--- Takes in one event. The newest question is always the one on show.
---@param root string
---@param params askbase.EventParams
---@return boolean shown Whether the event belongs to the run on show.
function M.receive(root, params)
  local name, event, activity, run = params.run, params.event, params.activity, M.run
  if event.type == 'asked' then
    if not event.thread or event.thread ~= M.id then
      local tour = M.root == root and M.tour or nil
      M.show(root, event.thread, {})
      M.tour = tour
    end
    M.run = {
      name = name,
      question = event.question,
      selection = event.selection,
      revision = event.revision,
      steps = {},
      plan = {},
    }
  elseif not (run and run.name == name and M.root == root) then
    return false
  elseif activity then
    run.steps = vim.list_extend(vim.list_slice(run.steps, 1, activity.keep), activity.steps)
    run.plan, run.indexing, run.mending = activity.plan, activity.indexing, activity.mending
  elseif event.type == 'text' then
    local last = run.steps[#run.steps]
    last.text = last.text .. event.text
  elseif event.type == 'started' then
    M.id, run.index, M.answers =
      event.thread, event.index, vim.list_slice(M.answers, 1, event.index)
  elseif event.type == 'answer' then
    finish(event.answer)
  elseif event.type == 'failed' then
    run.failure = event.message
  end
  return true
end

return M
