// What the extension and the graph panel say to each other.

export interface Block {
  id: string;
  label: string;
  instructions: string[];
  /** A probability runs from 0 to 1. */
  successors: { id: string; probability: number | null }[];
  /** The blocks that it branches to, although `successors:` leaves them out. */
  unlisted: string[];
  /** The successors that nothing in it leads to. */
  unreached: string[];
}

export interface Graph {
  function: string;
  blocks: Block[];
}

/** `current` is the id of the block that holds the cursor. */
export type ToPanel =
  | { kind: "graph"; graph: Graph | null; current: string | null }
  | { kind: "cursor"; current: string | null };

export type FromPanel = { kind: "ready" } | { kind: "goTo"; block: string } | { kind: "copyDot" };
