-- Tells LLVM's MIR from rustc's and the MIR JIT's, which share the extension, and llc's logs from others.
local M = {}

local LINES_PER_READ = 200
local LOG_LINES_SEARCHED = 20000
local SIGNS_OF_LLC = {
  '# Machine code for function ',
  '*** Bad machine code: ',
  ' (pre-isel-intrinsic-lowering) ***',
  ' (codegenprepare) ***',
}

--- Whether the first line that is not a comment opens YAML. A new, empty file counts as LLVM's.
---@param bufnr? integer Absent when only a file name is being matched.
---@return boolean
function M.is_llvm_mir(bufnr)
  if not bufnr or not vim.api.nvim_buf_is_valid(bufnr) then
    return true
  end
  for first = 0, vim.api.nvim_buf_line_count(bufnr) - 1, LINES_PER_READ do
    for _, line in ipairs(vim.api.nvim_buf_get_lines(bufnr, first, first + LINES_PER_READ, false)) do
      if line:find('^%W*RUN:') and not line:find('^%s*//') then
        return true
      elseif line:find('^%s*[^%s#;]') then
        return (line:find('^%-%-%-') or line:find('^%s*name%s*:') or line:find('^%%YAML')) ~= nil
      end
    end
  end
  return true
end

---@param bufnr? integer Absent when only a file name is being matched.
---@return boolean
function M.is_log(bufnr)
  if not bufnr or not vim.api.nvim_buf_is_valid(bufnr) then
    return false
  end
  local start = table.concat(vim.api.nvim_buf_get_lines(bufnr, 0, LOG_LINES_SEARCHED, false), '\n')
  return vim.iter(SIGNS_OF_LLC):any(function(sign)
    return start:find(sign, 1, true) ~= nil
  end)
end

return M
