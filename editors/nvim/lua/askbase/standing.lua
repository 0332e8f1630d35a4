--- How a citation's standing is marked and coloured.
local M = {}

local LOOKS = {
  verified = { sign = '✓', group = 'AskbaseVerified' },
  repaired = { sign = '✓', group = 'AskbaseRepaired' },
  stale = { sign = '!', group = 'AskbaseStale' },
  unverified = { sign = '✗', group = 'AskbaseUnverified' },
}

local LINKS = {
  AskbaseVerified = 'Comment',
  AskbaseRepaired = 'AskbaseVerified',
  AskbaseStale = 'DiagnosticWarn',
  AskbaseUnverified = 'DiagnosticError',
  AskbaseChoice = 'DiagnosticInfo',
  AskbaseFile = 'Directory',
  AskbaseChip = 'PmenuSel',
  AskbaseCited = 'Visual',
  AskbaseRemark = 'AskbaseStale',
  AskbaseStep = 'CursorLine',
  AskbaseDim = 'Comment',
  AskbaseQuestion = 'Title',
}

for group, link in pairs(LINKS) do
  vim.api.nvim_set_hl(0, group, { link = link, default = true })
end

---@param citation askbase.Citation
---@return { sign: string, group: string }
function M.look(citation)
  return LOOKS[citation.standing.kind]
end

return M
