// Indentation that keeps up with fast typing.
import * as vscode from "vscode";
import { indentationOf, reindent } from "./indentation";
import { suggestAgain } from "./suggestions";
import { isMir } from "./ui";

/** The keys that can make or end a label or a marker, and a completed label. Pasted lines stay as they are. */
const TRIGGER = /^(?:[-.:]|\r?\n[ \t]*|bb\.\d+:)$/;

/**
 * Moves labels and document markers to their columns as they are typed. VS Code's indentation rules move a line by one
 * level at most, and its formatting on type is dropped if the next key overtakes it, so we make the edit ourselves.
 */
export function registerReindenting(): vscode.Disposable {
  /** The lines that we are trying to move. They grow if the user types on meanwhile. */
  let typed: { document: vscode.TextDocument; first: number; last: number } | undefined;

  return vscode.workspace.onDidChangeTextDocument(async ({ document, contentChanges, reason }) => {
    // Enter can also trim the blank line that the cursor left, in a change of its own.
    const change = contentChanges.find(({ text }) => text !== "");
    const editor = vscode.window.activeTextEditor;
    if (editor?.document !== document || !isMir(document) || !change || reason !== undefined) return;
    const line = change.range.start.line;
    const last = change.text.includes("\n") ? line + 1 : line;
    if (typed?.document === document) {
      if (line === typed.last) typed.last = last;
      return;
    }
    const isOn = vscode.workspace.getConfiguration("editor", document).get("autoIndent") === "full";
    if (!isOn || !TRIGGER.test(change.text)) return;

    const lines = (typed = { document, first: line, last });
    try {
      for (let version = 0; version !== document.version && vscode.window.activeTextEditor === editor; ) {
        version = document.version;
        await move(editor, lines.first, lines.last);
      }
    } finally {
      typed = undefined;
    }
    // A late edit closes the suggestions for the word that the user has got to.
    if (lines.last > last) suggestAgain(document);
  });
}

/** VS Code refuses the edit if the text changes before it arrives. */
async function move(editor: vscode.TextEditor, first: number, last: number): Promise<void> {
  const lineAt = (line: number) => editor.document.lineAt(line).text;
  const moved = reindent(lineAt, first, Math.min(last, editor.document.lineCount - 1));
  const edit = (builder: vscode.TextEditorEdit) => {
    for (const [line, indentation] of moved) {
      builder.replace(new vscode.Range(line, 0, line, indentationOf(lineAt(line)).length), indentation);
    }
  };
  if (moved.size > 0) await editor.edit(edit, { undoStopBefore: false, undoStopAfter: false });
}
