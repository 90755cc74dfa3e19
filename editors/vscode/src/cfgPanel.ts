// The control-flow graph panel. It follows the cursor and the edits of the last MIR editor used.
import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { Cfg } from "./protocol";
import type { Server } from "./server";
import { isMir, mirEditor, plainPosition, registerCommands } from "./ui";
import type { FromPanel, ToPanel } from "./webview/messages";

/** Long enough to merge a burst of keystrokes into one layout. */
const REFRESH_DELAY_MS = 80;
const VIEW_TYPE = "llvm-mir.cfg";

export class CfgPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private editor: vscode.TextEditor | undefined;
  private cfg: Cfg | null = null;
  /** What the web view holds, so that a mere cursor move does not lay the graph out again. */
  private drawn: string | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** Counts refreshes, so that a slow answer cannot replace a newer one. */
  private generation = 0;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly extensionUri: vscode.Uri,
  ) {
    this.subscriptions = vscode.Disposable.from(
      registerCommands({
        showCfg: () => {
          this.show(mirEditor());
        },
        copyCfg: async () => copyDot(await this.request(mirEditor())),
      }),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel) => {
          this.panel?.dispose();
          this.adopt(panel);
          return Promise.resolve();
        },
      }),
    );
  }

  dispose(): void {
    // The panel stays open, for VS Code to bring back after a reload.
    this.subscriptions.dispose();
  }

  private show(editor: vscode.TextEditor): void {
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    if (this.panel) this.panel.reveal(undefined, true);
    else this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, "Control-Flow Graph", place));
    this.editor = editor;
    this.scheduleRefresh();
  }

  private request({ document, selection }: vscode.TextEditor): Promise<Cfg | null> {
    return this.server.execute("cfg", document.uri, [plainPosition(selection.active)]);
  }

  private adopt(panel: vscode.WebviewPanel): void {
    const localResourceRoots = ["dist", "media"].map((name) => vscode.Uri.joinPath(this.extensionUri, name));
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots };
    this.panel = panel;
    const follow = (editor: vscode.TextEditor | undefined) => {
      if (!editor || !isMir(editor.document)) return;
      this.editor = editor;
      this.scheduleRefresh();
    };
    const subscriptions = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromPanel) => this.receive(message)),
      vscode.window.onDidChangeActiveTextEditor(follow),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor === vscode.window.activeTextEditor) follow(textEditor);
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document === this.editor?.document) this.scheduleRefresh();
      }),
      vscode.workspace.onDidCloseTextDocument((document) => {
        if (document === this.editor?.document) this.scheduleRefresh();
      }),
      vscode.window.onDidChangeVisibleTextEditors(() => {
        if (!this.editor) this.scheduleRefresh();
      }),
      this.server.onDidChangeState(() => {
        this.scheduleRefresh();
      }),
    );
    panel.onDidDispose(() => {
      subscriptions.dispose();
      clearTimeout(this.timer);
      this.panel = this.editor = this.drawn = undefined;
    });
    panel.webview.html = page(panel.webview, this.extensionUri);
  }

  private async receive(message: FromPanel): Promise<void> {
    switch (message.kind) {
      case "ready":
        // The web view starts afresh each time that its tab comes back into sight.
        this.drawn = undefined;
        await this.refresh();
        break;
      case "goTo":
        await this.goTo(message.block);
        break;
      case "copyDot":
        await copyDot(this.cfg);
    }
  }

  private async goTo(id: string): Promise<void> {
    const block = this.cfg?.blocks.find((block) => block.id === id);
    if (!block || !this.editor) return;
    const start = new vscode.Position(block.range.start.line, block.range.start.character);
    await vscode.window.showTextDocument(this.editor.document, {
      viewColumn: this.editor.viewColumn ?? vscode.ViewColumn.One,
      selection: new vscode.Range(start, start),
    });
  }

  private scheduleRefresh(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), REFRESH_DELAY_MS);
  }

  private async refresh(): Promise<void> {
    this.editor ??= vscode.window.visibleTextEditors.find(({ document }) => isMir(document));
    const { editor, panel } = this;
    if (!editor || !panel?.visible || this.server.state !== "running") return;
    const generation = ++this.generation;
    const cursor = editor.selection.active;
    let cfg: Cfg | null;
    try {
      cfg = editor.document.isClosed ? null : await this.request(editor);
    } catch (error) {
      // Most often an edit overtook the request, and that edit has scheduled the next refresh.
      this.server.log.debug(`No control-flow graph: ${String(error)}`);
      return;
    }
    if (generation !== this.generation || panel !== this.panel) return;

    this.cfg = cfg;
    panel.title = cfg ? `CFG: ${cfg.function}` : "Control-Flow Graph";
    const current = cfg?.blocks.findLast(({ range }) => range.start.line <= cursor.line)?.id ?? null;
    // Ranges change with any edit above them, and the drawing does not.
    const graph = cfg && { function: cfg.function, blocks: cfg.blocks.map((block) => ({ ...block, range: undefined })) };
    const drawn = JSON.stringify(graph);
    const message: ToPanel = drawn === this.drawn ? { kind: "cursor", current } : { kind: "graph", graph, current };
    this.drawn = drawn;
    await panel.webview.postMessage(message);
  }
}

async function copyDot(cfg: Cfg | null): Promise<void> {
  if (cfg) await vscode.env.clipboard.writeText(cfg.dot);
  vscode.window.setStatusBarMessage(cfg ? "Copied the graph as DOT." : "This file has no function with a body.", 4000);
}

/** The page holds no text from the file: that arrives in messages and is only ever set as text. */
function page(webview: vscode.Webview, extensionUri: vscode.Uri): string {
  const nonce = randomUUID();
  const url = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(extensionUri, file)).toString();
  const policy = `default-src 'none'; base-uri 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <link rel="stylesheet" href="${url("media/cfg.css")}">
  <title>Control-flow graph</title>
</head>
<body>
  <header>
    <span id="summary" role="status"></span>
    <label><input id="instructions" type="checkbox" checked>Instructions</label>
    <button id="zoom-out" title="Zoom out" aria-label="Zoom out">−</button>
    <button id="zoom-in" title="Zoom in" aria-label="Zoom in">+</button>
    <button id="fit" title="Fit the whole graph in the panel">Fit</button>
    <button id="copy-dot" title="Copy the graph as Graphviz DOT">Copy DOT</button>
  </header>
  <main id="viewport"></main>
  <script nonce="${nonce}" src="${url("dist/cfg.js")}"></script>
</body>
</html>`;
}
