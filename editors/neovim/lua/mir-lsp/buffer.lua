-- The options and commands of a MIR buffer.
local M = {}

local group = vim.api.nvim_create_augroup('mir-lsp.buffer', {})

---@class mir_lsp.Command
---@field desc string
---@field nargs? string
---@field run fun(bufnr: integer, argument: string)

---@type table<string, mir_lsp.Command>
local commands = {
  MirTarget = {
    desc = 'Show the target and LLVM version, and where they came from',
    run = function(bufnr)
      require('mir-lsp.target').show(bufnr)
    end,
  },
  MirRunLine = {
    desc = 'Choose the RUN line that gives the target',
    nargs = '?',
    run = function(bufnr, argument)
      require('mir-lsp.target').choose_run_line(bufnr, argument)
    end,
  },
  MirCfg = {
    desc = "Show the control-flow graph of the cursor's function",
    run = function()
      require('mir-lsp.cfg').open()
    end,
  },
  MirCfgDot = {
    desc = "Open the control-flow graph of the cursor's function as Graphviz DOT",
    run = function()
      require('mir-lsp.cfg').open_dot()
    end,
  },
  MirImport = {
    desc = "Import targets from this LLVM checkout's build folder",
    run = function(bufnr)
      require('mir-lsp.client').execute(bufnr, 'mir-lsp.import', {})
    end,
  },
}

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

--- Sets up the current buffer.
function M.set_up()
  local bufnr = vim.api.nvim_get_current_buf()
  vim.bo.comments = ':;,:#'
  vim.bo.expandtab = true
  vim.bo.shiftwidth = 2
  vim.bo.softtabstop = -1
  update_commentstring()
  -- CursorMoved stays quiet during macros and :normal, but starting an operator changes the mode.
  vim.api.nvim_create_autocmd({ 'CursorMoved', 'ModeChanged' }, {
    group = group,
    buffer = bufnr,
    callback = update_commentstring,
  })
  vim.api.nvim_create_autocmd('LspDetach', {
    group = group,
    buffer = bufnr,
    callback = function(event)
      local client = vim.lsp.get_client_by_id(event.data.client_id)
      if client and client.name == 'mir-lsp' then
        require('mir-lsp.target').forget(bufnr)
      end
    end,
  })
  for name, command in pairs(commands) do
    vim.api.nvim_buf_create_user_command(bufnr, name, function(call)
      command.run(bufnr, call.args)
    end, { desc = command.desc, nargs = command.nargs, bar = true })
  end
end

--- Undoes `set_up`, when the current buffer's filetype changes.
function M.tear_down()
  vim.cmd('setlocal comments< commentstring< expandtab< shiftwidth< softtabstop<')
  vim.api.nvim_clear_autocmds({ group = group, buffer = 0 })
  require('mir-lsp.target').forget(vim.api.nvim_get_current_buf())
  for name in pairs(commands) do
    pcall(vim.api.nvim_buf_del_user_command, 0, name)
  end
end

return M
