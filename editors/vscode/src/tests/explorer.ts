// The Testing view: runs its items, and shows every result in it.
import * as vscode from "vscode";
import { type Failure, type TestResult, testResult } from "../protocol";
import type { Server } from "../server";
import { isCancellation, messageOf, showingFailure, toRange } from "../ui";
import { ContinuousRuns } from "./continuousRuns";
import { TestDiscovery } from "./discovery";
import { TestTree, functionId, runLineId } from "./tree";

export class TestExplorer implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("llvm-mir", "LLVM MIR");
  private readonly tree = new TestTree(this.controller);
  private readonly discovery: TestDiscovery;
  /** The files, by URI, whose next result goes to a run that the view started. */
  private readonly awaited = new Set<string>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    const discovery = (this.discovery = new TestDiscovery(server, this.tree));
    const continuous = new ContinuousRuns(server, this.tree);
    const handler = async (request: vscode.TestRunRequest, token: vscode.CancellationToken) => {
      if (request.continuous) continuous.start(request, token);
      else await this.run(request, token);
    };
    this.controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, handler, true, undefined, true);
    this.controller.refreshHandler = () => discovery.findFiles();
    this.controller.resolveHandler = async (file) => {
      await showingFailure(() => (file?.uri ? discovery.read(file.uri) : discovery.findFiles()));
    };
    this.subscriptions = vscode.Disposable.from(
      this.controller,
      discovery,
      continuous,
      server.onNotification(testResult, (result) => {
        this.receive(result);
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    const run = this.controller.createTestRun(request);
    const items = this.tree.requested(request);
    for (const item of items) run.enqueued(item);
    for (const item of items) {
      if (token.isCancellationRequested) break;
      await this.runItem(run, item, token);
      if (this.server.state === "stopped") break;
    }
    run.end();
  }

  private async runItem(run: vscode.TestRun, item: vscode.TestItem, token: vscode.CancellationToken): Promise<void> {
    const file = this.tree.fileOf(item);
    if (!file?.uri) return;
    run.started(item);
    this.awaited.add(file.id);
    try {
      const isTest = await this.discovery.read(file.uri);
      const result = isTest && (await this.server.execute<TestResult | null>("runTest", file.uri, [this.tree.scopeOf(item)], token));
      if (result) record(run, file, result);
      else run.skipped(item);
    } catch (error) {
      if (!isCancellation(error)) run.errored(item, new vscode.TestMessage(messageOf(error)));
    }
    this.awaited.delete(file.id);
  }

  /** Shows the results of lenses, commands and watches in the view too. */
  private receive(result: TestResult): void {
    const file = this.tree.file(result.uri);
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
  const lines = [result.summary, ...result.failures.slice(1).map(({ message }) => message)];
  run.appendOutput(`${file.label}: ${lines.join("\n")}\n`.replaceAll("\n", "\r\n"));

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
  if (result.status === "skipped") run.skipped(file);
  if (result.status === "failed") run.failed(file, [...unreported].map((each) => describe(file, each)), result.milliseconds);
}

function describe(file: vscode.TestItem, failure: Failure): vscode.TestMessage {
  const message = new vscode.TestMessage(failure.message);
  if (file.uri) message.location = new vscode.Location(file.uri, toRange(failure.range));
  return message;
}
