// Reading the pixels of a canvas, which a browser may refuse or falsify.

type Context = CanvasRenderingContext2D;

/** The canvas is made by `owner`, so that it knows that document's fonts. */
export function contextOf(owner: Document, width: number, height: number): Context {
  const canvas = Object.assign(owner.createElement('canvas'), { width, height });
  return canvas.getContext('2d', { willReadFrequently: true }) as Context;
}

/** Safari limits the memory of all canvases together, and is slow to notice that one is no longer used. */
export function release({ canvas }: Context): void {
  canvas.width = canvas.height = 0;
}

let isHonest = false;

/** Throws where a browser answers with a pattern of its own. The slight noise that some add does no harm. */
export function checkReading(): void {
  if (isHonest) return;
  const context = contextOf(document, 8, 1);
  context.fillRect(0, 0, 8, 1);
  isHonest = context.getImageData(0, 0, 8, 1).data.every((byte, index) => (index % 4 < 3 ? byte < 16 : byte > 239));
  if (!isHonest)
    throw new Error("Plash cannot see the page's shapes and images, since this browser lets no page read a canvas");
}

const verdicts = new WeakMap<Element, [address: string, isReadable: boolean]>();

/** Whether its pixels are the page's to read, and not another origin's. */
export function isReadable(image: HTMLImageElement): boolean {
  const [address, verdict] = verdicts.get(image) ?? [];
  if (address && address === `${[image.currentSrc, image.crossOrigin]}` && image.naturalWidth) return Boolean(verdict);
  const context = contextOf(document, 1, 1);
  let readable = true;
  try {
    context.drawImage(image, 0, 0, 1, 1);
    context.getImageData(0, 0, 1, 1);
  } catch (error) {
    readable = (error as Error).name !== 'SecurityError';
  }
  if (image.complete) verdicts.set(image, [`${[image.currentSrc, image.crossOrigin]}`, readable]);
  return readable;
}
