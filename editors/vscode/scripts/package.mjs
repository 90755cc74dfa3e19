// Packages the extension: npm run package [-- [--out FILE.vsix] [--server PROGRAM | --no-server]]
// The package carries a release build of the server, or PROGRAM, and is marked for this platform.
import { execFileSync } from "node:child_process";
import { chmod, copyFile, mkdir } from "node:fs/promises";
import path from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";

const options = { out: { type: "string" }, server: { type: "string" }, "no-server": { type: "boolean" } };
const { values } = parseArgs({ options });
// npm changes folder before it runs a script; the user's paths start from where they were.
const userFolder = process.env.INIT_CWD ?? process.cwd();

await import("./build.mjs");
await copyFile("../../LICENSE", "dist/LICENSE.txt");
if (!values["no-server"]) {
  const bundled = `dist/server/mir-lsp${process.platform === "win32" ? ".exe" : ""}`;
  await mkdir(path.dirname(bundled));
  await copyFile(values.server ? path.resolve(userFolder, values.server) : buildServer(), bundled);
  await chmod(bundled, 0o755);
}
await createVSIX({
  packagePath: values.out ? path.resolve(userFolder, values.out) : "mir-lsp.vsix",
  target: values["no-server"] ? undefined : `${process.platform}-${process.arch}`,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});

/** Returns the path of the program, which depends on the user's cargo configuration. */
function buildServer() {
  const command = ["build", "--release", "--locked", "--message-format=json-render-diagnostics"];
  const output = execFileSync("cargo", command, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: 2 ** 26 });
  const messages = output.trim().split("\n").map((line) => JSON.parse(line));
  return messages.findLast((message) => message.executable).executable;
}
