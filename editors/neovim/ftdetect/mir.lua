vim.filetype.add({
  extension = {
    mir = function(_, bufnr)
      return require('mir-lsp.detect').is_llvm_mir(bufnr) and 'mir' or nil
    end,
  },
})
