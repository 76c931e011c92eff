// The outlines in a grid of bytes, by marching squares.

/** @internal */
export type Point = [x: number, y: number];

const INSIDE = 127.5;
/** The corners of a square, clockwise. */
const [ACROSS, DOWN] = [
  [0, 1, 1, 0],
  [0, 0, 1, 1],
] as const;

function ringsOf(cover: Uint8Array, width: number): Point[][] {
  const height = cover.length / width;
  const at = (x: number, y: number): number => (x < 0 || x >= width ? 0 : (cover[y * width + x] ?? 0));
  /** By the side of a square that the outline enters at: where that is, and the side that it leaves by. */
  const links = new Map<number, [Point, number]>();
  for (let y = -1; y < height; y++) {
    for (let x = -1; x < width; x++) {
      const insides = (at(x, y) >> 7) + (at(x + 1, y) >> 7) + (at(x, y + 1) >> 7) + (at(x + 1, y + 1) >> 7);
      if (insides % 4 === 0) continue;
      const crossings = ACROSS.flatMap((_, corner) => {
        const ends = [corner, (corner + 1) % 4].map((end) => [x + (ACROSS[end] ?? 0), y + (DOWN[end] ?? 0)]);
        const [[fromX, fromY], [toX, toY]] = ends as [Point, Point];
        const [start, end] = [at(fromX, fromY), at(toX, toY)];
        if (start > INSIDE === end > INSIDE) return [];
        const share = (INSIDE - start) / (end - start);
        const point: Point = [fromX + (toX - fromX) * share, fromY + (toY - fromY) * share];
        return [{ side: (fromY + toY) * (2 * width + 4) + fromX + toX, point, enters: end > INSIDE }];
      });
      for (const [index, { side, point, enters }] of crossings.entries()) {
        if (enters) links.set(side, [point, crossings[(index + 1) % crossings.length]?.side as number]);
      }
    }
  }
  const rings: Point[][] = [];
  for (let [side] of links) {
    const ring: Point[] = [];
    for (let link = links.get(side); link; link = links.get(side)) {
      links.delete(side);
      ring.push(link[0]);
      side = link[1];
    }
    rings.push(ring);
  }
  return rings;
}

/** Douglas and Peucker's method. It leaves out the last point. */
function simplified(path: Point[], tolerance: number): Point[] {
  const [[fromX, fromY], [toX, toY]] = [path[0], path.at(-1)] as [Point, Point];
  const length = Math.hypot(toX - fromX, toY - fromY);
  const strays = path.map(([x, y]) =>
    length
      ? Math.abs((x - fromX) * (toY - fromY) - (y - fromY) * (toX - fromX)) / length
      : Math.hypot(x - fromX, y - fromY),
  );
  const most = strays.reduce((first, second) => Math.max(first, second));
  if (most < tolerance) return [[fromX, fromY]];
  const furthest = strays.indexOf(most);
  return [...simplified(path.slice(0, furthest + 1), tolerance), ...simplified(path.slice(furthest), tolerance)];
}

/** @internal Rings around whatever is 128 or more, with the first byte at the origin. Holes wind the other way. */
export const outlinesOf = (cover: Uint8Array, width: number, tolerance: number): Point[][] =>
  ringsOf(cover, width).map((ring) => simplified([...ring, ring[0] as Point], tolerance));
