-- The control-flow graph, as a side window that follows the cursor, or as DOT.
local api = vim.api
local client = require('mir-lsp.client')
local scratch = require('mir-lsp.scratch')

local M = {}

---@class mir_lsp.Block
---@field id string
---@field label string
---@field range lsp.Range
---@field successors { id: string, probability?: number }[]
---@field unlisted string[] Blocks that it branches to, although `successors:` leaves them out.
---@field unreached string[] Successors that nothing in it leads to.

---@class mir_lsp.Cfg
---@field function string
---@field dot string
---@field blocks mir_lsp.Block[]

---@class mir_lsp.CfgView
---@field bufnr integer
---@field source_window integer
---@field targets table<integer, mir_lsp.Block> The block that each line stands for.
---@field generation integer Counts refreshes, so that only the newest is drawn.

local WIDTH = 34
local REFRESH_DELAY_MS = 80

local namespace = api.nvim_create_namespace('mir-lsp.cfg')

---@type mir_lsp.CfgView?
local open_view

---@param window integer
---@param on_cfg fun(cfg: mir_lsp.Cfg?)
local function request_cfg(window, on_cfg)
  client.execute(api.nvim_win_get_buf(window), 'mir-lsp.cfg', { client.cursor(window) }, on_cfg)
end

---@param block mir_lsp.Block
---@return { id: string, remark: string }[]
local function edges_of(block)
  local edges = {}
  for _, edge in ipairs(block.successors) do
    local probability = #block.successors > 1 and client.optional(edge.probability)
    local remark = probability and ('  %.3g%%'):format(probability * 100) or ''
    local is_unreached = vim.list_contains(block.unreached, edge.id)
    table.insert(
      edges,
      { id = edge.id, remark = is_unreached and '  ✗ listed, never taken' or remark }
    )
  end
  for _, id in ipairs(block.unlisted) do
    table.insert(edges, { id = id, remark = '  ✗ taken, not listed' })
  end
  return edges
end

---@param cfg mir_lsp.Cfg
---@param cursor_line integer From 0.
---@return string[] lines
---@return table<integer, mir_lsp.Block> targets
---@return integer? current The line of the cursor's block.
local function outline(cfg, cursor_line)
  local index_of = {} ---@type table<string, integer>
  for index, block in ipairs(cfg.blocks) do
    index_of[block.id] = index
  end
  local lines, targets, current = { cfg['function'], '' }, {}, nil
  for index, block in ipairs(cfg.blocks) do
    table.insert(lines, block.label)
    targets[#lines] = block
    if block.range.start.line <= cursor_line then
      current = #lines
    end
    local edges = edges_of(block)
    for number, edge in ipairs(edges) do
      local successor = cfg.blocks[index_of[edge.id]]
      local parts = {
        number == #edges and '  └' or '  ├',
        index_of[edge.id] <= index and '↑ ' or '→ ',
        successor.label,
        edge.remark,
      }
      table.insert(lines, table.concat(parts))
      targets[#lines] = successor
    end
  end
  return lines, targets, current
end

---@param view mir_lsp.CfgView
---@param cfg mir_lsp.Cfg?
local function draw(view, cfg)
  local lines, targets, current = { 'No function to show.' }, {}, nil
  if cfg then
    lines, targets, current = outline(cfg, api.nvim_win_get_cursor(view.source_window)[1] - 1)
  end
  view.targets = targets
  scratch.set_lines(view.bufnr, lines)
  api.nvim_buf_clear_namespace(view.bufnr, namespace, 0, -1)
  if current then
    api.nvim_buf_set_extmark(
      view.bufnr,
      namespace,
      current - 1,
      0,
      { line_hl_group = 'mirCfgCurrent' }
    )
    for _, window in ipairs(vim.fn.win_findbuf(view.bufnr)) do
      if window ~= api.nvim_get_current_win() then
        api.nvim_win_set_cursor(window, { current, 0 })
      end
    end
  end
end

--- Makes the view follow the current window, if that shows MIR.
---@param view mir_lsp.CfgView
local function follow(view)
  if not client.get(api.nvim_get_current_buf()) then
    return
  end
  local window = api.nvim_get_current_win()
  view.source_window = window
  view.generation = view.generation + 1
  local generation = view.generation
  local function is_wanted()
    return view == open_view
      and view.generation == generation
      and api.nvim_win_is_valid(window)
      and client.get(api.nvim_win_get_buf(window)) ~= nil
  end
  vim.defer_fn(function()
    if is_wanted() then
      request_cfg(window, function(cfg)
        if is_wanted() then
          draw(view, cfg)
        end
      end)
    end
  end, REFRESH_DELAY_MS)
end

---@param view mir_lsp.CfgView
local function go_to_block(view)
  local block = view.targets[vim.fn.line('.')]
  local window = view.source_window
  if block and api.nvim_win_is_valid(window) and client.get(api.nvim_win_get_buf(window)) then
    api.nvim_set_current_win(window)
    vim.cmd(('normal! %dG^zv'):format(block.range.start.line + 1))
  end
end

---@return mir_lsp.CfgView
local function create_view()
  local bufnr, window =
    scratch.open('mircfg', { split = 'right', width = WIDTH, style = 'minimal' })
  local view = { bufnr = bufnr, source_window = 0, targets = {}, generation = 0 }
  vim.wo[window][0].winfixwidth = true
  scratch.set_title(window, 'Control-flow graph')
  vim.keymap.set('n', '<CR>', function()
    go_to_block(view)
  end, { buffer = bufnr, desc = 'Go to this block' })
  vim.keymap.set('n', 'q', '<Cmd>quit<CR>', { buffer = bufnr, desc = 'Close the graph' })

  local group = api.nvim_create_augroup('mir-lsp.cfg', {})
  api.nvim_create_autocmd(
    { 'BufEnter', 'CursorMoved', 'TextChanged', 'TextChangedI', 'LspAttach' },
    {
      group = group,
      callback = function()
        follow(view)
      end,
    }
  )
  api.nvim_create_autocmd('BufWipeout', {
    group = group,
    buffer = bufnr,
    callback = function()
      open_view = nil
      api.nvim_del_augroup_by_id(group)
    end,
  })
  return view
end

--- `:MirCfg`
function M.open()
  if not client.expect(api.nvim_get_current_buf()) then
    return
  end
  if open_view then
    api.nvim_buf_delete(open_view.bufnr, { force = true })
  end
  open_view = create_view()
  follow(open_view)
end

--- `:MirCfgDot`
function M.open_dot()
  request_cfg(api.nvim_get_current_win(), function(cfg)
    if not cfg then
      return client.notify('this file has no function with a body')
    end
    local bufnr = api.nvim_create_buf(false, true)
    api.nvim_buf_set_lines(bufnr, 0, -1, false, vim.split(cfg.dot, '\n', { trimempty = true }))
    api.nvim_open_win(bufnr, true, { split = 'below' })
    vim.bo[bufnr].bufhidden = 'wipe'
    vim.bo[bufnr].modeline = false
    vim.bo[bufnr].filetype = 'dot'
  end)
end

return M
