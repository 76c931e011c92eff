// Rectangles, and what a mapping makes of them.
import { cornersOf, type Point, type Rect } from '../page/projection.js';

export const grow = ({ x, y, width, height }: Rect, margin: number): Rect => ({
  x: x - margin,
  y: y - margin,
  width: width + 2 * margin,
  height: height + 2 * margin,
});

/** Whether it keeps a rectangle's sides along the axes, so that its bounds are the rectangle itself. */
export const isSquare = ({ a, b, c, d, m14, m24 }: DOMMatrix): boolean =>
  Math.abs(a * b) + Math.abs(c * d) < 1e-6 && !m14 && !m24;

/** By about how many pixels perspective takes a rectangle away from a parallelogram. */
export function bend(matrix: DOMMatrix, rect: Rect): number {
  const [p, q, r, s] = cornersOf(matrix, rect) as [Point, Point, Point, Point];
  return Math.hypot(p.x - q.x + r.x - s.x, p.y - q.y + r.y - s.y);
}
