--- A floating buffer in which to write a question of several lines.
local completion = require('askbase.completion')
local server = require('askbase.server')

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

--- Shows in the title which file and definition go with the question. <C-t> takes them off it.
---@param window integer
---@param subject askbase.Subject
local function add_chip(window, subject)
  local active, label = subject.argument.active, nil
  local function draw()
    if label and api.nvim_win_is_valid(window) then
      local chip = subject.argument.active and { (' %s '):format(label), 'AskbaseChip' }
      local title = { { (' %s '):format(subject.title), 'FloatTitle' }, chip }
      table.insert(title, { chip and ' <C-t> removes ' or '· <C-t> adds the file ', 'AskbaseDim' })
      api.nvim_win_set_config(window, { title = title })
    end
  end

  server.command(subject.root, 'context', active or {}, function(context)
    label = context and context.label
    draw()
  end, function() end)
  vim.keymap.set({ 'n', 'i' }, '<C-t>', function()
    subject.argument.active = not subject.argument.active and active or nil
    draw()
  end, { buffer = true })
end

---@param subject askbase.Subject
---@param on_submit fun(text: string)
function M.open(subject, on_submit)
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
    title = (' %s '):format(subject.title),
    footer = ' <C-s> or normal-mode <CR> sends · <Tab> completes · q closes ',
    footer_pos = 'right',
  })
  vim.bo[buffer].filetype = 'askbase-prompt'
  vim.wo[window].wrap, vim.wo[window].linebreak = true, true
  completion.attach(buffer, subject.root)
  local version = subject.argument.revision or subject.version
  if version then
    local title = {
      { (' %s at '):format(subject.title), 'FloatTitle' },
      { (' %s '):format(version), 'AskbaseChip' },
    }
    api.nvim_win_set_config(window, { title = title })
  elseif subject.argument.active then
    add_chip(window, subject)
  end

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
