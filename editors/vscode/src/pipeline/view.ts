// The pipeline of a log, a .ll file or a .mir file: its view, the diff of each pass, and what starts from those.
import path from "node:path";
import * as vscode from "vscode";
import { type Diffs, parseSideUri, sideUri } from "../diffs";
import { type HistoryEvent, type Step, historyRequest, makeTestRequest, pipelineRequest, stepRequest } from "../protocol";
import type { Server } from "../server";
import {
  LANGUAGE,
  mirEditor,
  plainPosition,
  registerCommands,
  setContext,
  toRange,
  warn,
  withCancelButton,
  withoutIcons,
} from "../ui";
import { type Node, PipelineTree } from "./tree";

interface Source {
  uri: vscode.Uri;
  /** More options for llc. */
  options: string[];
}

export class PipelineView implements vscode.Disposable {
  private readonly tree = new PipelineTree();
  private readonly view = vscode.window.createTreeView<Node>("llvm-mir.pipeline", { treeDataProvider: this.tree });
  private readonly subscriptions: vscode.Disposable;
  private source: Source | undefined;
  private llc: string | null = null;
  /** The pass whose diff was shown last. */
  private current: Step | undefined;

  constructor(
    private readonly server: Server,
    private readonly diffs: Diffs,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.view,
      // The server holds the dumps, so they go when it does.
      server.onDidChangeState(() => {
        this.tree.setFunctions([]);
      }),
      registerCommands({
        showPipeline: (uri?: vscode.Uri) => this.load({ uri: uri ?? activeFile(), options: [] }),
        showPipelineWithOptions: () => this.loadWithOptions(activeFile()),
        refreshPipeline: () => this.source && this.load(this.source),
        filterPipeline: () => this.askForFilter(),
        showUnchangedPasses: () => this.setOptions({ showUnchanged: true }),
        hideUnchangedPasses: () => this.setOptions({ showUnchanged: false }),
        ignoreNumbers: () => this.setOptions({ ignoreNumbers: true }),
        compareNumbers: () => this.setOptions({ ignoreNumbers: false }),
        showStep: (step: Step) => this.showStep(step),
        nextChange: () => this.showChange(1),
        previousChange: () => this.showChange(-1),
        goToDump: (step: Step) => this.goToDump(step),
        passHistory: () => this.showHistory(mirEditor()),
        // The editor's title bar passes a URI, and the tree a step.
        makeTest: (node?: Step | vscode.Uri) => this.makeTest(node && "id" in node ? node : this.stepOnScreen()),
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async load(source: Source): Promise<void> {
    const uri = source.uri.toString();
    const name = path.basename(source.uri.path);
    const document = vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri);
    const text = document && (document.isDirty || document.uri.scheme !== "file") ? document.getText() : undefined;
    const pipeline = await withCancelButton(`Listing the passes of ${name}`, (token) =>
      this.server.request(pipelineRequest, { uri, text, options: source.options }, token),
    );
    if (uri !== this.source?.uri.toString()) this.tree.setOptions({ filter: "" });
    this.source = source;
    this.current = undefined;
    this.tree.setFunctions(pipeline.functions);
    this.llc = pipeline.llc;
    this.describe();
    setContext("hasPipeline", true);
    await vscode.commands.executeCommand("llvm-mir.pipeline.focus");
    if (pipeline.note) void warn(pipeline.note);
  }

  private async loadWithOptions(uri: vscode.Uri): Promise<void> {
    const options = await vscode.window.showInputBox({
      title: "More Options for llc",
      placeHolder: "-mtriple=aarch64 -O0 -global-isel",
      value: this.source?.options.join(" "),
    });
    if (options !== undefined) await this.load({ uri, options: options.match(/\S+/g) ?? [] });
  }

  private describe(): void {
    const { filter } = this.tree.options;
    const parts = [path.basename(this.source?.uri.path ?? ""), this.llc, filter && `only “${filter}”`];
    this.view.message = parts.filter(Boolean).join(" · ");
  }

  private async askForFilter(): Promise<void> {
    const filter = await vscode.window.showInputBox({
      title: "Filter the Pipeline",
      prompt: "Words from the names of functions and passes. Leave it empty to show them all.",
      value: this.tree.options.filter,
    });
    if (filter !== undefined) await this.setOptions({ filter: filter.trim() });
  }

  private async setOptions(options: Partial<PipelineTree["options"]>): Promise<void> {
    this.tree.setOptions(options);
    this.describe();
    setContext("showsUnchanged", this.tree.options.showUnchanged);
    setContext("ignoresNumbers", this.tree.options.ignoreNumbers);
    if ("ignoreNumbers" in options && this.current) await this.showStep(this.current);
  }

  private stepOnScreen(): Step | undefined {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const key = uri && parseSideUri(uri);
    return (key?.source === this.source?.uri.toString() ? this.tree.step(key?.step) : undefined) ?? this.current;
  }

  private async showChange(direction: 1 | -1): Promise<void> {
    const step = this.tree.nextChange(this.stepOnScreen(), direction);
    if (step) await this.showStep(step);
    else vscode.window.setStatusBarMessage(`No ${direction === 1 ? "later" : "earlier"} pass changes anything.`, 4000);
  }

  private async showStep(step: Step): Promise<void> {
    if (!this.source) return;
    this.current = step;
    await this.showDiff(this.source.uri.toString(), step.id);
    const isListed = this.tree.getChildren(this.tree.getParent(step)).includes(step);
    if (isListed && this.view.visible) await this.view.reveal(step);
  }

  private async showDiff(source: string, step: number): Promise<void> {
    const diff = await this.server.request(stepRequest, { uri: source, step, ignoreNumbers: this.tree.options.ignoreNumbers });
    this.diffs.update({ source, step }, diff);
    await this.diffs.show({ source, step }, diff.title, { preview: true, preserveFocus: true });
  }

  private async goToDump({ line }: Step): Promise<void> {
    if (!this.source || line === null) return;
    await vscode.commands.executeCommand("vscode.open", this.source.uri, { selection: new vscode.Range(line, 0, line, 0) });
  }

  private async showHistory({ document, selection }: vscode.TextEditor): Promise<void> {
    const key = parseSideUri(document.uri);
    if (key && key.step === undefined) throw new Error("This diff has only one step. Use Show Pipeline to follow them all.");
    const uri = key?.source ?? document.uri.toString();
    const params = { uri, position: plainPosition(selection.active), step: key?.step, side: key?.side };
    const history = await this.server.request(historyRequest, params);
    const choice = await vscode.window.showQuickPick(
      history.events.map((event) => ({ label: withoutIcons(event.label), detail: withoutIcons(event.text), event })),
      { title: `${history.subject} in ${history.function}`, matchOnDetail: true },
    );
    if (!choice) return;
    const { location } = choice.event;
    if (location && !key) await vscode.window.showTextDocument(document, { selection: toRange(location.range) });
    else await this.goToEvent(uri, choice.event);
  }

  private async goToEvent(source: string, { step, side, line }: HistoryEvent): Promise<void> {
    const listed = source === this.source?.uri.toString() ? this.tree.step(step) : undefined;
    await (listed ? this.showStep(listed) : this.showDiff(source, step));
    const uri = sideUri({ source, step }, side).toString();
    const editor = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri);
    if (!editor) return;
    editor.selection = new vscode.Selection(line, 0, line, 0);
    editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenter);
  }

  private async makeTest(step: Step | undefined): Promise<void> {
    if (!this.source || !step) throw new Error("Choose a pass in the pipeline first.");
    const params = { uri: this.source.uri.toString(), step: step.id };
    const test = await withCancelButton(`Making a test of ${step.pass ?? step.title}`, (token) =>
      this.server.request(makeTestRequest, params, token),
    );
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: LANGUAGE, content: test.text }));
    if (test.notes.length > 0) void warn(test.notes.join(" "));
  }
}

/** It asks the tab, because extensions are given no editor for a very large file. */
function activeFile(): vscode.Uri {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  if (input instanceof vscode.TabInputText) return input.uri;
  const key = input instanceof vscode.TabInputTextDiff ? parseSideUri(input.modified) : undefined;
  if (key) return vscode.Uri.parse(key.source);
  throw new Error("Open a log of llc, a .ll file or a .mir file first.");
}
