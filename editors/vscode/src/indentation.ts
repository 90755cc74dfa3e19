// Where lines that have just been typed belong.

const LABEL = /^\s*bb\./;
const MARKER = /^\s*(?:---|\.\.\.)\s*$/;

/**
 * The new indentation of each line from `first` to `last` that needs one. Labels and document markers go to their
 * columns, and the lines that were typed under them follow.
 */
export function reindent(lineAt: (line: number) => string, first: number, last: number): Map<number, string> {
  const moved = new Map<number, string>();
  let labelColumn: string | undefined;
  /** What the last label or marker asks of the lines under it. */
  let inner: string | undefined;
  for (let line = first; line <= last; line++) {
    const text = lineAt(line);
    let wanted = inner;
    if (MARKER.test(text)) {
      wanted = inner = "";
    } else if (LABEL.test(text)) {
      wanted = labelColumn ??= columnOfLabels(lineAt, line);
      inner = wanted?.concat("  ");
    }
    if (wanted !== undefined && wanted !== indentationOf(text)) moved.set(line, wanted);
  }
  return moved;
}

/** Nothing outside a body. */
function columnOfLabels(lineAt: (line: number) => string, line: number): string | undefined {
  let nearest: string | undefined;
  for (let above = line - 1; above >= 0 && !lineAt(above).startsWith("---"); above--) {
    const text = lineAt(above);
    if (LABEL.test(text)) nearest ??= indentationOf(text);
    if (/^\s*body\s*:/.test(text)) return nearest ?? `${indentationOf(text)}  `;
  }
  return undefined;
}

export function indentationOf(text: string): string {
  return text.slice(0, text.length - text.trimStart().length);
}
