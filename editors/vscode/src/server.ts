// The life of the server process, and the requests that we make of it.
import { homedir } from "node:os";
import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, ShowMessageRequest, State } from "vscode-languageclient/node";
import { locateServer } from "./locate";
import { type Cfg, type Target, targetChanged, targetRequest } from "./protocol";
import { withoutType } from "./semanticTokens";

const LANGUAGE = "llvm-mir";
const SECTION = "mir-lsp";

export function isMir(document: vscode.TextDocument): boolean {
  return document.languageId === LANGUAGE;
}

export class Server {
  readonly log = vscode.window.createOutputChannel("mir-lsp", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when `state` changes, or the target of some document does. */
  readonly onDidChange = this.changed.event;
  state: "starting" | "running" | "stopped" = "starting";

  private client: LanguageClient | undefined;
  private startFailure: string | undefined;
  /** Restarts wait their turn here, so that two servers never run at once. */
  private lastRestart = Promise.resolve();

  constructor(private readonly extensionFolder: string) {}

  restart(): Promise<void> {
    this.lastRestart = this.lastRestart.then(async () => {
      await this.stop();
      await this.start();
    });
    return this.lastRestart;
  }

  async dispose(): Promise<void> {
    await this.lastRestart;
    await this.stop();
    this.changed.dispose();
    this.log.dispose();
  }

  /** Tells the user why the server is not answering, and offers the ways out. */
  async explainState(): Promise<void> {
    if (this.state === "starting") {
      await vscode.window.showInformationMessage("mir-lsp is still starting.");
      return;
    }
    const message = this.startFailure ?? "mir-lsp has stopped.";
    const choice = await vscode.window.showErrorMessage(message, "Try Again", "Open Settings", "Show Log");
    if (choice === "Try Again") await this.restart();
    if (choice === "Open Settings") await openSettings("mir-lsp.server.path");
    if (choice === "Show Log") this.log.show();
  }

  async target(document: vscode.TextDocument): Promise<Target | null> {
    const textDocument = { uri: document.uri.toString() };
    return (await this.runningClient()?.sendRequest(targetRequest, { textDocument })) ?? null;
  }

  async selectRunLine(document: vscode.TextDocument, index: number | null): Promise<void> {
    await this.execute("mir-lsp.selectRunLine", document, index);
  }

  async cfg(document: vscode.TextDocument, { line, character }: vscode.Position): Promise<Cfg | null> {
    return (await this.execute("mir-lsp.cfg", document, { line, character })) as Cfg | null;
  }

  async importTables(document: vscode.TextDocument): Promise<void> {
    requireTrust();
    await this.execute("mir-lsp.import", document);
  }

  private async execute(command: string, document: vscode.TextDocument, ...rest: unknown[]): Promise<unknown> {
    const params = { command, arguments: [document.uri.toString(), ...rest] };
    return ((await this.runningClient()?.sendRequest(ExecuteCommandRequest.type, params)) as unknown) ?? null;
  }

  private runningClient(): LanguageClient | undefined {
    return this.state === "running" ? this.client : undefined;
  }

  private async start(): Promise<void> {
    this.startFailure = undefined;
    this.setState("starting");
    try {
      const program = locateServer({
        setting: vscode.workspace.getConfiguration(SECTION).get<string | null>("server.path")?.trim() ?? "",
        extensionFolder: this.extensionFolder,
        trustedFolder: vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined,
      });
      this.log.info(`Starting ${program}`);
      this.client = this.createClient(program);
      await this.client.start();
      this.setState("running");
    } catch (error) {
      this.startFailure = error instanceof Error ? error.message : String(error);
      this.log.error(this.startFailure);
      this.setState("stopped");
      void this.explainState();
    }
  }

  private createClient(program: string): LanguageClient {
    // The grammar colours the inside of RUN and CHECK lines, which a comment token would paint over.
    const withoutComments = (tokens: vscode.SemanticTokens | null | undefined) => {
      const types = client.initializeResult?.capabilities.semanticTokensProvider?.legend.tokenTypes ?? [];
      return tokens && new vscode.SemanticTokens(withoutType(tokens.data, types.indexOf("comment")));
    };
    const client: LanguageClient = new LanguageClient(
      SECTION,
      "mir-lsp",
      // Nothing in the workspace is to be picked up by way of the current folder.
      { command: program, args: ["--stdio"], options: { cwd: homedir() } },
      {
        documentSelector: [{ language: LANGUAGE }],
        outputChannel: this.log,
        initializationOptions: () => vscode.workspace.getConfiguration().get(SECTION),
        middleware: {
          executeCommand(command, args, next): unknown {
            if (command === "mir-lsp.import") requireTrust();
            return next(command, args);
          },
          provideDocumentSemanticTokens: async (document, token, next) => withoutComments(await next(document, token)),
          provideDocumentRangeSemanticTokens: async (document, range, token, next) =>
            withoutComments(await next(document, range, token)),
        },
      },
    );
    client.onNotification(targetChanged, () => {
      this.changed.fire();
    });
    client.onDidChangeState(({ newState }) => {
      if (client !== this.client) return;
      this.setState(newState === State.Running ? "running" : newState === State.Starting ? "starting" : "stopped");
    });
    if (!vscode.workspace.isTrusted) {
      // The server's only question is its offer to import, which runs programs from the checkout.
      client.onRequest(ShowMessageRequest.type, ({ message }) => {
        this.log.info(`Declined in Restricted Mode: ${message}`);
        return null;
      });
    }
    return client;
  }

  private async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    try {
      if (client?.isRunning()) await client.dispose();
    } catch (error) {
      this.log.warn(`The server did not stop cleanly: ${String(error)}`);
    }
  }

  private setState(state: Server["state"]): void {
    this.state = state;
    this.changed.fire();
  }
}

export async function openSettings(query: string): Promise<void> {
  await vscode.commands.executeCommand("workbench.action.openSettings", query);
}

function requireTrust(): void {
  if (!vscode.workspace.isTrusted) {
    throw new Error("Importing runs programs from the checkout's build folder, so it needs a trusted workspace.");
  }
}
