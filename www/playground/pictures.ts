// Reads the pictures that a visitor brings. The browser does the decoding.
import { readText } from '../core/text.js';
import { canvasOf, pixelsOf } from './dom.js';
import { isCutShort } from './formats/photo.js';

/** The longest side of a picture that goes into a scene, whose many colours make that far longer. */
const PICTURE_SIDE = 480;
/** The same of a photo on this device. */
const PHOTO_SIDE = 2560;
/** The same of one in a link. */
export const LINKED_PHOTO_SIDE = 1280;
const MAX_SOURCE_PIXELS = 100_000_000;
const CUT_SHORT = 'it is cut short: save or download it again';
const SVG = 'http://www.w3.org/2000/svg';

export const isSvg = async (file: Blob): Promise<boolean> =>
  file.type.includes('svg') || /^\s*<(\?xml|svg|!--|!doctype svg)/i.test(await file.slice(0, 100).text());

/** As an image needs it. A page takes an SVG with no namespace and no size, and so people save them that way. */
async function standalone(file: Blob): Promise<Blob> {
  const text = await readText(file);
  if (!/<\/svg\s*>|<svg[^<]*\/>/i.test(text)) throw new TypeError(CUT_SHORT);
  const parsed = (type: DOMParserSupportedType): Document => new DOMParser().parseFromString(text, type);
  const strict = parsed('image/svg+xml');
  const isSound = strict.documentElement.namespaceURI === SVG && !strict.querySelector('parsererror');
  const svg = (isSound ? strict : parsed('text/html')).querySelector('svg');
  if (!svg) return file;
  const { width = 0, height = 0 } = svg.viewBox.baseVal ?? {};
  const lacks = (name: string): boolean => !/^[\d.]+(px|pt|mm|cm|in)?$/.test(svg.getAttribute(name) ?? '');
  if (width * height > 0 && (lacks('width') || lacks('height'))) {
    const scale = PICTURE_SIDE / Math.max(width, height);
    svg.setAttribute('width', `${width * scale}`);
    svg.setAttribute('height', `${height * scale}`);
  }
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: 'image/svg+xml' });
}

async function characters(file: Blob): Promise<string> {
  const [bytes, parts] = [new Uint8Array(await file.arrayBuffer()), [] as string[]];
  for (let at = 0; at < bytes.length; at += 8192) parts.push(String.fromCharCode(...bytes.subarray(at, at + 8192)));
  return parts.join('');
}

/** Draws it with at most so many pixels on its longer side. */
async function drawn(file: Blob, side: number): Promise<CanvasRenderingContext2D> {
  const isVector = await isSvg(file);
  if (!isVector && isCutShort(await characters(file))) throw new TypeError(CUT_SHORT);
  const image = new Image();
  image.src = URL.createObjectURL(isVector ? await standalone(file) : file);
  try {
    // A picture that has loaded knows its size, and is not decoded until it is drawn.
    await new Promise((onload, reject) => {
      const onerror = (): void => reject(new TypeError('it is not a picture that this browser can read'));
      Object.assign(image, { onload, onerror });
    });
    const [width, height] = [image.naturalWidth || PICTURE_SIDE, image.naturalHeight || PICTURE_SIDE];
    if (width * height > MAX_SOURCE_PIXELS) {
      throw new RangeError(`it is ${width} × ${height}, and a picture may have at most ${MAX_SOURCE_PIXELS} pixels`);
    }
    const scale = Math.min(side / Math.max(width, height), isVector ? Infinity : 1);
    const context = canvasOf(Math.round(width * scale), Math.round(height * scale));
    context.imageSmoothingQuality = 'high';
    context.drawImage(image, 0, 0, context.canvas.width, context.canvas.height);
    return context;
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

export const decodePicture = async (file: Blob): Promise<ImageData> => pixelsOf(await drawn(file, PICTURE_SIDE));

/** As a data address. */
export function encodePhoto(context: CanvasRenderingContext2D, quality = 0.92): string {
  const isClear = pixelsOf(context).data.some((byte, at) => at % 4 === 3 && byte < 255);
  return context.canvas.toDataURL(isClear ? 'image/webp' : 'image/jpeg', quality);
}

/** Only its pixels are kept, so the place and the time at which it was taken go nowhere. */
export const decodePhoto = async (file: Blob, side = PHOTO_SIDE): Promise<string> =>
  encodePhoto(await drawn(file, side), side < PHOTO_SIDE ? 0.8 : undefined);

export const shrunkPhoto = async (address: string, side: number): Promise<string> =>
  decodePhoto(await (await fetch(address)).blob(), side);
