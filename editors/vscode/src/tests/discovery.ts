// Keeps the Testing view's items in step with the workspace's files and the open documents.
import * as vscode from "vscode";
import { DIFF_SCHEME } from "../diffs";
import { testsRequest } from "../protocol";
import type { Server } from "../server";
import { isMir } from "../ui";
import type { TestTree } from "./tree";

/** Listing visits every function, so it waits for a pause in typing. */
const LISTING_DELAY_MS = 500;
const TEST_FILES = "**/*.mir";
/** Where lit keeps what tests write. */
const OUTPUT_FOLDER = "/Output/";

export class TestDiscovery implements vscode.Disposable {
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly subscriptions: vscode.Disposable;
  private watcher: vscode.FileSystemWatcher | undefined;

  constructor(
    private readonly server: Server,
    private readonly tree: TestTree,
  ) {
    this.subscriptions = vscode.Disposable.from(
      server.onDidChangeState(() => {
        for (const document of vscode.workspace.textDocuments) this.scheduleListing(document);
      }),
      vscode.workspace.onDidOpenTextDocument((document) => {
        this.scheduleListing(document);
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        this.scheduleListing(document);
      }),
      vscode.workspace.onDidCloseTextDocument(async ({ uri }) => {
        if (!isInWorkspace(uri) || !(await exists(uri))) tree.remove(uri.toString());
      }),
    );
  }

  dispose(): void {
    this.timers.forEach(clearTimeout);
    this.watcher?.dispose();
    this.subscriptions.dispose();
  }

  /** Lists the workspace's files by name, and reads none. */
  async findFiles(): Promise<void> {
    const add = (uri: vscode.Uri) => isInWorkspace(uri) && this.tree.add(uri);
    if (!this.watcher) {
      // A deleted folder is reported without its files, so the pattern cannot be narrower.
      this.watcher = vscode.workspace.createFileSystemWatcher("**", false, true, false);
      this.watcher.onDidCreate(add);
      this.watcher.onDidDelete((uri) => {
        this.tree.remove(uri.toString());
      });
    }
    (await vscode.workspace.findFiles(TEST_FILES)).forEach(add);
  }

  /** Gives the server a file, with no tab for it, and lists its parts. Tells whether it is a test. */
  async read(uri: vscode.Uri): Promise<boolean> {
    await this.server.ready();
    await vscode.workspace.openTextDocument(uri);
    return this.list(uri);
  }

  private scheduleListing(document: vscode.TextDocument): void {
    // Other schemes show a file's past, as in source control.
    if (!isMir(document) || [DIFF_SCHEME, "git"].includes(document.uri.scheme)) return;
    const uri = document.uri.toString();
    clearTimeout(this.timers.get(uri));
    const list = () => {
      // If an edit overtakes the request, it has scheduled the next.
      if (this.server.state === "running" && !document.isClosed) this.list(document.uri).catch(() => undefined);
    };
    this.timers.set(uri, setTimeout(list, LISTING_DELAY_MS));
  }

  private async list(uri: vscode.Uri): Promise<boolean> {
    clearTimeout(this.timers.get(uri.toString()));
    this.timers.delete(uri.toString());
    const tests = await this.server.request(testsRequest, { textDocument: { uri: uri.toString() } });
    const isTest = tests !== null && tests.runLines.length > 0;
    if (isTest) this.tree.setParts(uri, tests);
    else this.tree.remove(uri.toString());
    return isTest;
  }
}

/** Whether it is one of the files that stay listed while they are closed. */
function isInWorkspace(uri: vscode.Uri): boolean {
  const root = vscode.workspace.getWorkspaceFolder(uri);
  return root !== undefined && uri.path.endsWith(".mir") && !uri.path.includes(OUTPUT_FOLDER, root.uri.path.length);
}

function exists(uri: vscode.Uri): Thenable<boolean> {
  return vscode.workspace.fs.stat(uri).then(() => true, () => false);
}
