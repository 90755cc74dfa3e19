// Hovers, and actions from the menu and the palette.

const menuEntry = (code, text) => code.page.locator(".action-widget .monaco-list-row", { hasText: text }).first();

export default {
  "hovers show a SPIR-V type and a bank": async (code) => {
    await code.open("spirv.mir");
    await code.status("spirv64").waitFor();
    await code.click("OpReturnValue", "%sum");
    await code.hover("vec<4, f32>");
    await code.open("amdgpu.mir");
    await code.click("G_BRCOND", "%done");
    await code.hover("vcc");
  },

  "the menu lowers a copy": async (code) => {
    await code.open("wasm.mir");
    await code.status("wasm32").waitFor();
    await code.click("COPY");
    await code.summon(["Control+."], menuEntry(code, "Lower ").and(code.page.locator(".focused")));
    await code.press("Enter");
    await code.line("COPY_F64").waitFor();
  },

  "the hover, the menu and the palette all say why a copy cannot be lowered": async (code) => {
    const reason = "allocate registers first";
    await code.open("cse.mir");
    await code.status("aarch64").waitFor();
    await code.click("COPY $w0", "COPY");
    await code.hover(reason);
    await code.summon(["Escape", "Control+."], menuEntry(code, reason));
    await code.press("Escape");
    await code.command("LLVM MIR: Lower Copy");
    await code.notice(reason).waitFor();
  },

  "the palette renumbers registers": async (code) => {
    await code.open("gaps.mir", code.read("wasm.mir").replaceAll("%1", "%70"));
    await code.status("wasm32").waitFor();
    await code.click("RETURN");
    await code.command("LLVM MIR: Renumber Registers and Blocks");
    await code.line("RETURN %1,").waitFor();
  },
};
