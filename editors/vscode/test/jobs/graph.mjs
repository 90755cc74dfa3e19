// The control-flow graph.
import assert from "node:assert/strict";

const current = (code, label) => code.graph.locator(`.block.current[aria-label="${label}"]`);

/** A chain of blocks that each branch to themselves. */
function longFunction(length) {
  const blocks = Array.from({ length }, (_, number) => `  bb.${number}:\n    CBZW $w0, %bb.${number}\n`);
  return `# RUN: llc -mtriple=aarch64 %s\n---\nname: long\nbody: |\n${blocks.join("")}  bb.${length}:\n    RET_ReallyLR\n...\n`;
}

/** The difference in brightness, out of 255, between a block's label and what lies behind it. */
function contrastIn(block) {
  const brightness = (colour) => colour.match(/[\d.]+/g).slice(0, 3).reduce((sum, part) => sum + part / 3, 0);
  const fill = (selector) => brightness(globalThis.getComputedStyle(block.querySelector(selector)).fill);
  return Math.abs(fill(".label") - fill("rect"));
}

export default {
  "a block's edge to itself leaves it and comes back, in both themes": async (code) => {
    await code.open("self.mir", longFunction(1));
    await code.status("aarch64").waitFor();
    await code.click("CBZW");
    await code.command("LLVM MIR: Show Control-Flow Graph");
    await current(code, "bb.0").waitFor();
    const [block, edge] = [await current(code, "bb.0").boundingBox(), await code.graph.locator(".edge.back").boundingBox()];
    assert.ok(Math.abs(edge.x - block.x - block.width) < 10 && edge.width > 10);
    assert.ok(edge.y > block.y - 10 && edge.y + edge.height < block.y + block.height + 10);

    for (const theme of ["Dark", "Light"]) {
      code.configure({ "workbench.colorTheme": `Default ${theme} Modern` });
      await code.graph.locator(`body.vscode-${theme.toLowerCase()}`).waitFor();
      assert.ok((await code.graph.locator('.block[aria-label="bb.1"]').evaluate(contrastIn)) > 100, theme);
    }
    code.configure({});
  },

  "the graph follows the cursor and edits, and a click goes to a block": async (code) => {
    await code.open("amdgpu.mir");
    await code.status("amdgcn").waitFor();
    await code.click("G_BRCOND");
    await code.command("LLVM MIR: Show Control-Flow Graph");
    await current(code, "bb.1").waitFor();
    assert.deepEqual(await code.graph.locator(".block .label").allTextContents(), ["bb.0", "bb.1", "bb.2", "bb.3"]);
    assert.equal(await code.graph.locator(".edge").count(), 4);
    assert.equal(await code.graph.locator(".edge.back").count(), 1);

    await code.graph.locator('.block[aria-label="bb.3"]').click();
    await code.page.locator(".statusbar-item", { hasText: "Ln 26," }).waitFor();
    await current(code, "bb.3").waitFor();

    await code.click("G_ADD");
    await code.press("End");
    await code.page.keyboard.insertText('\nINLINEASM &"<b>text</b>", 1');
    await current(code, "bb.2").filter({ hasText: "<b>text</b>" }).waitFor();

    await code.press("Escape", "ArrowDown", "End", "Backspace", "3");
    await code.graph.locator(".edge.conflict text", { hasText: "taken, not listed" }).waitFor();
    await code.graph.locator(".edge.conflict text", { hasText: "listed, never taken" }).waitFor();
  },

  "a large graph opens readable at the cursor's block, fits, and survives a reload": async (code) => {
    await code.open("long.mir", longFunction(100));
    await code.status("aarch64").waitFor();
    await code.press("Control+g");
    await code.type("105\n");
    await code.command("LLVM MIR: Show Control-Flow Graph");
    const panel = code.graph.locator("#viewport");
    const middle = ({ y, height }) => y + height / 2;
    await current(code, "bb.50").waitFor();
    const block = await current(code, "bb.50").boundingBox();
    assert.ok(Math.abs(middle(block) - middle(await panel.boundingBox())) < 30 && block.height > 40);

    await code.graph.getByRole("button", { name: "Fit" }).click();
    assert.ok(await panel.evaluate((it) => it.scrollHeight <= it.clientHeight && it.scrollWidth <= it.clientWidth));

    await code.click("bb.50");
    await Promise.all([code.page.waitForEvent("load"), code.command("Developer: Reload Window")]);
    await current(code, "bb.50").waitFor();
  },
};
