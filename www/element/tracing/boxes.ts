// Rounded boxes, and the images that are fitted into them.
import { contentBox, type Geometry, words } from '../page/geometry.js';
import { boundsOf, type Point, type Rect } from '../page/projection.js';
import { isSquare } from './rectangles.js';
import type { Context } from './sheet.js';

/** A computed length: pixels, a share of `whole`, or a `calc()` sum of the two. */
function lengthOf(text: string, whole: number): number {
  let sum = 0;
  for (const [, minus, number, unit] of text.matchAll(/(- )?(-?\d[\d.e+-]*)(%|px)/g)) {
    sum += Number(number) * (minus ? -1 : 1) * (unit === '%' ? whole / 100 : 1);
  }
  return sum;
}

export const radiiOf = (style: CSSStyleDeclaration, { width, height }: Rect): Point[] =>
  (['TopLeft', 'TopRight', 'BottomRight', 'BottomLeft'] as const).map((corner) => {
    const [x = '', y = x] = words(style[`border${corner}Radius`]);
    return { x: Math.max(lengthOf(x, width), 0), y: Math.max(lengthOf(y, height), 0) };
  });

/** The boxes of an element that is broken over lines or columns, in its plane. */
export function fragmentsOf(geometry: Geometry, element: Element): Rect[] {
  const [plane, rects] = [geometry.plane(element), [...element.getClientRects()]];
  if (rects.length < 2 || !isSquare(plane.matrix)) return [plane];
  return rects.map((rect) => boundsOf(plane.matrix.inverse(), geometry.onScreen(element, rect)));
}

/** What the property `clip` leaves of a box, if it has a say. */
export function clipOf({ clip, position }: CSSStyleDeclaration, { width, height }: Rect): Rect | undefined {
  if (clip === 'auto' || !/absolute|fixed/.test(position)) return;
  const sides = clip.match(/auto|[\d.-]+/g)?.map((side) => (side === 'auto' ? undefined : Number(side)));
  const [y = 0, right = width, bottom = height, x = 0] = sides ?? [];
  return { x, y, width: Math.max(right - x, 0), height: Math.max(bottom - y, 0) };
}

export function traceBox(context: Context, style: CSSStyleDeclaration, box: Rect): void {
  context.beginPath();
  context.roundRect(box.x, box.y, box.width, box.height, radiiOf(style, box));
}

/** Where `object-fit` and `object-position` put content of that size in a box. */
export function fitContent(
  style: Pick<CSSStyleDeclaration, 'objectFit' | 'objectPosition'>,
  [across, down]: [number, number],
  box: Rect,
): Rect {
  const scales = [box.width / across, box.height / down];
  const contain = Math.min(...scales);
  const scale = { contain, cover: Math.max(...scales), none: 1, 'scale-down': Math.min(contain, 1) }[style.objectFit];
  const [width, height] = scale ? [across * scale, down * scale] : [box.width, box.height];
  const [left = '', top = ''] = words(style.objectPosition);
  return { x: box.x + lengthOf(left, box.width - width), y: box.y + lengthOf(top, box.height - height), width, height };
}

/** Draws an `<img>` or a `<canvas>` in its box. */
export function drawImage(context: Context, image: HTMLImageElement, style: CSSStyleDeclaration, box: Rect): void {
  const { naturalWidth = image.width, naturalHeight = image.height } = image;
  if (!naturalWidth || !naturalHeight) return;
  const content = contentBox(box, style);
  drawContent(context, image, style, box, content, fitContent(style, [naturalWidth, naturalHeight], content));
}

/** Draws a picture `at` a place, as far as that lies within an element's border box and its content box. */
export function drawContent(
  context: Context,
  image: CanvasImageSource,
  style: CSSStyleDeclaration,
  box: Rect,
  content: Rect,
  at: Rect,
): void {
  traceBox(context, style, box);
  context.clip();
  context.beginPath();
  context.rect(content.x, content.y, content.width, content.height);
  context.clip();
  // floor: without the second, a large photo is scaled down a little less smoothly.
  Object.assign(context, {
    imageSmoothingEnabled: !/pixelated|crisp/.test(style.imageRendering),
    imageSmoothingQuality: 'high',
  });
  context.drawImage(image, at.x, at.y, at.width, at.height);
}
