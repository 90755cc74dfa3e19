// The status-bar item that shows the active file's target and LLVM version.
import * as vscode from "vscode";
import { type Target, targetChanged, targetRequest } from "./protocol";
import type { Server } from "./server";
import { isMir, withoutIcons } from "./ui";

export class TargetStatus implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("target", vscode.StatusBarAlignment.Right, 101);
  private readonly subscriptions: vscode.Disposable;
  /** Counts refreshes, so that a slow answer cannot replace a newer one. */
  private generation = 0;
  private wasEmpty = false;

  constructor(private readonly server: Server) {
    this.item.name = "LLVM MIR Target";
    this.item.command = "llvm-mir.chooseTarget";
    const refresh = () => this.refresh();
    this.subscriptions = vscode.Disposable.from(
      this.item,
      server.onDidChangeState(refresh),
      server.onNotification(targetChanged, refresh),
      vscode.window.onDidChangeActiveTextEditor(refresh),
      // A change of language mode arrives as a reopening.
      vscode.workspace.onDidOpenTextDocument(refresh),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document === vscode.window.activeTextEditor?.document && isEmpty(document) !== this.wasEmpty) void refresh();
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async refresh(): Promise<void> {
    const generation = ++this.generation;
    const document = vscode.window.activeTextEditor?.document;
    this.wasEmpty = document !== undefined && isEmpty(document);
    if (!document || !isMir(document)) {
      this.item.hide();
    } else if (this.server.state === "stopped") {
      this.show("$(error) mir-lsp", "The server is not running. Click to see why.", "error");
    } else if (this.server.state !== "running") {
      this.show("$(loading~spin) mir-lsp", "The server is starting. Click to restart it.");
    } else {
      const params = { textDocument: { uri: document.uri.toString() } };
      // If the server ends meanwhile, its change of state brings the next refresh.
      const target = await this.server.request(targetRequest, params).catch(() => undefined);
      if (generation === this.generation && target !== undefined) this.showTarget(target, document);
    }
  }

  private showTarget(target: Target | null, document: vscode.TextDocument): void {
    if (isEmpty(document)) {
      this.show("$(chip) Type “test” and press Tab", "That writes a RUN line and a function.");
    } else if (target?.warning) {
      this.show(`$(warning) ${withoutIcons(target.label)} · partly checked`, tooltip(target), "warning");
    } else if (target) {
      this.show(`$(chip) ${withoutIcons(target.label)}`, tooltip(target));
    } else {
      this.show("$(circle-slash) not LLVM MIR", "Nothing in this file is checked. Click to choose another language.");
    }
  }

  private show(text: string, tooltip: string | vscode.MarkdownString, colour?: "warning" | "error"): void {
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.backgroundColor = colour && new vscode.ThemeColor(`statusBarItem.${colour}Background`);
    this.item.show();
  }
}

/** The first letters of a skeleton's name do not count. */
function isEmpty(document: vscode.TextDocument): boolean {
  return document.lineCount === 1 && /^\s*\w*$/.test(document.lineAt(0).text);
}

function tooltip(target: Target): vscode.MarkdownString {
  const markdown = new vscode.MarkdownString();
  const facts = { Triple: target.triple ?? "unknown", CPU: target.cpu, Features: target.features, LLVM: `${target.llvm}` };
  for (const [name, value] of Object.entries(facts)) {
    if (value) markdown.appendMarkdown(`**${name}:** `).appendText(value).appendMarkdown("  \n");
  }
  const sentences = [target.warning, target.targetSource, target.llvmSource].filter((sentence) => sentence !== null);
  return markdown.appendMarkdown("\n---\n\n").appendText(sentences.join("\n"));
}
