// Offers to read a plain-text file or an untitled buffer as MIR, if llc wrote it.
import path from "node:path";
import * as vscode from "vscode";
import { LANGUAGE, isMir, withoutLinks } from "../ui";

const LINES_SEARCHED = 20_000;
const SIGNS_OF_LLC =
  /# Machine code for function |\*\*\* Bad machine code: |\*\*\* IR Dump (?:After|Before) .*\((?:pre-isel-intrinsic-lowering|codegenprepare)\)/;

export function offerToReadLogs(): vscode.Disposable {
  const offered = new Set<string>();
  const consider = async (document: vscode.TextDocument | undefined, text?: string) => {
    if (!document || isMir(document) || offered.has(document.uri.toString())) return;
    const mayBeLog = document.isUntitled || ["plaintext", "log"].includes(document.languageId);
    if (!mayBeLog || document.uri.scheme === "output" || document.uri.path.endsWith(".ll")) return;
    if (!SIGNS_OF_LLC.test(text ?? document.getText(new vscode.Range(0, 0, LINES_SEARCHED, 0)))) return;
    offered.add(document.uri.toString());
    await offer(document);
  };
  void consider(vscode.window.activeTextEditor?.document);
  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor((editor) => consider(editor?.document)),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) =>
      consider(document, contentChanges[0]?.text ?? ""),
    ),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => offered.delete(uri.toString())),
  );
}

async function offer(document: vscode.TextDocument): Promise<void> {
  const question = withoutLinks(`${path.basename(document.uri.path)} looks like a log of llc.`);
  const choice = await vscode.window.showInformationMessage(question, "Read as MIR", "Show Pipeline");
  if (!choice || document.isClosed) return;
  await vscode.languages.setTextDocumentLanguage(document, LANGUAGE);
  if (choice === "Show Pipeline") await vscode.commands.executeCommand("llvm-mir.showPipeline", document.uri);
}
