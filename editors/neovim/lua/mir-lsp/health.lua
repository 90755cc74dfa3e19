-- `:checkhealth mir-lsp`
local health = vim.health

local M = {}

local VERSION_TIMEOUT_MS = 10000

---@param program string
local function check_program(program)
  local path = vim.fn.exepath(program)
  if path == '' then
    return health.error(('`%s` was not found'):format(program), {
      'Run `cargo install --locked --path .` in a checkout of mir-lsp, and put ~/.cargo/bin on PATH.',
      "Or name the program: vim.lsp.config('mir-lsp', { cmd = { '/path/to/mir-lsp' } })",
    })
  end
  local result = vim.system({ path, '--version' }, { text = true }):wait(VERSION_TIMEOUT_MS)
  if result.code == 0 then
    health.ok(('%s at %s'):format(vim.trim(result.stdout), path))
  else
    health.error(('`%s --version` failed: %s'):format(path, vim.trim(result.stderr or '')))
  end
end

--- The server makes its own search, which also covers a trusted checkout's build folder.
---@param settings table?
local function check_tools(settings)
  local folders = vim.tbl_get(settings or {}, 'mir-lsp', 'tools', 'bin') or {}
  for _, name in ipairs({ 'llc', 'FileCheck' }) do
    local path = vim
      .iter(type(folders) == 'table' and folders or { folders })
      :map(function(folder)
        return vim.fs.joinpath(folder, name)
      end)
      :find(function(file)
        return vim.fn.executable(file) == 1
      end) or vim.fn.exepath(name)
    if path ~= '' then
      health.ok(('%s at %s'):format(name, path))
    else
      health.info(
        ('%s is neither in `tools.bin` nor on PATH; only tests and pipelines need it'):format(name)
      )
    end
  end
end

local function check_buffers()
  for _, bufnr in ipairs(vim.api.nvim_list_bufs()) do
    if
      vim.api.nvim_buf_is_loaded(bufnr)
      and vim.bo[bufnr].filetype == 'mir'
      and vim.bo[bufnr].buftype == ''
    then
      local name = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(bufnr), ':~:.')
      if require('mir-lsp.client').get(bufnr) then
        health.ok(('%s: %s'):format(name, require('mir-lsp').status(bufnr)))
      else
        health.warn(name .. ': no server is attached', 'See ' .. vim.lsp.log.get_filename())
      end
    end
  end
end

function M.check()
  health.start('mir-lsp')
  if vim.fn.has('nvim-0.11') == 0 then
    return health.error('Neovim 0.11 or newer is needed')
  end

  local cmd = vim.lsp.config['mir-lsp'].cmd
  if type(cmd) == 'table' then
    check_program(cmd[1])
  else
    health.info('`cmd` is a function, so the program was not checked')
  end

  -- Early releases of 0.11 cannot say.
  if vim.lsp.is_enabled and not vim.lsp.is_enabled('mir-lsp') then
    health.warn('the server is not enabled', "Add vim.lsp.enable('mir-lsp') to your init.lua.")
  end
  check_tools(vim.lsp.config['mir-lsp'].settings)
  check_buffers()
end

return M
