-- Tests, pipelines and logs, with llc-22 and mir-lsp on PATH. Run with `nvim --clean -l test/tools.lua`.
local nvim = dofile(vim.fs.dirname(arg[0]) .. '/harness.lua')

local function open_test(tools)
  nvim.enable(tools)
  nvim.open('cse.mir')
  nvim.see('Update checks')
end

nvim.test('a loop with a PHI, typed into an empty file, becomes a test that passes', function()
  nvim.enable()
  nvim.command('edit ' .. vim.fn.tempname() .. '.mir')
  nvim.see('type test')
  nvim.type('ites<C-x><C-o>')
  nvim.see('test\n')
  -- A snippet selects each placeholder with keys of its own, which must not queue behind ours.
  for _, step in ipairs({ { '<C-y>', 'triple' }, { 'aarch64<Tab>', 'none' }, { '<Tab>', 'f' } }) do
    nvim.type(step[1])
    nvim.wait_for('s:' .. step[2] .. ':', function()
      local selected = nvim.fn.getregion(nvim.fn.getpos('v'), nvim.fn.getpos('.'))[1]
      return ('%s:%s:'):format(nvim.fn.mode(), selected)
    end)
  end
  nvim.type('count<Tab>')
  nvim.wait_for('i7', function()
    return nvim.fn.mode() .. nvim.fn.line('.')
  end)
  nvim.type('%0:_(s1) = G_IMPLICIT_DEF<CR>bb.1:<CR>%1:_(s1) = G_PHI %0, %bb.0, %2, %bb.1<CR>')
  nvim.type(
    '%2:_(s1) = G_XOR %1, %0<CR>G_BRCOND %2, %bb.1<CR>bb.2:<CR>RET_ReallyLR<Esc>:MirRun<CR>'
  )
  nvim.see('failed · line 1: ')
  nvim.always_choose('Write the checks')
  nvim.type('gggra')
  nvim.see('CHECK-LABEL: name: count')
  nvim.type(':MirRun<CR>')
  nvim.see('test passed')
end)

nvim.test("a pass's diff has the meanings of the RUN line's CPU, and no default YAML", function()
  nvim.lua('vim.lsp.inlay_hint.enable()')
  nvim.enable()
  nvim.open('waits.mir')
  nvim.see('Update checks')
  nvim.type(':MirDiff<CR>')
  nvim.see('S_WAITCNT 0 vmcnt(0) expcnt(0) lgkmcnt(0)')
  nvim.type('<C-w>b')
  nvim.equal(nvim.wait_for('isSSA', nvim.text):match('frameInfo'), nil, 'the YAML')
end)

nvim.test("a verifier's report is an error on its operand", function()
  local log = vim.fn.tempname() .. '.log'
  local command = { 'llc-22', '-x=mir', '-mtriple=aarch64', '-run-pass=none', '-o=-' }
  local broken = vim.tbl_map(function(line)
    return (line:gsub('%%4:gpr32', '%%4:gpr64'))
  end, vim.fn.readfile(nvim.sample('cse.mir')))
  vim.fn.writefile(vim.split(vim.system(command, { stdin = broken }):wait().stderr, '\n'), log)
  nvim.enable()
  nvim.command('edit ' .. log)
  nvim.see('E   %4:gpr64 = EORWrr')
  nvim.type(']d<C-w>d')
  nvim.see('1. Illegal virtual register')
end)

nvim.test(
  'a broken test fails on its CHECK line, and passes once its checks are updated',
  function()
    open_test()
    nvim.type(':MirRun<CR>')
    nvim.see('test passed')
    nvim.go_to('EORWrr %2')
    nvim.type('cwANDWrr<Esc>')
    nvim.see('test stale')
    nvim.type(':MirRun<CR>')
    nvim.see('test failed')
    nvim.see('E     ; CHECK-NEXT: EORWrr')

    nvim.type(':MirDiff<CR>')
    nvim.see('after twice: machine-cse')
    nvim.see('ANDWrr %2, %2')

    nvim.type(':MirUpdateChecks<CR>')
    nvim.see('[[ANDWrr:%[0-9]+]]')
    nvim.type(':MirRun<CR>')
    nvim.see('test passed')
    nvim.type('u')
    nvim.see('CHECK-NEXT: EORWrr')
  end
)

