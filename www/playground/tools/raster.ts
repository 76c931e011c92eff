// Objects as pixels, for what their outlines cannot answer.

import { clamp } from '../../core/clamp.js';
import { canvasOf } from '../dom.js';
import type { DraftObject } from '../formats/draft.js';
import { fromRuns } from '../formats/runs.js';
import { boundsOf, boxOf, distanceTo, outlineOf, type Point } from '../geometry.js';

/** Samples along each side of a shape whose centre is wanted. */
const SAMPLES = 64;
/** In pixels. The core draws no wall thinner than a pixel, even on a diagonal. */
const THINNEST = 1.42;

interface Mask {
  columns: number;
  rows: number;
  bytes: Uint8Array;
}

const masks = new WeakMap<DraftObject, Mask>();

function maskOf(object: DraftObject): Mask | undefined {
  if (object.shape !== 'mask') return undefined;
  const [columns, rows] = [Number(object.columns ?? 1), Number(object.rows ?? 1)];
  if (!masks.has(object)) masks.set(object, { columns, rows, bytes: fromRuns(`${object.data}`, columns * rows) });
  return masks.get(object);
}

/** Whether any of an object lies within `reach` picture heights of a point. Of a mask, only the solid part counts. */
export function reaches(object: DraftObject, point: Point, reach: number, aspect: number): boolean {
  if (distanceTo(object, point, aspect) > reach) return false;
  const mask = maskOf(object);
  if (!mask) return true;
  const { left, top, right, bottom } = boxOf(object);
  const span = (at: number, margin: number, start: number, end: number, count: number): Point =>
    [at - margin, at + margin].map((edge) =>
      clamp(Math.floor(((edge - start) / (end - start)) * count), 0, count - 1),
    ) as Point;
  const [first, last] = span(point[0], reach / aspect, left, right, mask.columns);
  const [highest, lowest] = span(point[1], reach, top, bottom, mask.rows);
  for (let row = highest; row <= lowest; row++) {
    const start = row * mask.columns;
    if (mask.bytes.subarray(start + first, start + last + 1).some((byte) => byte >= 128)) return true;
  }
  return false;
}

/** Fills an object's shape, in a picture of that many pixels. */
export function paintShape(
  context: CanvasRenderingContext2D,
  object: DraftObject,
  width: number,
  height: number,
): void {
  const [outline, mask, box] = [outlineOf(object), maskOf(object), boxOf(object)];
  const [x, y] = [box.left * width, box.top * height];
  const [across, down] = [box.right * width - x, box.bottom * height - y];
  const path = new Path2D();
  if (!outline) return;
  if (mask) {
    const [source, image] = [canvasOf(mask.columns, mask.rows), new ImageData(mask.columns, mask.rows)];
    mask.bytes.forEach((byte, pixel) => {
      image.data[4 * pixel + 3] = byte;
    });
    source.putImageData(image, 0, 0);
    context.drawImage(source.canvas, x, y, across, down);
  } else if (object.shape === 'rectangle') path.roundRect(x, y, across, down, Number(object.rounding ?? 0) * height);
  else if (object.shape === 'vessel') {
    const thickness = Math.max(outline.radius * height, 1);
    const lid = object.lid ? thickness : 0;
    path.rect(x - thickness, y - lid, across + 2 * thickness, down + thickness + lid);
    path.rect(x, y, across, down);
  } else {
    // A stroke of no length draws nothing, so the path begins a hair to one side.
    const [[startX, startY]] = outline.points as [Point];
    path.moveTo(startX * width + 0.01, startY * height);
    for (const [toX, toY] of outline.points) path.lineTo(toX * width, toY * height);
    if (object.shape !== 'polygon') {
      const lineWidth = Math.max(2 * outline.radius * height, THINNEST);
      Object.assign(context, { lineWidth, lineCap: 'round', lineJoin: 'round' }).stroke(path);
      return;
    }
  }
  context.fill(path, 'evenodd');
}

/** Those of some points, spread evenly over an object's box, that lie in it. */
function pointsIn(object: DraftObject, aspect: number): Point[] {
  const { left, top, right, bottom } = boundsOf(object, aspect);
  const spread = (_: unknown, sample: number): Point => [
    left + ((right - left) * ((sample % SAMPLES) + 0.5)) / SAMPLES,
    top + ((bottom - top) * (Math.floor(sample / SAMPLES) + 0.5)) / SAMPLES,
  ];
  return Array.from({ length: SAMPLES ** 2 }, spread).filter((point) => reaches(object, point, 0, aspect));
}

/** In heights². */
export function areaOf(object: DraftObject, aspect: number): number {
  const { left, top, right, bottom } = boundsOf(object, aspect);
  return (Math.max(pointsIn(object, aspect).length, 1) / SAMPLES ** 2) * (right - left) * aspect * (bottom - top);
}

/** An object's centre of mass. */
export function centreOf(object: DraftObject, aspect: number): Point {
  const { left, top, right, bottom } = boundsOf(object, aspect);
  const points = [undefined, 'circle', 'rectangle'].includes(object.shape as string) ? [] : pointsIn(object, aspect);
  const mean = (axis: 0 | 1): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return points.length ? [mean(0), mean(1)] : [(left + right) / 2, (top + bottom) / 2];
}
