// Masks of the page's elements, and where they lie in the picture.
import type { Rect } from '../page/projection.js';

/** Above 1, so that a stroke thinner than a pixel is still solid. */
export const BOLDNESS = 1.4;
/** Of 255: what the rounding of a place can do to a pixel on an edge. */
const NOISE = 24;

export function sameBytes(one: Uint8ClampedArray, other?: Uint8ClampedArray): boolean {
  if (one.length !== other?.length) return false;
  // Four at a time, since a canvas is compared in every frame.
  const [first, second] = [one, other].map((bytes) => (one.length % 4 ? bytes : new Int32Array(bytes.buffer)));
  let index = 0;
  while (first && index < first.length && first[index] === second?.[index]) index++;
  return index === first?.length;
}

/** Whether two masks differ by no more than noise. */
export const isAlike = (one: Uint8ClampedArray, other?: Uint8ClampedArray): boolean =>
  one.length === other?.length && one.every((cover, index) => Math.abs(cover - (other[index] as number)) < NOISE);

export const meets = ({ x, y, width, height }: Rect, columns: number, rows: number): boolean =>
  Math.min(width, height) > 0.1 && x < columns && y < rows && x + width > 0 && y + height > 0;

/** The keys of a shape's box, for a rectangle in a picture of that size. */
export const boxIn = ({ x, y, width, height }: Rect, columns: number, rows: number): Record<string, number> => ({
  left: x / columns,
  top: y / rows,
  right: (x + width) / columns,
  bottom: (y + height) / rows,
});
