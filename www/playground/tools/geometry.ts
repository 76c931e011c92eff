// Where the picture is on screen, and where a scene's objects are in the picture.
import type { SceneObject } from '../../core/index.js';
import { fluid } from '../dom.js';

/** In fractions of the picture. */
export type Point = [x: number, y: number];

/** The picture's box in client coordinates. */
export function pictureBox(): DOMRect {
  const [origin, far] = [fluid.toPicture(0, 0), fluid.toPicture(1000, 1000)];
  const [width, height] = [1000 / (far.x - origin.x), 1000 / (far.y - origin.y)];
  return new DOMRect(-origin.x * width, -origin.y * height, width, height);
}

/** Finer than any picture's pixels, and short in a link. */
export const rounded = (number: number): number => Math.round(number * 1e4) / 1e4;

/** In picture heights. */
export const gap = (from: Point, to: Point, aspect: number): number =>
  Math.hypot((to[0] - from[0]) * aspect, to[1] - from[1]);

/** An object's shape as a path with a thickness. */
export interface Outline {
  points: Point[];
  radius: number;
  filled: boolean;
}

export function outlineOf(object: SceneObject): Outline | undefined {
  const number = (key: string, usual: number): number => (object[key] as number | null) ?? usual;
  const [left, top, right, bottom] = [number('left', 0), number('top', 0), number('right', 1), number('bottom', 1)];
  const corners: Point[] = [
    [left, top],
    [left, bottom],
    [right, bottom],
    [right, top],
  ];
  const points = object.points as Point[];
  const closed = (path: Point[]): Point[] => [...path, path[0] as Point];
  switch (object.type === 'picture' ? 'mask' : (object.shape ?? 'circle')) {
    case 'circle':
      if (typeof object.x !== 'number') return undefined;
      return { points: [[object.x, number('y', 0)]], radius: number('radius', 0.03), filled: true };
    case 'line':
      return { points, radius: number('thickness', 0.01) / 2, filled: false };
    case 'polygon':
      return { points: closed(points), radius: 0, filled: true };
    case 'vessel':
      return { points: object.lid ? closed(corners) : corners, radius: number('thickness', 0.01), filled: false };
    default:
      return { points: closed(corners), radius: 0, filled: true };
  }
}

/** Picture heights from a point to an object: 0 or less on it. */
export function distanceTo(object: SceneObject, [x, y]: Point, aspect: number): number {
  const outline = outlineOf(object);
  if (!outline) return Infinity;
  let [nearest, inside] = [Infinity, false];
  outline.points.forEach(([toX, toY], index) => {
    const [fromX, fromY] = outline.points[index - 1] ?? [toX, toY];
    const [runX, runY, offX, offY] = [(toX - fromX) * aspect, toY - fromY, (x - fromX) * aspect, y - fromY];
    const along = Math.min(Math.max((offX * runX + offY * runY) / (runX * runX + runY * runY || 1), 0), 1);
    nearest = Math.min(nearest, Math.hypot(offX - along * runX, offY - along * runY));
    if (fromY > y !== toY > y && offX < (runX * offY) / runY) inside = !inside;
  });
  return inside && outline.filled ? 0 : nearest - outline.radius;
}

/** The keys that put an object somewhere else. */
export function shifted(object: SceneObject, across: number, down: number): object {
  const { points = [] } = outlineOf(object) ?? {};
  const moved = points.map(([x, y]): Point => [rounded(x + across), rounded(y + down)]);
  if (object.shape === 'line') return { points: moved };
  if (object.shape === 'polygon') return { points: moved.slice(0, -1) };
  const [[left, top], , [right, bottom] = []] = moved as [Point, ...Point[]];
  return moved.length === 1 ? { x: left, y: top } : { left, top, right, bottom };
}