nvim.test('with watch on, the verdict and the diff follow typing', function()
  open_test()
  nvim.type(':MirWatch | MirDiff<CR>')
  nvim.see('watching · test passed')
  nvim.see('EORWrr %2, %2')
  nvim.go_to('EORWrr %2')
  nvim.type('cwORRWrr<Esc>')
  nvim.see(' failed')
  nvim.see('ORRWrr %2, %2')
  nvim.type(':MirDiff dead-mi-elim<Tab><CR>')
  nvim.see('after twice: dead-mi-elimination (no change)')
  nvim.type(':MirOutput<CR>')
  nvim.wait_for('%4:gpr32 = ORRWrr %2, %2', function()
    return nvim.fn.getline('.')
  end)
end)

nvim.test(':MirCancel ends a run and its llc', function()
  local llc = vim.fn.tempname() .. '/llc'
  vim.fn.mkdir(vim.fs.dirname(llc))
  vim.fn.writefile({
    '#!/bin/sh',
    '[ "$1" = --version ] && exec llc-22 "$1"',
    'echo $$ > "$0.pid"',
    'exec sleep 600',
  }, llc)
  vim.fn.setfperm(llc, 'rwx------')
  local function state()
    local pid = vim.fn.filereadable(llc .. '.pid') == 1
      and tonumber(vim.fn.readfile(llc .. '.pid')[1])
    return not pid and 'not started' or vim.uv.kill(pid, 0) and 'running' or 'ended'
  end
  open_test(vim.fs.dirname(llc))
  nvim.type(':MirRun<CR>')
  nvim.wait_for('running', state)
  nvim.type(':MirCancel<CR>')
  nvim.wait_for('ended', state)
end)

nvim.test("a .ll file leads to a pass's diff and to a test that passes", function()
  nvim.enable()
  nvim.open('sum.ll')
  nvim.type(':MirPipeline<CR>')
  nvim.see('after sum: aarch64-isel')
  nvim.type('/phi-node<CR><CR>')
  nvim.see('after sum: phi-node-elimination')
  nvim.type(']]')
  nvim.see('after sum: twoaddressinstruction')

  nvim.always_choose('aarch64-isel')
  nvim.type('<C-w>b/ADDWrr<CR>:MirWhichPass<CR>')
  nvim.see('after sum: aarch64-isel')

  nvim.type('<C-w>tfcoalescer<CR>')
  nvim.see('sum.ll coalescer')
  nvim.type('G<CR>')
  nvim.see('after sum: register-coalescer')
  nvim.type('t')
  nvim.see('-run-pass=register-coalescer')
  nvim.see('Update checks')
  nvim.type(':MirRun<CR>')
  nvim.see('test passed')
end)

nvim.test("a log's passes lead to its dumps, and an instruction to its passes", function()
  local log = vim.fn.tempname() .. '.log'
  local command =
    { 'llc-22', '-mtriple=aarch64', '-print-after-all', '-o', '-', nvim.sample('sum.ll') }
  vim.fn.writefile(vim.split(vim.system(command):wait().stderr, '\n'), log)
  nvim.enable()
  nvim.command('edit ' .. log)
  nvim.type(':MirPipeline<CR>')
  nvim.see('after sum: aarch64-isel')
  nvim.type('u/finalize-isel<CR>d')
  nvim.see('(finalize-isel) ***')

  nvim.always_choose('virtregrewriter')
  nvim.type('/ADDWrr<CR>:MirWhichPass<CR>')
  nvim.wait_for('= ADDWrr killed renamable $w', function()
    return nvim.fn.getline('.')
  end)
end)

nvim.finish()
