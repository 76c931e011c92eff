// The shadow tree. It is built without innerHTML and <style>, which a strict CSP refuses.

import { clamp } from '../../core/clamp.js';
import type { Box } from '../../core/stepper.js';
import { Geometry } from '../page/geometry.js';
import { type Point, project } from '../page/projection.js';
import { Palette } from './palette.js';

// The 16:9 comes from ::before. On the host, `aspect-ratio` would fight a page's `height` or `inset: 0`.
const CSS =
  ':host{display:block;position:relative;overflow:hidden;break-inside:avoid}' +
  ':host([hidden]),[hidden]{display:none!important}' +
  ':host([container]){isolation:isolate}' +
  ':host([pointer=page]){pointer-events:none}' +
  ':host::before{content:"";display:block;aspect-ratio:16/9;max-height:100%}' +
  'div,canvas,button,aside,b,u,#fallback{position:absolute}' +
  'div,#fallback{display:block;inset:0}' +
  'div{-webkit-user-select:none;user-select:none;-webkit-tap-highlight-color:#0000;outline:0}' +
  '#label{position:absolute;inset:0;display:grid;place-content:center;place-items:center;text-align:center;pointer-events:none}' +
  '::slotted(*),button{pointer-events:auto}' +
  'div:focus-visible::after{content:"";position:absolute;inset:0;border:2px solid #fff;box-shadow:inset 0 0 0 2px #000}' +
  'b{display:none;margin:-10px;padding:8px;border:2px solid #fff;border-radius:50%;box-shadow:0 0 0 2px #000}' +
  ':focus-visible b{display:block}' +
  'aside{visibility:hidden;forced-color-adjust:none}' +
  // Forced colours take away the background that shows a gauge's glass.
  'div{border-radius:inherit}' +
  ':host(:not([container])) .outlined::before{content:"";position:absolute;inset:0;z-index:1;border:2px solid CanvasText;border-radius:inherit}' +
  'button{right:12px;bottom:12px;display:grid;place-items:center;min-width:44px;height:44px;padding:0;' +
  'border:1px solid #fff6;border-radius:22px;background:#000a;color:#fff;font:inherit;cursor:pointer}' +
  'span{display:block;box-sizing:border-box;width:14px;height:14px;border:solid;border-width:0 5px}' +
  '[name=play] span{margin-left:3px;border-left-width:9px;clip-path:polygon(0 0,100% 50%,0 100%)}' +
  // No script runs when a page is laid out for paper.
  '@media print{canvas{inset:0!important;width:100%!important;height:100%!important;object-fit:contain}}';

const sheets = new WeakMap<Document, CSSStyleSheet>();

/** What lies far outside the picture acts from just outside it. */
export const near = (fraction: number): number => clamp(fraction, -0.5, 1.5);

/** Sets attributes, and removes those that are `null`. */
export function setAttributes(element: Element, attributes: Record<string, string | null>): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

function add<Tag extends keyof HTMLElementTagNameMap>(
  parent: ParentNode,
  tag: Tag,
  attributes: Record<string, string> = {},
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  setAttributes(element, attributes);
  parent.append(element);
  return element;
}

export function paint(canvas: HTMLCanvasElement, picture: ImageData | ImageBitmap | HTMLCanvasElement): void {
  if (canvas.width !== picture.width) canvas.width = picture.width;
  if (canvas.height !== picture.height) canvas.height = picture.height;
  const context = canvas.getContext('2d');
  if ('data' in picture) context?.putImageData(picture, 0, 0);
  else {
    context?.clearRect(0, 0, picture.width, picture.height);
    context?.drawImage(picture, 0, 0);
  }
}

export interface Appearance {
  /** Whether the children show in place of the picture. */
  isHidden: boolean;
  /** Whether it takes drags and keys. */
  interactive: boolean;
  /** The accessible name that the page has given it. Empty means decoration. */
  name: string | null;
  description?: string;
  /** Present if it is a gauge that has a value, or waits for one. */
  meter?: { value?: number; max?: number; text?: string };
  isOutlined?: boolean;
  button: boolean;
  paused: boolean;
}

export class View {
  readonly root: ShadowRoot;
  /** Fills the element and takes the focus, so that the host needs no attribute. */
  readonly stage: HTMLElement;
  /** Its box is exactly the picture's. */
  readonly canvas: HTMLCanvasElement;
  /** Where the keyboard's brush is. */
  readonly cursor: HTMLElement;
  readonly button: HTMLButtonElement;
  /** Holds the children. */
  readonly fallback: HTMLElement;
  /** Holds those that stay in sight, centred. */
  readonly label: HTMLSlotElement;
  /** Points at the stage's corners, by which it is measured. */
  readonly corners: HTMLElement[];
  readonly palette: Palette;
  /** Until there is one, the children show. */
  hasPicture = false;
  /** Whether its picture has been taken off the canvas, and the next has yet to come. */
  isBlank = false;
  /** The children that work while the rest are hidden. */
  #working: Element[] = [];
  #live = false;
  /** Those who want the children shown over the picture. */
  readonly #keepers = new Set<object>();

