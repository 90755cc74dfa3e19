// Finds the server's program, and makes sure that it is ours.
import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";

const VERSION_TIMEOUT_MS = 30_000;

export interface Places {
  /** The `mir-lsp.server.path` setting. */
  setting: string;
  extensionFolder: string;
  /** Where a relative setting starts from; absent unless the workspace is trusted. */
  trustedFolder: string | undefined;
}

/** The absolute path of the server. Throws, with a message for the user, if there is none. */
export function locateServer({ setting, extensionFolder, trustedFolder }: Places): string {
  if (setting === "") {
    const found = program(path.join(extensionFolder, "dist", "server", "mir-lsp")) ?? onPath("mir-lsp");
    if (found) return found;
    throw new Error(
      "The mir-lsp program is not on PATH. To install it, run “cargo install --locked --path .” in a checkout of " +
        "mir-lsp. Or set mir-lsp.server.path.",
    );
  }
  const named = setting.replace(/^~(?=[/\\])/, () => homedir());
  let found: string | undefined;
  if (path.isAbsolute(named)) found = program(named);
  else if (path.basename(named) === named) found = onPath(named);
  else if (trustedFolder) found = program(path.join(trustedFolder, named));
  else throw new Error("mir-lsp.server.path is a relative path, which needs a trusted workspace folder.");
  if (found) return found;
  throw new Error(`mir-lsp.server.path names no program that can be run: ${setting}`);
}

/** Throws, with a message for the user, unless `program` says that it is mir-lsp. */
export async function confirmServer(program: string, signal: AbortSignal): Promise<void> {
  const asking = promisify(execFile)(program, ["--version"], { cwd: homedir(), signal, timeout: VERSION_TIMEOUT_MS });
  asking.child.stdin?.end();
  const answer = await asking.catch(() => undefined);
  if (!answer?.stdout.startsWith("mir-lsp ")) {
    throw new Error(`${program} is not mir-lsp, or cannot run here: it did not answer --version. Check mir-lsp.server.path.`);
  }
}

function onPath(name: string): string | undefined {
  // A relative entry would let the current folder supply the program.
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  // An editor started from the desktop often lacks the PATH entry for cargo's programs.
  folders.push(path.join(homedir(), ".cargo", "bin"));
  return folders.map((folder) => program(path.join(folder, name))).find((found) => found !== undefined);
}

function program(file: string): string | undefined {
  return (process.platform === "win32" ? [`${file}.exe`, file] : [file]).find((candidate) => {
    try {
      accessSync(candidate, constants.X_OK);
      return statSync(candidate).isFile();
    } catch {
      return false;
    }
  });
}
