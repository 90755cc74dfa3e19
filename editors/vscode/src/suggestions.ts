// Suggestions that keep up with fast typing. VS Code does not ask about a word that was typed while it waited for an
// earlier answer, and the server drops a request that a key overtakes. So when typing pauses, we ask again if need be.
import * as vscode from "vscode";
import { isMir } from "./ui";

const PAUSE_MS = 150;
const WORD_BEFORE = /[\w%$@.]+$/;

/** The last request that was not dropped. */
let asked: { document: vscode.TextDocument; position: vscode.Position } | undefined;
let pause: NodeJS.Timeout | undefined;

export function keepSuggesting(): vscode.Disposable {
  return vscode.workspace.onDidChangeTextDocument(({ document, contentChanges: [change], reason }) => {
    if (!change || !isMir(document)) return;
    clearTimeout(pause);
    const isKey = change.text.length === 1 && reason === undefined;
    if (isKey) askAfterPause(document, change.range.start.translate(0, 1));
  });
}

/** Wraps each request for suggestions. */
export async function noteRequest<Items>(
  document: vscode.TextDocument,
  position: vscode.Position,
  request: () => vscode.ProviderResult<Items>,
): Promise<Items | null | undefined> {
  const { version } = document;
  const own = (asked = { document, position });
  const items = await request();
  if (!items && document.version !== version && asked === own) suggestAgain(document);
  return items;
}

/** For when the suggestions for the cursor's word have been lost. */
export function suggestAgain(document: vscode.TextDocument): void {
  asked = undefined;
  askAfterPause(document);
}

function askAfterPause(document: vscode.TextDocument, typedTo?: vscode.Position): void {
  clearTimeout(pause);
  pause = setTimeout(() => {
    const editor = vscode.window.activeTextEditor;
    if (editor?.document !== document || typedTo?.isEqual(editor.selection.active) === false) return;
    const { line, character } = editor.selection.active;
    const word = WORD_BEFORE.exec(document.lineAt(line).text.slice(0, character))?.[0] ?? "";
    const wasAsked = asked?.document === document && asked.position.line === line && asked.position.character > character - word.length;
    // VS Code suggests nothing for a number either.
    if (wasAsked || !/\D/.test(word) || !suggestsWhileTyping(document)) return;
    void vscode.commands.executeCommand("editor.action.triggerSuggest", { auto: true });
  }, PAUSE_MS);
}

function suggestsWhileTyping(document: vscode.TextDocument): boolean {
  const setting = vscode.workspace.getConfiguration("editor", document).get<{ other?: unknown } | boolean>("quickSuggestions");
  const isOn = typeof setting === "object" ? setting.other : setting;
  return isOn === true || isOn === "on";
}
