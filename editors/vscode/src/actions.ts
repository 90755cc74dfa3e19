// The server's actions, as palette commands and in the light bulb's menu.
import * as vscode from "vscode";
import type { Server } from "./server";
import { mirEditor, plainPosition, registerCommands, warn, withoutIcons } from "./ui";

/** Each command's action, and whether that takes the selection or the whole file. */
const ACTIONS: Record<string, [name: string, scope: "selection" | "file"]> = {
  lowerCopy: ["lower-copies", "selection"],
  lowerCopies: ["lower-copies", "file"],
  quickFixes: ["quick-fixes", "file"],
  foldPhis: ["fold-phis", "file"],
  assignTypes: ["assign-types", "file"],
  compactRegisters: ["compact-registers", "selection"],
  encodeImmediates: ["encode-immediates", "file"],
  simplify: ["simplify", "file"],
  stripIr: ["strip-ir", "file"],
  recomputeLiveness: ["recompute-liveness", "selection"],
  splitBlock: ["split-block", "selection"],
  splitEdge: ["split-edge", "selection"],
  removeUnreachableBlocks: ["remove-unreachable-blocks", "selection"],
};

export function registerActions(server: Server): vscode.Disposable {
  const commands = Object.entries(ACTIONS).map(([command, [name, scope]]) => {
    const apply = () => {
      const { document, selection } = mirEditor();
      const range = { start: plainPosition(selection.start), end: plainPosition(selection.end) };
      return server.execute("applyAction", document.uri, [name, scope === "selection" ? range : null]);
    };
    return [command, apply] as const;
  });
  return registerCommands({
    ...Object.fromEntries(commands),
    encodeImmediate: () => {
      const { document, selection } = mirEditor();
      return server.executeAsUser("encodeImmediate", document.uri, plainPosition(selection.active));
    },
    showReason: (reason: string) => void warn(reason),
  });
}

/** Adds the value that the user wants to the arguments of `mir-lsp.encodeImmediate`. */
export async function askForImmediate(args: unknown[]): Promise<unknown[]> {
  const value = await vscode.window.showInputBox({
    title: "Encode an Immediate",
    prompt: "The value as assembly spells it, such as 0xff00, lsl #12 or vmcnt(0).",
  });
  if (!value) throw new vscode.CancellationError();
  return [...args, value];
}

type Offers = (vscode.CodeAction | vscode.Command)[] | null | undefined;

/** VS Code hides a disabled action from the quick-fix menu, so there it becomes an entry that gives the reason. */
export function withReasons(offers: Offers, context: vscode.CodeActionContext): Offers {
  if (context.triggerKind !== vscode.CodeActionTriggerKind.Invoke || context.only) return offers;
  return offers?.map((offer) => {
    if (!(offer instanceof vscode.CodeAction) || !offer.disabled) return offer;
    const reason = `${offer.title} is not possible: ${offer.disabled.reason}`;
    const entry = new vscode.CodeAction(withoutIcons(reason), offer.kind);
    entry.command = { title: "Show the reason", command: "llvm-mir.showReason", arguments: [reason] };
    return entry;
  });
}
