// Draws page elements on a canvas as they look on the page: in colour for ink, or as an outline for a wall.

import { contentBox, type Geometry, pixels } from '../page/geometry.js';
import { isInSvg, svgOf } from '../page/tree.js';
import { clipOf, drawImage, fragmentsOf, radiiOf, traceBox } from './boxes.js';
import { type Clipping, isMasked } from './clipping.js';
import { Lettering } from './lettering.js';
import { childrenOf, isElement } from './nodes.js';
import { checkReading, isReadable, release } from './pixels.js';
import { grow } from './rectangles.js';
import { MARGIN, type Request, replicate } from './replica.js';
import { drawShape, isPlain, SHAPES } from './shapes.js';
import { Sheet } from './sheet.js';
import { type Snapshot, snapshot } from './snapshots.js';

const UNMASKED = 'clip-path:none;-webkit-mask:none;';
/** The parts of a box that are left to the browser to draw, each as the styles that show it alone. */
const BACKGROUND = `display:block;${UNMASKED}-webkit-background-clip:border-box`;
const MASK = 'display:block;filter:none;background:#000;box-shadow:';
const GENERATED = `visibility:hidden;position:relative;${UNMASKED}`;

/** Whether a computed paint is a colour, and not a clear one. */
const shows = (color: string): boolean => /[#(]/.test(color) && !/^rgba\(.*, 0\)$|\/ (0|none)\)$/.test(color);
const fillsText = (style: CSSStyleDeclaration): boolean =>
  /text/.test(style.backgroundClip + style.webkitBackgroundClip);
const hasBorder = ({ borderWidth }: CSSStyleDeclaration): boolean => /[1-9]/.test(borderWidth);
const isDecorated = (style: CSSStyleDeclaration): boolean =>
  style.backgroundImage !== 'none' || style.boxShadow !== 'none' || hasBorder(style);

const isEmpty = (element: Element, without?: Element): boolean =>
  element === without ||
  childrenOf(element).every((child) =>
    isElement(child)
      ? child === without || child.matches('style')
      : child.nodeType !== Node.TEXT_NODE || !child.textContent?.trim(),
  );

export interface Brief {
  geometry: Geometry;
  clipping: Clipping;
  /** Whether this is for ink, where colours matter, or for a wall, where only the outline does. */
  colored: boolean;
  /** The fluid itself, which is no part of a container that holds it. */
  without?: Element;
  /** Every style that decides the look is read through this. */
  style(element: Element): CSSStyleDeclaration;
  /** The `stamp` of the last change in an element that is to be drawn. */
  changedAt(element: Element): number;
  /** Asks for the element to be drawn again when the browser has rendered a part of it. */
  again(element: Element, time: Promise<void>): void;
}

export class Painter {
  readonly #brief: Brief;
  readonly #lettering: Lettering;
  /** The images of the last painting that are another origin's. They count as boxes in a wall, and are left out of ink. */
  foreign: Element[] = [];
  #incomplete = false;
  #top!: Element;

  constructor(brief: Brief) {
    this.#brief = brief;
    this.#lettering = new Lettering(brief.geometry);
  }

  /** The RGBA pixels of `elements`, or undefined while the browser has yet to render a part of them. */
  paint(elements: Element[], toSheet: DOMMatrix, columns: number, rows: number): Uint8ClampedArray | undefined {
    return this.#onSheet(elements[0]?.ownerDocument ?? document, toSheet, columns, rows, (sheet) => {
      for (const element of elements) {
        this.#top = element;
        this.#group(sheet, [element, ...this.#brief.clipping.ancestors(element)], (layer) =>
          this.#draw(layer, element),
        );
      }
    });
  }

  /** The same for one element, whose contents `draw` gives. Unless it `isInPlace`, what is around it does not count. */
  paintAs(
    element: Element,
    isInPlace: boolean,
    toSheet: DOMMatrix,
    columns: number,
    rows: number,
    draw: (sheet: Sheet) => void,
  ): Uint8ClampedArray | undefined {
    this.#top = element;
    return this.#onSheet(element.ownerDocument, toSheet, columns, rows, (sheet) => {
      if (!isInPlace) return this.#group(sheet, [element], draw, element.clientWidth <= 1);
      this.#group(sheet, [element, ...this.#brief.clipping.ancestors(element)], (layer) =>
        this.#clipped(layer, element, false, () => {
          this.#fillBox(layer, element, this.#brief.style(element).backgroundColor);
          draw(layer);
        }),
      );
    });
  }

  #onSheet(
    owner: Document,
    toSheet: DOMMatrix,
    columns: number,
    rows: number,
    draw: (sheet: Sheet) => void,
  ): Uint8ClampedArray | undefined {
    checkReading();
    const sheet = new Sheet(owner, toSheet, columns, rows);
    [this.foreign, this.#incomplete] = [[], false];
    try {
      draw(sheet);
      return this.#incomplete ? undefined : sheet.context.getImageData(0, 0, columns, rows).data;
    } finally {
      release(sheet.context);
    }
  }

  #fillBox(sheet: Sheet, element: Element, color: string): void {
    const { geometry, style } = this.#brief;
    const plane = geometry.plane(element);
    sheet.draw(plane.matrix, plane, (context) => {
      context.fillStyle = color;
      for (const fragment of fragmentsOf(geometry, element)) {
        traceBox(context, style(element), fragment);
        context.fill();
      }
    });
  }

  /** Draws under the filters, the opacity and the masks of some elements. `isBare` leaves out the masks. */
  #group(sheet: Sheet, elements: Element[], draw: (layer: Sheet) => void, isBare = false): void {
    const { geometry, colored, style } = this.#brief;
    let opacity = 1;
    for (const element of elements) {
      // What a picture is made from is often hidden, so that only the ink shows.
      opacity *= Number(style(element).opacity) || Number(colored && elements[0] === this.#top);
    }
    if (!opacity) return;
    if (!colored) opacity = 1;
    const boxes = elements.filter((element) => !isInSvg(element));
    const masked = isBare ? [] : boxes.filter((element) => isMasked(style(element)));
    // An `<svg>` that is more than plain shapes is drawn by the browser, filter and all.
    const filters = colored ? boxes.filter((each) => !each.matches('svg')).map((each) => style(each).filter) : [];
    const filter = filters.filter((each) => each !== 'none').join(' ');
    // Text that is only for screen readers is kept in a box of one pixel, which needs no image.
    if (masked.some((element) => element.clientWidth === 1 && element.clientHeight === 1)) return;
    const drawMasked = (layer: Sheet): void => {
      if (filter) layer.layer(draw, 1, filter);
      else draw(layer);
      for (const element of masked) {
        // A shadow lets a shape reach past the box, but Firefox would fit an SVG `<clipPath>` to it.
        const shadow = style(element).clipPath.startsWith('url') ? 'none' : `0 0 0 ${MARGIN}px #000`;
        const image = this.#snapshot(element, 'mask', { css: MASK + shadow });
        if (image) layer.mask((mask) => this.#place(mask, element, image));
      }
    };
    sheet.context.save();
    for (const element of isBare ? [] : elements) {
      const rect = clipOf(style(element), geometry.plane(element));
      if (rect) sheet.clip(geometry.plane(element).matrix, rect, [{}]);
    }
    if (masked.length || opacity < 1) sheet.layer(drawMasked, opacity);
    else drawMasked(sheet);
    sheet.context.restore();
  }

  #draw(sheet: Sheet, element: Element): void {
    const { geometry, style } = this.#brief;
    // floor: it only spares the contents of a closed <details>, which older browsers give no box.
    const isSkipped = element.checkVisibility?.() === false || !element.getClientRects().length;
    if (element.matches('defs,symbol,clipPath,mask,pattern,marker')) return;
    if (isSkipped && style(element).display !== 'contents') return;
    if (style(element).backfaceVisibility === 'hidden' && geometry.plane(element).turnedAway) return;
    const isSeen = this.#isSeen(element);
    if (isSeen && this.#clipped(sheet, element, false, () => this.#drawOwn(sheet, element))) return;
    for (const child of childrenOf(element)) {
      if (child === this.#brief.without) continue;
      if (isElement(child)) this.#group(sheet, [child], (layer) => this.#draw(layer, child));
      else if (isSeen) this.#clipped(sheet, element, true, () => this.#drawText(sheet, child, element));
    }
  }

  /** A picture is often the widget's own child, which is hidden by then, with all that it holds. */
  #isSeen(element: Element): boolean {
    const { geometry, colored, style } = this.#brief;
    if (!colored || geometry.style(this.#top).visibility === 'visible') {
      return (element === this.#top && colored) || style(element).visibility === 'visible';
    }
    const stated = (element as HTMLElement).style?.visibility || element.getAttribute('visibility');
    return element === this.#top || stated !== 'hidden';
  }

  #clipped<Result>(sheet: Sheet, element: Element, ofText: boolean, draw: () => Result): Result {
    const { geometry, clipping, style } = this.#brief;
    sheet.context.save();
    for (const box of clipping.boxes(element, ofText)) {
      const plane = geometry.plane(box);
      const { clientLeft, clientTop, clientWidth, clientHeight } = box;
      const rect = box.matches('svg')
        ? { ...plane }
        : { x: clientLeft, y: clientTop, width: clientWidth, height: clientHeight };
      const { overflowX, overflowY } = style(box);
      const open = grow(rect, 1e4);
      if (overflowX !== overflowY && overflowX === 'visible') [rect.x, rect.width] = [open.x, open.width];
      if (overflowX !== overflowY && overflowY === 'visible') [rect.y, rect.height] = [open.y, open.height];
      sheet.clip(plane.matrix, rect, radiiOf(style(box), plane));
    }
    const result = draw();
    sheet.context.restore();
    return result;
  }

  /** Draws what an element shows of its own, and says whether that stands for its contents too. */
  #drawOwn(sheet: Sheet, element: Element): boolean {
    const { geometry, colored, without } = this.#brief;
    const style = this.#brief.style(element);
    const plane = geometry.plane(element);
    const isDrawing = isInSvg(element) ? element === this.#top : element.matches('svg');
    if (isInSvg(element)) {
      if (isDrawing && this.#drawRich(sheet, element)) return true;
      const colorOf = (paint: string): string => this.#colorOf(paint, element);
      if (element.matches(SHAPES))
        drawShape(sheet, plane.matrix, element as SVGGeometryElement, style, colorOf, !colored);
      else if (!colored && element.matches('use,image')) {
        const box = geometry.onScreen(element);
        sheet.draw(new DOMMatrix(), box, (context) => context.fillRect(box.x, box.y, box.width, box.height));
      }
      return false;
    }

    const drawBackground = (layer: Sheet): void => {
      // Read first, so that a change in them is noticed even when the browser draws them.
      const [color] = [style.backgroundColor, style.borderColor];
      const image = isDecorated(style) && this.#snapshot(element, 'background', { css: BACKGROUND });
      // Without the image, letters take the first colour of their gradient.
      const standIn = fillsText(style) && /\w+\([\d .,/%-]+\)/.exec(style.backgroundImage)?.[0];
      if (image) this.#place(layer, element, image);
      else this.#fillBox(layer, element, standIn || color);
    };
    const isImage = element.matches('img,canvas');
    const isForeign = isImage && !isReadable(element as HTMLImageElement);
    if (isForeign) this.foreign.push(element);
    const pseudos = isImage ? [] : ['::before', '::after'].filter((pseudo) => this.#generates(element, pseudo));
    if (colored && fillsText(style)) {
      sheet.layer((layer) => {
        drawBackground(layer);
        layer.mask((mask) => this.#drawAllText(mask, element));
      });
    } else if (colored) drawBackground(sheet);
    else if (
      (!fillsText(style) && (shows(style.backgroundColor) || style.backgroundImage !== 'none')) ||
      style.boxShadow !== 'none' ||
      (!/(^| )0px/.test(style.borderWidth) && shows(style.borderTopColor)) ||
      element.matches('video,iframe,input,select,textarea') ||
      (isImage ? isForeign : element === this.#top && !pseudos.length && isEmpty(element, without))
    ) {
      this.#fillBox(sheet, element, '#000');
      return true;
    }

    if (isImage) {
      if (!isForeign)
        sheet.draw(plane.matrix, plane, (context) => drawImage(context, element as HTMLImageElement, style, plane));
      return true;
    }
    if (isDrawing) return this.#drawRich(sheet, element);
    if (pseudos.length) {
      const asBlock = style.display === 'inline' ? `display:block;white-space:pre;line-height:${plane.height}px` : '';
      const css = `${GENERATED}display:${style.display.replace('inline-', '').replace('list-item', 'block')};${asBlock}`;
      const image = this.#snapshot(element, `generated${colored}`, { css, pseudos, solid: !colored });
      if (image) this.#place(sheet, element, image);
      else if (!colored && element === this.#top && isEmpty(element, without)) this.#fillBox(sheet, element, '#000');
    }
    return false;
  }

  /** Has the browser draw an `<svg>` or a part of one, unless plain shapes will do. Says whether it did. */
  #drawRich(sheet: Sheet, element: Element): boolean {
    const { geometry, colored, style } = this.#brief;
    const image = !isPlain(element, style) && this.#snapshot(element, `drawing${colored}`, { solid: !colored });
    const root = svgOf(element);
    if (image) this.#place(sheet, root, image, contentBox(geometry.plane(root), style(root)));
    return Boolean(image);
  }

  /** Whether a pseudo-element shows anything, in a place that its element decides. */
  #generates(element: Element, pseudo: string): boolean {
    const style = getComputedStyle(element, pseudo);
    const { content, position } = style;
    if (/^(none|normal|)$/.test(content) || style.display === 'none' || position === 'fixed') return false;
    if (position === 'absolute' && this.#brief.style(element).position === 'static') return false;
    return /[^" ]/.test(content) || isDecorated(style) || shows(style.backgroundColor);
  }

  /** The colour for an SVG paint or a CSS colour, or '' for none. A gradient stands in by its first stop. */
  #colorOf(paint: string, element: Element): string {
    const { colored, style } = this.#brief;
    const id = /^url.*#([^")]*)/.exec(paint)?.[1];
    const stop = id && (element.getRootNode() as Document).getElementById(id)?.querySelector('stop');
    const color = id
      ? stop
        ? style(stop).stopColor
        : '#000'
      : /^currentcolor/i.test(paint)
        ? style(element).color
        : paint;
    return shows(color) ? (colored ? color : '#000') : '';
  }

  #drawText(sheet: Sheet, node: Node, parent: Element, solid = !this.#brief.colored): void {
    if (node.nodeType !== Node.TEXT_NODE) return;
    const style = this.#brief.style(parent);
    const [fill, stroke, strokeWidth] = isInSvg(parent)
      ? [style.fill, style.stroke, pixels(style.strokeWidth)]
      : [style.webkitTextFillColor, style.webkitTextStrokeColor, pixels(style.webkitTextStrokeWidth)];
    const ink = {
      fill: this.#colorOf(fill, parent),
      stroke: strokeWidth ? this.#colorOf(stroke, parent) : '',
      strokeWidth,
    };
    // Clear letters may show a background, unless they are outlines.
    if (solid && (!ink.stroke || this.#brief.colored || fillsText(style))) ink.fill = '#000';
    this.#lettering.draw(sheet, node as Text, parent, style, ink);
  }

  #drawAllText(sheet: Sheet, element: Element): void {
    for (const child of childrenOf(element)) {
      if (isElement(child)) this.#drawAllText(sheet, child);
      else this.#drawText(sheet, child, element, true);
    }
  }

  #snapshot(element: Element, aspect: string, request: Request): Snapshot {
    const { geometry, changedAt, again, style } = this.#brief;
    const root = svgOf(element);
    const plane = geometry.plane(root);
    const { width, height } = request.css ? plane : contentBox(plane, style(root));
    const top = this.#top;
    const copy = () => replicate(geometry, element, width, height, request);
    const image = snapshot(element, aspect, changedAt(top), copy, (time) => again(top, time));
    this.#incomplete ||= image === undefined;
    return image;
  }

  #place(sheet: Sheet, element: Element, image: HTMLImageElement, { x, y } = { x: 0, y: 0 }): void {
    const area = { x: x - MARGIN, y: y - MARGIN, width: image.width, height: image.height };
    sheet.draw(this.#brief.geometry.plane(element).matrix, area, (context) => context.drawImage(image, area.x, area.y));
  }
}
