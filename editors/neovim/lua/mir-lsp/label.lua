-- The line under a RUN line that shows the buffer's target and its test's verdict.
local optional = require('mir-lsp.client').optional

local M = {}

local namespace = vim.api.nvim_create_namespace('mir-lsp.label')

local VERDICT_HIGHLIGHTS = { passed = 'DiagnosticOk', failed = 'DiagnosticError' }

--- Draws it from the buffer's variables, and redraws the status line, which may show them too.
---@param bufnr integer
function M.draw(bufnr)
  vim.api.nvim_buf_clear_namespace(bufnr, namespace, 0, -1)
  vim.cmd.redrawstatus({ bang = true })
  local target = vim.b[bufnr].mir_lsp_target ---@type mir_lsp.Target?
  local is_off = vim.g.mir_lsp_target_label == false or vim.g.mir_lsp_target_label == 0
  -- An extra line would put the sides of a diff out of step.
  if not target or is_off or vim.bo[bufnr].buftype ~= '' then
    return
  end
  local chunks = { { '  └ ' .. target.label, 'mirTargetLabel' } }
  local verdict = require('mir-lsp').verdict(bufnr)
  if verdict ~= '' then
    local result = vim.b[bufnr].mir_lsp_result or {}
    table.insert(chunks, { '  ' .. verdict, VERDICT_HIGHLIGHTS[result.status] or 'Comment' })
  end
  if optional(target.warning) then
    table.insert(chunks, { '  ' .. target.warning, 'DiagnosticWarn' })
  end
  if vim.api.nvim_buf_line_count(bufnr) == 1 and not optional(target.triple) then
    chunks =
      { { '  └ for a skeleton, type test and then CTRL-X CTRL-O CTRL-Y', 'mirTargetLabel' } }
  end
  local run_line = target.runLines[(optional(target.runLine) or -1) + 1]
  vim.api.nvim_buf_set_extmark(bufnr, namespace, run_line and run_line.line or 0, 0, {
    virt_lines = { chunks },
    strict = false,
  })
end

--- Drops all that a server said about the buffer.
---@param bufnr integer
function M.forget(bufnr)
  for _, name in ipairs({ 'mir_lsp_target', 'mir_lsp_result', 'mir_lsp_watch' }) do
    vim.b[bufnr][name] = nil
  end
  vim.api.nvim_buf_clear_namespace(bufnr, namespace, 0, -1)
end

return M