  /** `recolored` is called when one of its colours comes to mean something else. */
  constructor(host: HTMLElement, recolored: () => void, report: (error: Error) => void) {
    this.root = host.attachShadow({ mode: 'open', delegatesFocus: true });
    this.adopt();
    this.stage = add(this.root, 'div');
    this.canvas = add(this.stage, 'canvas', { part: 'canvas', width: '0' });
    this.cursor = add(this.stage, 'b', { hidden: '' });
    this.corners = ['0 auto auto 0', '0 0 auto auto', 'auto 0 0 auto', 'auto auto 0 0'].map((inset) => {
      const corner = add(this.stage, 'u');
      corner.style.inset = inset;
      return corner;
    });
    this.fallback = add(this.root, 'slot', { id: 'fallback' });
    for (const type of ['focusin', 'focusout']) this.fallback.addEventListener(type, () => this.#showFallback());
    this.label = add(this.root, 'slot', { id: 'label', name: 'label' });
    this.button = add(this.root, 'button', { part: 'button', type: 'button', hidden: '' });
    for (const name of ['Pause', 'Play']) {
      const slot = add(this.button, 'slot', { name: name.toLowerCase() });
      add(slot, 'span', { role: 'img', 'aria-label': `${name} animation` });
    }
    this.palette = new Palette(add(this.root, 'aside'), recolored, report);
  }

  clear(): void {
    [this.canvas.width, this.hasPicture] = [0, false];
  }

  blank(): void {
    if (!this.isBlank) this.canvas.getContext('2d')?.clearRect(0, 0, this.canvas.width, this.canvas.height);
    this.isBlank = true;
  }

  rescale(width: number, height: number): void {
    const copy = Object.assign(document.createElement('canvas'), { width, height });
    copy.getContext('2d')?.drawImage(this.canvas, 0, 0, width, height);
    paint(this.canvas, copy);
    copy.width = 0;
  }

  /** Styles the tree. A sheet serves only the document that made it, so a move to another needs this again. */
  adopt(): void {
    const owner = this.root.ownerDocument;
    if (!owner.defaultView) return;
    const sheet = sheets.get(owner) ?? new owner.defaultView.CSSStyleSheet();
    if (!sheets.has(owner)) sheet.replaceSync(CSS);
    sheets.set(owner, sheet);
    if (!this.root.adoptedStyleSheets.includes(sheet)) this.root.adoptedStyleSheets = [sheet];
  }

  show({ isHidden, interactive, name: given, description, meter, isOutlined, button, paused }: Appearance): void {
    const live = this.hasPicture && !isHidden;
    const name =
      given ?? (meter ? (meter.max ? 'Level' : 'Loading') : interactive ? 'Interactive fluid simulation' : '');
    const { value, max, text } = (name && meter) || {};
    this.stage.className = isOutlined ? 'outlined' : '';
    this.#live = live;
    this.#showFallback();
    this.stage.style.visibility = live ? '' : 'hidden';
    this.stage.style.touchAction = interactive ? 'none' : '';
    this.fallback.style.touchAction = live && interactive ? 'none' : '';
    setAttributes(this.stage, {
      role: name && meter ? (max ? 'meter' : 'progressbar') : name ? 'img' : null,
      'aria-valuenow': value === undefined ? null : `${value}`,
      'aria-valuemax': max ? `${max}` : null,
      'aria-valuetext': text ?? null,
      'aria-description': description || null,
      'aria-label': name || null,
      'aria-hidden': name ? null : 'true',
      tabindex: name && interactive ? '0' : null,
    });
    this.button.hidden = !(live && button);
    this.button.firstElementChild?.toggleAttribute('hidden', paused);
    this.button.lastElementChild?.toggleAttribute('hidden', !paused);
  }

  /** These children, such as links, are `Revealed` to the pointer, the keyboard and screen readers, but stay unseen. */
  keepWorking(controls: Element[]): void {
    this.#working = controls;
    this.#showFallback();
  }

  /** Shows the children over the picture, which lacks something that they hold. */
  keepChildren(keeper: object, keep: boolean): void {
    this.#keepers[keep ? 'add' : 'delete'](keeper);
    this.#showFallback();
  }

  /** Client coordinates as fractions of the picture. */
  toPicture(clientX: number, clientY: number): Point {
    return this.locator()({ clientX, clientY });
  }

  /** The box in the picture that is around one in client coordinates. */
  boxOf({ left, top, right, bottom }: Box): Box {
    const corners = [left, right].flatMap((clientX) => [top, bottom].map((clientY) => ({ clientX, clientY })));
    const points = corners.map(this.locator());
    const [xs, ys] = [points.map(({ x }) => near(x)), points.map(({ y }) => near(y))];
    return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
  }

  /** `toPicture` for any number of positions, with one measuring. */
  locator(): (position: { clientX: number; clientY: number }) => Point {
    const matrix = new Geometry(this).toPicture() ?? new DOMMatrix();
    // Rounding takes off the noise of the arithmetic, so that a corner is exactly 0.
    const tidy = (fraction: number): number => Math.round(fraction * 1e6) / 1e6 || 0;
    return ({ clientX, clientY }) => {
      const { x, y } = project(matrix, { x: clientX, y: clientY });
      return { x: tidy(x), y: tidy(y) };
    };
  }

  /** A control that the keyboard has reached shows over its ink, with the page's own focus ring. */
  #showFallback(): void {
    const controls = this.#working;
    const isReplaced = this.#live && !this.#keepers.size;
    const isClear = isReplaced && controls.length && !controls.some((control) => control.matches(':focus-visible'));
    Object.assign(this.fallback.style, { visibility: isReplaced ? 'hidden' : '', opacity: isClear ? '0' : '' });
  }
}
