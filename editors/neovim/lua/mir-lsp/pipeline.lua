-- A tab with the passes of a log, a .ll file or a .mir file, and the diff of each.
local api = vim.api
local Diff = require('mir-lsp.diff')
local PassList = require('mir-lsp.pass_list')
local client = require('mir-lsp.client')
local scratch = require('mir-lsp.scratch')

local M = {}

local WIDTH = 36
local HELP = {
  '⏎ diff  ]] [[ changes  f filter',
  'u unchanged  i ignore numbers',
  't test  d dump  r refresh  q quit',
}

local namespace = api.nvim_create_namespace('mir-lsp.pipeline')

---@class mir_lsp.PipelineView
---@field source integer The buffer that it came from.
---@field uri string
---@field options string[] More options for llc.
---@field list mir_lsp.PassList
---@field bufnr integer
---@field window integer
---@field steps table<integer, mir_lsp.Step> The pass on each line.
---@field diff? mir_lsp.Diff
---@field current? integer The step that the diff shows.
local View = {}
View.__index = View

---@type mir_lsp.PipelineView?
local open_view

function View:draw()
  local lines = vim.list_slice(HELP)
  self.steps = self.list:write(lines)
  if next(self.steps) == nil then
    vim.list_extend(lines, { '', 'No pass is listed.' })
  end
  scratch.set_lines(self.bufnr, lines)
  local numbers = self.list.ignores_numbers and ' (no numbers)' or ''
  scratch.set_title(
    self.window,
    ('%s%s %s'):format(vim.fs.basename(self.uri), numbers, self.list.filter)
  )
  api.nvim_buf_clear_namespace(self.bufnr, namespace, 0, -1)
  for line, step in pairs(self.steps) do
    if step.id == self.current then
      api.nvim_buf_set_extmark(
        self.bufnr,
        namespace,
        line - 1,
        0,
        { line_hl_group = 'mirPassCurrent' }
      )
      api.nvim_win_set_cursor(self.window, { line, 0 })
    end
  end
end

--- The pass under the cursor in the list, and elsewhere the one in the diff.
---@return mir_lsp.Step?
function View:chosen()
  local listed = api.nvim_get_current_buf() == self.bufnr and self.steps[vim.fn.line('.')]
  return listed or self.list:find(self.current)
end

---@param id integer
---@param on_shown? fun(diff: mir_lsp.Diff)
function View:show(id, on_shown)
  self.current = id
  self:draw()
  local server = client.start()
  local params = { uri = self.uri, step = id, ignoreNumbers = self.list.ignores_numbers }
  client.send(server, 'mir-lsp/pipelineStep', params, function(texts)
    if self ~= open_view or self.current ~= id then
      return
    end
    if not (self.diff and self.diff:is_open()) then
      self:open_diff(assert(server).id)
    end
    self.diff:show(texts)
    self.diff:rewind()
    return on_shown and on_shown(self.diff)
  end)
end

---@param client_id integer
function View:open_diff(client_id)
  if self.diff then
    self.diff:close()
  end
  self.diff = Diff.open({ split = 'right', win = self.window }, client_id)
  api.nvim_win_set_width(self.window, WIDTH)
  api.nvim_win_call(self.window, function()
    vim.cmd.wincmd('=')
  end)
  for _, bufnr in pairs(self.diff.buffers) do
    self:set_shared_keys(bufnr)
  end
end

---@param direction 1|-1
function View:show_change(direction)
  local step = self.list:next_change(self.current, direction)
  if not step then
    return client.echo(
      ('no %s pass changes anything'):format(direction == 1 and 'later' or 'earlier')
    )
  end
  self:show(step.id)
end

