-- Runs a buffer's test, and shows its verdict and its pass diff.
local Diff = require('mir-lsp.diff')
local client = require('mir-lsp.client')
local label = require('mir-lsp.label')

local M = {}

---@class mir_lsp.TestResult
---@field uri string
---@field status 'passed'|'failed'|'skipped'|'stale'
---@field summary string
---@field reason? string
---@field note? string
---@field function? string
---@field watch boolean

---@class mir_lsp.PassDiff
---@field uri string
---@field reveal boolean
---@field title string
---@field before string
---@field after string
---@field llc string
---@field note? string

local PASS_NAMES_TIMEOUT_MS = 3000

---@type table<integer, mir_lsp.Diff> By the buffer of the test.
local diffs = {}

--- `:MirRun` and `:MirUpdateChecks`
---@param bufnr integer
---@param command string
---@param argument string Empty for the file, "function", or a RUN line's number from 1.
function M.run(bufnr, command, argument)
  local scope = vim.empty_dict()
  if argument == 'function' then
    scope.position = client.cursor()
  elseif argument:find('^[1-9]%d*$') then
    scope.runLine = tonumber(argument) - 1
  elseif argument ~= '' then
    return client.notify(
      ('expected "function" or the number of a RUN line, not "%s"'):format(argument)
    )
  end
  client.echo('running… (:MirCancel stops it)')
  client.execute(bufnr, command, { scope }, function(result)
    if type(result) == 'boolean' then
      client.echo(result and 'updated the checks' or 'the checks are up to date')
    end
  end)
end

--- `:MirDiff`
---@param bufnr integer
---@param pass string Empty for those of the RUN line.
function M.diff(bufnr, pass)
  client.execute(
    bufnr,
    'mir-lsp.passDiff',
    { { position = client.cursor(), pass = pass ~= '' and pass or nil } }
  )
end

---@param bufnr integer
---@return string[]
function M.pass_names(bufnr)
  local server = client.get(bufnr)
  local params = { command = 'mir-lsp.passNames', arguments = { vim.uri_from_bufnr(bufnr) } }
  local response = server
    and server:request_sync('workspace/executeCommand', params, PASS_NAMES_TIMEOUT_MS, bufnr)
  return response and client.optional(response.result) or {}
end

--- Handles `mir-lsp/testResult`.
---@param result mir_lsp.TestResult
function M.on_result(result)
  local bufnr = client.buffer_of(result.uri)
  if not bufnr then
    return
  end
  vim.b[bufnr].mir_lsp_result = result
  label.draw(bufnr)
  if result.watch or result.status == 'stale' then
    return
  elseif result.status == 'skipped' then
    client.notify('skipped: ' .. (client.optional(result.reason) or result.summary))
  else
    client.echo(result.summary, result.status == 'failed' and 'WarningMsg' or nil)
  end
end

--- Handles `mir-lsp/watchChanged`.
---@param watch { uri: string, enabled: boolean }
function M.on_watch_changed(watch)
  local bufnr = client.buffer_of(watch.uri)
  if bufnr then
    vim.b[bufnr].mir_lsp_watch = watch.enabled
    label.draw(bufnr)
    require('mir-lsp.lenses').show(bufnr)
  end
end

--- Handles `mir-lsp/passDiff`.
---@param texts mir_lsp.PassDiff
---@param client_id integer
function M.on_pass_diff(texts, client_id)
  local bufnr = client.buffer_of(texts.uri)
  local diff = diffs[bufnr]
  if not bufnr or not (texts.reveal or diff and diff:is_open()) then
    return
  end
  if not (diff and diff:is_open()) then
    if diff then
      diff:close()
    end
    diff = Diff.open({ split = 'below', win = -1 }, client_id)
    diffs[bufnr] = diff
  end
  diff:show(texts)
  if texts.reveal then
    diff:rewind()
    client.echo(table.concat({ texts.llc, client.optional(texts.note) }, ' · '))
  end
end

return M
