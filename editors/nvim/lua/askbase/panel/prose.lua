--- Adds an answer's own text to a page: its citations, commits, excerpts and tables.
local standing = require('askbase.standing')

local M = {}

local UNVERIFIED = ' (unverified)'

--- Numbers the code that askbase itself put below a citation.
---@param page askbase.Page
---@param row integer The citation's.
---@param citation askbase.Citation
local function number_excerpt(page, row, citation)
  local margin, fence = (page.lines[row + 2] or ''):match('^([%s>]*)(```+)')
  for last = row + 3, fence and #page.lines or 0 do
    if page.lines[last] == margin .. fence then
      return page:number(row + 3, last - 1, citation.start_line)
    end
  end
end

---@param page askbase.Page
---@param answer askbase.Answer
---@param marks askbase.CitationMark[] In the order of the text.
---@param row integer The text's first.
local function mark_citations(page, answer, marks, row)
  local line_start, excerpts = 0, {}
  for _, block in ipairs(answer.code_blocks or {}) do
    -- In an older thread a block does not say which citation is its own.
    excerpts[block.citation or -1] = true
  end
  for _, mark in ipairs(marks) do
    while mark.start > line_start + #page.lines[row] do
      row, line_start = row + 1, line_start + #page.lines[row] + 1
    end
    local from, to = mark.start - line_start, mark['end'] - line_start
    if page.lines[row]:sub(to + 1, to + #UNVERIFIED) == UNVERIFIED then
      to = to + #UNVERIFIED
    end

    local citation = answer.citations[mark.citation + 1]
    local group = standing.look(citation).group
    local target = { answer = answer, citation = mark.citation + 1 }
    page:mark(row, from, to, citation.opens and { 'Underlined', group } or group, target)
    if
      (excerpts[mark.citation] or excerpts[-1]) and not page.lines[row]:sub(1, from):find('%a')
    then
      number_excerpt(page, row, citation)
    end
  end
end

---@param page askbase.Page
---@param answer askbase.Answer
---@param first_row integer
local function mark_commits(page, answer, first_row)
  local statuses = {}
  for _, commit in ipairs(answer.commits or {}) do
    statuses[commit.id] = commit.status
  end
  for row = first_row, answer.commits and #page.lines or 0 do
    -- After `@`, an id is part of a citation.
    for from, id, to in page.lines[row]:gmatch('%f[%w@]()(%x+)()%f[%W]') do
      if statuses[id] == 'unverified' then
        page:mark(row, from - 1, to - 1, 'AskbaseUnverified')
      elseif statuses[id] then
        local target = { answer = answer, commit = id }
        page:mark(row, from - 1, to - 1, { 'Underlined', 'AskbaseVerified' }, target)
      end
    end
  end
end

--- Each cell's end, and its width once Markdown's signs are concealed.
---@param line string
---@return { to: integer, width: integer }[]
local function cells(line)
  local found = {}
  for text, to in line:gsub('\\|', '\\!'):gmatch('([^|]+)()') do
    local shown = text:gsub('`', ''):gsub('%*%*', ''):gsub('\\(%p)', '%1')
    table.insert(found, { to = to - 1, width = vim.fn.strdisplaywidth(shown) })
  end
  return found
end

--- Lines up the columns of the table whose head is at `first_row`, if no row would wrap then.
---@param page askbase.Page
---@param first_row integer
local function align_table(page, first_row)
  local rows, widths = {}, {}
  while vim.startswith(page.lines[first_row + #rows] or '', '|') do
    table.insert(rows, cells(page.lines[first_row + #rows]))
    for column, cell in ipairs(rows[#rows]) do
      widths[column] = math.max(widths[column] or 0, cell.width)
    end
  end

  page:mark(first_row + 1, 0, #page.lines[first_row + 1], 'AskbaseDim')

  -- Concealed signs count when Neovim wraps a line.
  for position, row in ipairs(rows) do
    local width = vim.fn.strdisplaywidth(page.lines[first_row + position - 1])
    for column, cell in ipairs(row) do
      width = width + widths[column] - cell.width
    end
    if width > page.width then
      return
    end
  end

  for position, row in ipairs(rows) do
    local fill = position == 2 and '-' or ' '
    for column, cell in ipairs(row) do
      page:inlay(first_row + position - 1, cell.to, fill:rep(widths[column] - cell.width))
    end
  end
end

--- Hides the backslashes with which the server keeps plain text from being read as Markdown.
---@param page askbase.Page
---@param row integer Outside any code block.
local function conceal_escapes(page, row)
  local line, open_ticks = page.lines[row], nil
  local at = line:find('[\\`]')
  while at do
    local ticks = line:match('^`+', at)
    local is_in_table = line:sub(at, at + 1) == '\\|' and vim.startswith(line, '|')
    local is_escape = not ticks and (not open_ticks or is_in_table)
    if is_escape then
      page:mark(row, at - 1, at)
    elseif ticks and (ticks == open_ticks or not open_ticks) then
      open_ticks = not open_ticks and ticks or nil
    end
    at = line:find('[\\`]', at + (is_escape and 2 or #(ticks or ' ')))
  end
end

---@param page askbase.Page
---@param answer askbase.Answer
---@param brief askbase.Brief
function M.add(page, answer, brief)
  local first_row = #page.lines + 1
  page:add(brief.text)
  mark_citations(page, answer, brief.marks, first_row)
  mark_commits(page, answer, first_row)

  local remarks_group = answer.stop == 'error' and 'AskbaseUnverified' or 'AskbaseRemark'
  local line_start, open_fence = 0, nil
  for row = first_row, #page.lines do
    local line = page.lines[row]
    local fence = line:match('^[%s>%d.-]*(```+)[^`]*$')
    if fence and (fence == open_fence or not open_fence) then
      open_fence = not open_fence and fence or nil
    elseif not open_fence then
      conceal_escapes(page, row)
      if line_start >= brief.remarks_start then
        page:mark(row, 0, #line, remarks_group)
      elseif vim.startswith(line, '|---|') then
        align_table(page, row - 1)
      end
    end
    line_start = line_start + #line + 1
  end
  page:gap()
end

return M