function View:make_test()
  local step = self:chosen()
  if not step then
    return client.notify('choose a pass first')
  end
  client.echo('making a test… (:MirCancel stops it)')
  client.send(client.start(), 'mir-lsp/makeTest', { uri = self.uri, step = step.id }, function(test)
    local name = test.name:gsub('[^%w_.-]', '_')
    while vim.uv.fs_stat(name) or vim.fn.bufexists(name) == 1 do
      name = 'new-' .. name
    end
    vim.cmd.tabedit('./' .. name)
    api.nvim_buf_set_lines(0, 0, -1, false, vim.split(test.text:gsub('\n$', ''), '\n'))
    client.echo(#test.notes > 0 and table.concat(test.notes, ' ') or 'the test is not saved yet')
  end)
end

function View:go_to_dump()
  local step = self:chosen()
  if not (step and step.line and api.nvim_buf_is_valid(self.source)) then
    return client.notify('only a pass in an open log has a dump to go to')
  end
  if vim.fn.win_gotoid(vim.fn.win_findbuf(self.source)[1] or 0) == 0 then
    vim.cmd('tab sbuffer ' .. self.source)
  end
  vim.cmd(('normal! %dGzvzt'):format(step.line + 1))
end

function View:close()
  if self.diff then
    self.diff:close()
  end
  if api.nvim_buf_is_valid(self.bufnr) then
    api.nvim_buf_delete(self.bufnr, { force = true })
  end
end

---@param bufnr integer
---@param keys table<string, [string, function]> Each key's description and work.
local function set_keys(bufnr, keys)
  for key, action in pairs(keys) do
    vim.keymap.set('n', key, action[2], { buffer = bufnr, nowait = true, desc = action[1] })
  end
end

--- What works in the list and in both sides of the diff.
---@param bufnr integer
function View:set_shared_keys(bufnr)
  -- stylua: ignore
  set_keys(bufnr, {
    [']]'] = { 'Next pass that changed something', function() self:show_change(1) end },
    ['[['] = { 'Previous pass that changed something', function() self:show_change(-1) end },
    q = { 'Close the pipeline', function() self:close() end },
  })
  api.nvim_buf_create_user_command(bufnr, 'MirMakeTest', function()
    self:make_test()
  end, { desc = 'Make a test of this pass' })
end

function View:set_list_keys()
  local list = self.list
  local function show_chosen()
    local step = self:chosen()
    return step and self:show(step.id)
  end
  local function ask_for_filter()
    vim.ui.input({ prompt = 'Filter: ', default = list.filter }, function(filter)
      list.filter = filter or list.filter
      self:draw()
    end)
  end
  local function toggle_unchanged()
    list.shows_unchanged = not list.shows_unchanged
    self:draw()
  end
  local function toggle_numbers()
    list.ignores_numbers = not list.ignores_numbers
    self:draw()
    return self.current and self:show(self.current)
  end
  -- stylua: ignore
  set_keys(self.bufnr, {
    ['<CR>'] = { 'Show the diff of this pass', show_chosen },
    f = { 'Filter by function or pass', ask_for_filter },
    u = { 'Show or hide passes that changed nothing', toggle_unchanged },
    i = { 'Ignore or compare register numbers and slot indexes', toggle_numbers },
    t = { 'Make a test of this pass', function() self:make_test() end },
    d = { 'Go to the dump in the log', function() self:go_to_dump() end },
    r = { 'List the passes again', function() M.open(self.source, self.options) end },
  })
end

---@param source integer
---@param options string[]
---@return mir_lsp.PipelineView
local function create_view(source, options)
  local list = open_view and open_view.source == source and open_view.list or PassList.new()
  local self = setmetatable(
    { source = source, uri = vim.uri_from_bufnr(source), options = options, list = list },
    View
  )
  if open_view then
    open_view:close()
  end
  vim.cmd('tab split')
  local placeholder = api.nvim_get_current_win()
  self.bufnr, self.window = scratch.open('mirpasses', { split = 'left', style = 'minimal' })
  api.nvim_win_close(placeholder, true)
  vim.wo[self.window][0].winfixwidth = true
  self:set_shared_keys(self.bufnr)
  self:set_list_keys()
  api.nvim_create_autocmd('BufWipeout', {
    buffer = self.bufnr,
    callback = function()
      open_view = nil
    end,
  })
  return self
end

--- `:MirPipeline`
---@param source integer
---@param options string[] More options for llc.
function M.open(source, options)
  if not api.nvim_buf_is_loaded(source) or vim.bo[source].buftype ~= '' then
    return client.notify('open a log of llc, a .ll file or a .mir file first')
  end
  local params = { uri = vim.uri_from_bufnr(source), options = options }
  if vim.bo[source].modified then
    params.text = table.concat(api.nvim_buf_get_lines(source, 0, -1, false), '\n') .. '\n'
  end
  client.echo('listing the passes… (:MirCancel stops it)')
  client.send(client.start(), 'mir-lsp/pipeline', params, function(pipeline)
    open_view = create_view(source, options)
    open_view.list:set_functions(pipeline.functions)
    open_view:draw()
    open_view:show_change(1)
    client.echo(client.optional(pipeline.llc) or '')
    if client.optional(pipeline.note) then
      client.notify(pipeline.note)
    end
  end)
end

--- `:MirWhichPass`, in a log or in a side of the pipeline's diff.
---@param bufnr integer
function M.show_history(bufnr)
  local view = open_view
  local side = view
    and view.diff
    and vim.iter(view.diff.buffers):find(function(_, buffer)
      return buffer == bufnr
    end)
  local params = { uri = vim.uri_from_bufnr(bufnr), position = client.cursor() }
  if view and side then
    params.uri, params.step, params.side = view.uri, view.current, side
  end
  local function go_to(event)
    if event and side and view == open_view then
      assert(view):show(event.step, function(diff)
        api.nvim_set_current_win(diff.windows[event.side])
        vim.cmd(('normal! %dG^zv'):format(event.line + 1))
      end)
    elseif event and client.optional(event.location) then
      vim.lsp.util.show_document(event.location, 'utf-8')
    end
  end
  client.request(bufnr, 'mir-lsp/passHistory', params, function(history)
    vim.ui.select(history.events, {
      prompt = ('%s in %s:'):format(history.subject, history['function']),
      format_item = function(event)
        return ('%s: %s'):format(event.label, event.text)
      end,
    }, go_to)
  end)
end

return M
