// Vessels that are only an outline, and the outline of a vessel. A mask has a byte of cover for each pixel, in rows.

/** The mean width of its strokes, in pixels, and as a share of the longer side of its bounds. */
export function thicknessOf(mask: Uint8ClampedArray, columns: number): [pixels: number, share: number] {
  let [area, perimeter, left, right, top, bottom] = [0, 0, columns, 0, -1, 0];
  for (let at = 0; at < mask.length; at++) {
    const [cover, x] = [mask[at] as number, at % columns];
    area += cover;
    perimeter += Math.hypot(cover - (x ? (mask[at - 1] as number) : 0), cover - (mask[at - columns] ?? 0));
    if (cover < 128) continue;
    [left, right, bottom] = [Math.min(left, x), Math.max(right, x), (at - x) / columns];
    if (top < 0) top = bottom;
  }
  const pixels = (2 * area) / perimeter;
  return [pixels, pixels / (1 + Math.max(right - left, bottom - top))];
}

/** Covers whatever it encloses. */
export function fillHoles(mask: Uint8ClampedArray, columns: number): Uint8ClampedArray {
  const filled = new Uint8ClampedArray(mask.length).fill(255);
  const open: number[] = [];
  /** A thin stroke covers no pixel whole, so the flood from outside stops at a faint one, and keeps that soft edge. */
  const reach = (at: number): void => {
    const cover = mask[at] ?? 255;
    if (cover === 255 || filled[at] !== 255) return;
    filled[at] = cover;
    if (cover < 48) open.push(at);
  };
  for (let x = 0; x < columns; x++) for (const at of [x, mask.length - 1 - x]) reach(at);
  for (let start = 0; start < mask.length; start += columns) for (const at of [start, start + columns - 1]) reach(at);
  for (let at = open.pop(); at !== undefined; at = open.pop()) {
    if (at % columns) reach(at - 1);
    if ((at + 1) % columns) reach(at + 1);
    reach(at - columns);
    reach(at + columns);
  }
  return filled;
}

/** The band of that width just inside its edge. */
export function rimOf(mask: Uint8ClampedArray, columns: number, width: number): Uint8ClampedArray {
  const turns = Array.from({ length: 8 }, (_, eighth) => (eighth * Math.PI) / 4);
  const around = turns.map((turn) => [Math.cos(turn), Math.sin(turn)].map((part) => Math.round(part * width)));
  return mask.map((cover, at) => {
    let least = cover;
    for (const [x = 0, y = 0] of cover ? around : []) {
      const isInRow = (at % columns) + x >= 0 && (at % columns) + x < columns;
      least = Math.min(least, (isInRow && mask[at + x + y * columns]) || 0);
    }
    return cover - least;
  });
}
