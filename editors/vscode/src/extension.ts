// Entry point: wires the server, the status bar and the graph panel to their commands.
import * as vscode from "vscode";
import { CfgPanel } from "./cfgPanel";
import { Server, isMir } from "./server";
import { TargetStatus } from "./targetStatus";
import { chooseTarget } from "./targetPicker";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = new Server(context.extensionPath);
  const panel = new CfgPanel(server, context.extensionUri);
  running = server;

  // The language client registers the server's own commands, which all start with "mir-lsp.".
  // Ours start with "llvm-mir.", so that the two can never clash.
  const commands: Record<string, () => unknown> = {
    showCfg: withMirEditor((editor) => {
      panel.show(editor);
    }),
    copyCfg: withMirEditor((editor) => copyCfg(server, editor)),
    chooseTarget: withMirEditor((editor) => chooseTarget(server, editor.document)),
    importTables: withMirEditor((editor) => server.importTables(editor.document)),
    restartServer: () => server.restart(),
    showLog: () => {
      server.log.show();
    },
  };
  context.subscriptions.push(
    panel,
    new TargetStatus(server),
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`llvm-mir.${name}`, run)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("mir-lsp.server.path")) await server.restart();
    }),
  );
  await server.restart();

  function withMirEditor(run: (editor: vscode.TextEditor) => unknown): () => unknown {
    return () => {
      const editor = vscode.window.activeTextEditor;
      if (!editor || !isMir(editor.document)) return vscode.window.showInformationMessage("Open an LLVM MIR file first.");
      if (server.state !== "running") return server.explainState();
      return run(editor);
    };
  }
}

export async function deactivate(): Promise<void> {
  await running?.dispose();
}

async function copyCfg(server: Server, editor: vscode.TextEditor): Promise<void> {
  const cfg = await server.cfg(editor.document, editor.selection.active);
  if (cfg) await vscode.env.clipboard.writeText(cfg.dot);
  vscode.window.setStatusBarMessage(cfg ? "Copied the graph as DOT." : "This file has no function with a body.", 4000);
}
