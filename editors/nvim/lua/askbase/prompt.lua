--- A floating buffer in which to write a question of several lines.
local api = vim.api

local M = {}

local WIDTH, MIN_HEIGHT, MAX_HEIGHT = 76, 3, 16

--- What was last typed and not sent. The next prompt starts with it.
local draft = ''

--- Keeps a question that could not be asked, so that it need not be typed again.
---@param text string
function M.keep(text)
  draft = text
end

---@param title string
---@param on_submit fun(text: string)
function M.open(title, on_submit)
  local buffer = api.nvim_create_buf(false, true)
  vim.bo[buffer].bufhidden = 'wipe'
  api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(draft, '\n'))
  local width = math.max(1, math.min(WIDTH, vim.o.columns - 4))
  local window = api.nvim_open_win(buffer, true, {
    relative = 'editor',
    row = math.floor(vim.o.lines / 4),
    col = math.floor((vim.o.columns - width) / 2),
    width = width,
    height = MIN_HEIGHT,
    style = 'minimal',
    border = 'rounded',
    title = (' %s '):format(title),
    footer = ' <C-s> or normal-mode <CR> sends · q closes ',
    footer_pos = 'right',
  })
  vim.bo[buffer].filetype = 'askbase-prompt'
  vim.wo[window].wrap, vim.wo[window].linebreak = true, true

  local function fit()
    local height = api.nvim_win_text_height(window, {}).all
    api.nvim_win_set_height(window, math.min(math.max(height, MIN_HEIGHT), MAX_HEIGHT))
  end
  local function close()
    if api.nvim_win_is_valid(window) then
      draft = vim.trim(table.concat(api.nvim_buf_get_lines(buffer, 0, -1, false), '\n'))
      vim.cmd.stopinsert()
      api.nvim_win_close(window, true)
    end
  end
  local function submit()
    close()
    local text = draft
    draft = ''
    if text ~= '' then
      on_submit(text)
    end
  end

  api.nvim_create_autocmd({ 'TextChanged', 'TextChangedI' }, { buffer = buffer, callback = fit })
  api.nvim_create_autocmd('WinLeave', { buffer = buffer, once = true, callback = close })
  vim.keymap.set({ 'n', 'i' }, '<C-s>', submit, { buffer = buffer })
  vim.keymap.set('n', '<CR>', submit, { buffer = buffer })
  vim.keymap.set('n', 'q', close, { buffer = buffer, nowait = true })
  vim.keymap.set('n', '<Esc>', close, { buffer = buffer })
  fit()
  api.nvim_win_set_cursor(window, { api.nvim_buf_line_count(buffer), 0 })
  vim.cmd('startinsert!')
end

return M
