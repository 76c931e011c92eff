// A canvas on which the page's planes are drawn, in perspective if need be.
import { boundsOf, centreOf, cornersOf, project, type Rect, tangent } from '../page/projection.js';
import { applyFilter } from './filters.js';
import { contextOf, release } from './pixels.js';
import { bend } from './rectangles.js';

export type Context = CanvasRenderingContext2D;

export class Sheet {
  readonly context: Context;
  /** From client coordinates to its pixels. */
  readonly #toSheet: DOMMatrix;

  constructor(owner: Document, toSheet: DOMMatrix, width: number, height: number) {
    this.context = contextOf(owner, width, height);
    this.#toSheet = toSheet;
  }

  /** Calls `paint` to draw within `area`, in the coordinates that `toClient` takes to the screen. */
  draw(toClient: DOMMatrix, area: Rect, paint: (context: Context) => void): void {
    const { context } = this;
    const matrix = this.#toSheet.multiply(toClient);
    const { x, y, width, height } = boundsOf(matrix, area);
    const [right, bottom] = [Math.min(x + width, context.canvas.width), Math.min(y + height, context.canvas.height)];
    // A canvas has no perspective, so it gets tiles so small that none would show. Whole pixels leave no seams.
    const tiles = Math.sqrt(bend(matrix, area) * 2);
    const side = tiles > 1 ? Math.max(Math.ceil(Math.min(Math.max(width, height) / tiles, 64)), 8) : Infinity;
    const inverse = matrix.inverse();
    for (let top = Math.max(Math.floor(y), 0); top < bottom; top += side) {
      for (let left = Math.max(Math.floor(x), 0); left < right; left += side) {
        context.save();
        let middle = centreOf(area);
        if (tiles > 1) {
          context.beginPath();
          context.rect(left, top, side, side);
          context.clip();
          middle = project(inverse, { x: left + side / 2, y: top + side / 2 });
        }
        context.setTransform(tangent((point) => project(matrix, point), middle));
        paint(context);
        context.restore();
      }
    }
  }

  /** Cuts what is drawn from now on to a box. In perspective its corners are square. */
  clip(toClient: DOMMatrix, box: Rect, radii: DOMPointInit[]): void {
    const { context } = this;
    const matrix = this.#toSheet.multiply(toClient);
    context.beginPath();
    if (bend(matrix, box) > 1) for (const { x, y } of cornersOf(matrix, box)) context.lineTo(x, y);
    else {
      context.setTransform(tangent((point) => project(matrix, point), centreOf(box)));
      context.roundRect(box.x, box.y, box.width, box.height, radii);
      context.resetTransform();
    }
    context.clip();
  }

  /** Draws on a sheet of its own, and lays that over this one. */
  layer(
    paint: (layer: Sheet) => void,
    opacity = 1,
    filter = '',
    operation: GlobalCompositeOperation = 'source-over',
  ): void {
    const { context } = this;
    const { ownerDocument, width, height } = context.canvas;
    const layer = new Sheet(ownerDocument, this.#toSheet, width, height);
    paint(layer);
    context.save();
    context.globalAlpha = opacity;
    context.globalCompositeOperation = operation;
    // A filter's lengths are in CSS pixels.
    const scale = Math.hypot(this.#toSheet.a, this.#toSheet.b);
    const scaled = filter.replace(/[\d.]+(?=px)/g, (length) => `${Number(length) * scale}`);
    // floor: without the property, the filter is worked out here.
    if (filter && 'filter' in context) context.filter = scaled;
    else applyFilter(layer.context, scaled);
    context.drawImage(layer.context.canvas, 0, 0);
    context.restore();
    release(layer.context);
  }

  /** Keeps only what `paint` covers. */
  mask(paint: (layer: Sheet) => void): void {
    this.layer(paint, 1, '', 'destination-in');
  }
}
