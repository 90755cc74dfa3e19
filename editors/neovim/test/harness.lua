-- Drives a second, headless Neovim by its keys, as a user would.
local M = {}

M.timeout_ms = 60000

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

function M.errors()
  return M.lua([[
    local found = vim.tbl_map(function(d)
      local text = vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})[1]
      return ('%s on line %d at %s'):format(vim.diagnostic.severity[d.severity], d.lnum + 1, text)
    end, vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }))
    return #found .. ' errors: ' .. table.concat(found, ', ')
  ]])
end

function M.messages()
  return M.fn.execute('messages')
end

function M.sample(name)
  return vim.fs.joinpath(samples, name)
end

function M.open(sample)
  M.command('edit ' .. vim.fn.fnameescape(M.sample(sample)))
end

--- What a user would see. While Neovim waits for an answer to a prompt, it is empty.
function M.screen()
  if remote('nvim_get_mode').blocking then
    return ''
  end
  return M.lua([[
    vim.cmd.redraw()
    local rows = {}
    for row = 1, vim.o.lines do
      local cells = {}
      for column = 1, vim.o.columns do
        cells[column] = vim.fn.screenstring(row, column)
      end
      rows[row] = table.concat(cells):gsub('%s+$', '')
    end
    return table.concat(rows, '\n')
  ]])
end

--- Waits until the screen shows some text, and returns the screen.
function M.see(wanted)
  return M.wait_for(wanted, M.screen)
end

--- Starts the server. It finds its tools in `folder`, if that is given, and then beside llc-22.
function M.enable(folder)
  local llc = assert(vim.uv.fs_realpath(vim.fn.exepath('llc-22')), 'llc-22 is not on PATH')
  local bin = vim.list_extend({ folder }, { vim.fs.dirname(llc) })
  M.lua(
    [[vim.lsp.config('mir-lsp', ...)]],
    { settings = { ['mir-lsp'] = { tools = { bin = bin } } } }
  )
  M.lua([[vim.lsp.enable('mir-lsp')]])
end

--- Makes each menu choose its first entry that has `text`.
function M.always_choose(text)
  M.lua(
    [[
    local text = ...
    vim.ui.select = function(items, options, choose)
      choose(vim.iter(items):find(function(item)
        return options.format_item(item):find(text, 1, true) ~= nil
      end))
    end
  ]],
    text
  )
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
  local found = vim.wait(M.timeout_ms, function()
    text = read()
    return text:find(wanted, 1, true) ~= nil
  end, 50)
  if not found then
    error(('never saw "%s" in:\n%s\nmessages:%s'):format(wanted, text, M.messages()), 2)
  end
  return text
end

--- Runs a test in a fresh Neovim that has the plugin and nothing else, or else the given init.lua.
function M.test(name, body, init)
  local command =
    { vim.v.progpath, '--headless', '--embed', '-n', '--cmd', 'set columns=150 lines=60' }
  local add_plugin = ('lua vim.opt.runtimepath:prepend(%q)'):format(plugin)
  vim.list_extend(command, init and { '-u', init } or { '--clean', '--cmd', add_plugin })
  channel = vim.fn.jobstart(command, { rpc = true })
  local passed, message = pcall(function()
    -- An init.lua that waits, as vim.pack does, lets requests in before it is done.
    M.wait_for('1', function()
      return tostring(M.fn.eval('v:vim_did_enter'))
    end)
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

M.plugin = plugin

function M.finish()
  os.exit(failures == 0 and 0 or 1)
end

return M
