// The packaged extension in a real VS Code. Needs code-server, chromium and mir-lsp on PATH.
import assert from "node:assert/strict";
import { after, afterEach, before, describe, test } from "node:test";
import { Workbench } from "./workbench.mjs";

describe("VS Code", () => {
  const code = new Workbench();
  const press = (key) => code.page.keyboard.press(key);

  before(() => code.start(), { timeout: 300_000 });
  afterEach(() => press("Escape"));
  after(() => code.stop());

  test("a PHI input that is never defined is an error until it is mended", async () => {
    await code.open("undefined-phi-input.mir");
    const squiggle = code.page.locator(".squiggly-error");
    await squiggle.waitFor();
    await code.summon(["F8"], code.page.locator(".marker-widget", { hasText: "%9" }));
    await press("Escape");
    for (const key of ["ArrowRight", "Delete", "0"]) await press(key);
    await squiggle.waitFor({ state: "detached" });
  });

  test("a hover shows a SPIR-V type", async () => {
    await code.open("spirv.mir");
    await code.click("OpReturnValue", "%sum");
    await code.hover("vec<4, f32>");
  });

  test("a code action lowers a copy", async () => {
    await code.open("wasm.mir");
    await code.click("COPY");
    await code.summon(["Control+."], code.page.locator(".action-widget .focused", { hasText: "Lower " }));
    await press("Enter");
    await code.line("COPY_F64").waitFor();
  });

  test("comments are ; in a body and # outside", async () => {
    await code.click("RETURN");
    await press("Control+/");
    await code.line("; RETURN").waitFor();
    await code.click("tracksRegLiveness");
    await press("Control+/");
    await code.line("# tracksRegLiveness").waitFor();
  });

  test("a hover shows a bank", async () => {
    await code.open("amdgpu.mir");
    await code.click("G_BRCOND", "%done");
    await code.hover("vcc");
  });

  test("the status bar shows the target, and switches RUN lines", async () => {
    await code.status("amdgcn gfx900").click();
    await code.pick("gfx90a");
    await code.status("amdgcn gfx90a").waitFor();
  });

  test("a restart brings a new server, which has forgotten the choice", async () => {
    await code.command("LLVM MIR: Restart Server");
    await code.status("amdgcn gfx900").waitFor();
  });

  test("the graph follows the cursor and edits, and a click goes to a block", async () => {
    await code.click("G_BRCOND");
    await code.command("LLVM MIR: Show Control-Flow Graph");
    const current = (label) => code.graph.locator(`.block.current[aria-label="${label}"]`);
    await current("bb.1").waitFor();
    assert.deepEqual(await code.graph.locator(".block .label").allTextContents(), ["bb.0", "bb.1", "bb.2", "bb.3"]);
    assert.equal(await code.graph.locator(".edge").count(), 4);
    assert.equal(await code.graph.locator(".edge.back").count(), 1);

    await code.graph.locator('.block[aria-label="bb.3"]').click();
    await code.page.locator(".statusbar-item", { hasText: "Ln 26," }).waitFor();
    await current("bb.3").waitFor();

    await code.click("G_ADD");
    await current("bb.2").waitFor();
    await press("End");
    await code.page.keyboard.insertText('\nINLINEASM &"<b>text</b>", 1');
    await current("bb.2").filter({ hasText: "<b>text</b>" }).waitFor();
  });

  test("settings reach the server, and a wrong server path is explained", async () => {
    code.configure({ "mir-lsp.llvm": 21 });
    await code.status("LLVM 21").waitFor();
    code.configure({ "mir-lsp.server.path": "no-such-program" });
    await code.page.locator(".notification-list-item", { hasText: "names no program" }).waitFor();
  });
});

test("a workspace chooses the server only once it is trusted", { timeout: 300_000 }, async (context) => {
  const code = new Workbench();
  context.after(() => code.stop());
  await code.start({ trusted: false, workspaceSettings: { "mir-lsp.server.path": "no-such-program", "mir-lsp.llvm": 21 } });
  await code.open("wasm.mir");
  await code.status("LLVM 21").waitFor();

  await code.page.locator(".statusbar-item", { hasText: "Restricted Mode" }).click();
  await code.page.locator(".workspace-trust-buttons .monaco-button", { hasText: "Trust" }).first().click();
  await code.page.locator(".notification-list-item", { hasText: "names no program" }).waitFor();
});
