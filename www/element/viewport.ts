// The picture as the visitor meets it: whether it can be seen, how many pixels it has, and where it lies.
import type { Transport } from '../core/threads/transport.js';
import type { Options } from '../core/types.js';
import type { Capabilities } from '../generated/engines.js';
import { type Fit, measure, pictureSize, place, type Size, windowOf } from './display/layout.js';
import { capOf, type Demand, demandOf, gridShare, hasOutline, SHARPEST, sharpnessOf } from './display/quality.js';
import { paint, type View } from './display/view.js';
import { Subscriptions } from './page/subscriptions.js';
import type { Settings } from './settings.js';

/** What the attributes ask of the picture. */
export interface Look extends Demand {
  fit: Fit;
}

export interface ViewportOwner {
  readonly transport: Transport;
  readonly engine: Capabilities;
  readonly settings: Settings;
  readonly paused: boolean;
  /** Whether the picture takes the element's shape. */
  readonly isFlexible: boolean;
  readonly visible: boolean;
  /** Whether it is a texture or a recording, which cannot change its size. */
  readonly isExported: boolean;
  /** It has come into view or left it; has got a box again; is about to go on paper; lies elsewhere; has another size;
   * or may be gone from the canvas. */
  notice(change: 'appeared' | 'displayed' | 'printing' | 'placed' | 'resized' | 'wiped'): void;
  guard(work: () => void): void;
}

/** Each resampling blurs, so a window that is being dragged only stretches the picture. */
const RESIZE_DELAY_MS = 100;

