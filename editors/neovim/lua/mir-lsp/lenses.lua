-- Code lenses, which Neovim shows only when asked, and 0.11 does not keep up to date.
local client = require('mir-lsp.client')

local M = {}

--- Shows the buffer's code lenses, or asks for them again.
---@param bufnr integer
function M.show(bufnr)
  local is_off = vim.g.mir_lsp_code_lenses == false or vim.g.mir_lsp_code_lenses == 0
  if is_off or not client.get(bufnr) or vim.bo[bufnr].buftype ~= '' then
    return
  elseif vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = bufnr })
  else
    vim.lsp.codelens.refresh({ bufnr = bufnr })
  end
end

---@param bufnr integer
---@param group integer The autocommand group to use.
function M.keep_current(bufnr, group)
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = bufnr, callback = callback })
  end
  local function show()
    M.show(bufnr)
  end
  on('LspAttach', show)
  if vim.lsp.codelens.enable then
    return
  end
  on({ 'TextChanged', 'InsertLeave' }, show)
  -- A refresh is ignored while another is under way, so an answer about older text asks again.
  local asked_at
  on('LspRequest', function(event)
    local request, now = event.data.request, vim.b[bufnr].changedtick
    if request.method ~= 'textDocument/codeLens' then
      return
    elseif request.type == 'pending' then
      asked_at = now
    elseif asked_at ~= now then
      vim.schedule(show)
    end
  end)
end

return M
