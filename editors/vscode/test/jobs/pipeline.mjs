// Pipelines and logs.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { tools } from "../workbench.mjs";

const pass = (code, name) => code.page.locator(".pane .monaco-list-row", { hasText: name }).first();

function logOf(code, file, ...options) {
  const command = ["-mtriple=aarch64", "-o", "-", path.join(code.folder, file), ...options];
  return spawnSync(path.join(tools, "llc"), command, { encoding: "utf8" }).stderr;
}

export default {
  "a .ll file leads to a pass's diff and to a test that passes": async (code) => {
    await code.open("sum.ll");
    await code.command("LLVM MIR: Show Pipeline");
    await pass(code, "phi-node-elimination").click();
    await code.tab("sum: phi-node-elimination").waitFor();
    await code.diffLine("original", /=\sPHI/).waitFor();
    await code.press("Alt+]");
    await code.tab("sum: twoaddressinstruction").waitFor();
    await code.press("Alt+[");
    await code.tab("sum: phi-node-elimination").waitFor();

    await code.diffLine("modified", "ADDWrr").getByText("ADDWrr").click();
    await code.command("LLVM MIR: Which Pass Made This?");
    await code.pick("aarch64-isel");
    await code.tab("sum: aarch64-isel").waitFor();

    await code.command("LLVM MIR: Filter Pipeline");
    await code.page.locator(".quick-input-title", { hasText: "Filter" }).waitFor();
    await code.type("coalescer\n");
    await pass(code, "phi-node-elimination").waitFor({ state: "detached" });
    await pass(code, "register-coalescer").click();
    await code.tab("sum: register-coalescer").waitFor();
    await code.diffLine("modified", /^16B/).waitFor();
    await code.command("LLVM MIR: Ignore Register Numbers");
    await code.diffLine("modified", /^16B/).waitFor({ state: "detached" });
    await code.command("LLVM MIR: Make a Test of This Pass");
    await code.line("-run-pass=register-coalescer").waitFor();
    await code.command("LLVM MIR: Run Test");
    await code.status("test passed", "verdict").waitFor();
  },

  "another file's pipeline starts with no filter": async (code) => {
    await code.open("waits.mir");
    await code.command("LLVM MIR: Show Pipeline");
    await pass(code, "si-insert-waitcnts").click();
    await code.diffLine("modified", /S_WAITCNT\s0/).waitFor();
  },

  "a log of llc is offered the language, and its passes lead to its dumps": async (code) => {
    await code.open("build.log", "[1/2] Building machine code\n");
    await code.open("sum.log", logOf(code, "sum.ll", "-print-after-all"));
    await code.answer("sum.log looks like a log of llc", "Show Pipeline");
    await code.notice("build.log").waitFor({ state: "detached" });
    await code.status("aarch64").waitFor();
    await code.command("LLVM MIR: Show Passes That Changed Nothing");
    await pass(code, "finalize-isel").hover();
    await pass(code, "finalize-isel").getByRole("button", { name: "Go to Dump in Log" }).click();
    await code.line("(finalize-isel)").waitFor();
    await code.line(/=\sCOPY\s\$x1/).getByText("COPY").click();
    await code.command("LLVM MIR: Which Pass Made This?");
    await code.pick("register-coalescer");
    await code.line(/^16B/).waitFor();
    await code.command("LLVM MIR: Hide Passes That Changed Nothing");
  },

  "a verifier's report, pasted into a new buffer, is an error on its instruction": async (code) => {
    code.write("broken.mir", code.read("cse.mir").replace("%4:gpr32 = EORWrr", "%4:gpr64 = EORWrr"));
    await code.command("File: New Untitled Text File");
    await code.page.locator('.monaco-editor.focused[data-uri^="untitled"]').waitFor();
    await code.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await code.page.evaluate((log) => globalThis.navigator.clipboard.writeText(log), logOf(code, "broken.mir", "-run-pass=none"));
    await code.press("Control+v");
    await code.answer("looks like a log of llc", "Read as MIR");
    await code.page.locator(".squiggly-error").first().waitFor();
    await code.click("Machine code");
    await code.summon(["F8"], code.page.locator(".marker-widget", { hasText: "Illegal virtual register" }));
  },
};
