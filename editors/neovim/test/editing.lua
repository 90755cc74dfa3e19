-- What the plugin does with no server. Run with `nvim --clean -l test/editing.lua`.
local nvim = dofile(vim.fs.dirname(arg[0]) .. '/harness.lua')

local function colour_at(line, column)
  -- synID() can answer wrongly when it carries on from an earlier question about the same line.
  nvim.fn.synID(line == 1 and 2 or 1, 1, 1)
  return nvim.fn.synIDattr(nvim.fn.synID(line, column, 1), 'name')
end

nvim.test("only LLVM's MIR gets the filetype", function()
  local cases = {
    { true, { '# RUN: llc %s', '--- |', '  define void @f() { ret void }' } },
    { true, { '', '# a comment', '---', 'name: f' } },
    { true, { 'name: f', 'body: |' } },
    { true, vim.list_extend(vim.fn['repeat']({ '# CHECK: x' }, 5000), { '---' }) },
    { true, {} },
    {
      false,
      { '// WARNING: This output format is intended for human consumers only', 'fn f() {' },
    },
    { false, { 'fn main() -> () {', '    let mut _0: ();' } },
    { false, { '# a MIR JIT module', 'm_sieve: module', '  export sieve' } },
  }
  for number, case in ipairs(cases) do
    local file = vim.fn.tempname() .. '.mir'
    vim.fn.writefile(case[2], file)
    nvim.command('edit ' .. file)
    nvim.equal(nvim.fn.eval('&filetype') == 'mir', case[1], 'case ' .. number)
  end
end)

nvim.test('each part of a file is coloured', function()
  nvim.open('colours.mir')
  for text, group in pairs({
    ['RUN:'] = 'mirDirective',
    ['-mtriple'] = 'mirRunOption',
    ['One of'] = 'mirYamlComment',
    ['define'] = 'mirIrKeyword',
    ['load i32'] = 'mirIrInstruction',
    ['#0'] = 'mirIrAttributes',
    ['an IR comment'] = 'mirComment',
    ['tracksRegLiveness'] = 'mirKey',
    ["$rdi'"] = 'mirPhysicalRegister',
    ['bb.0.entry'] = 'mirBlockLabel',
    ['successors'] = 'mirKey',
    ['%bb.1'] = 'mirBlock',
    ['CHECK:'] = 'mirDirective',
    ['[[P'] = 'mirCheckVariable',
    ['%old:'] = 'mirVirtualRegister',
    ['gr32'] = 'mirClass',
    ['MOV32rm'] = 'mirOpcode',
    ['volatile'] = 'mirKeyword',
    ['s32'] = 'mirType',
    ['%ir.p'] = 'mirObject',
    ['nsw'] = 'mirFlag',
    ['ADD32ri'] = 'mirOpcode',
    ['step'] = 'mirInlineComment',
    ['implicit-def'] = 'mirFlag',
    ['sub_8bit'] = 'mirSubRegister',
    ['between functions'] = 'mirYamlComment',
    ['RET64'] = 'mirOpcode',
  }) do
    nvim.go_to(text)
    nvim.equal(colour_at(nvim.fn.line('.'), nvim.fn.col('.')), group, text)
  end
end)

nvim.test('a jump into a long module or body finds the right colours', function()
  nvim.command('edit new.mir')
  nvim.fn.setline(1, { '--- |' })
  nvim.fn.append('$', vim.fn['repeat']({ '  declare void @f()' }, 2000))
  nvim.fn.append('$', { '...', '---', 'name: f', 'body: |', '  bb.0:' })
  nvim.fn.append('$', vim.fn['repeat']({ '  NOOP' }, 2000))
  nvim.fn.append('$', { '...', '# the end' })
  for _, case in ipairs({
    { 4000, 'mirOpcode' },
    { 4008, 'mirYamlComment' },
    { 1900, 'mirIrKeyword' },
  }) do
    nvim.equal(colour_at(case[1], 3), case[2], 'line ' .. case[1])
  end
end)

nvim.test('gcc writes the comment that suits the place', function()
  nvim.open('colours.mir')
  for text, sign in pairs({
    ['@counter = '] = ';',
    ['tracksRegLiveness'] = '#',
    ['body:'] = '#',
    ['liveins: $rdi'] = ';',
    ['RET64'] = ';',
    ['name: second'] = '#',
  }) do
    nvim.go_to(text)
    local before = nvim.text()
    nvim.command('normal gcc')
    nvim.equal(nvim.fn.getline('.'):match('%S'), sign, text)
    nvim.command('normal gcc')
    nvim.equal(nvim.text(), before, 'text after toggling twice')
  end
end)

nvim.test('labels and markers go to their columns as they are typed', function()
  nvim.command('edit new.mir')
  nvim.type(
    'i---<CR>name: f<CR>body: |<CR>bb.0:<CR>B %bb.1<CR>bb.1:<CR>RET<CR>...<CR>---<CR>name: g<Esc>'
  )
  nvim.see('---\nname: f\nbody: |\n  bb.0:\n    B %bb.1\n  bb.1:\n    RET\n...\n---\nname: g')
end)

nvim.test('a comment over several lines is a comment throughout', function()
  nvim.command('edit new.mir')
  nvim.fn.setline(1, { 'body: |', '  bb.0:', '    ADD /* one', '    TWO */ %1', '    RET' })
  for _, case in ipairs({
    { 4, 5, 'mirInlineComment' },
    { 4, 12, 'mirVirtualRegister' },
    { 5, 5, 'mirOpcode' },
  }) do
    nvim.equal(colour_at(case[1], case[2]), case[3], 'line ' .. case[1])
  end
end)

nvim.test("only llc's logs get the filetype", function()
  local dump = { 'ninja: building', '# Machine code for function f: IsSSA', '16B\t  RET' }
  for _, case in ipairs({
    { '.log', dump, 'mir' },
    { '.mir', dump, 'mir' },
    { '.txt', { 'Machine code for function f' }, 'text' },
    { '.txt', dump, 'mir' },
  }) do
    local file = vim.fn.tempname() .. case[1]
    vim.fn.writefile(case[2], file)
    nvim.command('edit ' .. file)
    nvim.equal(nvim.fn.eval('&filetype'), case[3], file)
  end
  nvim.equal(colour_at(3, 8), 'mirOpcode', 'the colour')
end)

nvim.test('another filetype undoes the plugin', function()
  nvim.open('wasm.mir')
  nvim.equal(nvim.fn.exists(':MirTarget'), 2, 'the command before')
  nvim.command('set filetype=lua')
  nvim.command('normal gcc')
  nvim.equal(nvim.fn.exists(':MirTarget'), 0, 'the command after')
  nvim.equal(nvim.fn.getline(1):sub(1, 2), '--', 'the comment')
end)

nvim.test('a missing server is explained', function()
  nvim.lua([[vim.lsp.config('mir-lsp', { cmd = { 'no-such-program' } })]])
  nvim.open('wasm.mir')
  nvim.wait_for('no server is attached', function()
    return nvim.fn.execute('MirCfg')
  end)
  nvim.command('checkhealth mir-lsp')
  nvim.wait_for('cargo install', nvim.text)
  nvim.wait_for("vim.lsp.enable('mir-lsp')", nvim.text)
end)

nvim.finish()
