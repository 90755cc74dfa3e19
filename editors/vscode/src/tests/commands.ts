// The palette's commands for tests, and the pass diff. Code lenses call the server's commands directly.
import * as vscode from "vscode";
import type { Diffs } from "../diffs";
import { type PassDiff, type Scope, passDiff } from "../protocol";
import type { Server } from "../server";
import { mirEditor, plainPosition, registerCommands } from "../ui";

export function registerTestCommands(server: Server, diffs: Diffs): vscode.Disposable {
  const inFile = (command: string) => () => server.executeAsUser(command, mirEditor().document.uri);
  const atCursor = (command: string, scope?: Scope) => {
    const { document, selection } = mirEditor();
    return server.executeAsUser(command, document.uri, { position: plainPosition(selection.active), ...scope });
  };
  return vscode.Disposable.from(
    server.onNotification(passDiff, (diff) => showDiff(diffs, diff)),
    registerCommands({
      runTest: inFile("runTest"),
      runFunction: () => atCursor("runTest"),
      updateChecks: inFile("updateChecks"),
      updateFunctionChecks: () => atCursor("updateChecks"),
      toggleWatch: inFile("watch"),
      showOutput: () => atCursor("showOutput"),
      showPassDiff: () => atCursor("passDiff"),
      choosePassDiff: async () => {
        const names = server.execute<string[]>("passNames", mirEditor().document.uri, []);
        const pass = await vscode.window.showQuickPick(names, { title: "Show the Diff of a Pass" });
        if (pass) await atCursor("passDiff", { pass });
      },
    }),
  );
}

async function showDiff(diffs: Diffs, diff: PassDiff): Promise<void> {
  const tabs = diffs.passDiffTabs(diff.uri);
  const title = diff.before === diff.after ? `${diff.title} (no change)` : diff.title;
  const same = tabs.find((tab) => tab.label === title);
  const isWanted = diff.reveal || tabs.some((tab) => tab.isActive);
  if (!same && !isWanted) return;

  const key = { source: diff.uri, title };
  const heading = [diff.llc, diff.note].flatMap((line) => (line ? `# ${line}\n` : [])).join("");
  diffs.update(key, { before: heading + diff.before, after: heading + diff.after });
  if (same?.isActive || !isWanted) return;
  // A numbered column would become the active one, even without the focus.
  await diffs.show(key, title, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false });
  const outdated = diffs.passDiffTabs(diff.uri).filter((tab) => tab.label !== title);
  await vscode.window.tabGroups.close(outdated, true);
}
