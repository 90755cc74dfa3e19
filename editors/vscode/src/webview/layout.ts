// Decides what is drawn and where. Positions come from dagre.
import { type EdgeLabel, Graph, type GraphLabel, type NodeLabel, type Point, layout } from "@dagrejs/dagre";
import type { Block } from "./messages";

// Layout time grows much faster than the graph, so a huge function is shown in part.
const MAX_BLOCKS = 150;
const MAX_EDGES = 400;
const MAX_LINES = 12;
const MAX_COLUMNS = 64;
/** Terminators explain the edges, so a long block keeps its end. */
const LINES_KEPT_AT_END = 3;

const LOOP_REACH = 30;
/** Keeps a block near the next in the file. Without it, a long run of short forward branches drifts apart. */
const FALL_THROUGH_WEIGHT = 8;

export const PADDING = 8;

export interface Font {
  characterWidth: number;
  lineHeight: number;
}

export interface Box {
  id: string;
  label: string;
  lines: string[];
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface Arrow {
  points: Point[];
  kind: "forward" | "back" | "conflict";
  label: (Point & { text: string }) | undefined;
}

export interface Layout {
  width: number;
  height: number;
  boxes: Box[];
  arrows: Arrow[];
}

/** All the blocks if they are few enough to draw, else those closest to `centre`, in file order. */
export function nearestBlocks(blocks: Block[], centre: string | null): Block[] {
  const edgeCount = blocks.reduce((sum, block) => sum + block.successors.length, 0);
  if (blocks.length <= MAX_BLOCKS && edgeCount <= MAX_EDGES) return blocks;

  const neighbours = new Map(blocks.map((block) => [block.id, new Set<string>()]));
  for (const block of blocks) {
    for (const successor of block.successors) {
      neighbours.get(block.id)?.add(successor.id);
      neighbours.get(successor.id)?.add(block.id);
    }
  }
  const kept = new Set<string>();
  let edges = 0;
  // A set's iterator reaches what is added meanwhile, which makes this a breadth-first search.
  const queue = new Set([centre ?? blocks[0]?.id ?? ""]);
  for (const id of queue) {
    const around = [...(neighbours.get(id) ?? [])];
    edges += around.filter((other) => kept.has(other)).length;
    if (kept.size === MAX_BLOCKS || edges > MAX_EDGES) break;
    kept.add(id);
    for (const other of around) queue.add(other);
  }
  return blocks.filter((block) => kept.has(block.id));
}

export function layOut(blocks: Block[], font: Font, showInstructions: boolean): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: 28, ranksep: 40, marginx: 16, marginy: 16 });

  const boxes = blocks.map((block): Box => {
    const label = clip(block.label);
    const lines = showInstructions ? abridge(block.instructions).map(clip) : [];
    const columns = Math.max(label.length, ...lines.map((line) => line.length));
    const width = columns * font.characterWidth + 2 * PADDING;
    const height = (lines.length + 1) * font.lineHeight + (lines.length > 0 ? 2 : 1) * PADDING;
    graph.setNode(block.id, { width, height });
    return { id: block.id, label, lines, left: 0, top: 0, width, height };
  });
  for (const [index, block] of blocks.entries()) {
    for (const { id, text, isConflict } of edgesOf(block)) {
      if (!graph.hasNode(id)) continue;
      const width = text.length * font.characterWidth + (id === block.id ? LOOP_REACH : 0);
      const size = width > 0 ? { width, height: font.lineHeight } : {};
      const weight = id === blocks[index + 1]?.id ? FALL_THROUGH_WEIGHT : 1;
      graph.setEdge(block.id, id, { ...size, weight, text, isConflict, labelpos: "r", labeloffset: 6 });
    }
  }
  layout(graph);

  for (const box of boxes) {
    const { x = 0, y = 0 } = graph.node(box.id);
    box.left = x - box.width / 2;
    box.top = y - box.height / 2;
  }
  const arrows = graph.edges().map((edge): Arrow => {
    const placed = graph.edge(edge);
    const text = String(placed.text);
    const [from, to] = [graph.node(edge.v), graph.node(edge.w)];
    const { points = [], x = 0, y = 0 } = from === to ? loop(from, text.length * font.characterWidth) : placed;
    const direction = (to.y ?? 0) <= (from.y ?? 0) ? "back" : "forward";
    return { points, kind: placed.isConflict ? "conflict" : direction, label: text ? { x, y, text } : undefined };
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, boxes, arrows };
}

function edgesOf(block: Block): { id: string; text: string; isConflict: boolean }[] {
  const listed = block.successors.map(({ id, probability }) => {
    if (block.unreached.includes(id)) return { id, text: "listed, never taken", isConflict: true };
    return { id, text: probability === null || block.successors.length < 2 ? "" : percentage(probability), isConflict: false };
  });
  return [...listed, ...block.unlisted.map((id) => ({ id, text: "taken, not listed", isConflict: true }))];
}

/** An edge from a block to itself, with the middle of its label. dagre leaves room for it, but routes it elsewhere. */
function loop({ x = 0, y = 0, width, height }: NodeLabel, labelWidth: number): Point & { points: Point[] } {
  const [side, rise] = [x + width / 2, Math.min(height / 3, 20)];
  const far = side + LOOP_REACH;
  const points = [
    { x: side, y: y + rise },
    { x: far, y: y + rise },
    { x: far, y: y - rise },
    { x: side, y: y - rise },
  ];
  return { points, x: far + (labelWidth + PADDING) / 2, y };
}

function abridge(instructions: string[]): string[] {
  if (instructions.length <= MAX_LINES) return instructions;
  const start = instructions.slice(0, MAX_LINES - LINES_KEPT_AT_END - 1);
  const hidden = instructions.length - start.length - LINES_KEPT_AT_END;
  return [...start, `… ${hidden} more`, ...instructions.slice(-LINES_KEPT_AT_END)];
}

function clip(text: string): string {
  return text.length > MAX_COLUMNS ? `${text.slice(0, MAX_COLUMNS - 1)}…` : text;
}

function percentage(probability: number): string {
  return `${Number((probability * 100).toFixed(1))}%`;
}
