// Running tests with the user's llc and FileCheck.
import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import path from "node:path";
import { tools } from "../workbench.mjs";

const lens = (code, title) => code.page.locator(".codelens-decoration a").getByText(title, { exact: true }).first();
const verdict = (code, text) => code.status(text, "verdict").waitFor();
const row = (code, label) => code.page.locator(`.test-explorer .monaco-list-row[aria-label^="${label}"]`);

async function pressInRow(code, label, button) {
  await row(code, label).hover();
  await row(code, label).getByRole("button", { name: button }).click();
}

/** Replaces the opcode of the last arithmetic instruction. */
async function retype(code, from, to) {
  await code.line(`%4:gpr32 = ${from}`).getByText(from).dblclick();
  await code.type(to);
  await code.press("Escape");
}

export default {
  "a broken test fails on its CHECK line, and passes once its checks are updated": async (code) => {
    await code.open("cse.mir");
    await lens(code, "Run").click();
    await verdict(code, "test passed");

    await retype(code, "EORWrr", "ANDWrr");
    await verdict(code, "test stale");
    await lens(code, "Run").click();
    await verdict(code, "test failed");
    await code.click("CHECK-LABEL");
    await code.summon(["F8"], code.page.locator(".marker-widget", { hasText: "ANDWrr" }));
    await code.page.locator(".statusbar-item", { hasText: "Ln 10," }).waitFor();
    await code.press("Escape");

    await lens(code, "Show diff").click();
    await code.tab("twice: machine-cse").waitFor();
    await code.diffLine("modified", /ANDWrr\s%2,\s%2/).waitFor();

    await lens(code, "Update checks").click();
    await code.line(/CHECK-NEXT:.*ANDWrr/).waitFor();
    await lens(code, "Run").click();
    await verdict(code, "test passed");
  },

  "with watch on, the verdict and the diff follow typing": async (code) => {
    await code.open("cse.mir");
    await lens(code, "Watch").click();
    await verdict(code, /watching.*passed/);
    await code.command("LLVM MIR: Show Pass Diff");
    await code.diffLine("modified", "EORWrr").waitFor();
    await retype(code, "EORWrr", "ORRWrr");
    await verdict(code, /watching.*failed/);
    await code.diffLine("modified", "ORRWrr").waitFor();

    await code.command("LLVM MIR: Show Diff of Another Pass");
    await code.page.locator(".quick-input-title", { hasText: "Diff of a Pass" }).waitFor();
    await code.type("dead-mi-elim");
    await code.pick("dead-mi-elimination");
    await code.tab("twice: dead-mi-elimination").waitFor();
    await lens(code, "Stop watching").click();
    await lens(code, "Watch").waitFor();
  },

  "the Testing view runs a file, and its failure leads to the full output": async (code) => {
    await code.open("failing.mir", code.read("cse.mir").replace("NEXT: EORWrr", "NEXT: SUBWrr"));
    await lens(code, "Run").waitFor();
    await code.command("Testing: Focus on Test Explorer View");
    await pressInRow(code, "failing.mir", "Run Test");
    await row(code, "failing.mir (Failed)").waitFor();
    await code.status("test failed", "verdict").click();
    await code.page.locator(".tab.active:not([aria-label^='failing.mir'])").first().waitFor();
    await code.line(/EORWrr\s%2,\s%2/).waitFor();
  },

  "the Testing view runs a folder of files that are not open, and follows the disk": async (code) => {
    code.write("Target/good.mir", code.read("cse.mir"));
    code.write("Target/bad.mir", code.read("cse.mir").replace("NEXT: EORWrr", "NEXT: SUBWrr"));
    code.write("Target/rustc.mir", "fn main() -> () {\n}\n");
    await code.command("Testing: Focus on Test Explorer View");
    await code.command("Test: Refresh Tests");
    await row(code, "Target").click();
    await row(code, "rustc.mir").waitFor();
    await pressInRow(code, "Target", "Run Test");
    await row(code, "good.mir (Passed)").waitFor();
    await row(code, "bad.mir (Failed)").waitFor();
    await row(code, "rustc.mir").waitFor({ state: "detached" });
    rmSync(path.join(code.folder, "Target"), { recursive: true });
    await row(code, "Target").waitFor({ state: "detached" });
  },

  "a continuous run follows typing in a file that is opened later": async (code) => {
    await code.command("Testing: Focus on Test Explorer View");
    await pressInRow(code, "cse.mir", "Turn on Continuous Run");
    await code.open("cse.mir");
    await verdict(code, /watching.*passed/);
    await retype(code, "EORWrr", "ORRWrr");
    await row(code, "cse.mir (Failed)").waitFor();
    await pressInRow(code, "cse.mir", "Turn off Continuous Run");
    await lens(code, "Watch").waitFor();
  },

  "a new test is offered its checks, and its diff has the meanings of its CPU": async (code) => {
    await code.open("waits.mir");
    await lens(code, "Run").click();
    await verdict(code, "test failed");
    await code.click("FileCheck");
    await code.chooseFromMenu("Write the checks");
    await code.line("CHECK-LABEL").waitFor();
    await lens(code, "Show diff").click();
    await code.diffLine("modified", /S_WAITCNT\s0.*expcnt\(0\)/).waitFor();
    await code.diffLine("modified", /^name:/).waitFor();
  },

  "cancelling a run ends its llc": async (code) => {
    const llc = code.script("slow/llc", `[ "$1" = --version ] && exec "${tools}/llc" "$1"\necho $$ > "$0.pid"\nexec sleep 600`);
    code.configureUser({ "mir-lsp.tools.bin": [path.dirname(llc), tools], "mir-lsp.llvm": 21 });
    await code.open("cse.mir");
    await code.status("LLVM 21").waitFor();
    await code.command("LLVM MIR: Run Test");
    await code.until(() => existsSync(`${llc}.pid`) && code.read("slow/llc.pid") !== "");
    const folder = `/proc/${Number(code.read("slow/llc.pid"))}`;
    assert.ok(existsSync(folder));
    await code.answer("Running", "Cancel");
    await code.until(() => !existsSync(folder));
    code.configureUser({});
    await code.status(/LLVM (?!21)/).waitFor();
  },
};
