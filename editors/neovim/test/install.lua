-- The recipes in docs/editors.md, as they are written. Run with `nvim --clean -l test/install.lua`.
local nvim = dofile(vim.fs.dirname(arg[0]) .. '/harness.lua')

local manual = table.concat(vim.fn.readfile(nvim.plugin .. '/../../docs/editors.md'), '\n')

--- A git repository that holds only the plugin.
local checkout = vim.fn.tempname() .. '/mir-lsp'
vim.fn.mkdir(checkout .. '/editors', 'p')
for _, command in ipairs({
  { 'cp', '-R', nvim.plugin, 'editors' },
  { 'git', 'init' },
  { 'git', 'add', '.' },
  { 'git', '-c', 'user.name=test', '-c', 'user.email=', 'commit', '-m', 'test' },
}) do
  assert(vim.system(command, { cwd = checkout }):wait().code == 0, command[2])
end

--- Writes an init.lua with the manual's code block that has `text`, put into `template`.
local function init_with(text, template)
  local recipe = vim.iter(manual:gmatch('```lua\n(.-)```')):find(function(block)
    return block:find(text, 1, true) ~= nil
  end)
  local file = vim.fn.tempname() .. '.lua'
  vim.fn.writefile(
    vim.split(template:format((recipe:gsub('/path/to/mir%-lsp', checkout))), '\n'),
    file
  )
  return file
end

local function works()
  nvim.open('wasm.mir')
  nvim.see('└ wasm32')
  nvim.equal(nvim.fn.exists(':MirPipeline'), 2, 'the command')
end

nvim.test('the recipe for vim.pack', works, init_with('vim.pack.add', '%s'))

-- Neither Debian 12 nor conda-forge has lazy.nvim, so unless LAZY_NVIM names a copy, this stands in.
local with_lazy = [[
  local spec = %s
  if vim.env.LAZY_NVIM then
    vim.opt.runtimepath:prepend(vim.env.LAZY_NVIM)
    require('lazy').setup({ spec }, { rocks = { enabled = false } })
  else
    vim.opt.packpath = { vim.env.VIMRUNTIME }
    vim.opt.runtimepath:prepend(spec.dir)
    spec.config()
  end
]]
nvim.test('the recipe for lazy.nvim', works, init_with("dir = '", with_lazy))

nvim.finish()
