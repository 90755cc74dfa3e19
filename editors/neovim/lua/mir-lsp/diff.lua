-- Two windows in diff mode, with a function before and after some passes.
local api = vim.api
local scratch = require('mir-lsp.scratch')

---@alias mir_lsp.Side 'before'|'after'

---@class mir_lsp.Diff
---@field buffers table<mir_lsp.Side, integer>
---@field windows table<mir_lsp.Side, integer>
local Diff = {}
Diff.__index = Diff

---@param place vim.api.keyset.win_config Where the first window goes.
---@param client_id integer The server that gives hovers in it.
---@return mir_lsp.Diff
function Diff.open(place, client_id)
  local self = setmetatable({ buffers = {}, windows = {} }, Diff)
  self.buffers.before, self.windows.before = scratch.open('mir', place)
  self.buffers.after, self.windows.after =
    scratch.open('mir', { split = 'right', win = self.windows.before })
  for side, bufnr in pairs(self.buffers) do
    vim.diagnostic.enable(false, { bufnr = bufnr })
    vim.lsp.buf_attach_client(bufnr, client_id)
    api.nvim_win_call(self.windows[side], vim.cmd.diffthis)
    vim.keymap.set('n', 'q', function()
      self:close()
    end, { buffer = bufnr, desc = 'Close the diff' })
  end
  return self
end

---@return boolean
function Diff:is_open()
  return vim.iter(self.windows):all(function(side, window)
    return api.nvim_win_is_valid(window) and api.nvim_win_get_buf(window) == self.buffers[side]
  end)
end

function Diff:close()
  for _, bufnr in pairs(self.buffers) do
    if api.nvim_buf_is_valid(bufnr) then
      api.nvim_buf_delete(bufnr, { force = true })
    end
  end
end

---@param texts { title: string, before: string, after: string }
function Diff:show(texts)
  local is_same = texts.before == texts.after
  for side, bufnr in pairs(self.buffers) do
    scratch.set_lines(bufnr, vim.split(texts[side]:gsub('\n$', ''), '\r?\n'))
    -- Neovim asks for new hints by itself only in the current buffer.
    if vim.lsp.inlay_hint.is_enabled({ bufnr = bufnr }) then
      vim.lsp.inlay_hint.enable(true, { bufnr = bufnr })
    end
    scratch.set_title(
      self.windows[side],
      ('%s %s%s'):format(side, texts.title, is_same and ' (no change)' or '')
    )
    -- With no difference, all of it would be folded away.
    vim.wo[self.windows[side]][0].foldenable = not is_same
  end
  api.nvim_win_call(self.windows.after, vim.cmd.diffupdate)
end

--- Scrolls both sides to the top, where folds bring the first difference into sight.
function Diff:rewind()
  api.nvim_win_set_cursor(self.windows.before, { 1, 0 })
  api.nvim_win_call(self.windows.after, function()
    vim.cmd('silent! normal! gg')
    vim.cmd.syncbind()
  end)
end

return Diff
