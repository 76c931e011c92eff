// How many pixels the picture has, and where it lies in the element.

import type { Capabilities } from '../../generated/engines.js';
import type { View } from './view.js';

export type Size = [width: number, height: number];
export const FITS = ['contain', 'cover', 'fill', 'none', 'scale-down'] as const;
export type Fit = (typeof FITS)[number];

const MAX_SIDE = 4096;
/** The tallest picture that is seen as a whole: the shape of a long phone, and a window and a half. */
const [TALLEST_SHAPE, TALLEST_IN_WINDOWS] = [2.4, 1.5];
/** The most pixels that an engine of crisp pixels gets by itself: one whose pixels are its particles, and any other. */
const [PARTICLE_CAP, GRID_CAP] = [400_000, 1_300_000];

/** The window that shows a node, which need not be the one that loaded Plash. */
export const windowOf = (node: Element): typeof window =>
  (node.ownerDocument.defaultView as typeof window | null) ?? window;

/** The element's box in CSS pixels, if it has one. */
export function measure({ stage }: View): Size | undefined {
  return stage.clientWidth && stage.clientHeight ? [stage.clientWidth, stage.clientHeight] : undefined;
}

/** Device pixels to one of the picture's. */
function pixelSize(engine: Capabilities, [width, height]: Size, ratio: number, cap: number): number {
  const most = engine.crispPixels ? (engine.fixedGrid ? GRID_CAP : PARTICLE_CAP) : cap;
  const size = ratio * Math.max(Math.sqrt((width * height) / most), Math.max(width, height) / MAX_SIDE);
  // A whole number keeps every pixel the same size, and a particle is about a CSS pixel at the least.
  return engine.crispPixels ? Math.max(Math.ceil(size), engine.fixedGrid ? 1 : Math.round(ratio)) : Math.max(size, 1);
}

/** The picture for a scene that takes the shape of a box of CSS pixels. */
export function pictureSize({ canvas }: View, engine: Capabilities, box: Size, cap: number): Size {
  const ratio = windowOf(canvas).devicePixelRatio;
  const scale = ratio / pixelSize(engine, box, ratio, cap);
  return box.map((side) => Math.max(1, Math.ceil(side * scale - 0.01))) as Size;
}

/** Places the canvas. Without `fit`, the picture has the box's shape. */
export function place({ canvas }: View, engine: Capabilities, picture: Size, box: Size, fit?: Fit): void {
  const ratio = windowOf(canvas).devicePixelRatio;
  const scales = [box[0] / picture[0], box[1] / picture[1]];
  const contain = Math.min(...scales);
  const scale = fit
    ? { contain, cover: Math.max(...scales), fill: 0, none: 1, 'scale-down': Math.min(contain, 1) }[fit]
    : engine.crispPixels && pixelSize(engine, box, ratio, 0) / ratio;
  const [width, height] = picture.map((side) => (scale ? `${side * scale}px` : '100%'));
  const [left, top] = picture.map((side, axis) => (scale && fit ? ((box[axis] as number) - side * scale) / 2 : 0));
  // Below its own size, nearest-neighbour sampling drops grid lines, and further down thin walls.
  const leastCrisp = engine.fixedGrid ? 0.99 : 0.6;
  const imageRendering = engine.crispPixels && (scale || contain) * ratio >= leastCrisp ? 'pixelated' : '';
  // For print, where the canvas's box is the element's.
  const objectFit = !scale ? 'fill' : fit === 'cover' ? 'cover' : 'contain';
  Object.assign(canvas.style, { width, height, left: `${left}px`, top: `${top}px`, imageRendering, objectFit });
}

/** The share of the picture's height that a visitor takes in at once. It is 1 unless the picture is very tall. */
export function seenShare({ canvas }: View): number {
  const { offsetWidth, offsetHeight } = canvas;
  const seen = Math.min(offsetWidth * TALLEST_SHAPE, windowOf(canvas).innerHeight * TALLEST_IN_WINDOWS);
  return Math.min(seen / offsetHeight || 1, 1);
}
