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
    await code.status("Type “test”").waitFor();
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
    await code.type("2\nbb.2:\nRET_Really");
    await suggestion(code, "RET_ReallyLR");
    await code.type("LR");
    await code.line(/^\s{2}bb\.2:/).waitFor();
    assert.equal(await code.save("loop.mir"), LOOP);
    execFileSync(path.join(tools, "llc"), ["-mtriple=aarch64", "-run-pass=none", "-o", "-", path.join(code.folder, "loop.mir")]);
  },

  "suggestions come for the last word of a burst of keys": async (code) => {
    await code.open("cse.mir");
    await code.status("aarch64").waitFor();
    await code.click("RET_ReallyLR");
    for (let burst = 0; burst < 8; burst++) {
      await code.press("Escape", "End");
      await code.type("\nCBZW %3, %bb.0\nB %bb.");
      await suggestion(code, "%bb.0");
    }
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

  "a comment over several lines has one colour": async (code) => {
    await code.open("comment.mir", code.read("cse.mir").replace("EORWrr %2, %3", "EORWrr /* first\n    COPY %9 */ %2, %3"));
    await code.status("aarch64").waitFor();
    const colour = (line, word) => code.line(line).getByText(word).evaluate((it) => it.className.match(/mtk\d+/)[0]);
    await code.line(/COPY\s%9/).locator("span > span", { hasText: /COPY\s%9/ }).waitFor();
    assert.equal(await colour(/COPY\s%9/, "COPY"), await colour("first", "first"));
    assert.notEqual(await colour(/COPY\s%9/, "COPY"), await colour("COPY $w0", "COPY"));
  },

  "a wait count has a hint and a hover, and is completed from its meaning": async (code) => {
    await code.open("waits.mir");
    await code.line(/3952.*vmcnt\(0\)/).waitFor();
    await code.click("S_WAITCNT", "3952");
    await code.hover("simm16");
    await code.press("Escape", "End", "Control+Backspace");
    await code.type("lg");
    await suggestion(code, "lgkmcnt(0)");
    await code.press("Tab");
    await code.line(/49279.*lgkmcnt\(0\)/).waitFor();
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
