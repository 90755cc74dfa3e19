// The packaged extension in a real VS Code. Needs code-server, chromium, llc-22 and mir-lsp on PATH.
import assert from "node:assert/strict";
import { readlinkSync } from "node:fs";
import path from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import actions from "./jobs/actions.mjs";
import graph from "./jobs/graph.mjs";
import pipeline from "./jobs/pipeline.mjs";
import recovery from "./jobs/recovery.mjs";
import setUp, { fakeCheckout } from "./jobs/setUp.mjs";
import testing from "./jobs/testing.mjs";
import typing from "./jobs/typing.mjs";
import { Workbench, onPath } from "./workbench.mjs";

const START = { timeout: 300_000 };

describe("the newest VS Code, with the server bundled", () => {
  const code = new Workbench();
  before(() => code.start(), START);
  afterEach(() => code.tidy());
  after(() => code.stop());
  for (const [name, job] of Object.entries({ ...typing, ...actions, ...testing, ...pipeline, ...graph, ...setUp, ...recovery })) {
    test(name, () => job(code));
  }
});

test("in the oldest VS Code, a workspace names no program until it is trusted", START, async (context) => {
  const code = new Workbench();
  context.after(() => code.stop());
  const [server, llc] = [code.script("workspace-server", ""), code.script("bin/llc", "")];
  const checkout = fakeCheckout(code);
  const link = onPath("code-server-oldest");
  await code.start({
    program: path.resolve(path.dirname(link), readlinkSync(link)),
    trusted: false,
    bundled: false,
    // As objects, the keys get past VS Code's own check of their scopes.
    workspaceSettings: {
      "mir-lsp.llvm": 21,
      "mir-lsp.server": { path: server },
      "mir-lsp.llc": { path: llc },
      "mir-lsp.tools": { bin: [path.dirname(llc)], trustWorkspace: true },
    },
  });
  await code.open("checkout/cse.mir", code.read("cse.mir"));
  await code.status("LLVM 21").waitFor();
  await code.press("Control+s");
  await code.command("LLVM MIR: Run Test");
  await code.status("test passed", "verdict").waitFor();
  assert.deepEqual([server, llc, checkout.llc, checkout.llvmConfig].filter(code.hasRun), []);

  await code.page.locator(".statusbar-item", { hasText: "Restricted Mode" }).click();
  await code.page.locator(".workspace-trust-buttons .monaco-button", { hasText: "Trust" }).first().click();
  await code.notice("workspace-server is not mir-lsp").waitFor();
});
