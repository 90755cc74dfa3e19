// The graph panel's script: keeps the drawing in step with the extension's messages.
import { draw, measureFont } from "./draw";
import { layOut, nearestBlocks } from "./layout";
import type { FromPanel, Graph, ToPanel } from "./messages";
import { Viewport } from "./viewport";

const vscode = acquireVsCodeApi<{ showInstructions: boolean }>();
const summary = element("summary");
const showInstructions = element("instructions") as HTMLInputElement;
const viewport = new Viewport(element("viewport"));

let graph: Graph | null = null;
let current: string | null = null;
let drawnBlocks = new Map<string, SVGElement>();

window.addEventListener("message", ({ data }: MessageEvent<ToPanel>) => {
  current = data.current;
  if (data.kind === "graph") {
    if (data.graph?.function !== graph?.function) viewport.resetZoom();
    graph = data.graph;
  }
  if (data.kind === "graph" || (current !== null && !drawnBlocks.has(current))) redraw();
  else markCurrent();
});

showInstructions.checked = vscode.getState()?.showInstructions ?? true;
// VS Code brings a panel back after a reload only if it has a state.
vscode.setState({ showInstructions: showInstructions.checked });
showInstructions.addEventListener("change", () => {
  vscode.setState({ showInstructions: showInstructions.checked });
  viewport.resetZoom();
  redraw();
});
element("zoom-in").addEventListener("click", () => {
  viewport.zoomBy(1.25);
});
element("zoom-out").addEventListener("click", () => {
  viewport.zoomBy(1 / 1.25);
});
element("fit").addEventListener("click", () => {
  viewport.fit();
});
element("copy-dot").addEventListener("click", () => {
  send({ kind: "copyDot" });
});
send({ kind: "ready" });

function redraw(): void {
  if (!graph?.blocks.length) {
    summary.textContent = graph ? `${graph.function} has no blocks.` : "No function to show.";
    drawnBlocks.clear();
    viewport.show(undefined);
    return;
  }
  const total = graph.blocks.length;
  const blocks = nearestBlocks(graph.blocks, current);
  const count = blocks.length < total ? `${blocks.length} of ${total} blocks, around the cursor` : `${total} block${total === 1 ? "" : "s"}`;
  summary.textContent = `${graph.function} · ${count}`;

  const font = measureFont();
  const drawing = draw(layOut(blocks, font, showInstructions.checked), font, (block) => {
    send({ kind: "goTo", block });
  });
  drawnBlocks = drawing.blocks;
  viewport.show(drawing.svg);
  markCurrent();
}

function markCurrent(): void {
  for (const [id, block] of drawnBlocks) {
    block.classList.toggle("current", id === current);
    block.setAttribute("aria-current", String(id === current));
  }
  viewport.follow(drawnBlocks.get(current ?? ""));
}

function send(message: FromPanel): void {
  vscode.postMessage(message);
}

function element(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}
