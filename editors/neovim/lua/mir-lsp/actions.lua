-- The server's actions, by name.
local client = require('mir-lsp.client')

local M = {}

M.names = {
  'assign-types',
  'compact-registers',
  'encode-immediates',
  'fold-phis',
  'lower-copies',
  'quick-fixes',
  'recompute-liveness',
  'remove-unreachable-blocks',
  'simplify',
  'split-block',
  'split-edge',
  'strip-ir',
}

--- `:MirAction`
---@param bufnr integer
---@param call vim.api.keyset.create_user_command.command_args
function M.apply(bufnr, call)
  local range = { start = client.cursor(), ['end'] = client.cursor() }
  if call.range > 0 then
    range.start = { line = call.line1 - 1, character = 0 }
    range['end'] = { line = call.line2, character = 0 }
  end
  client.execute(bufnr, 'mir-lsp.applyAction', { call.args, call.bang and vim.NIL or range })
end

--- `:MirEncode`
---@param bufnr integer
---@param position lsp.Position
---@param value string Empty to ask.
function M.encode(bufnr, position, value)
  local function encode(wanted)
    if wanted and wanted ~= '' then
      client.execute(bufnr, 'mir-lsp.encodeImmediate', { position, wanted })
    end
  end
  if value ~= '' then
    return encode(value)
  end
  vim.ui.input({ prompt = 'Value, as assembly spells it: ' }, encode)
end

return M
