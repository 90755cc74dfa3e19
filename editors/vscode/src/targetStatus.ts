// The status-bar item that shows the active file's target and LLVM version.
import * as vscode from "vscode";
import type { Target } from "./protocol";
import { type Server, isMir } from "./server";

export class TargetStatus implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("target", vscode.StatusBarAlignment.Right, 101);
  private readonly subscriptions: vscode.Disposable;
  /** Counts refreshes, so that a slow answer cannot replace a newer one. */
  private generation = 0;

  constructor(private readonly server: Server) {
    this.item.name = "LLVM MIR Target";
    this.item.command = "llvm-mir.chooseTarget";
    const refresh = () => this.refresh();
    this.subscriptions = vscode.Disposable.from(
      this.item,
      server.onDidChange(refresh),
      vscode.window.onDidChangeActiveTextEditor(refresh),
      // A change of language mode arrives as a reopening.
      vscode.workspace.onDidOpenTextDocument(refresh),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async refresh(): Promise<void> {
    const generation = ++this.generation;
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !isMir(document)) {
      this.item.hide();
      return;
    }
    // A request that an edit cancelled is followed by a notification if the target changed.
    const target = await this.server.target(document).catch(() => undefined);
    if (generation !== this.generation || target === undefined) return;

    const stopped = this.server.state === "stopped";
    this.item.backgroundColor = stopped ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    if (target) {
      this.item.text = `$(chip) ${withoutIcons(target.label)}`;
      this.item.tooltip = tooltip(target);
    } else if (stopped) {
      this.item.text = "$(error) mir-lsp";
      this.item.tooltip = "The server is not running. Click to see why.";
    } else {
      this.item.text = "$(loading~spin) mir-lsp";
      this.item.tooltip = "Waiting for the server.";
    }
    this.item.show();
  }
}

/** Labels draw `$(name)` as an icon, and RUN lines are shell, where it can occur. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, "\\$&");
}

function tooltip(target: Target): vscode.MarkdownString {
  const markdown = new vscode.MarkdownString();
  const facts = { Triple: target.triple ?? "unknown", CPU: target.cpu, Features: target.features, LLVM: `${target.llvm}` };
  for (const [name, value] of Object.entries(facts)) {
    if (value) markdown.appendMarkdown(`**${name}:** `).appendText(value).appendMarkdown("  \n");
  }
  return markdown.appendMarkdown("\n---\n\n").appendText(`${target.targetSource}\n${target.llvmSource}`);
}
