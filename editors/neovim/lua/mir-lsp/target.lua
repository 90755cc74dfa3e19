-- Shows a buffer's target and LLVM version, and switches between its RUN lines.
local client = require('mir-lsp.client')

local M = {}

---@class mir_lsp.RunLine
---@field line integer From 0.
---@field command string

---@class mir_lsp.Target
---@field label string
---@field triple? string
---@field cpu? string
---@field features? string
---@field llvm integer
---@field targetSource string
---@field llvmSource string
---@field warning? string
---@field runLines mir_lsp.RunLine[]
---@field runLine? integer An index into `runLines`, from 0.

--- The RUN line that the user chose in each buffer, and the server that knows of it.
---@type table<integer, { index: integer, client_id: integer }?>
local chosen = {}

---@param bufnr integer
---@param index integer? From 0; none for the default.
local function choose(bufnr, index)
  local server = client.expect(bufnr)
  if server then
    chosen[bufnr] = index and { index = index, client_id = server.id }
    client.execute(bufnr, 'mir-lsp.selectRunLine', { index or vim.NIL })
  end
end

--- Handles the server's `mir-lsp/targetChanged`.
---@param target mir_lsp.Target|{ uri: string }
---@param client_id integer
function M.on_changed(target, client_id)
  local bufnr = client.buffer_of(target.uri)
  if not bufnr then
    return
  end
  local choice = chosen[bufnr]
  local is_first = vim.b[bufnr].mir_lsp_target == nil
  if choice and (is_first or choice.client_id ~= client_id) then
    choose(bufnr, target.runLines[choice.index + 1] and choice.index)
  elseif choice then
    choice.index = client.optional(target.runLine) or 0
  end
  vim.b[bufnr].mir_lsp_target = target
  require('mir-lsp.label').draw(bufnr)
  vim.api.nvim_exec_autocmds('User', {
    pattern = 'MirTargetChanged',
    modeline = false,
    data = { buf = bufnr },
  })
end

---@param bufnr integer
---@param on_target fun(target: mir_lsp.Target)
local function with_target(bufnr, on_target)
  local params = { textDocument = { uri = vim.uri_from_bufnr(bufnr) } }
  client.request(bufnr, 'mir-lsp/target', params, function(target)
    if target then
      on_target(target)
    else
      client.notify('this buffer is not LLVM MIR')
    end
  end)
end

--- `:MirTarget`
---@param bufnr integer
function M.show(bufnr)
  with_target(bufnr, function(target)
    local lines = { 'Triple    ' .. (client.optional(target.triple) or 'unknown') }
    if client.optional(target.cpu) then
      table.insert(lines, 'CPU       ' .. target.cpu)
    end
    if client.optional(target.features) then
      table.insert(lines, 'Features  ' .. target.features)
    end
    vim.list_extend(
      lines,
      { 'LLVM      ' .. target.llvm, '', target.targetSource, target.llvmSource }
    )
    lines[#lines + 1] = client.optional(target.warning)
    vim.lsp.util.open_floating_preview(lines, '', { focus_id = 'mir-lsp.target' })
  end)
end

--- `:MirRunLine`
---@param bufnr integer
---@param argument string A number from 1, "auto", or empty to ask.
function M.choose_run_line(bufnr, argument)
  if argument == 'auto' then
    return choose(bufnr, nil)
  end
  with_target(bufnr, function(target)
    local run_lines = target.runLines
    if #run_lines == 0 then
      client.notify('no RUN line hands this file to llc')
    elseif argument == '' then
      local current = run_lines[(client.optional(target.runLine) or -1) + 1]
      vim.ui.select(run_lines, {
        prompt = 'RUN line:',
        format_item = function(run_line)
          return (run_line == current and '● ' or '  ') .. run_line.command
        end,
      }, function(_, number)
        if number then
          choose(bufnr, number - 1)
        end
      end)
    elseif run_lines[tonumber(argument)] then
      choose(bufnr, tonumber(argument) - 1)
    else
      client.notify(
        ('expected "auto" or a number from 1 to %d, not "%s"'):format(#run_lines, argument)
      )
    end
  end)
end

return M
