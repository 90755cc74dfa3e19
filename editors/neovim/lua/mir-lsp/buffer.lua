-- The options and commands of a MIR buffer.
local commands = require('mir-lsp.commands')

local M = {}

local group = vim.api.nvim_create_augroup('mir-lsp.buffer', {})

--- Whether the cursor is in a function body or the IR module, rather than in the YAML around them.
---@return boolean
local function cursor_is_in_code()
  local boundary = vim.fn.search([[^\%(---\|\.\.\.\|#\|\a\w*\s*:\|\s*body\s*:\)]], 'bcnW')
  if boundary == 0 or boundary == vim.fn.line('.') then
    return false
  end
  local line = vim.fn.getline(boundary)
  return (line:find('^%-%-%-%s+|') or line:find('^%s*body%s*:%s*|')) ~= nil
end

local function update_commentstring()
  local wanted = cursor_is_in_code() and '; %s' or '# %s'
  if vim.bo.commentstring ~= wanted then
    vim.bo.commentstring = wanted
  end
end

--- Before 0.12, omni completion expands a snippet only if asked to.
---@param bufnr integer
local function expand_snippets(bufnr)
  local client = require('mir-lsp.client').get(bufnr)
  if client and vim.fn.has('nvim-0.12') == 0 then
    vim.lsp.completion.enable(true, client.id, bufnr)
  end
end

--- Sets up the current buffer.
function M.set_up()
  local bufnr = vim.api.nvim_get_current_buf()
  -- The server tells buffers apart by their names.
  if vim.api.nvim_buf_get_name(bufnr) == '' and vim.bo.buftype == '' then
    vim.api.nvim_buf_set_name(bufnr, ('untitled://%d/untitled'):format(bufnr))
  end
  vim.bo.comments = ':;,:#'
  vim.bo.expandtab = true
  vim.bo.shiftwidth = 2
  vim.bo.softtabstop = -1
  vim.bo.indentexpr = "v:lua.require'mir-lsp.indent'.column()"
  vim.bo.indentkeys = 'o,O,!^F,0=bb.,0=---,0=...'
  update_commentstring()
  -- CursorMoved stays quiet during macros and :normal, but starting an operator changes the mode.
  vim.api.nvim_create_autocmd({ 'CursorMoved', 'ModeChanged' }, {
    group = group,
    buffer = bufnr,
    callback = update_commentstring,
  })
  -- The advice for an empty buffer must go even if the target stays the same.
  vim.api.nvim_create_autocmd({ 'TextChanged', 'InsertLeave' }, {
    group = group,
    buffer = bufnr,
    callback = function()
      local target = vim.b[bufnr].mir_lsp_target ---@type mir_lsp.Target?
      if target and #target.runLines == 0 then
        require('mir-lsp.label').draw(bufnr)
      end
    end,
  })
  require('mir-lsp.lenses').keep_current(bufnr, group)
  vim.api.nvim_create_autocmd('LspAttach', {
    group = group,
    buffer = bufnr,
    -- The first call's options hold, so the user's own call must come before ours.
    callback = vim.schedule_wrap(function()
      expand_snippets(bufnr)
    end),
  })
  vim.api.nvim_create_autocmd('LspDetach', {
    group = group,
    buffer = bufnr,
    callback = function(event)
      local client = vim.lsp.get_client_by_id(event.data.client_id)
      if client and client.name == 'mir-lsp' then
        require('mir-lsp.label').forget(bufnr)
      end
    end,
  })
  for name, command in pairs(commands) do
    vim.api.nvim_buf_create_user_command(bufnr, name, function(call)
      command.run(bufnr, call)
    end, vim.tbl_extend('keep', command.options, { bar = true }))
  end
end

--- Undoes `set_up`, when the current buffer's filetype changes.
function M.tear_down()
  vim.cmd('setlocal comments< commentstring< expandtab< shiftwidth< softtabstop<')
  vim.cmd('setlocal indentexpr< indentkeys<')
  vim.api.nvim_clear_autocmds({ group = group, buffer = 0 })
  require('mir-lsp.label').forget(vim.api.nvim_get_current_buf())
  for name in pairs(commands) do
    pcall(vim.api.nvim_buf_del_user_command, 0, name)
  end
end

return M
