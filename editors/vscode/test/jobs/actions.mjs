// Hovers, and actions from the menu and the palette.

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
    await code.chooseFromMenu("Lower ");
    await code.line("COPY_F64").waitFor();
  },

  "the hover, the menu and the palette all say why a copy cannot be lowered": async (code) => {
    const reason = "allocate registers first";
    await code.open("cse.mir");
    await code.status("aarch64").waitFor();
    await code.click("COPY $w0", "COPY");
    await code.hover(reason);
    await code.summon(["Escape", "Control+."], code.menuEntry(reason));
    await code.press("Escape");
    await code.command("LLVM MIR: Lower Copy");
    await code.notice(reason).waitFor();
  },

  "the palette renumbers and formats, and the menu asks for an immediate to encode": async (code) => {
    await code.open("mask.mir", code.read("cse.mir").replace("EORWrr %2, %3", "ANDWri %2,7").replaceAll("%4", "%70"));
    await code.status("aarch64").waitFor();
    await code.click("RET_ReallyLR");
    await code.command("LLVM MIR: Renumber Registers and Blocks");
    await code.line("COPY %4").waitFor();
    await code.command("Format Document");
    await code.line(/ANDWri\s%2,\s/).waitFor();

    await code.click("ANDWri");
    await code.press("End");
    await code.chooseFromMenu("Encode another value");
    await code.page.locator(".quick-input-title", { hasText: "Encode" }).waitFor();
    await code.type("0xff00\n");
    await code.line(/ANDWri\s%2,.*1543/).waitFor();
  },
};
