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
---@field runLines mir_lsp.RunLine[]
---@field runLine? integer An index into `runLines`, from 0.

local namespace = vim.api.nvim_create_namespace('mir-lsp.target')

--- Handles the server's `mir-lsp/targetChanged`.
---@param target mir_lsp.Target|{ uri: string }
function M.on_changed(target)
  local bufnr = vim.uri_to_bufnr(target.uri)
  if not vim.api.nvim_buf_is_loaded(bufnr) then
    return
  end
  M.forget(bufnr)
  vim.b[bufnr].mir_lsp_target = target
  if vim.g.mir_lsp_target_label ~= false and vim.g.mir_lsp_target_label ~= 0 then
    local run_line = target.runLines[(client.optional(target.runLine) or -1) + 1]
    vim.api.nvim_buf_set_extmark(bufnr, namespace, run_line and run_line.line or 0, 0, {
      virt_lines = { { { '  └ ' .. target.label, 'mirTargetLabel' } } },
      strict = false,
    })
  end
  vim.api.nvim_exec_autocmds('User', {
    pattern = 'MirTargetChanged',
    modeline = false,
    data = { buf = bufnr },
  })
  vim.cmd.redrawstatus({ bang = true })
end

---@param bufnr integer
function M.forget(bufnr)
  vim.b[bufnr].mir_lsp_target = nil
  vim.api.nvim_buf_clear_namespace(bufnr, namespace, 0, -1)
end

---@param bufnr integer
---@param on_target fun(target: mir_lsp.Target)
local function with_target(bufnr, on_target)
  local params = { textDocument = { uri = vim.uri_from_bufnr(bufnr) } }
  client.request(bufnr, 'mir-lsp/target', params, function(target)
    if target then
      on_target(target)
    else
      client.notify('the server has no target for this buffer')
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
    vim.lsp.util.open_floating_preview(lines, '', { focus_id = 'mir-lsp.target' })
  end)
end

--- `:MirRunLine`
---@param bufnr integer
---@param argument string A number from 1, "auto", or empty to ask.
function M.choose_run_line(bufnr, argument)
  ---@param index integer|vim.NIL From 0.
  local function choose(index)
    client.execute(bufnr, 'mir-lsp.selectRunLine', { index })
  end

  if argument == 'auto' then
    return choose(vim.NIL)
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
          choose(number - 1)
        end
      end)
    elseif run_lines[tonumber(argument)] then
      choose(tonumber(argument) - 1)
    else
      client.notify(
        ('expected "auto" or a number from 1 to %d, not "%s"'):format(#run_lines, argument)
      )
    end
  end)
end

return M
