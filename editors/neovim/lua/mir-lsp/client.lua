-- Requests to the server that is attached to a buffer.
local M = {}

---@param message string
---@param level? integer
function M.notify(message, level)
  vim.notify('mir-lsp: ' .. message, level or vim.log.levels.WARN)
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

--- Sends a request. Failures are reported to the user, and never reach `on_result`.
---@param bufnr integer
---@param method string
---@param params table
---@param on_result? fun(result: any)
function M.request(bufnr, method, params, on_result)
  local client = M.expect(bufnr)
  if not client then
    return
  end
  client:request(method, params, function(err, result)
    if not err then
      return on_result and on_result(result ~= vim.NIL and result or nil)
    elseif err.code ~= vim.lsp.protocol.ErrorCodes.ContentModified then
      M.notify(err.message, vim.log.levels.ERROR)
    end
  end, bufnr)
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
