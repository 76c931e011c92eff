// Where the picture is on screen, and where a scene's objects are in the picture.

import { clamp } from '../core/clamp.js';
import { fluid } from './dom.js';
import type { DraftObject } from './formats/draft.js';

/** In fractions of the picture. */
export type Point = [x: number, y: number];

/** The picture's box in client coordinates. */
export function pictureBox(): DOMRect {
  const [origin, far] = [fluid.toPicture(0, 0), fluid.toPicture(1000, 1000)];
  const [width, height] = [1000 / (far.x - origin.x), 1000 / (far.y - origin.y)];
  return new DOMRect(-origin.x * width, -origin.y * height, width, height);
}

export function pictureAspect(): number {
  const { width, height } = pictureBox();
  return width / height || innerWidth / innerHeight;
}

/** As the element judges whether a save has the shape of its picture. */
export const isSameShape = (aspect: number, other: number): boolean => Math.abs(aspect / other - 1) < 0.02;

/** Finer than any picture's pixels, and short in a link. */
export const rounded = (number: number): number => Math.round(number * 1e4) / 1e4;

/** In picture heights. */
export const gap = (from: Point, to: Point, aspect: number): number =>
  Math.hypot((to[0] - from[0]) * aspect, to[1] - from[1]);

export const SHAPE_KEYS =
  'shape x y radius left top right bottom rounding points thickness lid columns rows data'.split(' ');

export type Box = Record<'left' | 'top' | 'right' | 'bottom', number>;

/** The box that an object states. */
export function boxOf({ left, top, right, bottom }: DraftObject): Box {
  return { left: Number(left ?? 0), top: Number(top ?? 0), right: Number(right ?? 1), bottom: Number(bottom ?? 1) };
}

/** An object's shape as a path with a thickness. */
export interface Outline {
  points: Point[];
  radius: number;
  filled: boolean;
}

export function outlineOf(object: DraftObject): Outline | undefined {
  const number = (key: keyof DraftObject, usual: number): number => (object[key] as number | null) ?? usual;
  const { left, top, right, bottom } = boxOf(object);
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
export function distanceTo(object: DraftObject, [x, y]: Point, aspect: number): number {
  const outline = outlineOf(object);
  if (!outline) return Infinity;
  let [nearest, inside] = [Infinity, false];
  outline.points.forEach(([toX, toY], index) => {
    const [fromX, fromY] = outline.points[index - 1] ?? [toX, toY];
    const [runX, runY, offX, offY] = [(toX - fromX) * aspect, toY - fromY, (x - fromX) * aspect, y - fromY];
    const along = clamp((offX * runX + offY * runY) / (runX * runX + runY * runY || 1), 0, 1);
    nearest = Math.min(nearest, Math.hypot(offX - along * runX, offY - along * runY));
    if (fromY > y !== toY > y && offX < (runX * offY) / runY) inside = !inside;
  });
  return inside && outline.filled ? 0 : nearest - outline.radius;
}

/** The box around an object. */
export function boundsOf(object: DraftObject, aspect: number): Box {
  const { points = [[0, 0]], radius = 0 } = outlineOf(object) ?? {};
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [left, right] = [Math.min(...xs) - radius / aspect, Math.max(...xs) + radius / aspect];
  return { left, top: Math.min(...ys) - radius, right, bottom: Math.max(...ys) + radius };
}

/** Whether the boxes around two objects meet. */
export function overlap(first: DraftObject, second: DraftObject, aspect: number): boolean {
  const [one, other] = [boundsOf(first, aspect), boundsOf(second, aspect)];
  const lead = Math.max(one.left - other.right, other.left - one.right, one.top - other.bottom, other.top - one.bottom);
  return lead < 0.005;
}

/** Where a point goes that is taken so many times as far from a centre, and then moved. */
export const placedAbout = ([x, y]: Point, [centreX, centreY]: Point, factor: number, [across, down]: Point): Point => [
  rounded(centreX + (x - centreX) * factor + across),
  rounded(centreY + (y - centreY) * factor + down),
];

/** The keys that grow an object about a point, and then move it. */
export function scaled(object: DraftObject, centre: Point, factor: number, shift: Point): object {
  const { points = [], radius = 0 } = outlineOf(object) ?? {};
  const moved = points.map((point) => placedAbout(point, centre, factor, shift));
  const grown = (key: string, length: unknown): object =>
    factor === 1 || !length || object.type === 'fill'
      ? {}
      : { [key]: Math.max(rounded(Number(length) * factor), 1e-4) };
  if (object.shape === 'line') return { points: moved, ...grown('thickness', 2 * radius) };
  if (object.shape === 'polygon') return { points: moved.slice(0, -1) };
  const [[left, top], , [right, bottom] = []] = moved as [Point, ...Point[]];
  if (moved.length === 1) return { x: left, y: top, ...grown('radius', radius) };
  return { left, top, right, bottom, ...grown('thickness', radius), ...grown('rounding', object.rounding) };
}

export const shifted = (object: DraftObject, across: number, down: number): object =>
  scaled(object, [0, 0], 1, [across, down]);
