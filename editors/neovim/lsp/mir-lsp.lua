-- There are no root markers: each file stands alone, so one server serves them all.
---@type vim.lsp.Config
return {
  cmd = { 'mir-lsp', '--stdio' },
  filetypes = { 'mir' },
  get_language_id = function()
    return 'llvm-mir'
  end,
  handlers = {
    ['mir-lsp/targetChanged'] = function(_, target)
      require('mir-lsp.target').on_changed(target)
    end,
  },
}