export class Viewport {
  /** The element's box in CSS pixels, if it has one. */
  box: Size | undefined;
  /** The `resolution` that a slow machine has given a liquid in place of the default. It is no part of a scene or a save. */
  coarseRows: number | null = null;
  readonly #view: View;
  readonly #owner: ViewportOwner;
  readonly #subscriptions = new Subscriptions();
  /** Setting a canvas's width or height clears it, even to the same value. */
  readonly #sizeChanges = new MutationObserver(() => this.#owner.notice('wiped'));
  #look: Look | undefined;
  /** Undefined until the observer has first spoken. */
  #isOnScreen: boolean | undefined;
  #intersections: IntersectionObserver | undefined;
  /** Whether it had no box when that was last observed. */
  #wasBoxless = false;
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
    return this.#isOnScreen === true && !this.isHidden;
  }

  get isHidden(): boolean {
    return this.#isOnScreen === false || this.#view.canvas.ownerDocument.hidden;
  }

  get adaptivePixels(): number {
    const { engine, isFlexible, isExported } = this.#owner;
    const adapts = isFlexible && this.#look?.quality === 'auto' && !engine.crispPixels && !isExported;
    return adapts ? this.#pixels / sharpnessOf(this.#demand, engine) : 0;
  }

  get #demand(): Demand {
    return demandOf(this.#look as Look, this.#owner.settings);
  }

  /** A gauge is left out: its container's shape needs the cells, and one that is late is simply at its level. */
  get hasAdaptiveGrid(): boolean {
    const { engine, settings, paused } = this.#owner;
    const isFree = ['resolution', 'level'].every((key) => (settings.current[key] ?? null) === null);
    return engine.inertia && isFree && !paused && this.#look?.quality === 'auto';
  }

  /** The core has taken these options. */
  configured(patch: Options): void {
    if ('resolution' in patch) this.coarseRows = null;
    if ('gradient' in patch || 'tiles' in patch) this.refit();
  }

  /** Gives a liquid the grid that the page can afford. One that stands still keeps what it has. */
  regrid(): void {
    const { transport, settings, paused } = this.#owner;
    const rows =
      this.hasAdaptiveGrid && gridShare < 1 ? Math.ceil(settings.get<number>('resolution') * gridShare) : null;
    if (rows === this.coarseRows || paused) return;
    this.coarseRows = rows;
    transport.change('configure', { resolution: rows });
  }

  /** Starts to watch, in whichever document the element is now. */
  watch(): void {
    this.#subscriptions.end();
    const { root, stage, canvas } = this.#view;
    const [owner, subscriptions, window] = [this.#owner, this.#subscriptions, windowOf(canvas)];
    const appeared = (): void => {
      if (owner.visible) this.refit();
      owner.notice('appeared');
    };
    const resized = (): void => {
      const wasBoxless = this.#wasBoxless;
      this.#place();
      this.#wasBoxless = !this.box;
      // This is the only word of it that comes before it is painted.
      if (wasBoxless && this.box) owner.guard(() => [this.resize(), owner.notice('displayed')]);
      else this.refit(RESIZE_DELAY_MS);
    };
    const intersect = (entries: IntersectionObserverEntry[]): void => {
      this.#isOnScreen = Boolean(entries.at(-1)?.isIntersecting);
      appeared();
    };
    this.#intersections = subscriptions.keep(new window.IntersectionObserver(intersect));
    this.#intersections.observe(root.host);
    subscriptions.listen(window.document, 'visibilitychange', () => {
      // A browser may drop a hidden page's canvases, and not every one says so.
      owner.notice('wiped');
      appeared();
    });
    subscriptions.keep(new window.ResizeObserver(resized)).observe(stage);
    subscriptions.listen(window, 'resize', resized);
    // A window that is moved to another screen may keep its size.
    const ratios = new Subscriptions();
    subscriptions.onEnd(() => ratios.end());
    const watchRatio = (): void => {
      ratios.end();
      const changed = (): unknown => [watchRatio(), resized()];
      ratios.listen(window.matchMedia(`(resolution:${window.devicePixelRatio}dppx)`), 'change', changed);
    };
    watchRatio();
    // The second comes after the page's own listeners for the first, where it comes at all.
    subscriptions.listen(window, 'beforeprint', () => owner.notice('printing'));
    subscriptions.listen(
      window.matchMedia('print'),
      'change',
      ({ matches }: MediaQueryListEvent) => matches && owner.notice('printing'),
    );
    // floor: without this event, the picture is drawn again when the page is next shown.
    subscriptions.listen(canvas, 'contextrestored', () => owner.notice('wiped'));
    subscriptions.keep(this.#sizeChanges).observe(canvas, { attributeFilter: ['width', 'height'] });
  }

  /** Takes in what the observer has seen but not yet told: the page's own observer may have been told first. */
  look(): void {
    const entry = this.#intersections?.takeRecords().at(-1);
    if (!entry) return;
    this.#isOnScreen = entry.isIntersecting;
    queueMicrotask(() => this.#owner.notice('appeared'));
  }

  /** Follows a change of the element's size now. */
  fit(): void {
    if (`${measure(this.#view)}` !== `${this.box}`) this.#place();
    this.resize();
  }

  restyle(look: Look): void {
    const last = this.#look;
    this.#look = look;
    if (last?.fit !== look.fit) this.#place();
    if (!last) this.#fitted = this.#describe();
    else if (last.quality !== look.quality || last.isDetailed !== look.isDetailed) this.resize();
  }

  show(picture: ImageData | ImageBitmap): void {
    paint(this.#view.canvas, picture);
    this.#view.isBlank = false;
    this.#sizeChanges.takeRecords();
  }

  /** Takes note of whether the last picture was of a fluid at rest. */
  sharpen(isAsleep: boolean): void {
    if (!hasOutline(this.#owner.engine)) return;
    if (isAsleep === this.#isSharp) this.#hasRested = isAsleep;
    else if (isAsleep || this.#hasRested) {
      this.#isSharp = isAsleep;
      this.#hasRested = !this.resize() && isAsleep;
    }
  }

  /** Resizes in a task of its own, which keeps that frame short. */
  refit(delay = 0): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#owner.guard(() => this.resize()), delay);
  }

  end(): void {
    [this.#isOnScreen, this.#wasBoxless] = [false, true];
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
    const { engine, isExported } = this.#owner;
    if (!this.#cap || look.quality !== 'auto' || !isExported || this.#cap === SHARPEST) {
      this.#cap = capOf(this.#demand, engine, this.#isSharp && !isExported);
    }
    return `${[this.box, windowOf(this.#view.canvas).devicePixelRatio, this.#cap]}`;
  }

  /** Says whether the picture has another size now. */
  resize(): boolean {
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
