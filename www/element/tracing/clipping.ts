// Which ancestors hide parts of an element.
import { type Geometry, isBox, memoize } from '../page/geometry.js';
import { isInSvg, outerOf } from '../page/tree.js';
import { lineage } from './nodes.js';

export const isMasked = (style: CSSStyleDeclaration): boolean =>
  style.clipPath !== 'none' || /\(/.test(style.webkitMaskImage);

const holdsFixed = (style: CSSStyleDeclaration): boolean =>
  /[(\d]/.test(style.transform + style.translate + style.rotate + style.scale + style.perspective + style.filter) ||
  /transform|paint|layout|strict|content/.test(style.willChange + style.contain);

/** What hides the fluid too is left out: its walls should not open as both scroll out of sight. */
export class Clipping {
  readonly #geometry: Geometry;
  readonly #host: Element;

  /** The boxes whose overflow cuts off what flows inside an element, itself included. */
  readonly #inside = memoize((element?: Element): Element[] =>
    element ? [...this.#around(element), ...(this.#clips(element) ? [element] : [])] : [],
  );

  constructor(geometry: Geometry, host: Element) {
    this.#geometry = geometry;
    this.#host = host;
  }

  /** The boxes that cut off an element, or else its text. */
  boxes(element: Element, ofText = false): Element[] {
    const shared = this.#inside(this.#host);
    return (ofText ? this.#inside(element) : this.#around(element)).filter((box) => !shared.includes(box));
  }

  /** The ancestors whose masks and opacity count. */
  ancestors(element: Element): Element[] {
    const shared = lineage(this.#host);
    const found = [];
    for (let each = outerOf(element); each && !shared.has(each); each = outerOf(each)) found.push(each);
    return found;
  }

  /** A positioned element escapes the boxes between it and its containing block. */
  #around(element: Element): Element[] {
    const { style } = this.#geometry;
    const { position } = style(element);
    const holds = (outer: CSSStyleDeclaration): boolean =>
      position === 'fixed'
        ? holdsFixed(outer)
        : position !== 'absolute' || outer.position !== 'static' || holdsFixed(outer);
    let block = outerOf(element);
    while (block && !holds(style(block))) block = outerOf(block);
    return this.#inside(block);
  }

  #clips(element: Element): boolean {
    const { style } = this.#geometry;
    const { body, documentElement } = element.ownerDocument;
    const own = style(element);
    // The root's overflow, or failing that the body's, is the viewport's.
    if (element === documentElement || (element === body && style(documentElement).overflow === 'visible'))
      return false;
    const hides = own.overflow !== 'visible' || /paint|strict|content/.test(own.contain);
    return hides && isBox(element, own) && !isInSvg(element);
  }
}
