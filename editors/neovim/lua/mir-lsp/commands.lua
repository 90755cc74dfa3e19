-- The commands of a MIR buffer. Each loads its module only when it is used.

---@class mir_lsp.Command
---@field options vim.api.keyset.user_command
---@field run fun(bufnr: integer, call: vim.api.keyset.create_user_command.command_args)

--- Completes from a list.
---@param list fun(): string[]
---@return fun(typed: string): string[]
local function one_of(list)
  return function(typed)
    return vim.tbl_filter(function(word)
      return vim.startswith(word, typed)
    end, list())
  end
end

local only_function = one_of(function()
  return { 'function' }
end)

---@type table<string, mir_lsp.Command>
return {
  MirTarget = {
    options = { desc = 'Show the target and LLVM version, and where they came from' },
    run = function(bufnr)
      require('mir-lsp.target').show(bufnr)
    end,
  },
  MirRunLine = {
    options = { desc = 'Choose the RUN line that gives the target', nargs = '?' },
    run = function(bufnr, call)
      require('mir-lsp.target').choose_run_line(bufnr, call.args)
    end,
  },
  MirCfg = {
    options = { desc = "Show the control-flow graph of the cursor's function" },
    run = function()
      require('mir-lsp.cfg').open()
    end,
  },
  MirCfgDot = {
    options = { desc = "Open the control-flow graph of the cursor's function as Graphviz DOT" },
    run = function()
      require('mir-lsp.cfg').open_dot()
    end,
  },
  MirImport = {
    options = { desc = "Import targets from this LLVM checkout's build folder" },
    run = function(bufnr)
      require('mir-lsp.client').execute(bufnr, 'mir-lsp.import', {})
    end,
  },
  MirAction = {
    options = {
      desc = 'Apply an action at the cursor, to a range, or with ! to the file',
      nargs = 1,
      range = true,
      bang = true,
      complete = one_of(function()
        return require('mir-lsp.actions').names
      end),
    },
    run = function(bufnr, call)
      require('mir-lsp.actions').apply(bufnr, call)
    end,
  },
  MirEncode = {
    -- A value may hold a `|`.
    options = { desc = 'Encode a value as the immediate at the cursor', nargs = '?', bar = false },
    run = function(bufnr, call)
      require('mir-lsp.actions').encode(bufnr, require('mir-lsp.client').cursor(), call.args)
    end,
  },
  MirFormat = {
    options = { desc = 'Format the file as llc prints it' },
    run = function(bufnr)
      vim.lsp.buf.format({ bufnr = bufnr, name = 'mir-lsp', async = true })
    end,
  },
  MirRun = {
    options = { desc = 'Run the test', nargs = '?', complete = only_function },
    run = function(bufnr, call)
      require('mir-lsp.tests').run(bufnr, 'mir-lsp.runTest', call.args)
    end,
  },
  MirUpdateChecks = {
    options = { desc = 'Regenerate the CHECK lines', nargs = '?', complete = only_function },
    run = function(bufnr, call)
      require('mir-lsp.tests').run(bufnr, 'mir-lsp.updateChecks', call.args)
    end,
  },
  MirDiff = {
    options = {
      desc = "Compare the cursor's function before and after the RUN line's passes, or those given",
      nargs = '?',
      complete = one_of(function()
        return require('mir-lsp.tests').pass_names(vim.api.nvim_get_current_buf())
      end),
    },
    run = function(bufnr, call)
      require('mir-lsp.tests').diff(bufnr, call.args)
    end,
  },
  MirWatch = {
    options = { desc = 'Start or stop rerunning the test at each edit' },
    run = function(bufnr)
      require('mir-lsp.client').execute(bufnr, 'mir-lsp.watch', {})
    end,
  },
  MirOutput = {
    options = { desc = 'Open the full output of a failed test' },
    run = function(bufnr)
      local client = require('mir-lsp.client')
      client.execute(bufnr, 'mir-lsp.showOutput', { { position = client.cursor() } })
    end,
  },
  MirWhichPass = {
    options = { desc = 'List the passes that made, changed or removed what is at the cursor' },
    run = function(bufnr)
      require('mir-lsp.pipeline').show_history(bufnr)
    end,
  },
}
