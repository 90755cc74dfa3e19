// What mir-lsp adds to the Language Server Protocol. docs/server.md describes each field.
import {
  type Location,
  NotificationType,
  type Position,
  type Range,
  RequestType,
  type TextDocumentIdentifier,
} from "vscode-languageclient/node";
import type { Block } from "./webview/messages";

interface DocumentParams {
  textDocument: TextDocumentIdentifier;
}

export interface Target {
  label: string;
  triple: string | null;
  cpu: string | null;
  features: string | null;
  llvm: number;
  targetSource: string;
  llvmSource: string;
  warning: string | null;
  runLines: { line: number; command: string }[];
  /** An index into `runLines`. */
  runLine: number | null;
}

export const targetRequest = new RequestType<DocumentParams, Target | null, void>("mir-lsp/target");
export const targetChanged = new NotificationType<Target & { uri: string }>("mir-lsp/targetChanged");

export interface Cfg {
  function: string;
  dot: string;
  blocks: (Block & { range: Range })[];
}

export interface Tests {
  runLines: { range: Range; command: string }[];
  functions: { name: string; range: Range }[];
}

/** The part of a test that a command acts on. */
export interface Scope {
  runLine?: number;
  position?: Position;
  pass?: string;
  enabled?: boolean;
}

export interface Failure {
  range: Range;
  runLine: number;
  function: string | null;
  message: string;
  output: Location | null;
}

export interface TestResult {
  uri: string;
  status: "passed" | "failed" | "skipped" | "stale";
  summary: string;
  reason: string | null;
  note: string | null;
  runLine: number | null;
  function: string | null;
  watch: boolean;
  milliseconds: number;
  failures: Failure[];
}

export interface PassDiff {
  uri: string;
  reveal: boolean;
  title: string;
  before: string;
  after: string;
  llc: string;
  note: string | null;
}

export const testsRequest = new RequestType<DocumentParams, Tests | null, void>("mir-lsp/tests");
export const testResult = new NotificationType<TestResult>("mir-lsp/testResult");
export const passDiff = new NotificationType<PassDiff>("mir-lsp/passDiff");
export const watchChanged = new NotificationType<{ uri: string; enabled: boolean }>("mir-lsp/watchChanged");

export interface Step {
  id: number;
  pass: string | null;
  title: string;
  changed: boolean;
  changedBeyondNumbers: boolean;
  /** Where its dump starts, in a log. */
  line: number | null;
}

export interface PipelineFunction {
  name: string;
  steps: Step[];
}

export interface Pipeline {
  source: "log" | "llc";
  llc: string | null;
  note: string | null;
  functions: PipelineFunction[];
}

export type Side = "before" | "after";

export interface HistoryEvent {
  label: string;
  text: string;
  step: number;
  side: Side;
  line: number;
  location: Location | null;
}

export const pipelineRequest = new RequestType<{ uri: string; text?: string; options?: string[] }, Pipeline, void>(
  "mir-lsp/pipeline",
);
export const stepRequest = new RequestType<
  { uri: string; step: number; ignoreNumbers: boolean },
  { title: string; before: string; after: string },
  void
>("mir-lsp/pipelineStep");
export const historyRequest = new RequestType<
  { uri: string; position: Position; step?: number; side?: Side },
  { subject: string; function: string; events: HistoryEvent[] },
  void
>("mir-lsp/passHistory");
export const makeTestRequest = new RequestType<
  { uri: string; step: number },
  { name: string; text: string; notes: string[] },
  void
>("mir-lsp/makeTest");
