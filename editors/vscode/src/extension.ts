// Entry point: creates each part of the extension, and starts the server once there is MIR to read.
import * as vscode from "vscode";
import { registerActions } from "./actions";
import { CfgPanel } from "./cfgPanel";
import { Diffs } from "./diffs";
import { offerToReadLogs } from "./pipeline/logs";
import { PipelineView } from "./pipeline/view";
import { Server } from "./server";
import { keepSuggesting } from "./suggestions";
import { TargetPicker } from "./targetPicker";
import { TargetStatus } from "./targetStatus";
import { registerTestCommands } from "./tests/commands";
import { TestExplorer } from "./tests/explorer";
import { VerdictStatus } from "./tests/verdictStatus";
import { registerReindenting } from "./typing";
import { isMir, mirEditor, registerCommands } from "./ui";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(context.extensionPath));
  const diffs = new Diffs();
  const startFor = (document: vscode.TextDocument) => {
    if (isMir(document)) server.startIfIdle();
  };
  const restartIfUsed = () => {
    if (server.state !== "idle") server.restart();
  };
  context.subscriptions.push(
    diffs,
    new CfgPanel(server, context.extensionUri),
    new TargetStatus(server),
    new TargetPicker(server),
    new TestExplorer(server),
    new VerdictStatus(server),
    new PipelineView(server, diffs),
    registerTestCommands(server, diffs),
    registerActions(server),
    registerReindenting(),
    keepSuggesting(),
    offerToReadLogs(),
    registerCommands({
      importTables: () => server.executeAsUser("import", mirEditor().document.uri),
      restartServer: () => {
        server.restart();
      },
      showLog: () => {
        server.log.show();
      },
    }),
    vscode.workspace.onDidOpenTextDocument(startFor),
    vscode.workspace.onDidGrantWorkspaceTrust(restartIfUsed),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("mir-lsp.server.path")) restartIfUsed();
    }),
  );
  vscode.workspace.textDocuments.forEach(startFor);
}

export async function deactivate(): Promise<void> {
  await running?.dispose();
}
