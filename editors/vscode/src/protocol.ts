// What mir-lsp adds to the Language Server Protocol.
import { NotificationType, type Range, RequestType, type TextDocumentIdentifier } from "vscode-languageclient/node";
import type { Block } from "./webview/messages";

export interface Target {
  label: string;
  triple: string | null;
  cpu: string | null;
  features: string | null;
  llvm: number;
  targetSource: string;
  llvmSource: string;
  runLines: { line: number; command: string }[];
  /** An index into `runLines`. */
  runLine: number | null;
}

export interface Cfg {
  function: string;
  dot: string;
  blocks: (Block & { range: Range })[];
}

export const targetRequest = new RequestType<{ textDocument: TextDocumentIdentifier }, Target | null, void>(
  "mir-lsp/target",
);

export const targetChanged = new NotificationType<Target & { uri: string }>("mir-lsp/targetChanged");
