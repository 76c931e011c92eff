// CSS filters for a browser whose canvas has none, as Safari's has not. The numbers are those of Filter Effects Level 1.
import { contextOf, release } from './pixels.js';

const IDENTITY = [1, 0, 0, 0, 1, 0, 0, 0, 1];
const GREY = [0.2126, 0.7152, 0.0722, 0.2126, 0.7152, 0.0722, 0.2126, 0.7152, 0.0722];
const SEPIA = [0.393, 0.769, 0.189, 0.349, 0.686, 0.168, 0.272, 0.534, 0.131];
/** What a quarter turn of hue adds to the grey. */
const QUARTER_TURN = [-0.213, -0.715, 0.928, 0.143, 0.14, -0.283, -0.787, 0.715, 0.072];

const mix = (from: number[], to: number[], share: number): number[] =>
  from.map((value, index) => value + ((to[index] as number) - value) * share);
const times = (factor: number): number[] => IDENTITY.map((value) => value * factor);

/** A matrix for red, green and blue, what is then added to each, and a factor for alpha. */
function colorMap(name: string, amount: number): [matrix: number[], offset?: number, opacity?: number] | undefined {
  const turn = (amount * Math.PI) / 180;
  const turned = mix(GREY, IDENTITY, Math.cos(turn)).map(
    (value, at) => value + Math.sin(turn) * (QUARTER_TURN[at] as number),
  );
  return (
    {
      grayscale: [mix(IDENTITY, GREY, amount)],
      sepia: [mix(IDENTITY, SEPIA, amount)],
      saturate: [mix(GREY, IDENTITY, amount)],
      'hue-rotate': [turned],
      brightness: [times(amount)],
      contrast: [times(amount), 127.5 * (1 - amount)],
      invert: [times(1 - 2 * amount), 255 * amount],
      opacity: [IDENTITY, 0, amount],
    } as Record<string, ReturnType<typeof colorMap>>
  )[name];
}

/** Halving a picture and doubling it back blurs it by a variance of one pixel². The rest is done to the half, or if that is
 * too much, the result is mixed with the original. */
function blur(context: CanvasRenderingContext2D, variance: number): void {
  const { canvas } = context;
  const half = contextOf(document, Math.ceil(canvas.width / 2), Math.ceil(canvas.height / 2));
  half.drawImage(canvas, 0, 0, canvas.width / 2, canvas.height / 2);
  if (variance > 1) blur(half, (variance - 1) / 4);
  context.save();
  Object.assign(context, { globalAlpha: Math.min(variance, 1), globalCompositeOperation: 'destination-out' });
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.globalCompositeOperation = 'lighter';
  context.drawImage(half.canvas, 0, 0, 2 * half.canvas.width, 2 * half.canvas.height);
  context.restore();
  release(half);
}

/** Applies a computed `filter` to a whole canvas. Shadows and SVG filters are left out. */
export function applyFilter(context: CanvasRenderingContext2D, filter: string): void {
  for (const [, name = '', amount] of filter.matchAll(/([\w-]+)\((-?[\d.]+)(?:px|deg)?\)/g)) {
    if (name === 'blur') blur(context, Number(amount) ** 2);
    const [matrix, offset = 0, opacity = 1] = colorMap(name, Number(amount)) ?? [];
    if (!matrix) continue;
    const image = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
    const [data, [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0, i = 0]] = [image.data, matrix];
    for (let at = 0; at < data.length; at += 4) {
      const [red, green, blue] = [data[at] as number, data[at + 1] as number, data[at + 2] as number];
      data[at] = a * red + b * green + c * blue + offset;
      data[at + 1] = d * red + e * green + f * blue + offset;
      data[at + 2] = g * red + h * green + i * blue + offset;
      data[at + 3] = (data[at + 3] as number) * opacity;
    }
    context.putImageData(image, 0, 0);
  }
}
