// The outline of a bitmap as an SVG path. Only numbers come out, whatever the file held.
import { outlinesOf, type Point } from '../../core/outlines.js';

/** In pixels: how far the path may stray from the outline, and the size under which a speck or a hole is dropped. */
const [TOLERANCE, SPECK] = [0.35, 3];

function spanOf(points: Point[], axis: 0 | 1): [low: number, size: number] {
  const low = points.reduce((least, point) => Math.min(least, point[axis]), Infinity);
  return [low, points.reduce((most, point) => Math.max(most, point[axis]), -Infinity) - low];
}

/** A path that lies in a box from the origin. */
export interface Figure {
  path: string;
  width: number;
  height: number;
}

/** The solid parts of a coverage, cropped to them. Holes wind the other way. */
export function traceFigure(cover: Uint8Array, width: number): Figure {
  const kept = outlinesOf(cover, width, TOLERANCE).filter(
    (ring) => Math.min(spanOf(ring, 0)[1], spanOf(ring, 1)[1]) >= SPECK,
  );
  if (!kept.length) throw new RangeError('it has no solid shape to fill');
  const [[left, across], [top, down]] = [spanOf(kept.flat(), 0), spanOf(kept.flat(), 1)];
  const tenths = (length: number): number => Math.round(length * 10) / 10;
  const path = kept.map((ring) => `M${ring.map(([x, y]) => `${tenths(x - left)} ${tenths(y - top)}`).join(' ')}z`);
  return { path: path.join(''), width: Math.ceil(across), height: Math.ceil(down) };
}
