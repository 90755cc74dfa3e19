// The status bar, settings, and the offer to import.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import path from "node:path";

/** An import compiles C++, perhaps beside other tests that do. */
const IMPORT = { timeout: 300_000 };

/** A checkout of an LLVM that is newer than any table, whose build folder has only scripts. */
export function fakeCheckout(code) {
  code.write("checkout/cmake/Modules/LLVMVersion.cmake", "set(LLVM_VERSION_MAJOR 99)\n");
  return {
    llc: code.script("checkout/build/bin/llc", "exit 1"),
    llvmConfig: code.script("checkout/build/bin/llvm-config", "echo not built yet >&2; exit 1"),
  };
}

export default {
  "the status bar says when little or nothing is checked": async (code) => {
    await code.open("mistyped.mir", code.read("cse.mir").replace("aarch64", "aarch46"));
    await code.status(/aarch46.*partly checked/).waitFor();
    await code.open("rustc.mir", "// WARNING: This output format is intended for human consumers only\nfn main() -> () {\n}\n");
    await code.status("not LLVM MIR").waitFor();
  },

  "the user's llc.path gives a second opinion on save": async (code) => {
    const llc = code.script("opinion/llc", "echo 'error: <stdin>:9:5: no good' >&2; exit 1");
    code.configureUser({ "mir-lsp.llc.path": llc, "mir-lsp.llvm": 21 });
    await code.open("wasm.mir");
    await code.status("LLVM 21").waitFor();
    assert.ok(!code.hasRun(llc));
    await code.press("Control+s");
    await code.page.locator(".squiggly-error").waitFor();
    await code.summon(["F8"], code.page.locator(".marker-widget", { hasText: "no good" }));
    code.configureUser({});
    await code.status(/LLVM (?!21)/).waitFor();
  },

  "a newer checkout brings an offer to import, which runs nothing until it is accepted": async (code) => {
    const { llvmConfig } = fakeCheckout(code);
    await code.open("checkout/new.mir", code.read("wasm.mir"));
    await code.notice("This checkout is LLVM 99").waitFor();
    assert.ok(!code.hasRun(llvmConfig));
    await code.answer("This checkout is LLVM 99", "Import");
    await code.notice("not built yet").waitFor();
  },

  "an accepted offer ends in an import, which changes the diagnostics": async (code) => {
    cpSync(path.join(import.meta.dirname, "../../../checkout"), path.join(code.folder, "llvm-19"), { recursive: true });
    await code.open("llvm-19/old.mir");
    await code.page.locator(".squiggly-hint").waitFor();
    assert.equal(await code.page.locator(".squiggly-error").count(), 0);
    await code.answer("This checkout is LLVM 19", "Import");
    await code.page.locator(".statusbar-item", { hasText: "Importing LLVM's tables" }).waitFor();
    const outcome = code.notice(/imported|import failed/);
    await outcome.waitFor(IMPORT);
    assert.match(await outcome.textContent(), /imported LLVM 19/);
    await code.page.locator(".squiggly-hint").waitFor({ state: "detached" });
    await code.click("float32regs");
    await code.summon(["F8"], code.page.locator(".marker-widget", { hasText: "b32" }));
  },
};
