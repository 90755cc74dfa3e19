// The TextMate grammar, run by the same engine as in VS Code.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const read = (file) => readFileSync(path.join(import.meta.dirname, "..", file), "utf8");
const sample = read("../samples/colours.mir");

await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(read("syntaxes/llvm-mir.tmLanguage.json")),
}).loadGrammar("source.llvm-mir");

/** The scopes, outermost first, at the first occurrence of `needle`. */
function scopesAt(text, needle) {
  let state = textmate.INITIAL;
  for (const line of text.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    const column = line.indexOf(needle);
    if (column >= 0) return tokens.find((token) => token.endIndex > column).scopes;
    state = ruleStack;
  }
  assert.fail(`the text lacks ${needle}`);
}

function check(text, expectations) {
  for (const [needle, scope] of Object.entries(expectations)) {
    assert.equal(scopesAt(text, needle).at(-1), `${scope}.llvm-mir`, needle);
  }
}

test("RUN and CHECK lines", () => {
  check(sample, {
    "RUN:": "keyword.other.directive.run",
    "-mtriple": "variable.parameter.option",
    "x86_64--": "string.unquoted.argument",
    "NOTE:": "comment.line.number-sign",
    "CHECK:": "keyword.other.directive.check",
    "[[P": "variable.other.check",
    ":gr64 = COPY {{": "comment.line.semicolon",
    "{{.*}}": "string.regexp.check",
  });
});

test("the YAML and the IR module", () => {
  check(sample, {
    define: "keyword.other",
    "@counter": "entity.name.function.global",
    "entry:": "entity.name.function.block",
    "load i32": "keyword.control.instruction",
    "#0": "support.constant",
    "an IR comment": "comment.line.semicolon",
    tracksRegLiveness: "entity.name.tag",
    "a YAML comment": "comment.line.number-sign",
    "$rdi'": "variable.other.constant.register.physical",
    "between functions": "comment.line.number-sign",
  });
});

test("a body", () => {
  check(sample, {
    "bb.0.entry": "entity.name.function.block",
    successors: "entity.name.tag",
    "%bb.1": "entity.name.function.block",
    "0x80000000": "constant.numeric",
    "%old:": "variable.other.register.virtual",
    gr32: "entity.name.type.class",
    MOV32rm: "keyword.control.opcode",
    volatile: "keyword.other",
    s32: "support.type",
    "%ir.p": "variable.other.constant.object",
    nsw: "storage.modifier",
    ADD32ri: "keyword.control.opcode",
    step: "comment.block",
    "implicit-def": "storage.modifier",
    sub_8bit: "variable.other.property.subregister",
    RET64: "keyword.control.opcode",
  });
});

test("an opcode is known by its place, even in a bundle or after a broken line", () => {
  const text = 'body: |\n  bb.0:\n    INLINEASM &"open\n    BUNDLE implicit $r0 {\n      $r1 = t2MOVi 0\n    }\n    tBX_RET';
  check(text, { BUNDLE: "keyword.control.opcode", t2MOVi: "keyword.control.opcode", tBX_RET: "keyword.control.opcode" });
});

test("a comment over several lines ends at its */, or with the body", () => {
  const text = "body: |\n  bb.0:\n    ADD %0, /* one\n    TWO */ %1\n    RET /* open\n...\n---\nname: next";
  check(text, { TWO: "comment.block", "%1": "variable.other.register.virtual", RET: "keyword.control.opcode" });
  check(text, { name: "entity.name.tag" });
});

test("a log", () => {
  const log = [
    "# *** IR Dump After Greedy (greedy) ***:",
    "# Machine code for function f: NoPHIs",
    "Function Live Ins: $x0 in %6",
    "0B\tbb.0.entry:",
    "16B\t  %1:gpr64 = COPY $x0",
    "# End machine code for function f.",
    "*** Bad machine code: Too few operands ***",
  ].join("\n");
  check(log, {
    "IR Dump": "markup.heading",
    Function: "entity.name.tag",
    "bb.0": "entity.name.function.block",
    "16B": "constant.numeric.slot",
    COPY: "keyword.control.opcode",
    Bad: "invalid.illegal.report",
  });
  check("# CHECK: *** Bad machine code: x\nname: f", { name: "entity.name.tag" });
});

test("a bare instruction, as in a hover", () => {
  check("%1:_(<4 x s32>) = G_ADD %0, %0", { "%1": "variable.other.register.virtual", G_ADD: "keyword.control.opcode" });
});

test("the first column of a line decides its comment sign", () => {
  const { embeddedLanguages } = JSON.parse(read("package.json")).contributes.grammars[0];
  const isCode = (text, line) => scopesAt(text, line).some((scope) => scope in embeddedLanguages);
  for (const line of ["  @counter", "  bb.0.entry", "    liveins: $rdi", "    RET64"]) assert.ok(isCode(sample, line), line);
  for (const line of ["--- |", "name: bump", "  - { reg", "body:", "# A comment"]) assert.ok(!isCode(sample, line), line);
  assert.ok(!isCode("--- |\n  declare void @f()\nname: f", "name: f"));
  assert.ok(!isCode("body: |\n  bb.0:\nliveins: []", "liveins"));
});
