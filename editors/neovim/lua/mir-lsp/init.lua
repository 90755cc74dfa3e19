-- The plugin's public interface. See `:help mir-lsp`.
local M = {}

--- The buffer's target for a status line, such as "amdgcn gfx900 · LLVM 22"; empty if unknown.
---@param bufnr? integer The current buffer by default.
---@return string
function M.status(bufnr)
  ---@type mir_lsp.Target?
  local target = vim.b[bufnr or 0].mir_lsp_target
  return target and target.label or ''
end

--- The last verdict of the buffer's test, such as "test passed" or "watching · function failed".
---@param bufnr? integer The current buffer by default.
---@return string
function M.verdict(bufnr)
  local variables = vim.b[bufnr or 0]
  local result = variables.mir_lsp_result ---@type mir_lsp.TestResult?
  local parts = { variables.mir_lsp_watch and 'watching' or nil }
  if result then
    local subject = type(result['function']) == 'string' and 'function ' or 'test '
    table.insert(parts, subject .. result.status)
  end
  return table.concat(parts, ' · ')
end

return M
