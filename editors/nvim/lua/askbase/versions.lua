--- Asks at a version or about a change, and shows the files of an old version.
local ask = require('askbase.ask')
local message = require('askbase.message')
local server = require('askbase.server')
local subject = require('askbase.subject')

local api = vim.api

local M = {}

--- Reading an old file can take a search through the commits since.
local READ_TIME_LIMIT_MS = 30000

---@param root string
---@param list 'versions'|'changes'
---@param prompt string
---@param on_choice fun(value: string)
local function pick(root, list, prompt, on_choice)
  server.command(root, 'revisions', {}, function(revisions)
    vim.ui.select(revisions[list], {
      prompt = prompt,
      ---@param choice askbase.RevisionChoice
      format_item = function(choice)
        return ('%s  (%s)'):format(choice.label, choice.detail)
      end,
    }, function(choice)
      if choice then
        on_choice(choice.value)
      end
    end)
  end)
end

---@param args string A revision and then a question. What is missing is asked for.
function M.ask_at(args)
  local root, named, question = subject.root(), args:match('^(%S*)%s*(.*)$')
  local function at(revision)
    ask.about({ root = root, title = 'Ask', argument = { revision = revision } }, question)
  end
  if named == '' then
    return pick(root, 'versions', 'Ask at a version', at)
  end
  at(named)
end

---@param args string A commit or a range, and then a question. With neither, it is asked for.
function M.explain_change(args)
  local root, named, question = subject.root(), args:match('^(%S*)%s*(.*)$')
  local function explain(diff)
    local argument = { diff = diff, question = question ~= '' and question or nil }
    ask.send({ root = root, title = 'Ask', argument = argument })
  end
  if named == '' then
    return pick(root, 'changes', 'Explain a change', explain)
  end
  explain(named)
end

--- Fills a buffer that is named by an `askbase-version:` URI, from the first project that has it.
---@param buffer integer
function M.read(buffer)
  local options, uri = vim.bo[buffer], api.nvim_buf_get_name(buffer)
  options.buftype, options.swapfile, options.modeline = 'nowrite', false, false
  options.modifiable, options.undolevels = false, -1

  local failure
  for _, root in ipairs(vim.list_extend(server.roots(), { server.root_of(buffer) })) do
    local result, why = server.wait_for(root, 'read', { uri = uri }, READ_TIME_LIMIT_MS)
    if result then
      options.modifiable, options.readonly = true, false
      local lines = vim.split(result.text:gsub('\r?\n$', ''), '\r?\n')
      api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
      options.modifiable, options.readonly, options.modified = false, true, false
      vim.b[buffer].askbase_root = root
      options.filetype = vim.filetype.match({ filename = vim.fs.basename(uri) }) or ''
      return server.attach(buffer)
    end
    failure = failure or why
  end
  message.warn(failure or 'the server did not answer')
end

return M
