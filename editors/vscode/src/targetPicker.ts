// The menu behind the status-bar item: the file's RUN lines, then the settings and the server.
import * as vscode from "vscode";
import { type Server, openSettings } from "./server";
import { withoutIcons } from "./targetStatus";

interface Choice extends vscode.QuickPickItem {
  run?: () => unknown;
}

export async function chooseTarget(server: Server, document: vscode.TextDocument): Promise<void> {
  const target = await server.target(document);
  if (!target) return;

  const choices: Choice[] = target.runLines.map(({ line, command }, index) => ({
    label: `${index === target.runLine ? "$(check)" : "$(blank)"} Line ${line + 1}`,
    description: withoutIcons(command),
    run: () => server.selectRunLine(document, index),
  }));
  if (choices.length > 1) {
    choices.push({
      label: "$(discard) Automatic",
      description: "the first RUN line that hands this file to llc",
      run: () => server.selectRunLine(document, null),
    });
  }
  choices.push(
    { label: "", kind: vscode.QuickPickItemKind.Separator },
    { label: "$(gear) Set the triple, CPU or LLVM version…", run: () => openSettings("@ext:mir-lsp.mir-lsp") },
    { label: "$(debug-restart) Restart the server", run: () => server.restart() },
    { label: "$(output) Show the server's log", run: () => vscode.commands.executeCommand("llvm-mir.showLog") },
  );
  const choice = await vscode.window.showQuickPick(choices, {
    title: target.label,
    placeHolder: `${target.targetSource} ${target.llvmSource}`,
    matchOnDescription: true,
  });
  await choice?.run?.();
}
