// Edits semantic tokens in their wire format: five numbers each, placed relative to the token before.

/** The same tokens, less those of one type. */
export function withoutType(data: Uint32Array, unwanted: number): Uint32Array {
  const kept: number[] = [];
  // The distance from the last token that was kept.
  let lines = 0;
  let columns = 0;
  for (let index = 0; index < data.length; index += 5) {
    const [deltaLine = 0, deltaColumn = 0, length = 0, type = 0, modifiers = 0] = data.subarray(index, index + 5);
    lines += deltaLine;
    columns = deltaLine === 0 ? columns + deltaColumn : deltaColumn;
    if (type === unwanted) continue;
    kept.push(lines, columns, length, type, modifiers);
    lines = columns = 0;
  }
  return Uint32Array.from(kept);
}
