// How the page shows a backdrop's element, and drawing it so.
import type { Placement } from '../../../core/frame-reader.js';
import { contentBox, Geometry } from '../../page/geometry.js';
import { boundsOf, type Rect } from '../../page/projection.js';
import { isInSvg, outerOf } from '../../page/tree.js';
import type { Context, PageTools } from '../feature.js';
import type { Size, Source } from './sources.js';

export interface Look {
  /** All that decides the picture, but for the source's own pixels. */
  key: string;
  /** Present if it is only scaled, which is quick enough for every frame of a video on either thread. */
  placement?: Placement;
  /** Gives undefined while the browser has yet to render a mask. */
  paint(content: Source): Uint8ClampedArray | undefined;
}

/** The styles that change a picture, as they are when they do not. */
const PLAIN = {
  filter: 'none',
  opacity: '1',
  clipPath: 'none',
  webkitMaskImage: 'none',
  borderRadius: '0px',
  backgroundColor: 'rgba(0, 0, 0, 0)',
  imageRendering: 'auto',
};

const isNear = (one: number, other: number): boolean => Math.abs(one - other) < 1;
const sizedLike = ({ width, height }: Rect, [across, down]: Size): boolean =>
  isNear(width, across) && isNear(height, down);

/**
 * A child that the page has given a size lies where it is laid out. Any other source is laid over the whole picture by
 * its `object-fit`, except that it is never stretched out of the shape that it has on the page.
 */
export function lookOf(
  context: Context,
  tools: typeof PageTools,
  watch: PageTools.PageWatch,
  source: Source,
  own: Size,
): Look {
  const { host, view, session } = context;
  const { width: columns, height: rows } = session.transport;
  const geometry = new Geometry(view);
  const clipping = new tools.Clipping(geometry, host);
  const [style, plane, canvas] = [geometry.style(source), geometry.plane(source), geometry.plane(view.canvas)];
  const hasBox = source.getClientRects().length > 0 && plane.width > 1 && plane.height > 1;
  const content = contentBox(plane, style);
  const toPicture = geometry.toPicture(columns, rows);
  const isInPlace = Boolean(
    toPicture && hasBox && host.contains(source) && !isInSvg(source) && !sizedLike(content, own),
  );

  const whole = { x: 0, y: 0, width: canvas.width || columns, height: canvas.height || rows };
  const box = isInPlace ? plane : whole;
  let toPixels = new DOMMatrix().scale(columns / whole.width, rows / whole.height);
  if (isInPlace) toPixels = (toPicture as DOMMatrix).multiply(plane.matrix);
  else if (hasBox) {
    // Its own transform, such as a camera's mirror, acts about the middle.
    const { a, b, c, d } = geometry
      .plane(outerOf(source) ?? source)
      .matrix.inverse()
      .multiply(plane.matrix);
    toPixels = toPixels.translate(whole.width / 2, whole.height / 2).multiply({ a, b, c, d });
    toPixels = toPixels.translate(-whole.width / 2, -whole.height / 2);
  }
  const keepsShape = !isInPlace && style.objectFit === 'fill';
  const fit = { objectFit: keepsShape ? 'cover' : style.objectFit, objectPosition: style.objectPosition };
  const at = tools.fitContent(
    fit,
    keepsShape && hasBox ? [content.width, content.height] : own,
    isInPlace ? content : whole,
  );

  const dressed = [source, ...(isInPlace ? clipping.ancestors(source) : [])];
  const styles = dressed.map((each) => Object.keys(PLAIN).map((name) => Reflect.get(geometry.style(each), name)));
  const [covered, placed] = [boundsOf(toPixels, isInPlace ? content : whole), boundsOf(toPixels, at)];
  const isUpright = toPixels.a > 0 && toPixels.d > 0 && Math.abs(toPixels.b) + Math.abs(toPixels.c) < 1e-6;
  const fills = isUpright && sizedLike(covered, [columns, rows]) && isNear(covered.x, 0) && isNear(covered.y, 0);
  const isPlain = fills && styles.every((values) => `${values}` === `${Object.values(PLAIN)}`);
  // Measuring is noisy, and a photo that is a hair off its pixels is blurred.
  const placement = [placed.x, placed.y, placed.width, placed.height].map((length) => Math.round(length * 16) / 16);
  const corner = boundsOf(toPixels, { x: 0, y: 0, width: 99, height: 1 });

  // Masks are drawn by the element's own box, wherever that is taken to lie.
  const fromPlane = hasBox ? toPixels.scale(box.width / plane.width, box.height / plane.height) : toPixels;
  const toSheet = hasBox ? fromPlane.multiply(plane.matrix.inverse()) : toPixels;
  const { changedAt, again } = watch;
  const painter = new tools.Painter({ geometry, clipping, colored: true, style: geometry.style, changedAt, again });
  const paint = (image: Source): Uint8ClampedArray | undefined =>
    painter.paintAs(source, isInPlace, toSheet, columns, rows, (sheet) =>
      sheet.draw(toSheet.inverse().multiply(toPixels), box, (brush) => {
        tools.drawContent(brush, image, style, box, isInPlace ? content : whole, at);
      }),
    );
  const key = `${[columns, rows, placement, styles, watch.arrivals, [covered, corner].flatMap(Object.values).map(Math.round)]}`;
  return { key, paint, ...(isPlain && { placement: placement as Placement }) };
}
