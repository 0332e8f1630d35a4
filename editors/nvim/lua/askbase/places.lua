--- Shows a place in a window for code, with its lines highlighted.
local server = require('askbase.server')

local api = vim.api

local M = {}

local namespace = api.nvim_create_namespace('askbase.cited')
local highlighted = -1

--- The current window or, from the answer window, the one last used for code.
---@return integer?
function M.code_window()
  local windows = { api.nvim_get_current_win(), vim.fn.win_getid(vim.fn.winnr('#')) }
  for _, window in ipairs(vim.list_extend(windows, api.nvim_tabpage_list_wins(0))) do
    local is_split = window ~= 0 and api.nvim_win_get_config(window).relative == ''
    local buffer = api.nvim_win_get_buf(window)
    local is_code = vim.bo[buffer].buftype == '' or server.is_version(buffer)
    if is_split and is_code and not vim.wo[window].winfixbuf then
      return window
    end
  end
end

--- Highlights lines until the cursor leaves them, or other lines are highlighted.
---@param buffer integer
---@param first integer
---@param last integer
local function highlight(buffer, first, last)
  if api.nvim_buf_is_valid(highlighted) then
    api.nvim_buf_clear_namespace(highlighted, namespace, 0, -1)
  end
  highlighted = buffer
  local look = { end_row = last - 1, line_hl_group = 'AskbaseCited', strict = false }
  api.nvim_buf_set_extmark(buffer, namespace, first - 1, 0, look)
  api.nvim_create_autocmd({ 'CursorMoved', 'InsertEnter' }, {
    group = api.nvim_create_augroup('askbase.cited', {}),
    buffer = buffer,
    callback = function(event)
      local row = api.nvim_win_get_cursor(0)[1]
      if event.event == 'InsertEnter' or row < first or row > last then
        api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
        return true
      end
    end,
  })
end

--- A file's buffer. A new one gets a short name, as it would from `:edit`.
---@param uri string
---@return integer
function M.buffer(uri)
  local is_file = vim.startswith(uri, 'file:')
  return vim.fn.bufadd(is_file and vim.fn.fnamemodify(vim.uri_to_fname(uri), ':.') or uri)
end

--- Opens a file in a window for code, which it returns.
---@param uri string
---@return integer window
function M.open(uri)
  local buffer = M.buffer(uri)
  local window = M.code_window()
    or api.nvim_open_win(api.nvim_create_buf(true, false), false, { win = -1, split = 'left' })
  vim.bo[buffer].buflisted = true
  api.nvim_win_call(window, function()
    vim.cmd("normal! m'")
    vim.cmd.buffer({ buffer, mods = { hide = true } })
  end)
  return window
end

---@param place { uri: string, start_line: integer, end_line: integer }
---@return integer window
function M.show(place)
  local window = M.open(place.uri)
  local buffer = api.nvim_win_get_buf(window)
  local first = math.min(place.start_line, api.nvim_buf_line_count(buffer))
  local last = math.max(first, place.end_line)
  api.nvim_win_set_cursor(window, { first, 0 })

  -- All the lines are centred, and not just the first.
  local margin = math.max(0, math.floor((vim.fn.winheight(window) - (last - first + 1)) / 2))
  api.nvim_win_call(window, function()
    vim.cmd('normal! ^zv')
    vim.fn.winrestview({ topline = math.max(1, first - margin), skipcol = 0 })
  end)
  highlight(buffer, first, last)
  return window
end

return M
