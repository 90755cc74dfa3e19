-- Read-only buffers that go when their window closes.
local api = vim.api

local M = {}

---@param filetype string
---@param window_config vim.api.keyset.win_config
---@return integer bufnr
---@return integer window
function M.open(filetype, window_config)
  local bufnr = api.nvim_create_buf(false, true)
  api.nvim_buf_set_name(bufnr, ('mir-lsp://%d/%s'):format(bufnr, filetype))
  local window = api.nvim_open_win(bufnr, false, window_config)
  vim.wo[window][0].wrap = false
  vim.bo[bufnr].bufhidden = 'wipe'
  vim.bo[bufnr].undolevels = -1
  vim.bo[bufnr].modifiable = false
  vim.bo[bufnr].filetype = filetype
  return bufnr, window
end

---@param bufnr integer
---@param lines string[]
function M.set_lines(bufnr, lines)
  -- A quoted name can hold a line break, which a buffer line cannot.
  local safe = vim.tbl_map(function(line)
    return (line:gsub('\n', '?'))
  end, lines)
  vim.bo[bufnr].modifiable = true
  api.nvim_buf_set_lines(bufnr, 0, -1, false, safe)
  vim.bo[bufnr].modifiable = false
end

--- Sets a window's status line to plain text, in which `%{…}` is not run.
---@param window integer
---@param title string
function M.set_title(window, title)
  vim.wo[window][0].statusline = ' %<' .. title:gsub('%c', '?'):gsub('%%', '%%%%')
end

return M
