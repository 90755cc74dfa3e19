-- Drives a second, headless Neovim by its keys, as a user would.
local M = {}

local TIMEOUT_MS = 60000

local here = vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, 'S').source:sub(2)))
local plugin = vim.fs.dirname(here)
local samples = vim.fs.joinpath(vim.fs.dirname(plugin), 'samples')
local channel
local failures = 0

local function remote(method, ...)
  return vim.rpcrequest(channel, method, ...)
end

--- Vimscript functions, called in the Neovim under test.
M.fn = setmetatable({}, {
  __index = function(_, name)
    return function(...)
      return remote('nvim_call_function', name, { ... })
    end
  end,
})

function M.lua(code, ...)
  return remote('nvim_exec_lua', code, { ... })
end

function M.command(command)
  remote('nvim_command', command)
end

function M.type(keys)
  remote('nvim_input', keys)
end

function M.text()
  return table.concat(M.fn.getline(1, '$'), '\n')
end

function M.open(sample)
  M.command('edit ' .. vim.fn.fnameescape(vim.fs.joinpath(samples, sample)))
end

--- Puts the cursor at the first occurrence of some text.
function M.go_to(text)
  M.fn.cursor(1, 1)
  assert(M.fn.search('\\V' .. text, 'cW') > 0, 'the buffer lacks ' .. text)
end

function M.equal(actual, expected, what)
  if not vim.deep_equal(actual, expected) then
    error(('%s: got %s, not %s'):format(what, vim.inspect(actual), vim.inspect(expected)), 2)
  end
end

--- Waits until the text that `read` returns contains `wanted`, and returns that text.
function M.wait_for(wanted, read)
  local text
  local found = vim.wait(TIMEOUT_MS, function()
    text = read()
    return text:find(wanted, 1, true) ~= nil
  end, 20)
  if not found then
    local messages = M.fn.execute('messages')
    error(('never saw "%s" in:\n%s\nmessages:%s'):format(wanted, text, messages), 2)
  end
  return text
end

--- Runs a test in a fresh Neovim that has the plugin and nothing else.
function M.test(name, body)
  local command = { vim.v.progpath, '--clean', '--headless', '--embed', '-n', '--cmd' }
  table.insert(command, ('lua vim.opt.runtimepath:prepend(%q)'):format(plugin))
  channel = vim.fn.jobstart(command, { rpc = true })
  local passed, message = pcall(function()
    body()
    M.equal(M.fn.eval('v:errmsg'), '', 'error message')
  end)
  vim.rpcnotify(channel, 'nvim_input', '<C-\\><C-n>:qall!<CR>')
  if vim.fn.jobwait({ channel }, 5000)[1] == -1 then
    vim.fn.jobstop(channel)
  end
  failures = failures + (passed and 0 or 1)
  io.stdout:write(passed and 'ok ' .. name or ('FAILED %s\n%s'):format(name, message), '\n')
end

function M.finish()
  os.exit(failures == 0 and 0 or 1)
end

return M
