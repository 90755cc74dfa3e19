-- The plugin with mir-lsp on PATH. Run with `nvim --clean -l test/server.lua`.
local nvim = dofile(vim.fs.dirname(arg[0]) .. '/harness.lua')

local function status()
  return nvim.lua([[return require('mir-lsp').status()]])
end

local function open(sample)
  nvim.lua([[vim.lsp.enable('mir-lsp')]])
  nvim.open(sample)
  nvim.wait_for('LLVM', status)
end

local function diagnostics()
  return nvim.lua([[
    local found = vim.tbl_map(function(d)
      local text = vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})[1]
      return ('%s on line %d at %s'):format(vim.diagnostic.severity[d.severity], d.lnum + 1, text)
    end, vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }))
    return #found .. ' errors: ' .. table.concat(found, ', ')
  ]])
end

local function other_windows()
  return nvim.lua([[
    local lines = {}
    for _, window in ipairs(vim.api.nvim_list_wins()) do
      if window ~= vim.api.nvim_get_current_win() then
        vim.list_extend(lines, vim.fn.getbufline(vim.fn.winbufnr(window), 1, '$'))
      end
    end
    return table.concat(lines, '\n')
  ]])
end

local function messages()
  return nvim.fn.execute('messages')
end

local function current_line()
  return nvim.fn.getline('.')
end

nvim.test('a PHI input that is never defined is an error until it is mended', function()
  open('undefined-phi-input.mir')
  nvim.wait_for('1 errors: ERROR on line 12 at %9', diagnostics)
  nvim.go_to('9:_')
  nvim.type('r0')
  nvim.wait_for('0 errors', diagnostics)
end)

nvim.test("K shows that AMDGPU's sreg_64(s1) is in the vcc bank", function()
  open('amdgpu.mir')
  nvim.go_to('%done(s1)')
  nvim.type('K')
  nvim.wait_for('vcc', other_windows)
end)

nvim.test('grn renames a register', function()
  open('amdgpu.mir')
  local expected = nvim.text():gsub('%%next', '%%after')
  nvim.go_to('%next:')
  nvim.type('grn')
  nvim.wait_for('next', nvim.fn.getcmdline)
  nvim.type('<C-w>after<CR>')
  nvim.wait_for(expected, nvim.text)
end)

nvim.test('omni completion offers an opcode', function()
  open('amdgpu.mir')
  nvim.command('set completeopt=menuone,noinsert')
  nvim.go_to('G_ADD')
  nvim.type('o%rest:_(s32) = G_URE<C-x><C-o>')
  nvim.wait_for('G_UREM', function()
    return vim.inspect(nvim.fn.complete_info({ 'items' }))
  end)
  nvim.type('<C-y>')
  nvim.wait_for('%rest:_(s32) = G_UREM', current_line)
end)

nvim.test('gra lowers a WebAssembly COPY', function()
  open('wasm.mir')
  nvim.always_choose('Lower ')
  nvim.go_to('COPY')
  nvim.type('gra')
  nvim.wait_for('%1:f64 = COPY_F64 %0', nvim.text)
end)

nvim.test('the target is shown, and follows the chosen RUN line', function()
  open('amdgpu.mir')
  nvim.wait_for('amdgcn gfx900', status)
  nvim.command('MirRunLine 2')
  nvim.wait_for('amdgcn gfx90a', status)
  nvim.command('MirTarget')
  nvim.wait_for('CPU       gfx90a', other_windows)
  nvim.command('MirRunLine auto')
  nvim.wait_for('amdgcn gfx900', status)
  nvim.command('MirRunLine 3')
  nvim.wait_for('a number from 1 to 2', messages)
end)

nvim.test(':MirAction applies an action, or says why not', function()
  open('wasm.mir')
  nvim.type(':MirAction! lower-c<Tab><CR>')
  nvim.see('COPY_F64')
  nvim.command('set hidden')
  open('cse.mir')
  nvim.go_to('COPY')
  nvim.type(':MirAction lower-copies<CR>')
  nvim.wait_for('allocate registers first', messages)
end)

nvim.test('the file is formatted, and an immediate is encoded', function()
  open('cse.mir')
  nvim.go_to('EORWrr %2')
  nvim.type('CANDWri %2,7<Esc>:MirFormat<CR>')
  nvim.see('ANDWri %2, 7')
  nvim.type('$:MirEncode 0xff00<CR>')
  nvim.see('ANDWri %2, 1543')
  nvim.always_choose('Encode another value')
  nvim.lua([[vim.ui.input = function(_, answer) answer('0xf') end]])
  nvim.type('$gra')
  nvim.see('ANDWri %2, 3\n')
end)

nvim.test('the chosen RUN line outlasts a new line above it, and a crash', function()
  open('amdgpu.mir')
  nvim.type(':MirRunLine 2<CR>')
  nvim.see('└ amdgcn gfx90a')
  nvim.type('ggO<C-u># RUN: llc -mtriple=amdgcn -mcpu=gfx1010 %s<Esc>')
  nvim.wait_for('runLine = 2', function()
    return vim.inspect(nvim.fn.eval('b:mir_lsp_target'))
  end)
  nvim.lua([[vim.lsp.get_clients()[1]:stop(true)]])
  nvim.wait_for('[]', function()
    return '[' .. status() .. ']'
  end)
  nvim.type(':set filetype=mir<CR>')
  nvim.see('└ amdgcn gfx90a')
end)

nvim.test('diagnostics follow a change of settings, and a mistyped triple shows', function()
  open('cse.mir')
  local function set_triple(triple)
    local params = { settings = { ['mir-lsp'] = { triple = triple } } }
    nvim.lua([[vim.lsp.get_clients()[1]:notify('workspace/didChangeConfiguration', ...)]], params)
  end
  set_triple('x86_64')
  nvim.wait_for('at w0', diagnostics)
  set_triple('')
  nvim.go_to('64')
  nvim.type('xp')
  nvim.see('no tables for the triple “aarch46”')
end)

nvim.test('settings reach the server', function()
  nvim.lua([[vim.lsp.config('mir-lsp', { settings = { ['mir-lsp'] = { llvm = 21 } } })]])
  open('wasm.mir')
  nvim.wait_for('LLVM 21', status)
  nvim.command('checkhealth mir-lsp')
  local report = nvim.wait_for('wasm.mir: wasm32', nvim.text)
  nvim.equal(report:match('ERROR') or report:match('WARNING'), nil, 'health')
end)

nvim.test(':MirCfg lists the edges, follows edits and goes to a block', function()
  open('amdgpu.mir')
  nvim.command('MirCfg')
  nvim.wait_for(
    'bb.1\n  ├→ bb.2  87.5%\n  └→ bb.3  12.5%\nbb.2\n  └↑ bb.1',
    other_windows
  )
  nvim.go_to('G_BR %bb.1')
  nvim.type('$r3')
  nvim.see('bb.3  ✗ taken, not listed')
  nvim.go_to('SI_RETURN')
  nvim.type('obb.4:<Esc>')
  nvim.wait_for('\nbb.4', other_windows)
  nvim.type('<C-w>lgg/^bb.2<CR><CR>')
  nvim.wait_for('  bb.2:', current_line)
  nvim.command('MirCfgDot')
  nvim.wait_for('digraph', nvim.text)
end)

nvim.finish()
