// Which pixels of a picture are the thing that it shows.
import { clamp } from '../../core/clamp.js';

type Pixels = Pick<ImageData, 'width' | 'height' | 'data'>;

/** The shares of the pixels that make a clear ground, and of the visible ones that make a fill. */
const [LEAST_GROUND, LEAST_FILL] = [0.0003, 0.1];
/** A drawing is an outline if its strokes are thinner than this share of its size. */
const THICKEST_OUTLINE = 0.12;

const sum = (values: Uint8Array): number => values.reduce((total, value) => total + value, 0);
const mean = (values: Uint8Array): number => sum(values) / values.length;

/** The faintest opacity that much of the picture has, so that a translucent shape counts as solid. */
function faintestFill(alphas: Uint8Array): number {
  const counts = new Array<number>(256).fill(0);
  for (const alpha of alphas) counts[alpha] = (counts[alpha] ?? 0) + 1;
  const visible = alphas.length - (counts[0] ?? 0);
  const level = counts.findIndex((count, alpha) => alpha > 4 && count > LEAST_FILL * visible);
  return level < 0 ? Math.max(counts.findLastIndex(Boolean), 1) : level;
}

function unlikeRim({ width, height, data }: Pixels): Uint8Array {
  const light = new Uint8Array(width * height).map(
    (_, at) => 0.3 * (data[4 * at] ?? 0) + 0.59 * (data[4 * at + 1] ?? 0) + 0.11 * (data[4 * at + 2] ?? 0),
  );
  // A plain colour from edge to edge is a box.
  if (light.every((value) => Math.abs(value - (light[0] ?? 0)) < 4)) return light.fill(255);
  const rim = light.filter((_, pixel) => pixel < width || pixel >= width * (height - 1) || (pixel + 1) % width < 2);
  // The threshold settles midway between the mean of the darker pixels and that of the lighter.
  let threshold = mean(light);
  for (let round = 0; round < 6; round++) {
    const sides = [light.filter((value) => value <= threshold), light.filter((value) => value > threshold)];
    threshold = sides.every((side) => side.length)
      ? sides.reduce((total, side) => total + mean(side), 0) / 2
      : threshold;
  }
  const sign = mean(rim) >= threshold ? -1 : 1;
  return light.map((value) => clamp(128 + sign * 8 * (value - threshold), 0, 255));
}

/** How solid each pixel is: by its opacity if the picture has a clear ground, else by how unlike the rim it is. */
export function coverageOf(image: Pixels, invert = false): Uint8Array {
  const alphas = new Uint8Array(image.width * image.height).map((_, at) => image.data[4 * at + 3] ?? 0);
  const full = faintestFill(alphas);
  const hasGround = alphas.filter((alpha) => alpha < full / 2).length > LEAST_GROUND * alphas.length;
  const cover = hasGround ? alphas.map((alpha) => Math.min((255 * alpha) / full, 255)) : unlikeRim(image);
  return invert ? cover.map((value) => 255 - value) : cover;
}

/** An outline with all that it would hold filled in, be it closed or open at the top. Anything else is as it was. */
export function filledIn(cover: Uint8Array, width: number): Uint8Array {
  const isSolid = (at: number): boolean => (cover[at] ?? 0) >= 128;
  const isDrained = new Uint8Array(cover.length);
  const queue = [...cover.keys()].filter((at) => (at + 1) % width < 2 || at >= cover.length - width);
  for (let at = queue.pop(); at !== undefined; at = queue.pop()) {
    if (at < 0 || isDrained[at] || isSolid(at)) continue;
    isDrained[at] = 1;
    queue.push(at - width, at % width ? at - 1 : -1, (at + 1) % width ? at + 1 : -1);
  }
  const solid = [...cover.keys()].filter(isSolid);
  const edges = solid.filter((at) => [-1, 1, -width, width].some((step) => !isSolid(at + step))).length;
  const held = cover.length - sum(isDrained) - solid.length;
  const size = ((solid.at(-1) ?? 0) - (solid[0] ?? 0)) / width;
  const isOutline = held > solid.length && (2 * solid.length) / edges < THICKEST_OUTLINE * size;
  return isOutline ? cover.map((value, at) => (isDrained[at] ? value : 255)) : cover;
}
