-- Indentation while typing. Lines that are already written stay where they are.
local M = {}

local LEVEL = 2

---@param lnum integer
---@return integer
local function label_column(lnum)
  for above = lnum - 1, 1, -1 do
    local line = vim.fn.getline(above)
    if line:find('^%s*bb%.') then
      return vim.fn.indent(above)
    elseif line:find('^%s*body%s*:') then
      return vim.fn.indent(above) + LEVEL
    elseif line:find('^%-%-%-') then
      break
    end
  end
  return -1
end

--- For 'indentexpr'.
---@return integer
function M.column()
  local line = vim.fn.getline(vim.v.lnum)
  if line:find('^%s*%-%-%-') or line:find('^%s*%.%.%.%s*$') then
    return 0
  elseif line:find('^%s*bb%.') then
    return label_column(vim.v.lnum)
  end
  local above = vim.fn.prevnonblank(vim.v.lnum - 1)
  local opener = vim.fn.getline(above)
  local opens = opener:find('^%s*bb%.[^;]*:')
    or opener:find('^[^#;]*[|{]%s*$')
    or opener:find('^%w+:%s*$')
  return opens and line:find('^%s*$') and vim.fn.indent(above) + LEVEL or -1
end

return M
