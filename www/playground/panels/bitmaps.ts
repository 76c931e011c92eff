// Text and pictures as the pixels that a scene carries. The browser does the drawing and the decoding.
import { make } from '../dom.js';

const FONT = '800 160px system-ui, "Liberation Sans", sans-serif';
/** The longest side of lettering, and of a picture, whose many colours make a scene far longer. */
const [TEXT_SIDE, PICTURE_SIDE] = [1200, 480];
const MAX_SOURCE_PIXELS = 100_000_000;

function canvasOf(width: number, height: number): CanvasRenderingContext2D {
  const canvas = make('canvas', { width: Math.max(Math.ceil(width), 1), height: Math.max(Math.ceil(height), 1) });
  return canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
}

const pixelsOf = (context: CanvasRenderingContext2D): ImageData =>
  context.getImageData(0, 0, context.canvas.width, context.canvas.height);

/** Lettering that runs through `colors` from left to right. */
export function drawText(text: string, colors: readonly string[]): ImageData {
  const metrics = Object.assign(canvasOf(1, 1), { font: FONT }).measureText(text);
  const { actualBoundingBoxLeft: left, actualBoundingBoxAscent: ascent } = metrics;
  const [width, height] = [left + metrics.actualBoundingBoxRight + 4, ascent + metrics.actualBoundingBoxDescent + 4];
  const scale = Math.min(TEXT_SIDE / width, 1.5);
  const context = canvasOf(width * scale, height * scale);
  const gradient = context.createLinearGradient(0, 0, width, 0);
  for (const [index, color] of colors.entries()) gradient.addColorStop(index / (colors.length - 1 || 1), color);
  context.scale(scale, scale);
  Object.assign(context, { font: FONT, fillStyle: gradient }).fillText(text, left + 2, ascent + 2);
  return pixelsOf(context);
}

export async function decodePicture(file: Blob): Promise<ImageData> {
  const image = new Image();
  image.src = URL.createObjectURL(file);
  try {
    // A picture that has loaded knows its size, and is not decoded until it is drawn.
    await new Promise((onload, reject) => {
      Object.assign(image, {
        onload,
        onerror: () => reject(new TypeError('it is not a picture that this browser can read')),
      });
    });
    const [width, height] = [image.naturalWidth || PICTURE_SIDE, image.naturalHeight || PICTURE_SIDE];
    if (width * height > MAX_SOURCE_PIXELS) {
      throw new RangeError(`it is ${width} × ${height}, and a picture may have at most ${MAX_SOURCE_PIXELS} pixels`);
    }
    const scale = Math.min(PICTURE_SIDE / Math.max(width, height), file.type.includes('svg') ? Infinity : 1);
    const context = canvasOf(width * scale, height * scale);
    context.imageSmoothingQuality = 'high';
    context.drawImage(image, 0, 0, context.canvas.width, context.canvas.height);
    return pixelsOf(context);
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/** How solid each pixel is: by its opacity if the picture has a clear ground, else by how unlike the rim it is. */
export function coverageOf({ width, height, data }: ImageData, invert: boolean): Uint8Array {
  const each = (read: (at: number) => number): Uint8Array =>
    new Uint8Array(width * height).map((_, pixel) => read(4 * pixel));
  const mean = (values: Uint8Array): number => values.reduce((sum, value) => sum + value, 0) / values.length;
  let cover = each((at) => data[at + 3] as number);
  if (mean(cover) > 250) {
    const light = each(
      (at) => 0.3 * (data[at] as number) + 0.59 * (data[at + 1] as number) + 0.11 * (data[at + 2] as number),
    );
    const rim = light.filter((_, pixel) => pixel < width || pixel >= width * (height - 1) || (pixel + 1) % width < 2);
    // The threshold settles midway between the mean of the darker pixels and that of the lighter.
    let threshold = mean(light);
    for (let round = 0; round < 6; round++) {
      const sides = [light.filter((value) => value <= threshold), light.filter((value) => value > threshold)];
      threshold = sides.every((side) => side.length) ? sides.reduce((sum, side) => sum + mean(side), 0) / 2 : threshold;
    }
    const sign = mean(rim) >= threshold ? -1 : 1;
    cover = light.map((value) => Math.min(Math.max(128 + sign * 8 * (value - threshold), 0), 255));
  }
  return invert ? cover.map((value) => 255 - value) : cover;
}

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

/** The scene format's hex runs, for pixels of `unit` bytes. */
export function asRuns(bytes: Uint8Array | Uint8ClampedArray, unit: number): string {
  const runs: string[] = [];
  let [last, count] = ['', 0];
  for (let at = 0; at <= bytes.length; at += unit) {
    let pixel = '';
    for (const byte of bytes.subarray(at, at + unit)) pixel += HEX[byte];
    if (pixel !== last && count) runs.push(count > 1 ? `${last}*${count}` : last);
    [last, count] = [pixel, pixel === last ? count + 1 : 1];
  }
  return runs.join(' ');
}
