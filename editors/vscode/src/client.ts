// The language client for one server process, and the ways in which it differs from the standard one.
import type { ChildProcess } from "node:child_process";
import * as vscode from "vscode";
import {
  CloseAction,
  DidChangeConfigurationNotification,
  ErrorAction,
  ExecuteCommandRequest,
  LanguageClient,
  type Middleware,
  ShowMessageNotification,
  ShowMessageRequest,
  vsdiag,
} from "vscode-languageclient/node";
import { askForImmediate, withReasons } from "./actions";
import { DIFF_SCHEME } from "./diffs";
import { withoutType } from "./semanticTokens";
import { SECTION, serverSettings } from "./settings";
import { noteRequest } from "./suggestions";
import { LANGUAGE, showingFailure, withCancelButton, withoutLinks } from "./ui";

/** The server's commands that run the user's tools. */
const RUNNING_TITLES: Record<string, string> = {
  "mir-lsp.runTest": "Running the test",
  "mir-lsp.passDiff": "Running the passes",
  "mir-lsp.updateChecks": "Running llc for new checks",
};

export class Client extends LanguageClient {
  constructor(child: ChildProcess, log: vscode.LogOutputChannel) {
    super(SECTION, "mir-lsp", () => Promise.resolve(child), {
      documentSelector: [{ language: LANGUAGE }],
      outputChannel: log,
      initializationOptions: serverSettings,
      // `Server` explains failures and starts the next process.
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue }),
        closed: () => ({ action: CloseAction.DoNotRestart }),
      },
      middleware: middleware(() => this),
    });
    this.registerFeature({
      fillClientCapabilities: (capabilities) => (capabilities.experimental = { mirLspTests: true }),
      getState: () => ({ kind: "static" }),
      initialize: () => undefined,
      clear: () => undefined,
    });
    this.onNotification(ShowMessageNotification.type, ({ type, message }) => {
      const { showErrorMessage, showWarningMessage, showInformationMessage } = vscode.window;
      void ([showErrorMessage, showWarningMessage][type - 1] ?? showInformationMessage)(withoutLinks(message));
    });
    if (!vscode.workspace.isTrusted) {
      // The server's only question is its offer to import, which runs programs from the checkout.
      this.onRequest(ShowMessageRequest.type, ({ message }) => {
        log.info(`Declined in Restricted Mode: ${message}`);
        return null;
      });
    }
  }

  /** The library's errors are about streams and requests, so they go only to the log. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

function middleware(client: () => Client): Middleware {
  // The grammar colours the inside of RUN and CHECK lines, which a comment token would paint over.
  const withoutComments = (tokens: vscode.SemanticTokens | null | undefined) => {
    const types = client().initializeResult?.capabilities.semanticTokensProvider?.legend.tokenTypes ?? [];
    return tokens && new vscode.SemanticTokens(withoutType(tokens.data, types.indexOf("comment")));
  };
  return {
    workspace: {
      configuration: ({ items }) => items.map(serverSettings),
      didChangeConfiguration: () =>
        client().sendNotification(DidChangeConfigurationNotification.type, { settings: { [SECTION]: serverSettings() } }),
    },
    executeCommand: (command, args: unknown[], next) =>
      showingFailure(async (): Promise<unknown> => {
        if (command === "mir-lsp.import") requireTrust();
        if (command === "mir-lsp.encodeImmediate") return next(command, await askForImmediate(args));
        const title = RUNNING_TITLES[command];
        if (!title) return next(command, args);
        const params = { command, arguments: args };
        return withCancelButton(title, (token) => client().sendRequest(ExecuteCommandRequest.type, params, token));
      }),
    provideCompletionItem: (document, position, context, token, next) =>
      noteRequest(document, position, () => next(document, position, context, token)),
    provideCodeActions: async (document, range, context, token, next) =>
      withReasons(await next(document, range, context, token), context),
    // The sides of a diff are llc's output: there is nothing in them to mend or run.
    provideDiagnostics: (document, previous, token, next) =>
      ("uri" in document ? document.uri : document).scheme === DIFF_SCHEME
        ? { kind: vsdiag.DocumentDiagnosticReportKind.full, items: [] }
        : next(document, previous, token),
    provideCodeLenses: (document, token, next) => (document.uri.scheme === DIFF_SCHEME ? [] : next(document, token)),
    provideDocumentSemanticTokens: async (document, token, next) => withoutComments(await next(document, token)),
    provideDocumentRangeSemanticTokens: async (document, range, token, next) =>
      withoutComments(await next(document, range, token)),
  };
}

function requireTrust(): void {
  if (!vscode.workspace.isTrusted) {
    throw new Error("Importing runs programs from the checkout's build folder, so it needs a trusted workspace.");
  }
}
