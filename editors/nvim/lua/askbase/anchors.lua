--- Conceals the targets and anchors of the citations in a Markdown file, so that its text can be read.
local api = vim.api

local M = {}

local namespace = api.nvim_create_namespace('askbase.anchors')

--- A link's label, and then its target with a title that ends in an anchor.
local LINK = '()%b[]()%([^%s()]+ "[^"]-askbase:%d[%w.]*"%)()'

---@param buffer integer
---@return boolean has_anchors
local function conceal(buffer)
  api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  local has_anchors = false
  for row, line in ipairs(api.nvim_buf_get_lines(buffer, 0, -1, false)) do
    local function mark(from, to, look)
      look.end_col = to - 1
      api.nvim_buf_set_extmark(buffer, namespace, row - 1, from - 1, look)
    end
    for start, target, after in (line:find('askbase:', 1, true) and line or ''):gmatch(LINK) do
      mark(start, start + 1, { conceal = '' })
      mark(start + 1, target - 1, { hl_group = 'Underlined' })
      mark(target - 1, after, { conceal = '' })
      has_anchors = true
    end
  end
  return has_anchors
end

--- The cursor's line shows its links in full, unless the user's 'concealcursor' says otherwise.
---@param buffer integer
function M.attach(buffer)
  if not conceal(buffer) or vim.b[buffer].askbase_concealed then
    return
  end
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    vim.b[buffer].askbase_concealed = true
    vim.wo[window][0].conceallevel = math.max(2, vim.wo[window].conceallevel)
    api.nvim_create_autocmd({ 'TextChanged', 'InsertLeave' }, {
      group = api.nvim_create_augroup('askbase.anchors.' .. buffer, {}),
      buffer = buffer,
      callback = function()
        conceal(buffer)
      end,
    })
  end
end

return M
