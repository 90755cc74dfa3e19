// A server that crashes, hangs or is not ours.
import { existsSync } from "node:fs";

/** Kills the server, and waits until the next answers. The status bar may still show what the last one said. */
async function crash(code) {
  const old = code.serverProcess();
  process.kill(old, "SIGKILL");
  await code.until(() => ![old, 0].includes(code.serverProcess()));
  await code.hover("vcc");
  await code.press("Escape");
  await code.page.locator(".monaco-hover:visible").waitFor({ state: "detached" });
}

export default {
  "the chosen RUN line outlasts a new line above it and crashes, until there are five": async (code) => {
    await code.open("amdgpu.mir");
    await code.status("amdgcn gfx900").click();
    await code.pick("gfx90a");
    await code.status("amdgcn gfx90a").waitFor();
    await code.click("tracksRegLiveness");
    await code.press("Control+Home");
    await code.page.keyboard.insertText("# RUN: llc -mtriple=amdgcn -mcpu=gfx1010 %s\n");
    await code.status("amdgcn gfx90a").click();
    await code.page.locator(".quick-input-list .monaco-list-row:has(.codicon-check)", { hasText: "Line 3" }).waitFor();
    await code.press("Escape");

    await code.click("G_BRCOND", "%done");
    for (let count = 1; count < 5; count++) {
      await crash(code);
      await code.status("amdgcn gfx90a").waitFor();
    }
    process.kill(code.serverProcess(), "SIGKILL");
    await code.answer("crashed 5 times", "Restart");
    await code.status("amdgcn gfx90a").waitFor();
  },

  "a path that is missing or is not our server is explained, and Restart ends a start that hangs": async (code) => {
    await code.open("wasm.mir");
    code.configure({ "mir-lsp.server.path": "no-such-program" });
    await code.notice("names no program").waitFor();
    code.configure({ "mir-lsp.server.path": code.script("other", "echo hello") });
    await code.notice("other is not mir-lsp").waitFor();

    const hangsOnce = `[ "$1" = --stdio ] && mkdir "$0.hung" && exec sleep 600\nexec "${code.folder}/server" "$@"`;
    const server = code.script("hangs-once", hangsOnce);
    code.configure({ "mir-lsp.server.path": server });
    await code.until(() => existsSync(`${server}.hung`));
    await code.status("mir-lsp").click();
    await code.answer("still starting", "Restart");
    await code.status("wasm32").waitFor();
    code.configure({});
  },
};
