-- The offer to import, with llvm-19-dev and a C++ compiler. Run with `nvim --clean -l test/import.lua`.
local nvim = dofile(vim.fs.dirname(arg[0]) .. '/harness.lua')

-- An import compiles C++, perhaps beside other tests that do.
nvim.timeout_ms = 300000
vim.env.XDG_DATA_HOME = vim.fn.tempname()

nvim.test('an accepted offer to import changes the diagnostics', function()
  nvim.lua([[
    vim.ui.select = function(items, options, choose)
      _G.offer = { prompt = options.prompt, accept = function() choose(items[1]) end }
    end
    vim.lsp.enable('mir-lsp')
  ]])
  nvim.open('../checkout/old.mir')
  nvim.wait_for('This checkout is LLVM 19', function()
    return nvim.lua([[return offer and offer.prompt or '']])
  end)
  nvim.see('H     %0:float32regs')
  nvim.lua('offer.accept()')
  local outcome = vim.trim(nvim.wait_for('mir-lsp: ', nvim.messages))
  assert(vim.startswith(outcome, 'mir-lsp: imported LLVM 19'), outcome)
  nvim.wait_for('1 errors: ERROR on line 8 at b32', nvim.errors)
  nvim.see('\n      %0:float32regs')
end)

nvim.finish()
