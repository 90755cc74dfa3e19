// The items of the Testing view: folders, their files, and the RUN lines and functions of each file that has been read.
import path from "node:path";
import * as vscode from "vscode";
import type { Scope, Tests } from "../protocol";
import { toRange, withoutIcons } from "../ui";

const MOST_FUNCTIONS = 1000;

export class TestTree {
  /** Both are by URI. */
  private readonly files = new Map<string, vscode.TestItem>();
  private readonly folders = new Map<string, vscode.TestItem>();
  private readonly scopes = new WeakMap<vscode.TestItem, Scope>();

  constructor(private readonly controller: vscode.TestController) {}

  file(uri: string): vscode.TestItem | undefined {
    return this.files.get(uri);
  }

  /** The item itself, or the file that it is a part of. A folder has none. */
  fileOf(item: vscode.TestItem): vscode.TestItem | undefined {
    return this.scopes.has(item) ? item.parent : this.files.get(item.id);
  }

  scopeOf(item: vscode.TestItem): Scope {
    return this.scopes.get(item) ?? {};
  }

  /** The files and parts of files that a request asks for. */
  requested({ include, exclude }: vscode.TestRunRequest): vscode.TestItem[] {
    const expand = (item: vscode.TestItem): vscode.TestItem[] => {
      if (exclude?.includes(item)) return [];
      return this.fileOf(item) ? [item] : inOrder(item.children).flatMap(expand);
    };
    return (include ?? inOrder(this.controller.items)).flatMap(expand);
  }

  add(uri: vscode.Uri): vscode.TestItem {
    const file = this.files.get(uri.toString()) ?? this.create(uri, this.files);
    file.canResolveChildren = true;
    return file;
  }

  /** Removes a file or a folder, and the folders that this leaves empty. */
  remove(uri: string): void {
    const item = this.files.get(uri) ?? this.folders.get(uri);
    if (!item) return;
    const { parent } = item;
    this.forget(item);
    (parent?.children ?? this.controller.items).delete(uri);
    if (parent?.children.size === 0) this.remove(parent.id);
  }

  setParts(uri: vscode.Uri, tests: Tests): void {
    const file = this.add(uri);
    const parts = new Map<string, vscode.TestItem>();
    const add = (id: string, label: string, range: vscode.Range, scope: Scope) => {
      const item = file.children.get(id) ?? this.controller.createTestItem(id, withoutIcons(label), uri);
      item.range = range;
      this.scopes.set(item, scope);
      parts.set(id, item);
      return item;
    };
    tests.runLines.forEach(({ range, command }, runLine) => {
      add(runLineId(runLine), `RUN ${runLine + 1}`, toRange(range), { runLine }).description = withoutIcons(command);
    });
    for (const { name, range } of tests.functions.slice(0, MOST_FUNCTIONS)) {
      add(functionId(name), name, toRange(range), { position: range.start });
    }
    file.children.replace([...parts.values()]);
  }

  private create(uri: vscode.Uri, index: Map<string, vscode.TestItem>): vscode.TestItem {
    const item = this.controller.createTestItem(uri.toString(), withoutIcons(path.posix.basename(uri.path)), uri);
    index.set(item.id, item);
    (this.folderAround(uri)?.children ?? this.controller.items).add(item);
    return item;
  }

  /** The folder of a workspace that has only one gets no item. */
  private folderAround(uri: vscode.Uri): vscode.TestItem | undefined {
    const folder = vscode.Uri.joinPath(uri, "..");
    const root = vscode.workspace.getWorkspaceFolder(folder);
    const isOnlyRoot = root?.uri.path === folder.path && vscode.workspace.workspaceFolders?.length === 1;
    if (!root || isOnlyRoot || folder.path === uri.path) return undefined;
    return this.folders.get(folder.toString()) ?? this.create(folder, this.folders);
  }

  private forget(item: vscode.TestItem): void {
    this.files.delete(item.id);
    if (!this.folders.delete(item.id)) return;
    for (const [, child] of item.children) this.forget(child);
  }
}

export function runLineId(index: number): string {
  return `run ${index}`;
}

export function functionId(name: string): string {
  return `function ${name}`;
}

function inOrder(items: vscode.TestItemCollection): vscode.TestItem[] {
  return [...items].map(([, item]) => item).sort((one, other) => one.label.localeCompare(other.label));
}
