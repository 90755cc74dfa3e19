// The Testing view: each open test file, with its RUN lines and functions.
import path from "node:path";
import * as vscode from "vscode";
import { DIFF_SCHEME } from "../diffs";
import { type Failure, type Scope, type TestResult, testResult, testsRequest } from "../protocol";
import type { Server } from "../server";
import { isCancellation, isMir, messageOf, showingFailure, toRange, withoutIcons } from "../ui";

/** Listing visits every function, so it waits for a pause in typing. */
const LISTING_DELAY_MS = 500;
const MOST_FUNCTIONS = 1000;

export class TestExplorer implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("llvm-mir", "LLVM MIR");
  private readonly scopes = new WeakMap<vscode.TestItem, Scope>();
  /** The files, by URI, whose next result goes to a run that the view started. */
  private readonly awaited = new Set<string>();
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    const { Run } = vscode.TestRunProfileKind;
    const handler = (request: vscode.TestRunRequest, token: vscode.CancellationToken) =>
      request.continuous ? this.watch(request, token) : this.run(request, token);
    this.controller.createRunProfile("Run", Run, handler, true, undefined, true);
    this.subscriptions = vscode.Disposable.from(
      this.controller,
      server.onNotification(testResult, (result) => {
        this.receive(result);
      }),
      server.onDidChangeState(() => {
        for (const document of vscode.workspace.textDocuments) this.scheduleListing(document);
      }),
      vscode.workspace.onDidOpenTextDocument((document) => {
        this.scheduleListing(document);
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        this.scheduleListing(document);
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        this.controller.items.delete(uri.toString());
      }),
    );
  }

  dispose(): void {
    this.timers.forEach(clearTimeout);
    this.subscriptions.dispose();
  }

  private scheduleListing(document: vscode.TextDocument): void {
    // Other schemes show a file's past, as in source control.
    if (!isMir(document) || [DIFF_SCHEME, "git"].includes(document.uri.scheme)) return;
    const uri = document.uri.toString();
    clearTimeout(this.timers.get(uri));
    const list = () => {
      this.timers.delete(uri);
      // If an edit overtakes the request, it has scheduled the next.
      if (this.server.state === "running") this.list(document.uri).catch(() => undefined);
    };
    this.timers.set(uri, setTimeout(list, LISTING_DELAY_MS));
  }

  private async list(uri: vscode.Uri): Promise<void> {
    const id = uri.toString();
    const tests = await this.server.request(testsRequest, { textDocument: { uri: id } });
    if (!tests?.runLines.length) {
      this.controller.items.delete(id);
      return;
    }
    const file = this.controller.items.get(id) ?? this.controller.createTestItem(id, path.basename(uri.path), uri);
    this.controller.items.add(file);
    const children = new Map<string, vscode.TestItem>();
    const add = (childId: string, label: string, range: vscode.Range, scope: Scope) => {
      const item = file.children.get(childId) ?? this.controller.createTestItem(childId, withoutIcons(label), uri);
      item.range = range;
      this.scopes.set(item, scope);
      children.set(childId, item);
      return item;
    };
    tests.runLines.forEach(({ range, command }, runLine) => {
      add(runLineId(runLine), `RUN ${runLine + 1}`, toRange(range), { runLine }).description = withoutIcons(command);
    });
    for (const { name, range } of tests.functions.slice(0, MOST_FUNCTIONS)) {
      add(functionId(name), name, toRange(range), { position: range.start });
    }
    file.children.replace([...children.values()]);
  }

  private requested({ include, exclude }: vscode.TestRunRequest): vscode.TestItem[] {
    return (include ?? [...this.controller.items].map(([, item]) => item)).filter((item) => !exclude?.includes(item));
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    const run = this.controller.createTestRun(request);
    for (const item of this.requested(request)) {
      const file = item.parent ?? item;
      if (token.isCancellationRequested || !file.uri) break;
      run.started(item);
      this.awaited.add(file.id);
      try {
        const scope = this.scopes.get(item) ?? {};
        const result = await this.server.execute<TestResult | null>("runTest", file.uri, [scope], token);
        if (result) record(run, file, result);
      } catch (error) {
        if (!isCancellation(error)) run.errored(item, new vscode.TestMessage(messageOf(error)));
      }
      this.awaited.delete(file.id);
    }
    run.end();
  }

  private async watch(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    const uris = new Set(this.requested(request).flatMap((item) => (item.parent ?? item).uri ?? []));
    const turn = (enabled: boolean) =>
      showingFailure(() => Promise.all([...uris].map((uri) => this.server.execute("watch", uri, [{ enabled }]))));
    token.onCancellationRequested(() => turn(false));
    await turn(true);
  }

  /** Shows the results of lenses, commands and watches in the view too. */
  private receive(result: TestResult): void {
    const file = this.controller.items.get(result.uri);
    if (!file || this.awaited.has(result.uri)) return;
    if (result.status === "stale") {
      this.controller.invalidateTestResults(file);
      return;
    }
    const request = new vscode.TestRunRequest([file], undefined, undefined, false, true);
    const run = this.controller.createTestRun(request, undefined, false);
    record(run, file, result);
    run.end();
  }
}

function record(run: vscode.TestRun, file: vscode.TestItem, result: TestResult): void {
  const lines = [result.summary, result.reason, ...result.failures.map(({ message }) => message)];
  run.appendOutput(`${file.label}: ${lines.filter(Boolean).join("\n")}\n`.replaceAll("\n", "\r\n"));

  const isWhole = result.runLine === null && result.function === null;
  const only = result.function === null ? runLineId(result.runLine ?? 0) : functionId(result.function);
  const items = [...file.children].map(([, item]) => item).filter((item) => isWhole || item.id === only);
  const idsOf = (failure: Failure) => [functionId(failure.function ?? ""), runLineId(failure.runLine)];
  const unreported = new Set(result.failures);
  // Functions come last, and a failure's message goes to its function if it has one.
  for (const item of items.reverse()) {
    const failures = result.failures.filter((failure) => !isWhole || idsOf(failure).includes(item.id));
    const messages = failures.filter((failure) => unreported.delete(failure)).map((failure) => describe(file, failure));
    if (failures.length > 0) run.failed(item, messages);
    else if (result.status === "passed") run.passed(item);
    // A run can stop at its first failure, which leaves the rest unknown.
    else run.skipped(item);
  }
  if (!isWhole) return;
  if (result.status === "passed") run.passed(file, result.milliseconds);
  if (result.status === "failed") run.failed(file, [...unreported].map((each) => describe(file, each)), result.milliseconds);
}

function describe(file: vscode.TestItem, failure: Failure): vscode.TestMessage {
  const message = new vscode.TestMessage(failure.message);
  if (file.uri) message.location = new vscode.Location(file.uri, toRange(failure.range));
  return message;
}

function runLineId(index: number): string {
  return `run ${index}`;
}

function functionId(name: string): string {
  return `function ${name}`;
}
