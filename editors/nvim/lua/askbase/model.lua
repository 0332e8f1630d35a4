--- Lets the user choose a model.
local config = require('askbase.config')
local message = require('askbase.message')
local server = require('askbase.server')

local M = {}

local NO_MODEL = { title = 'No model: local answers, and nothing leaves this machine' }

---@param root string
---@param choice askbase.Choice
local function use(root, choice)
  config.choose(choice)
  server.send_settings()
  server.command(root, 'status', { probe = true }, function(status)
    if status.error then
      message.warn(status.error)
    elseif status.model ~= choice.model then
      message.warn(('%s is set elsewhere; `askbase doctor` says where'):format(status.model))
    else
      message.info(status.model and status.model .. ' is ready' or 'answers are now local')
    end
  end)
end

---@param prompt string
---@param default string
---@param on_text fun(text: string)
local function input(prompt, default, on_text)
  vim.ui.input({ prompt = prompt, default = default }, function(text)
    if text and vim.trim(text) ~= '' then
      on_text(vim.trim(text))
    end
  end)
end

---@param root string
---@param provider askbase.Provider
local function ask_details(root, provider)
  input('Model id: ', provider.example, function(id)
    local choice = { model = provider.name .. ':' .. id }
    if provider.base_url then
      return input('Address: ', provider.base_url, function(base_url)
        use(root, vim.tbl_extend('error', choice, { base_url = base_url }))
      end)
    end
    if provider.needs_key then
      choice.api_key = vim.trim(vim.fn.inputsecret('API key (kept for this session only): '))
    end
    if choice.api_key ~= '' then
      use(root, choice)
    end
  end)
end

---@param root string
---@param name string `provider:id`, or empty to be asked.
function M.choose(root, name)
  if name ~= '' then
    return use(root, { model = name })
  end
  server.command(root, 'providers', {}, function(result)
    vim.ui.select(vim.list_extend(result.providers, { NO_MODEL }), {
      prompt = 'Choose a model',
      format_item = function(provider)
        return provider.title
      end,
    }, function(provider)
      if provider and provider.name then
        ask_details(root, provider)
      elseif provider then
        use(root, {})
      end
    end)
  end)
end

return M
