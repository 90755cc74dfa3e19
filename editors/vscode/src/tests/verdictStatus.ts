// The status-bar item that shows the active file's last verdict, and whether it is watched.
import * as vscode from "vscode";
import { type TestResult, testResult, watchChanged } from "../protocol";
import type { Server } from "../server";
import { warn } from "../ui";

const ICONS = { passed: "pass", failed: "error", skipped: "debug-step-over", stale: "history" };

export class VerdictStatus implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("verdict", vscode.StatusBarAlignment.Right, 102);
  /** Both are by URI. */
  private readonly results = new Map<string, TestResult>();
  private readonly watched = new Set<string>();
  private readonly subscriptions: vscode.Disposable;

  constructor(server: Server) {
    this.item.name = "LLVM MIR Test";
    this.subscriptions = vscode.Disposable.from(
      this.item,
      server.onNotification(testResult, (result) => {
        this.results.set(result.uri, result);
        this.refresh();
        // The Testing view can run a folder, and shows by itself what it skipped.
        if (result.status === "skipped" && !result.watch && result.uri === activeUri()) {
          void warn(`The test was skipped: ${result.reason ?? result.summary}`);
        }
      }),
      server.onNotification(watchChanged, ({ uri, enabled }) => {
        if (enabled) this.watched.add(uri);
        else this.watched.delete(uri);
        this.refresh();
      }),
      server.onDidChangeState(() => {
        this.results.clear();
        this.watched.clear();
        this.refresh();
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        this.results.delete(uri.toString());
        this.watched.delete(uri.toString());
      }),
      vscode.window.onDidChangeActiveTextEditor(() => {
        this.refresh();
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private refresh(): void {
    const uri = activeUri();
    const result = this.results.get(uri);
    const parts = [];
    if (this.watched.has(uri)) parts.push("$(eye) watching");
    if (result) parts.push(`$(${ICONS[result.status]}) ${result.function === null ? "test" : "function"} ${result.status}`);
    if (result?.note) parts.push("$(warning) another LLVM");
    const hasFailed = result?.status === "failed";
    this.item.text = parts.join("  ");
    this.item.tooltip = `${result?.summary ?? "No verdict yet"}\nClick ${hasFailed ? "for the output" : "to run the test"}.`;
    this.item.command = hasFailed ? "llvm-mir.showOutput" : "llvm-mir.runTest";
    this.item.backgroundColor = hasFailed ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    if (parts.length > 0) this.item.show();
    else this.item.hide();
  }
}

function activeUri(): string {
  return vscode.window.activeTextEditor?.document.uri.toString() ?? "";
}
