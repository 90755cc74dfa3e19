-- LLVM's own ftplugin sets b:did_ftplugin too, and this one is wanted beside it.
if vim.b.did_mir_lsp_ftplugin then
  return
end
vim.b.did_mir_lsp_ftplugin = true

require('mir-lsp.buffer').set_up()

local undo = "call v:lua.require'mir-lsp.buffer'.tear_down() | unlet! b:did_mir_lsp_ftplugin"
vim.b.undo_ftplugin = vim.b.undo_ftplugin and (undo .. ' | ' .. vim.b.undo_ftplugin) or undo
