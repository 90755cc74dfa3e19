---@param module string
---@param name string
---@return lsp.Handler
local function handled_by(module, name)
  return function(_, params, context)
    require('mir-lsp.' .. module)[name](params, context.client_id)
  end
end

-- There are no root markers: each file stands alone, so one server serves them all.
---@type vim.lsp.Config
return {
  cmd = { 'mir-lsp', '--stdio' },
  filetypes = { 'mir' },
  get_language_id = function()
    return 'llvm-mir'
  end,
  capabilities = { experimental = { mirLspTests = true } },
  handlers = {
    ['window/showMessage'] = handled_by('client', 'on_message'),
    ['mir-lsp/targetChanged'] = handled_by('target', 'on_changed'),
    ['mir-lsp/testResult'] = handled_by('tests', 'on_result'),
    ['mir-lsp/watchChanged'] = handled_by('tests', 'on_watch_changed'),
    ['mir-lsp/passDiff'] = handled_by('tests', 'on_pass_diff'),
  },
  commands = {
    ['mir-lsp.encodeImmediate'] = function(command, context)
      require('mir-lsp.actions').encode(context.bufnr, command.arguments[2], '')
    end,
  },
}
