--- Shows a proposal in diff mode, and accepts or rejects it.
local message = require('askbase.message')
local places = require('askbase.places')
local server = require('askbase.server')
local thread = require('askbase.thread')

local api = vim.api

local M = {}

--- The proposal on review, and the two scratch buffers that show it.
---@type { root: string, review: askbase.Review, buffers: integer[] }?
local current

local function close()
  local buffers = current and current.buffers or {}
  current = nil
  if #buffers == 0 then
    return
  end
  local had_focus = vim.list_contains(buffers, api.nvim_get_current_buf())
  local came_from = vim.fn.tabpagenr('#') > 0 and api.nvim_list_tabpages()[vim.fn.tabpagenr('#')]
  for _, buffer in ipairs(vim.tbl_filter(api.nvim_buf_is_valid, buffers)) do
    api.nvim_buf_delete(buffer, { force = true })
  end
  if had_focus and came_from and api.nvim_tabpage_is_valid(came_from) then
    api.nvim_set_current_tabpage(came_from)
  end
end

---@param side string
---@param path string
---@param text string
---@return integer
local function scratch(side, path, text)
  local buffer = api.nvim_create_buf(false, true)
  api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(text:gsub('\r?\n$', ''), '\r?\n'))
  api.nvim_buf_set_name(buffer, ('askbase://%s/%s'):format(side, path))
  vim.bo[buffer].modifiable, vim.bo[buffer].bufhidden = false, 'wipe'
  vim.bo[buffer].filetype = vim.filetype.match({ filename = path }) or ''
  for key, action in pairs({ a = M.accept, x = M.reject, q = close }) do
    vim.keymap.set('n', key, action, { buffer = buffer, nowait = true })
  end
  return buffer
end

---@param root string
---@param review askbase.Review
function M.show(root, review)
  close()
  local before = scratch('now', review.path, review.before or '')
  local after = scratch('proposed', review.path, review.after)
  current = { root = root, review = review, buffers = { before, after } }
  vim.cmd.sbuffer({ before, mods = { tab = vim.fn.tabpagenr() } })
  vim.wo[0][0].winbar = review.before and ' now' or ' (a new file)'
  vim.wo[0][0].conceallevel = 0
  vim.cmd.diffthis()
  api.nvim_open_win(after, true, { split = 'right' })
  vim.wo[0][0].winbar = ' proposed%=%#AskbaseDim#a accept · x reject · q close '
  vim.wo[0][0].conceallevel = 0
  vim.cmd.diffthis()
  -- Prose is unreadable unwrapped, and a new file has no other side to stay level with.
  vim.wo[0][0].wrap = not review.before
  if review.conflict then
    message.warn(review.conflict)
  end
end

--- Reviews a proposal of the thread on show: the named one, or one that is pending.
---@param id? string
function M.open(id)
  local root, pending = thread.root, thread.pending_proposals()
  local function open(proposal)
    if proposal then
      server.command(
        root,
        'review',
        { thread = thread.id, proposal = proposal.id },
        function(review)
          M.show(root, review)
        end
      )
    end
  end
  if id then
    open({ id = id })
  elseif #pending == 0 then
    message.info('no proposal awaits a review')
  elseif #pending == 1 then
    open(pending[1])
  else
    vim.ui.select(pending, {
      prompt = 'Review a proposal',
      format_item = function(proposal)
        return proposal.path
      end,
    }, open)
  end
end

--- Proposes an answer, or its whole thread, as a note.
---@param answer askbase.Answer?
---@param path string Empty for a name made from the question.
---@param whole_thread? boolean
function M.save_note(answer, path, whole_thread)
  if not answer then
    return message.info('no answer to save; ask with :Ask')
  end
  local root = thread.root
  local argument =
    { thread = answer.thread, answer = answer.index, path = path ~= '' and path or nil }
  argument.whole_thread = whole_thread
  server.command(root, 'saveNote', argument, function(review)
    M.show(root, review)
  end)
end

---@param action fun(root: string, review: askbase.Review)
local function with_current(action)
  if current and api.nvim_buf_is_valid(current.buffers[2]) then
    action(current.root, current.review)
  else
    message.info('no proposal is on review; open one with :Askbase review')
  end
end

--- Writes a buffer, and says how that went.
---@param buffer integer
---@param path string
function M.save(buffer, path)
  api.nvim_buf_call(buffer, function()
    -- One `u` should take back the change together with any formatting on save.
    vim.cmd('silent! undojoin')
    local _, failure = pcall(api.nvim_command, 'silent update ++p')
    if vim.bo.modified then
      local cause = failure and (failure:match('E%d+: (.*)') or failure) or 'the write was declined'
      message.warn(('changed %s, but it was not saved: %s'):format(path, cause))
    else
      message.info(('wrote %s; u undoes it'):format(path))
    end
  end)
end

--- Applies a proposal and saves its file, unless that would save the user's own edits too.
---@param root string
---@param review askbase.Review
function M.apply(root, review)
  local buffer = places.buffer(review.uri)
  local was_modified = vim.bo[buffer].modified
  local id = { thread = review.thread, proposal = review.proposal }
  server.command(root, 'apply', id, function()
    close()
    api.nvim_set_current_win(places.open(review.uri))
    server.attach(buffer)
    vim.cmd('silent! normal! g`.')

    if was_modified then
      return message.info(('changed %s; u undoes it'):format(review.path))
    end
    -- The server must see that the edit has landed before saving formats it into something else.
    server.command(root, 'review', id, function(now)
      if now.status ~= 'accepted' then
        return message.warn(('Neovim did not apply the change to %s'):format(review.path))
      end
      M.save(buffer, review.path)
    end)
  end)
end

function M.accept()
  with_current(M.apply)
end

--- Rejects the proposal. A comment has the agent try again.
function M.reject()
  with_current(function(root, review)
    vim.ui.input({ prompt = 'What should change? (empty to just reject) ' }, function(comment)
      if comment then
        close()
        server.command(root, 'reject', {
          thread = review.thread,
          proposal = review.proposal,
          comment = comment ~= '' and comment or nil,
        })
      end
    end)
  end)
end

return M
