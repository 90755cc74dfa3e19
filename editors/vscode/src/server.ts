// The life of the server process, and the way to send it requests.
import { spawn } from "node:child_process";
import { homedir } from "node:os";
import * as vscode from "vscode";
import { ExecuteCommandRequest, type NotificationType, type RequestParam, type RequestType } from "vscode-languageclient/node";
import { Client } from "./client";
import { confirmServer, locateServer } from "./locate";
import { openSettings, serverPath } from "./settings";
import { messageOf, withoutLinks } from "./ui";

const MOST_CRASHES = 5;
const CRASH_WINDOW_MS = 3 * 60_000;

export class Server {
  readonly log = vscode.window.createOutputChannel("mir-lsp", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeState = this.changed.event;
  /** It is idle until something needs it. */
  state: "idle" | "starting" | "running" | "stopped" = "idle";

  private client: Client | undefined;
  /** Aborting it kills the current process, however far that has got. */
  private life = new AbortController();
  private started = Promise.resolve();
  private failure = "";
  private crashTimes: number[] = [];
  private readonly listeners = new Map<string, vscode.EventEmitter<unknown>>();

  constructor(private readonly extensionFolder: string) {}

  startIfIdle(): void {
    if (this.state === "idle") this.restart();
  }

  restart(): void {
    this.crashTimes = [];
    this.started = this.start();
  }

  async dispose(): Promise<void> {
    await this.stop();
    this.changed.dispose();
    this.log.dispose();
  }

  /** Tells the user why the server is not answering, and offers the ways out. */
  async explainState(): Promise<void> {
    const choices = ["Restart", "Open Settings", "Show Log"];
    const choice = await (this.state === "stopped"
      ? vscode.window.showErrorMessage(withoutLinks(this.failure), ...choices)
      : vscode.window.showInformationMessage("mir-lsp is still starting.", ...choices));
    if (choice === "Restart") this.restart();
    if (choice === "Open Settings") await openSettings("mir-lsp.server.path");
    if (choice === "Show Log") this.log.show();
  }

  /** Listens to this server and to each that follows it. Call it before the first starts. */
  onNotification<Params>(type: NotificationType<Params>, listener: (params: Params) => unknown): vscode.Disposable {
    const emitter = this.listeners.get(type.method) ?? new vscode.EventEmitter();
    this.listeners.set(type.method, emitter);
    return emitter.event((params) => listener(params as Params));
  }

  /** Waits for the server to start. If it does not, the user is told why and the work in hand is cancelled. */
  async ready(): Promise<Client> {
    this.startIfIdle();
    await this.started;
    if (this.state === "running" && this.client) return this.client;
    void this.explainState();
    throw new vscode.CancellationError();
  }

  async request<Params, Result>(
    type: RequestType<Params, Result, void>,
    params: RequestParam<Params>,
    token?: vscode.CancellationToken,
  ): Promise<Result> {
    return (await this.ready()).sendRequest(type, params, token);
  }

  /** Runs one of the server's commands as a code lens does, with its progress, its questions and its failure shown. */
  async executeAsUser(command: string, uri: vscode.Uri, ...args: unknown[]): Promise<void> {
    await this.ready();
    await vscode.commands.executeCommand(`mir-lsp.${command}`, uri.toString(), ...args);
  }

  /** Runs one of the server's commands, all of which take a document's URI first. */
  execute<Result>(command: string, uri: vscode.Uri, args: unknown[], token?: vscode.CancellationToken): Promise<Result> {
    const params = { command: `mir-lsp.${command}`, arguments: [uri.toString(), ...args] };
    return this.request(ExecuteCommandRequest.type, params, token) as Promise<Result>;
  }

  private async start(): Promise<void> {
    const stopped = this.stop();
    const { signal } = (this.life = new AbortController());
    this.setState("starting");
    try {
      await stopped;
      const program = locateServer({
        setting: serverPath(),
        extensionFolder: this.extensionFolder,
        trustedFolder: vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined,
      });
      this.log.info(`Starting ${program}`);
      await confirmServer(program, signal);
      signal.throwIfAborted();
      await this.connect(program, signal);
      if (!signal.aborted) this.setState("running");
    } catch (error) {
      if (!signal.aborted) this.fail(messageOf(error));
    }
  }

  private async connect(program: string, signal: AbortSignal): Promise<void> {
    // Nothing in the workspace is to be picked up by way of the current folder.
    const child = spawn(program, ["--stdio"], { cwd: homedir(), signal });
    const client = (this.client = new Client(child, this.log));
    for (const [method, emitter] of this.listeners) {
      client.onNotification(method, (params: unknown) => {
        emitter.fire(params);
      });
    }
    // The client's own start never settles if the process ends at the wrong moment.
    const ended = new Promise((resolve) => child.on("error", resolve).on("close", resolve));
    const hasStarted = await Promise.race([client.start().then(() => true), ended.then(() => false)]).catch(() => false);
    if (!hasStarted) throw new Error(`${program} ended before it was ready. The log may say why.`);
    void ended.then(() => {
      if (client === this.client) this.recover();
    });
  }

  private recover(): void {
    const now = Date.now();
    this.crashTimes = [...this.crashTimes.filter((time) => now - time < CRASH_WINDOW_MS), now];
    if (this.crashTimes.length < MOST_CRASHES) this.started = this.start();
    else this.fail(`mir-lsp crashed ${MOST_CRASHES} times in three minutes, so it was not started again.`);
  }

  private fail(message: string): void {
    this.failure = message;
    this.log.error(message);
    void this.stop();
    this.setState("stopped");
    void this.explainState();
  }

  private async stop(): Promise<void> {
    const { client, life } = this;
    this.client = undefined;
    try {
      if (client?.isRunning()) await client.dispose();
    } catch (error) {
      this.log.warn(`The server did not stop cleanly: ${messageOf(error)}`);
    }
    life.abort();
  }

  private setState(state: Server["state"]): void {
    this.state = state;
    this.changed.fire();
  }
}
