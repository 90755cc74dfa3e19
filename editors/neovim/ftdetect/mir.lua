local function if_log(_, bufnr)
  return require('mir-lsp.detect').is_log(bufnr) and 'mir' or nil
end

vim.filetype.add({
  extension = {
    mir = function(path, bufnr)
      return require('mir-lsp.detect').is_llvm_mir(bufnr) and 'mir' or if_log(path, bufnr)
    end,
  },
  -- Unlike an extension, a pattern that declines leaves the file to Neovim's own rules.
  pattern = { ['.*%.log'] = if_log, ['.*%.txt'] = if_log },
})

vim.api.nvim_create_autocmd('StdinReadPost', {
  group = vim.api.nvim_create_augroup('mir-lsp.detect', {}),
  callback = function(event)
    vim.bo[event.buf].filetype = if_log(nil, event.buf) or vim.bo[event.buf].filetype
  end,
})
