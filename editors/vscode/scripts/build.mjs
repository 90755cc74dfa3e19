// Bundles the extension and the graph panel's script into dist/.
import { readFile, readdir, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { build } from "esbuild";

process.chdir(path.join(import.meta.dirname, ".."));
await rm("dist", { recursive: true, force: true });

const common = { absWorkingDir: process.cwd(), bundle: true, minify: true, metafile: true, target: "es2022" };
const bundles = await Promise.all([
  build({
    ...common,
    entryPoints: ["src/extension.ts"],
    outfile: "dist/extension.js",
    platform: "node",
    external: ["vscode"],
  }),
  build({ ...common, entryPoints: ["src/webview/main.ts"], outfile: "dist/cfg.js" }),
]);
await writeFile("dist/ThirdPartyNotices.txt", await licencesOf(bundles));

/** The licence of each package that went into the bundles. */
async function licencesOf(bundles) {
  const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const notices = [];
  for (const folder of [...folders].sort()) {
    const licence = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name));
    if (!licence) throw new Error(`${folder} has no licence file`);
    const name = folder.replace(/.*node_modules\//, "");
    notices.push(`${name}\n\n${await readFile(path.join(folder, licence), "utf8")}`);
  }
  return notices.join(`\n${"-".repeat(72)}\n`);
}
