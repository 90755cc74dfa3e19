// Writing MIR with only the keyboard.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { tools } from "../workbench.mjs";

const suggestion = (code, text) =>
  code.page.locator('.suggest-widget.visible .monaco-list-row[data-index="0"]', { hasText: text }).waitFor();

const LOOP = `# RUN: llc -mtriple=aarch64 -run-pass=none -verify-machineinstrs -o - %s | FileCheck %s
---
name: count
tracksRegLiveness: true
body: |
  bb.0:
    %0:_(s32) = G_CONSTANT i32 1
    G_BR %bb.12
  bb.12:
    %1:_(s32) = G_PHI %0, %bb.0, %2, %bb.12
    %2:_(s32) = G_ADD %1, %0
    %3:_(s1) = G_ICMP intpred(ne), %2, %0
    G_BRCOND %3, %bb.12
    G_BR %bb.2
  bb.2:
    RET_ReallyLR
...
`;

export default {
  "a loop with a PHI, typed into an empty file, is one that llc loads": async (code) => {
    await code.open("loop.mir", "");
    await code.status("").filter({ hasNotText: "mir-lsp" }).waitFor();
    await code.type("tes");
    await suggestion(code, "test");
    await code.press("Tab");
    await code.line("tracksRegLiveness").waitFor();
    await code.type("aarch64");
    await code.press("Tab", "Tab");
    await code.type("count");
    await code.press("Tab");
    await code.type("%0:_(s32) = G_CONSTANT i32 1\nG_BR %bb.12\nbb.12:\n%1:_(s32) = G_PHI %0, %bb.0, ");

    const parameter = (name) => code.page.locator(".parameter-hints-widget .parameter.active", { hasText: name });
    await parameter("value").waitFor();
    await code.type("%2, ");
    await parameter("block").waitFor();
    await code.type("%bb.12\n%2:_(s32) = G_AD");

    await suggestion(code, "G_ADD");
    await code.press("Tab");
    await code.line("= G_ADD ").waitFor();
    await code.type("%");
    await suggestion(code, "%");
    await code.type("1");
    await code.press("Tab");
    await code.type("%0\n%3:_(s1) = G_ICMP intpred(ne), %2, %0\nG_BRCOND %3, %bb.12\nG_BR %bb.");
    await suggestion(code, "%bb.");
    await code.type("2\nbb.2:\nRET_ReallyLR");
    await code.line(/^\s{2}bb\.2:/).waitFor();
    assert.equal(await code.save("loop.mir"), LOOP);
    execFileSync(path.join(tools, "llc"), ["-mtriple=aarch64", "-run-pass=none", "-o", "-", path.join(code.folder, "loop.mir")]);
  },

  "a completion replaces the rest of its word, and markers go to the margin": async (code) => {
    await code.open("words.mir", LOOP.replace("\n...\n", ""));
    await code.status("aarch64").waitFor();
    await code.click("G_ADD");
    await code.press("ArrowRight");
    await code.type("SU");
    await code.press("Control+Space");
    await suggestion(code, "G_SUB");
    await code.press("Tab");
    await code.line("= G_SUB %1, %0").waitFor();

    await code.press("Control+End");
    await code.type("\n...");
    await code.line(/^\.\.\.$/).waitFor();
    await code.type("\n  ---");
    await code.page.locator(".view-line", { hasText: /^---$/ }).nth(1).waitFor();
    assert.ok((await code.save("words.mir")).endsWith("    RET_ReallyLR\n...\n---"));
  },

  "comments are ; in a body and # outside": async (code) => {
    await code.open("wasm.mir");
    await code.status("wasm32").waitFor();
    await code.click("RETURN");
    await code.press("Control+/");
    await code.line("; RETURN").waitFor();
    await code.click("tracksRegLiveness");
    await code.press("Control+/");
    await code.line("# tracksRegLiveness").waitFor();
  },

  "a PHI input that is never defined is an error until it is mended": async (code) => {
    await code.open("undefined-phi-input.mir");
    const squiggle = code.page.locator(".squiggly-error");
    await squiggle.waitFor();
    await code.summon(["F8"], code.page.locator(".marker-widget", { hasText: "%9" }));
    await code.press("Escape", "ArrowRight", "Delete", "0");
    await squiggle.waitFor({ state: "detached" });
  },
};
