// The `mir-lsp` settings, as the server may have them.
import * as vscode from "vscode";

export const SECTION = "mir-lsp";

export function serverSettings(): object {
  return {
    ...vscode.workspace.getConfiguration().get<object>(SECTION),
    llc: { path: usersOwn("llc.path"), timeoutSeconds: usersOwn("llc.timeoutSeconds") },
    tools: {
      bin: usersOwn("tools.bin"),
      timeoutSeconds: usersOwn("tools.timeoutSeconds"),
      trustWorkspace: vscode.workspace.isTrusted,
    },
  };
}

export function serverPath(): string {
  const key = "server.path";
  const value = vscode.workspace.isTrusted ? vscode.workspace.getConfiguration(SECTION).get(key) : usersOwn(key);
  return typeof value === "string" ? value.trim() : "";
}

/** A setting's declared scope is not enough: a workspace gets round it by writing `"mir-lsp.llc": { "path": … }`. */
function usersOwn(key: string): unknown {
  return vscode.workspace.getConfiguration(SECTION).inspect(key)?.globalValue ?? null;
}

export async function openSettings(query: string): Promise<void> {
  await vscode.commands.executeCommand("workbench.action.openSettings", query);
}
