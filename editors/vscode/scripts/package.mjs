// Packages the extension: npm run package [-- --out FILE.vsix] [--server PROGRAM]
// With --server, the package carries that mir-lsp and is marked for this platform.
import { chmod, copyFile, mkdir } from "node:fs/promises";
import path from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";

const { values } = parseArgs({ options: { out: { type: "string" }, server: { type: "string" } } });
// npm changes folder before it runs a script; the user's paths start from where they were.
const userFolder = process.env.INIT_CWD ?? process.cwd();

await import("./build.mjs");
await copyFile("../../LICENSE", "dist/LICENSE.txt");
if (values.server) {
  const bundled = `dist/server/mir-lsp${process.platform === "win32" ? ".exe" : ""}`;
  await mkdir(path.dirname(bundled));
  await copyFile(path.resolve(userFolder, values.server), bundled);
  await chmod(bundled, 0o755);
}
await createVSIX({
  packagePath: values.out ? path.resolve(userFolder, values.out) : "mir-lsp.vsix",
  target: values.server ? `${process.platform}-${process.arch}` : undefined,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
