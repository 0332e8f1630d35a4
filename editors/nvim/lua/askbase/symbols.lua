--- Asks a file's own language server where a symbol is defined and used.
local M = {}

--- A question waits no longer than this. A server that is still indexing may take minutes.
local DEADLINE_MS = 800

local METHODS = { definitions = 'textDocument/definition', references = 'textDocument/references' }

---@class askbase.Symbol
---@field buffer integer
---@field row integer From 0.
---@field column integer In bytes, from 0.

--- Calls `on_done` once, with what arrived in time.
---@param symbol askbase.Symbol
---@param on_done fun(found: { definitions: table[], references: table[] })
function M.look_up(symbol, on_done)
  local found = { definitions = {}, references = {} }
  local unanswered, done = {}, false
  local function finish()
    if not done then
      done = true
      for request in pairs(unanswered) do
        request.client:cancel_request(request.id)
      end
      on_done(found)
    end
  end

  local line = vim.api.nvim_buf_get_lines(symbol.buffer, symbol.row, symbol.row + 1, false)[1] or ''
  for field, method in pairs(METHODS) do
    for _, client in ipairs(vim.lsp.get_clients({ bufnr = symbol.buffer, method = method })) do
      if client.name ~= 'askbase' then
        local character = vim.str_utfindex(line, client.offset_encoding, symbol.column, false)
        local params = {
          textDocument = { uri = vim.uri_from_bufnr(symbol.buffer) },
          position = { line = symbol.row, character = character },
          context = field == 'references' and { includeDeclaration = false } or nil,
        }
        local request = { client = client }
        -- An in-process server replies before `request` returns, hence the wrap.
        local on_reply = vim.schedule_wrap(function(_, result)
          unanswered[request] = nil
          if type(result) == 'table' then
            vim.list_extend(found[field], vim.islist(result) and result or { result })
          end
          if not next(unanswered) then
            finish()
          end
        end)
        request.id = select(2, client:request(method, params, on_reply, symbol.buffer))
        unanswered[request] = request.id
      end
    end
  end
  if next(unanswered) then
    vim.defer_fn(finish, DEADLINE_MS)
  else
    finish()
  end
end

return M
