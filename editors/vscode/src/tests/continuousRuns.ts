// Continuous runs of the Testing view. Each is a watch on those of its files that are on the screen.
import * as vscode from "vscode";
import type { Server } from "../server";
import { isMir, showingFailure } from "../ui";
import type { TestTree } from "./tree";

export class ContinuousRuns implements vscode.Disposable {
  private readonly requests = new Set<vscode.TestRunRequest>();
  /** Those whose watch we turned on. */
  private watched = new Set<vscode.TextDocument>();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly tree: TestTree,
  ) {
    this.subscriptions = vscode.Disposable.from(
      vscode.window.onDidChangeVisibleTextEditors(() => {
        this.update();
      }),
      server.onDidChangeState(() => {
        this.watched.clear();
        this.update();
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  start(request: vscode.TestRunRequest, token: vscode.CancellationToken): void {
    this.requests.add(request);
    token.onCancellationRequested(() => {
      this.requests.delete(request);
      this.update();
    });
    this.update();
  }

  private update(): void {
    if (this.server.state !== "running") return;
    const items = [...this.requests].flatMap((request) => this.tree.requested(request));
    const uris = new Set(items.map((item) => this.tree.fileOf(item)?.id));
    const visible = vscode.window.visibleTextEditors.map(({ document }) => document);
    const wanted = new Set(visible.filter((document) => isMir(document) && uris.has(document.uri.toString())));
    for (const document of new Set([...this.watched, ...wanted])) {
      const enabled = wanted.has(document);
      if (document.isClosed || enabled === this.watched.has(document)) continue;
      // A file that is being closed has lost its watch already.
      const turn = () => this.server.execute("watch", document.uri, [{ enabled }]);
      void (enabled ? showingFailure(turn) : turn().catch(() => undefined));
    }
    this.watched = wanted;
  }
}
