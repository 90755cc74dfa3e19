// The menu behind the status-bar item: the file's RUN lines, then the settings and the server.
import * as vscode from "vscode";
import { targetChanged, targetRequest } from "./protocol";
import type { Server } from "./server";
import { openSettings } from "./settings";
import { mirEditor, registerCommands, withoutIcons } from "./ui";

interface Choice extends vscode.QuickPickItem {
  run?: () => unknown;
}

export class TargetPicker implements vscode.Disposable {
  /** The RUN line that the user chose in each file, by URI, and whether this server has been told. */
  private readonly chosen = new Map<string, { index: number | null; isKnownToServer: boolean }>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      registerCommands({ chooseTarget: () => this.choose(mirEditor().document) }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.chosen.delete(uri.toString())),
      server.onDidChangeState(() => {
        if (server.state === "starting") for (const choice of this.chosen.values()) choice.isKnownToServer = false;
      }),
      server.onNotification(targetChanged, async ({ uri, runLine, runLines }) => {
        const choice = this.chosen.get(uri);
        if (choice?.isKnownToServer) choice.index = runLine;
        else if (choice) await this.select(vscode.Uri.parse(uri), runLines[choice.index ?? -1] ? choice.index : null);
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async select(uri: vscode.Uri, index: number | null): Promise<void> {
    if (index === null) this.chosen.delete(uri.toString());
    else this.chosen.set(uri.toString(), { index, isKnownToServer: true });
    await this.server.execute("selectRunLine", uri, [index]);
  }

  private async choose({ uri }: vscode.TextDocument): Promise<void> {
    if (this.server.state !== "running") return this.server.explainState();
    const target = await this.server.request(targetRequest, { textDocument: { uri: uri.toString() } });
    if (!target) return vscode.commands.executeCommand("workbench.action.editor.changeLanguageMode");

    const choices: Choice[] = target.runLines.map(({ line, command }, index) => ({
      label: `${index === target.runLine ? "$(check)" : "$(blank)"} Line ${line + 1}`,
      description: withoutIcons(command),
      run: () => this.select(uri, index),
    }));
    if (choices.length > 1) {
      choices.push({
        label: "$(discard) Automatic",
        description: "the first RUN line that hands this file to llc",
        run: () => this.select(uri, null),
      });
    }
    const command = (name: string) => () => vscode.commands.executeCommand(`llvm-mir.${name}`);
    choices.push(
      { label: "", kind: vscode.QuickPickItemKind.Separator },
      { label: "$(gear) Set the triple, CPU or LLVM version…", run: () => openSettings("@ext:mir-lsp.mir-lsp") },
      { label: "$(debug-restart) Restart the server", run: command("restartServer") },
      { label: "$(output) Show the server's log", run: command("showLog") },
    );
    const choice = await vscode.window.showQuickPick(choices, {
      title: target.label,
      placeHolder: target.warning ?? `${target.targetSource} ${target.llvmSource}`,
      matchOnDescription: true,
    });
    await choice?.run?.();
  }
}
