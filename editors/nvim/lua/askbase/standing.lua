--- How a citation's standing is worded and coloured.
local M = {}

local LOOKS = {
  verified = { sign = '✓', group = 'AskbaseVerified' },
  repaired = { sign = '✓', group = 'AskbaseRepaired' },
  stale = { sign = '!', group = 'AskbaseStale' },
  unverified = { sign = '✗', group = 'AskbaseUnverified' },
}

local LINKS = {
  AskbaseVerified = 'DiagnosticOk',
  AskbaseRepaired = 'DiagnosticInfo',
  AskbaseStale = 'DiagnosticWarn',
  AskbaseUnverified = 'DiagnosticError',
  AskbaseCited = 'Visual',
  AskbaseDim = 'Comment',
  AskbaseQuestion = 'Title',
}

for group, link in pairs(LINKS) do
  vim.api.nvim_set_hl(0, group, { link = link, default = true })
end

---@param citation askbase.Citation
---@return { sign: string, group: string, words: string }
function M.of(citation)
  local stale = citation.state == 'changed' or citation.state == 'gone'
  local standing = stale and 'stale' or citation.status
  local detail = stale and citation.state or citation.reason
  local words = detail and ('%s: %s'):format(standing, detail) or standing
  return { sign = LOOKS[standing].sign, group = LOOKS[standing].group, words = words }
end

---@param citation askbase.Citation
---@return boolean
function M.can_open(citation)
  return citation.status ~= 'unverified' and citation.state ~= 'gone'
end

return M
