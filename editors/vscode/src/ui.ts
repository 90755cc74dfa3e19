// What all the commands share: how they are registered, and how text from a file is shown.
import * as vscode from "vscode";
import { LSPErrorCodes, type Range, ResponseError } from "vscode-languageclient/node";
import { openSettings } from "./settings";

export const LANGUAGE = "llvm-mir";
const PROGRESS_DELAY_MS = 500;

export function isMir(document: vscode.TextDocument): boolean {
  return document.languageId === LANGUAGE;
}

/**
 * Registers each command as `llvm-mir.<name>`, and shows its failure as a message. The language client registers the
 * server's own commands, which all start with `mir-lsp.`.
 */
export function registerCommands(commands: Record<string, (...args: never[]) => unknown>): vscode.Disposable {
  const registered = Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`${LANGUAGE}.${name}`, (...args: never[]) => showingFailure(() => run(...args))),
  );
  return vscode.Disposable.from(...registered);
}

export async function showingFailure(work: () => unknown): Promise<unknown> {
  try {
    return await work();
  } catch (error) {
    if (!isCancellation(error)) void warn(messageOf(error));
    return undefined;
  }
}

/** Without a button, a notification shows only the start of its message. */
export async function warn(message: string): Promise<void> {
  const isAboutTools = message.includes("tools.bin");
  const choice = await vscode.window.showWarningMessage(withoutLinks(message), isAboutTools ? "Open Settings" : "OK");
  if (choice === "Open Settings") await openSettings("mir-lsp.tools.bin");
}

export function isCancellation(error: unknown): boolean {
  const codes: number[] = [LSPErrorCodes.RequestCancelled, LSPErrorCodes.ContentModified];
  return error instanceof vscode.CancellationError || (error instanceof ResponseError && codes.includes(error.code));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Throws, with a message for the user, if the active editor shows something else. */
export function mirEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !isMir(editor.document)) throw new Error("Open an LLVM MIR file first.");
  return editor;
}

/** Shows a notification with a Cancel button, once the work has taken long enough to be noticed. */
export async function withCancelButton<T>(title: string, work: (token: vscode.CancellationToken) => Promise<T>): Promise<T> {
  const source = new vscode.CancellationTokenSource();
  const working = work(source.token);
  const options = { title: withoutLinks(title), location: vscode.ProgressLocation.Notification, cancellable: true };
  const timer = setTimeout(() => {
    void vscode.window.withProgress(options, (_, button) => {
      button.onCancellationRequested(() => {
        source.cancel();
      });
      return Promise.allSettled([working]);
    });
  }, PROGRESS_DELAY_MS);
  try {
    return await working;
  } finally {
    clearTimeout(timer);
  }
}

export function setContext(name: string, value: boolean): void {
  void vscode.commands.executeCommand("setContext", `${LANGUAGE}.${name}`, value);
}

/** Labels draw `$(name)` as an icon, and RUN lines are shell, where it can occur. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, "\\$&");
}

/** Notifications draw `[text](command:…)` as a link that runs a command, and messages quote the file. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

export function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** A `vscode.Position` would be sent with its private field names. */
export function plainPosition({ line, character }: vscode.Position): Range["start"] {
  return { line, character };
}
