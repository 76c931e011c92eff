// An element's silhouette as a mask for the core, and where that lies.
import type { View } from '../display/view.js';
import { Geometry } from '../page/geometry.js';
import { boundsOf, cornersOf, enclose, type Point, type Rect } from '../page/projection.js';
import { isInSvg } from '../page/tree.js';
import { Clipping, isMasked } from './clipping.js';
import type { PageWatch } from './page-watch.js';
import { grow } from './rectangles.js';
import { type Brief, Painter } from './silhouette.js';

/** Like a `Geometry`, it is of no use after the page has changed. */
export class Stencil {
  readonly brief: Brief;
  readonly #painter: Painter;

  constructor(host: Element, view: View, { changedAt, again }: PageWatch) {
    const geometry = new Geometry(view);
    const clipping = new Clipping(geometry, host);
    this.brief = { geometry, clipping, colored: false, style: geometry.style, changedAt, again, without: host };
    this.#painter = new Painter(this.brief);
  }

  /** The pixels that an element may cover. */
  extentOf(element: Element, toPixels: DOMMatrix): Rect {
    const { geometry } = this.brief;
    const plane = geometry.plane(element);
    const inClient = (rect?: Rect): Point[] => cornersOf(toPixels, geometry.onScreen(element, rect));
    const corners = plane.width ? cornersOf(toPixels.multiply(plane.matrix), plane) : [];
    const spills = element.scrollWidth > plane.width + 1 || element.scrollHeight > plane.height + 1 || !plane.height;
    if (isInSvg(element) || element.getClientRects().length > 1) corners.push(...inClient());
    else if (spills && geometry.style(element).overflow === 'visible') {
      const range = element.ownerDocument.createRange();
      range.selectNodeContents(element.shadowRoot ?? element);
      const contents = range.getBoundingClientRect();
      if (contents.width) corners.push(...inClient(contents));
    }
    const bounds = enclose(corners);
    // Letters can overhang their line.
    return grow(bounds, Math.min(bounds.width / 4, bounds.height / 4, 40));
  }

  /** What decides a wall's mask besides its looks: its outline, and what cuts it, as they lie within `extent`. */
  poseOf(element: Element, toPixels: DOMMatrix, extent: Rect): unknown[] {
    const { geometry, clipping } = this.brief;
    const outline = (each: Element): number[] => {
      const { matrix, width, height } = geometry.plane(each);
      return cornersOf(toPixels.multiply(matrix), { x: 0, y: 0, width: width || 99, height: height || 99 })
        .flatMap(({ x, y }) => [x - extent.x, y - extent.y])
        .map((length) => Math.round(length * 2 + 0.1));
    };
    // One that is well inside a scrolling box only moves.
    const cuts = (box: Element): boolean => {
      const { matrix, width, height } = geometry.plane(box);
      const inside = boundsOf(toPixels.multiply(matrix).inverse(), extent);
      return Math.min(inside.x, inside.y, width - inside.x - inside.width, height - inside.y - inside.height) < 20;
    };
    const effects = clipping.ancestors(element).map((each) => {
      const style = geometry.style(each);
      return [style.opacity === '0', isMasked(style) && [style.clipPath, outline(each)]];
    });
    return [outline(element), clipping.boxes(element).filter(cuts).map(outline), effects];
  }

  /** How much of each pixel `elements` cover, times `gain`. Undefined while the browser has yet to render a part. */
  cut(elements: Element[], toMask: DOMMatrix, columns: number, rows: number, gain = 1): Uint8ClampedArray | undefined {
    const pixels = this.#painter.paint(elements, toMask, columns, rows);
    if (!pixels) return;
    const data = new Uint8ClampedArray(columns * rows);
    for (let index = 0; index < data.length; index++) data[index] = (pixels[index * 4 + 3] as number) * gain;
    return data;
  }
}
