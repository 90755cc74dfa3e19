// The pipeline as a tree: each function, and under it the passes that the user wants to see.
import * as vscode from "vscode";
import type { PipelineFunction, Step } from "../protocol";
import { withoutIcons } from "../ui";

export type Node = PipelineFunction | Step;

export class PipelineTree implements vscode.TreeDataProvider<Node> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly options = { filter: "", showUnchanged: false, ignoreNumbers: false };
  private functions: PipelineFunction[] = [];

  setFunctions(functions: PipelineFunction[]): void {
    this.functions = functions;
    this.changed.fire();
  }

  setOptions(options: Partial<PipelineTree["options"]>): void {
    Object.assign(this.options, options);
    this.changed.fire();
  }

  step(id: number | undefined): Step | undefined {
    return this.functions.flatMap(({ steps }) => steps).find((step) => step.id === id);
  }

  /** The nearest pass in that direction that changed its function and matches the filter. */
  nextChange(from: Step | undefined, direction: 1 | -1): Step | undefined {
    const all = this.functions.flatMap((owner) => owner.steps.map((step) => ({ owner, step })));
    if (direction === -1) all.reverse();
    const later = all.slice(all.findIndex(({ step }) => step === from) + 1);
    return later.find(({ owner, step }) => this.isChange(step) && this.matches(owner, step))?.step;
  }

  getChildren(node?: Node): Node[] {
    if (!node) return this.functions.filter((owner) => this.getChildren(owner).length > 0);
    if (!("steps" in node)) return [];
    return node.steps.filter((step) => (this.options.showUnchanged || this.isChange(step)) && this.matches(node, step));
  }

  getParent(node: Node): Node | undefined {
    return "steps" in node ? undefined : this.functions.find(({ steps }) => steps.includes(node));
  }

  getTreeItem(node: Node): vscode.TreeItem {
    return "steps" in node ? this.functionItem(node) : this.stepItem(node);
  }

  private functionItem(node: PipelineFunction): vscode.TreeItem {
    const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const item = new vscode.TreeItem(withoutIcons(node.name), node === this.functions[0] ? Expanded : Collapsed);
    item.description = `changed by ${node.steps.filter((step) => this.isChange(step)).length} of ${node.steps.length} passes`;
    item.iconPath = new vscode.ThemeIcon("symbol-function");
    return item;
  }

  private stepItem(step: Step): vscode.TreeItem {
    const name = withoutIcons(step.pass ?? step.title);
    const isChange = this.isChange(step);
    // A description is drawn dimmed.
    const item = new vscode.TreeItem(isChange ? name : "");
    item.id = `step ${step.id}`;
    item.description = !isChange ? name : step.pass !== null && step.title;
    item.tooltip = isChange ? step.title : `${step.title} changed nothing.`;
    item.iconPath = new vscode.ThemeIcon(isChange ? "diff-modified" : "blank");
    item.contextValue = step.line === null ? "pass" : "passInLog";
    item.command = { title: "Show Diff", command: "llvm-mir.showStep", arguments: [step] };
    return item;
  }

  private isChange(step: Step): boolean {
    return this.options.ignoreNumbers ? step.changedBeyondNumbers : step.changed;
  }

  private matches(owner: PipelineFunction, step: Step): boolean {
    const text = `${owner.name} ${step.pass ?? ""} ${step.title}`.toLowerCase();
    return this.options.filter.toLowerCase().split(" ").every((word) => text.includes(word));
  }
}
