-- Requests to the server, and messages to the user.
local M = {}

local START_TIMEOUT_MS = 30000

---@param message string
---@param level? integer
function M.notify(message, level)
  vim.notify('mir-lsp: ' .. message, level or vim.log.levels.WARN)
end

--- Handles `window/showMessage`. The server's messages start with its name already.
---@param params lsp.ShowMessageParams
function M.on_message(params)
  local levels = vim.log.levels
  vim.notify(params.message, ({ levels.ERROR, levels.WARN })[params.type] or levels.INFO)
end

--- Shows as much as fits on the command line, so that no prompt interrupts the user.
---@param message string
---@param highlight? string
function M.echo(message, highlight)
  local line = vim.fn.strcharpart(message:gsub('%s+', ' '), 0, vim.v.echospace - 1)
  vim.api.nvim_echo({ { line, highlight } }, false, {})
end

---@param bufnr integer
---@return vim.lsp.Client?
function M.get(bufnr)
  return vim.lsp.get_clients({ bufnr = bufnr, name = 'mir-lsp' })[1]
end

--- As `get`, but tells the user when there is none.
---@param bufnr integer
---@return vim.lsp.Client?
function M.expect(bufnr)
  local client = M.get(bufnr)
  if not client then
    M.notify('no server is attached to this buffer; see :checkhealth mir-lsp')
  end
  return client
end

--- The server, started if need be, for work on a buffer that it is not attached to.
---@return vim.lsp.Client?
function M.start()
  local id = vim.lsp.start(vim.lsp.config['mir-lsp'], { attach = false })
  local client = id and vim.lsp.get_client_by_id(id)
  if client then
    vim.wait(START_TIMEOUT_MS, function()
      return client.initialized or client:is_stopped()
    end)
    if client.initialized then
      return client
    end
  end
  M.notify('the server did not start; see :checkhealth mir-lsp')
end

--- Sends a request. Failures are reported to the user, and never reach `on_result`.
---@param client vim.lsp.Client?
---@param method string
---@param params table
---@param on_result? fun(result: any)
function M.send(client, method, params, on_result)
  if not client then
    return
  end
  local codes = vim.lsp.protocol.ErrorCodes
  client:request(method, params, function(err, result)
    if not err then
      return on_result and on_result(M.optional(result))
    elseif err.code ~= codes.ContentModified and err.code ~= codes.RequestCancelled then
      M.notify(err.message)
    end
  end)
end

--- As `send`, to the server of a buffer.
---@param bufnr integer
---@param method string
---@param params table
---@param on_result? fun(result: any)
function M.request(bufnr, method, params, on_result)
  M.send(M.expect(bufnr), method, params, on_result)
end

--- Runs one of the server's commands, all of which take the document's URI first.
---@param bufnr integer
---@param command string
---@param arguments any[] Those after the URI.
---@param on_result? fun(result: any)
function M.execute(bufnr, command, arguments, on_result)
  arguments = vim.list_extend({ vim.uri_from_bufnr(bufnr) }, arguments)
  local params = { command = command, arguments = arguments }
  M.request(bufnr, 'workspace/executeCommand', params, on_result)
end

--- `:MirCancel`
function M.cancel_all()
  for _, client in ipairs(vim.lsp.get_clients({ name = 'mir-lsp' })) do
    for id, request in pairs(client.requests) do
      if
        request.method == 'workspace/executeCommand' or vim.startswith(request.method, 'mir-lsp/')
      then
        client:cancel_request(id)
        M.echo('cancelled')
      end
    end
  end
end

--- The cursor, in the server's encoding.
---@param window? integer The current window by default.
---@return lsp.Position
function M.cursor(window)
  local client = vim.lsp.get_clients({ name = 'mir-lsp' })[1]
  local encoding = client and client.offset_encoding or 'utf-8'
  return vim.lsp.util.make_position_params(window or 0, encoding).position
end

--- The buffer that a notification is about, unless it has been closed since.
---@param uri string
---@return integer?
function M.buffer_of(uri)
  local bufnr = vim.uri_to_bufnr(uri)
  return vim.api.nvim_buf_is_loaded(bufnr) and bufnr or nil
end

--- JSON's null arrives as nil or as vim.NIL, depending on the version of Neovim.
---@generic T
---@param value T|vim.NIL|nil
---@return T?
function M.optional(value)
  if value ~= vim.NIL then
    return value
  end
end

return M
