--- Lines of Markdown, with their colours and what <CR> does on them.

--- A coloured stretch of a line, or words that are shown there and are not in the buffer.
--- Columns are bytes from 0, the end exclusive.
---@class askbase.Mark
---@field row integer From 1.
---@field from integer
---@field to integer
---@field group? string|string[] Without one, the stretch is concealed.
---@field inlay? string
---@field target? askbase.Target

---@class askbase.Target
---@field answer? askbase.Answer
---@field citation? integer A position in the answer's citations, from 1.
---@field commit? string
---@field fold? string A key of `thread.unfolded`.
---@field is_open? boolean
---@field proposal? string
---@field reply? string
---@field subcommand? string
---@field detail? string More than the line has room for.

---@class askbase.Page
---@field width integer The columns that the window has for text.
---@field lines string[]
---@field marks askbase.Mark[]
---@field last_question integer The row of the newest question.
local Page = {}
Page.__index = Page

---@param width integer
---@return askbase.Page
function Page.new(width)
  return setmetatable({ width = width, lines = {}, marks = {}, last_question = 1 }, Page)
end

--- Keeps Markdown from hiding part of one line of plain text, such as `__init__.py`.
---@param text string
---@return string
function Page.literal(text)
  text = text:gsub('%c', ' ')
  local is_plain = not text:gsub('%w_%f[%w]', ''):find('[_*`~<[\\&]')
  return is_plain and text or '`' .. text:gsub('`', "'") .. '`'
end

--- Adds text, which may hold line breaks, in one colour.
---@param text string
---@param group? string
---@param target? askbase.Target
function Page:add(text, group, target)
  for line in vim.gsplit(text, '\n', { plain = true }) do
    table.insert(self.lines, (line:gsub('\r$', '')))
    if group then
      self:mark(#self.lines, 0, #self.lines[#self.lines], group, target)
    end
  end
end

---@param row integer
---@param from integer
---@param to integer
---@param group? string|string[]
---@param target? askbase.Target
function Page:mark(row, from, to, group, target)
  table.insert(self.marks, { row = row, from = from, to = to, group = group, target = target })
end

--- Shows dim text that a yank leaves out.
---@param row integer
---@param column integer
---@param text string
function Page:inlay(row, column, text)
  local mark = { row = row, from = column, to = column, group = 'AskbaseDim', inlay = text }
  table.insert(self.marks, mark)
end

--- Numbers rows as the lines of a file.
---@param first_row integer
---@param last_row integer
---@param first_line integer
function Page:number(first_row, last_row, first_line)
  local format = '%' .. #tostring(first_line + last_row - first_row) .. 'd '
  for row = first_row, last_row do
    self:inlay(row, 0, format:format(first_line + row - first_row))
  end
end

--- Ends the paragraph.
function Page:gap()
  if #self.lines > 0 and self.lines[#self.lines] ~= '' then
    table.insert(self.lines, '')
  end
end

--- Puts the marks on a buffer that holds the lines.
---@param buffer integer
function Page:paint(buffer)
  local namespace = vim.api.nvim_create_namespace('askbase.page')
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for _, mark in ipairs(self.marks) do
    local look = mark.inlay
        and { virt_text = { { mark.inlay, mark.group } }, virt_text_pos = 'inline' }
      or { end_col = mark.to, hl_group = mark.group, conceal = not mark.group and '' or nil }
    vim.api.nvim_buf_set_extmark(buffer, namespace, mark.row - 1, mark.from, look)
  end
end

return Page
