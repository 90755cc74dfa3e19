-- Which passes of a pipeline are listed, and how.
local optional = require('mir-lsp.client').optional

---@class mir_lsp.Step
---@field id integer
---@field pass? string
---@field title string
---@field changed boolean
---@field changedBeyondNumbers boolean
---@field line? integer Where its dump starts in a log, from 0.
---@field owner string The name of its function.

---@class mir_lsp.PassList
---@field steps mir_lsp.Step[] Those of all the functions.
---@field filter string
---@field shows_unchanged boolean
---@field ignores_numbers boolean
local PassList = {}
PassList.__index = PassList

---@return mir_lsp.PassList
function PassList.new()
  return setmetatable(
    { steps = {}, filter = '', shows_unchanged = false, ignores_numbers = false },
    PassList
  )
end

---@param functions { name: string, steps: mir_lsp.Step[] }[]
function PassList:set_functions(functions)
  self.steps = {}
  for _, owner in ipairs(functions) do
    for _, step in ipairs(owner.steps) do
      step.owner, step.pass, step.line = owner.name, optional(step.pass), optional(step.line)
      table.insert(self.steps, step)
    end
  end
end

---@param step mir_lsp.Step
---@return boolean
function PassList:is_change(step)
  return step[self.ignores_numbers and 'changedBeyondNumbers' or 'changed']
end

---@param step mir_lsp.Step
---@return boolean
function PassList:matches(step)
  local text = table.concat({ step.owner, step.pass or '', step.title }, ' '):lower()
  return vim.iter(self.filter:lower():gmatch('%S+')):all(function(word)
    return text:find(word, 1, true) ~= nil
  end)
end

---@param id integer?
---@return mir_lsp.Step?
---@return integer? index
function PassList:find(id)
  for index, step in ipairs(self.steps) do
    if step.id == id then
      return step, index
    end
  end
end

--- The nearest pass in that direction that changed its function and matches the filter.
---@param id integer?
---@param direction 1|-1
---@return mir_lsp.Step?
function PassList:next_change(id, direction)
  local _, start = self:find(id)
  for index = (start or 0) + direction, direction == 1 and #self.steps or 1, direction do
    if self:is_change(self.steps[index]) and self:matches(self.steps[index]) then
      return self.steps[index]
    end
  end
end

--- Appends a line for each function and pass.
---@param lines string[]
---@return table<integer, mir_lsp.Step> steps The pass on each line.
function PassList:write(lines)
  local steps, owner = {}, nil
  for _, step in ipairs(self.steps) do
    if (self.shows_unchanged or self:is_change(step)) and self:matches(step) then
      if step.owner ~= owner then
        owner = step.owner
        vim.list_extend(lines, { '', owner })
      end
      table.insert(
        lines,
        (self:is_change(step) and '  ● ' or '    ') .. (step.pass or step.title)
      )
      steps[#lines] = step
    end
  end
  return steps
end

return PassList
