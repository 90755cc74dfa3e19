// The parts of the extension that run without VS Code.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { build } from "esbuild";

const root = mkdtempSync(path.join(tmpdir(), "mir-lsp-units-"));
after(() => rmSync(root, { recursive: true }));

async function load(source) {
  const outfile = path.join(root, `${path.basename(source)}.mjs`);
  const entryPoints = [path.join(import.meta.dirname, "../src", source)];
  await build({ entryPoints, outfile, bundle: true, format: "esm", platform: "node" });
  return import(outfile);
}

const { locateServer } = await load("locate.ts");
const { reindent } = await load("indentation.ts");
const { withoutType } = await load("semanticTokens.ts");
const { layOut, nearestBlocks } = await load("webview/layout.ts");

function program(name) {
  const file = path.join(root, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, "", { mode: 0o755 });
  return file;
}

test("the server is the setting, else the bundled copy, else the one on PATH", () => {
  process.env.HOME = path.join(root, "home");
  process.env.PATH = `.:${path.join(root, "bin")}`;
  process.chdir(path.dirname(program("workspace/mir-lsp")));
  const locate = (setting, trustedFolder) => locateServer({ setting, trustedFolder, extensionFolder: root });

  assert.throws(() => locate(""), /cargo install/);
  for (const place of ["home/.cargo/bin/mir-lsp", "bin/mir-lsp", "dist/server/mir-lsp"]) {
    const better = program(place);
    assert.equal(locate(""), better);
  }
  const own = program("home/own");
  assert.equal(locate("~/own"), own);
  assert.equal(locate("./mir-lsp", process.cwd()), path.resolve("mir-lsp"));
  assert.throws(() => locate("./mir-lsp"), /trusted workspace/);
  assert.throws(() => locate(root), /names no program/);
});

test("dropping semantic tokens leaves the others in place", () => {
  const tokens = [[0, 4, 1, 0, 1], [0, 3, 2, 9, 0], [2, 1, 2, 9, 0], [0, 2, 3, 1, 0], [0, 3, 1, 9, 0], [0, 2, 1, 2, 0]];
  const kept = [[0, 4, 1, 0, 1], [2, 3, 3, 1, 0], [0, 5, 1, 2, 0]];
  assert.deepEqual([...withoutType(Uint32Array.from(tokens.flat()), 9)], kept.flat());
});

function block(id, successors, instructions = []) {
  const edges = successors.map((to) => ({ id: `b${to}`, probability: 0.5 }));
  return { id: `b${id}`, label: `bb.${id}`, instructions, successors: edges, unlisted: [], unreached: [] };
}

const font = { characterWidth: 7, lineHeight: 16 };

test("loops are told from forward edges, and a long block keeps its end", () => {
  const long = Array.from({ length: 100 }, (_, index) => `I${index}`);
  const { boxes, arrows } = layOut([block(0, [1], long), block(1, [1, 2]), block(2, [0])], font, true);
  assert.deepEqual(boxes[0].lines.slice(-4), ["… 89 more", "I97", "I98", "I99"]);
  assert.deepEqual(arrows.map((arrow) => arrow.kind), ["forward", "back", "forward", "back"]);
  assert.deepEqual(arrows.map((arrow) => arrow.label?.text), [undefined, "50%", "50%", undefined]);
});

test("an edge from a block to itself starts and ends on its side, within the drawing", () => {
  const { boxes, arrows, width } = layOut([block(0, [0, 1], ["NOP"]), block(1, [])], font, true);
  const [{ left, top, width: boxWidth, height }, { points, label }] = [boxes[0], arrows[0]];
  for (const { x, y } of [points[0], points.at(-1)]) assert.ok(x === left + boxWidth && y > top && y < top + height);
  assert.ok(label.x + (label.text.length * font.characterWidth) / 2 < width);
});

test("in a long run of short forward branches, each block stays near the next", () => {
  const ladder = Array.from({ length: 120 }, (_, id) => block(id, [id + 1, id + 2 + (id % 3)].filter((to) => to < 120), ["CBZW $w0"]));
  const { boxes } = layOut(ladder, font, true);
  const widest = Math.max(...boxes.slice(1).map((box, index) => Math.abs(box.left - boxes[index].left)));
  assert.ok(widest < 400, `${widest} pixels`);
});

test("a label goes to the column of the last one, a marker to the margin, and what follows moves along", () => {
  const moved = (first, ...lines) => Object.fromEntries(reindent((line) => lines[line], first, lines.length - 1));
  assert.deepEqual(moved(3, "body: |", "\tbb.0:", "\t\tNOP", "\t\tbb."), { 3: "\t" });
  assert.deepEqual(moved(1, "body: |", "bb.0:"), { 1: "  " });
  const staircase = ["body: |", "  bb.0:", "    bb.1:", "      NOP", "      bb.2:", "        ...", "        name: f"];
  assert.deepEqual(moved(2, ...staircase), { 2: "  ", 3: "    ", 4: "  ", 5: "", 6: "" });
  assert.deepEqual(moved(2, "--- |", "  bb.first:", "    bb.entry:"), {});
});

test("a huge function is drawn around the cursor", () => {
  const chain = Array.from({ length: 100_000 }, (_, id) => block(id, id < 99_999 ? [id + 1] : []));
  const { boxes } = layOut(nearestBlocks(chain, "b5000"), font, true);
  assert.equal(boxes.length, 150);
  assert.ok(["bb.4950", "bb.5000", "bb.5050"].every((label) => boxes.some((box) => box.label === label)));
});
