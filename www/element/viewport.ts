// The picture as the visitor meets it: whether it can be seen, how many pixels it has, and where it lies.
import type { Transport } from '../core/threads/transport.js';
import type { Capabilities } from '../generated/engines.js';
import { type Fit, measure, pictureSize, place, type Size, windowOf } from './display/layout.js';
import { capOf, type Demand, hasOutline, sharpnessOf } from './display/quality.js';
import { paint, type View } from './display/view.js';
import { Subscriptions } from './page/subscriptions.js';

/** What the attributes ask of the picture. */
export interface Look extends Demand {
  fit: Fit;
}

export interface ViewportOwner {
  readonly transport: Transport;
  readonly engine: Capabilities;
  /** Whether the picture takes the element's shape. */
  readonly isFlexible: boolean;
  readonly visible: boolean;
  /** Whether it is a texture or a recording, which cannot change its size. */
  readonly isExported: boolean;
  /** It has come into view or left it; lies elsewhere; has another size; or may be gone from the canvas. */
  notice(change: 'appeared' | 'placed' | 'resized' | 'wiped'): void;
  guard(work: () => void): void;
}

/** Each resampling blurs, so a window that is being dragged only stretches the picture. */
const RESIZE_DELAY_MS = 100;

export class Viewport {
  /** The element's box in CSS pixels, if it has one. */
  box: Size | undefined;
  readonly #view: View;
  readonly #owner: ViewportOwner;
  readonly #subscriptions = new Subscriptions();
  /** Setting a canvas's width or height clears it, even to the same value. */
  readonly #sizeChanges = new MutationObserver(() => this.#owner.notice('wiped'));
  #look: Look | undefined;
  #isOnScreen = false;
  /** The box and the cap that the picture was sized for. */
  #fitted = '';
  #pixels = 0;
  #cap = 0;
  #timer = 0;
  /** A picture at rest costs nothing and is looked at longest, so it gets every pixel that the screen has. */
  #isSharp = false;
  /** A new size may itself wake the fluid, so only one that has been seen at rest is given up again. */
  #hasRested = false;

  constructor(view: View, owner: ViewportOwner) {
    [this.#view, this.#owner] = [view, owner];
  }

  get visible(): boolean {
    return this.#isOnScreen && !this.#view.canvas.ownerDocument.hidden;
  }

  get adaptivePixels(): number {
    const { engine, isFlexible, isExported } = this.#owner;
    const adapts = isFlexible && this.#look?.quality === 'auto' && !engine.crispPixels && !isExported;
    return adapts ? this.#pixels / sharpnessOf(this.#look as Look, engine) : 0;
  }

  /** Starts to watch, in whichever document the element is now. */
  watch(): void {
    this.end();
    const { root, stage, canvas } = this.#view;
    const [owner, subscriptions, window] = [this.#owner, this.#subscriptions, windowOf(canvas)];
    const appeared = (): void => {
      if (owner.visible) this.refit();
      owner.notice('appeared');
    };
    const resized = (): void => {
      this.#place();
      this.refit(RESIZE_DELAY_MS);
    };
    const intersect = (entries: IntersectionObserverEntry[]): void => {
      this.#isOnScreen = Boolean(entries.at(-1)?.isIntersecting);
      appeared();
    };
    subscriptions.keep(new window.IntersectionObserver(intersect)).observe(root.host);
    subscriptions.listen(window.document, 'visibilitychange', () => {
      // A browser may drop a hidden page's canvases, and not every one says so.
      owner.notice('wiped');
      appeared();
    });
    subscriptions.keep(new window.ResizeObserver(resized)).observe(stage);
    // This also tells of a new pixel ratio.
    subscriptions.listen(window, 'resize', resized);
    // floor: without this event, the picture is drawn again when the page is next shown.
    subscriptions.listen(canvas, 'contextrestored', () => owner.notice('wiped'));
    subscriptions.keep(this.#sizeChanges).observe(canvas, { attributeFilter: ['width', 'height'] });
  }

  restyle(look: Look): void {
    const last = this.#look;
    this.#look = look;
    if (last?.fit !== look.fit) this.#place();
    if (!last) this.#fitted = this.#describe();
    else if (last.quality !== look.quality || last.isDetailed !== look.isDetailed) this.#resize();
  }

  show(picture: ImageData | ImageBitmap): void {
    paint(this.#view.canvas, picture);
    this.#sizeChanges.takeRecords();
  }

  /** Takes note of whether the last picture was of a fluid at rest. */
  sharpen(isAsleep: boolean): void {
    if (!hasOutline(this.#owner.engine)) return;
    if (isAsleep === this.#isSharp) this.#hasRested = isAsleep;
    else if (isAsleep || this.#hasRested) {
      this.#isSharp = isAsleep;
      this.#hasRested = !this.#resize() && isAsleep;
    }
  }

  /** Resizes in a task of its own, which keeps that frame short. */
  refit(delay = 0): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#owner.visible && this.#owner.guard(() => this.#resize()), delay);
  }

  end(): void {
    this.#isOnScreen = false;
    clearTimeout(this.#timer);
    this.#subscriptions.end();
  }

  #place(): void {
    this.#owner.guard(() => {
      const { transport, engine, isFlexible } = this.#owner;
      const { width, height } = transport;
      [this.box, this.#pixels] = [measure(this.#view), width * height];
      if (this.box) place(this.#view, engine, [width, height], this.box, isFlexible ? undefined : this.#look?.fit);
      this.#owner.notice('placed');
    });
  }

  /** All that decides the picture's size. The page's cap passes an exported picture by. */
  #describe(): string {
    const look = this.#look as Look;
    if (!this.#cap || look.quality !== 'auto' || !this.#owner.isExported) {
      this.#cap = capOf(look, this.#owner.engine, this.#isSharp);
    }
    return `${[this.box, windowOf(this.#view.canvas).devicePixelRatio, this.#cap]}`;
  }

  /** Says whether the picture has another size now. */
  #resize(): boolean {
    const { transport, engine, isFlexible } = this.#owner;
    const fitted = this.#describe();
    if (!isFlexible || !this.box || fitted === this.#fitted) return false;
    this.#fitted = fitted;
    const [width, height] = pictureSize(this.#view, engine, this.box, this.#cap);
    if (width === transport.width && height === transport.height) return false;
    transport.change('resize', width, height);
    this.#place();
    this.#owner.notice('resized');
    return true;
  }
}
