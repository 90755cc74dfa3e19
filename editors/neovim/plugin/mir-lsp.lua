-- A pipeline can start from a .ll file too, so these commands belong to no filetype.
vim.api.nvim_create_user_command('MirPipeline', function(call)
  require('mir-lsp.pipeline').open(vim.api.nvim_get_current_buf(), call.fargs)
end, { nargs = '*', desc = 'List the passes of a log, a .ll file or a .mir file' })

vim.api.nvim_create_user_command('MirCancel', function()
  require('mir-lsp.client').cancel_all()
end, { desc = 'Stop the programs of a test or a pipeline' })
