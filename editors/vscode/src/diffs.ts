// Read-only texts, shown side by side in the diff editor.
import * as vscode from "vscode";
import type { Side } from "./protocol";

export const DIFF_SCHEME = "mir-lsp-diff";

/** What tells one diff from another. It is kept in the URIs of its sides. */
export interface DiffKey {
  /** The URI of the file that it came from. */
  source: string;
  /** A step of that file's pipeline. A test's pass diff has none. */
  step?: number;
  /** A test's pass diff has one, since a tab can be given another title only with other URIs. */
  title?: string;
}

export function sideUri(key: DiffKey, side: Side): vscode.Uri {
  const query = JSON.stringify({ source: key.source, step: key.step, title: key.title, side });
  return vscode.Uri.from({ scheme: DIFF_SCHEME, path: `/${side}.mir`, query });
}

export function parseSideUri(uri: vscode.Uri): (DiffKey & { side: Side }) | undefined {
  return uri.scheme === DIFF_SCHEME ? (JSON.parse(uri.query) as DiffKey & { side: Side }) : undefined;
}

export class Diffs implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(DIFF_SCHEME, {
      onDidChange: this.changed.event,
      provideTextDocumentContent: (uri) =>
        this.texts.get(uri.toString()) ?? "# This diff is from before the window was reloaded. Ask for it again.\n",
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
  );

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Changes the texts of a diff, whether or not it is on the screen. */
  update(key: DiffKey, texts: Record<Side, string>): void {
    for (const side of ["before", "after"] as const) {
      this.texts.set(sideUri(key, side).toString(), texts[side]);
      this.changed.fire(sideUri(key, side));
    }
  }

  async show(key: DiffKey, title: string, options: vscode.TextDocumentShowOptions): Promise<void> {
    await vscode.commands.executeCommand("vscode.diff", sideUri(key, "before"), sideUri(key, "after"), title, options);
  }

  /** The tabs that show a file's pass diff. */
  passDiffTabs(source: string): vscode.Tab[] {
    return vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter(({ input }) => {
      const key = input instanceof vscode.TabInputTextDiff ? parseSideUri(input.modified) : undefined;
      return key?.source === source && key.step === undefined;
    });
  }
}
