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

return M
