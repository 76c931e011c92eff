// One running simulation on the page: its clock, its frames and its input.
import type { Frame, FrameRequest } from '../core/stepper.js';
import type { Outcome } from '../core/threads/protocol.js';
import type { Transport } from '../core/threads/transport.js';
import type { Options } from '../core/types.js';
import type { Capabilities } from '../generated/engines.js';
import { encode } from './display/encode.js';
import { seenShare, windowOf } from './display/layout.js';
import { hasOutline } from './display/quality.js';
import { ActiveFeatures } from './features/active.js';
import type { Owner, Running } from './features/feature.js';
import { Brush } from './input/brush.js';
import { orbited } from './input/camera.js';
import { HitTest } from './input/hit-test.js';
import { listenForInput } from './input/input.js';
import { type Animated, catchUp, rest, wake } from './loop.js';
import { AT_ONCE, Pace } from './pace.js';
import { Subscriptions } from './page/subscriptions.js';
import type { Settings } from './settings.js';
import { takeTurn } from './unseen.js';
import { Viewport, type ViewportOwner } from './viewport.js';
import type { Wishes } from './wishes.js';

/** What a session needs of its element. */
export interface SessionOwner extends Owner {
  togglePause(): void;
  /** It has come into view, where its colours may have changed unnoticed. */
  appeared(): void;
  /** The session's `isIdle` has changed. */
  idled(): void;
}

const MAX_FEATURE_WORK_MS = 5;
/** Once a frame of the page has taken this long, the pictures that have yet to be revealed in it stay blank. */
const MAX_REVEALING_MS = 50;

export class Session implements Animated, Running, ViewportOwner {
  cost = 0;
  stepping = 0;
  frameTime = 0;
  /** The scene's, which the element runs itself. */
  warmup = 0;
  /** Whether it goes on from a save, and not from the element's scene. */
  isLoaded = false;
  /** Whether the last picture was of a scene that nothing moves in. */
  isIdle = false;
  isLive = false;
  isStepped = false;
  readonly features: ActiveFeatures;
  readonly brush = new Brush();
  readonly pace = new Pace();
  readonly #owner: SessionOwner;
  readonly viewport: Viewport;
  readonly #input = new Subscriptions();
  #wishes: Wishes | undefined;
  #phase: 'in page' | 'parked' | 'ended' = 'in page';
  /** Whether the scene has a source or a picture, once that has been asked since its objects last changed. */
  hasOwnInk: boolean | undefined;
  #stale = true;
  /** Whether the attributes or the page have changed since the last picture was asked for. */
  #isOutdated = false;
  /** A picture that was asked for in an earlier one is not shown. */
  #epoch = 0;
  #asleep = false;
  /** Shows a picture that has come back from the worker and waits for its turn. */
  #held: (() => void) | undefined;

  constructor(
    owner: SessionOwner,
    readonly transport: Transport,
    readonly engine: Capabilities,
    readonly settings: Settings,
    readonly isFlexible: boolean,
  ) {
    this.#owner = owner;
    transport.report = owner.report;
    this.features = new ActiveFeatures(owner, this);
    this.viewport = new Viewport(owner.view, this);
    if (engine.objects.includes('body'))
      this.brush.hitTest = new HitTest(transport, (hit) => this.#heard(hit === 'body'));
  }

  get window(): Window {
    return windowOf(this.#owner.host);
  }

  get isExported(): boolean {
    return this.#owner.residents.some(({ isViewer }) => isViewer);
  }

  get visible(): boolean {
    const isAround = this.#phase === 'in page' && !this.#owner.host.ownerDocument.hidden;
    return this.viewport.visible || (isAround && this.isExported);
  }

  get isUnseen(): boolean {
    return this.#phase === 'in page' && this.viewport.isHidden && !this.visible;
  }

  get paused(): boolean {
    return Boolean(this.#wishes?.paused);
  }

  isFleeting(): boolean {
    if (!this.engine.effects || !this.brush.load || !this.settings.get('densityFade')) return false;
    this.hasOwnInk ??= this.transport.scene.objects.some(({ type }) => type === 'source' || type === 'picture');
    return !this.hasOwnInk;
  }

  /** The element has moved, perhaps into another tree or another document. Its features start at the next `apply`. */
  moved(): void {
    this.#phase = 'in page';
    this.transport.report = this.#owner.report;
    rest(this);
    this.viewport.watch();
    this.features.end(true);
    this.listenAgain();
  }

  /** Once parked, nothing in the page or the worker keeps the element from being collected, until `moved`. */
  leave(phase: 'parked' | 'ended'): void {
    this.#phase = phase;
    this.viewport.end();
    this.#input.end();
    this.features.end(phase === 'parked');
    rest(this);
    this.#showHeld();
    if (phase === 'ended') this.transport.end();
    else this.transport.report = undefined;
  }

  /** Takes up whatever has changed among the attributes. Code that does not come is for `report`. */
  apply(wishes: Wishes, report?: Owner['report']): void {
    const last = this.#wishes;
    [this.#wishes, this.pace.fps] = [wishes, wishes.fps];
    this.viewport.restyle(wishes);
    if (last?.pointer !== wishes.pointer) this.listenAgain();
    this.features.sync(report);
    // What is on the canvas lacks a feature that is on its way.
    if (this.features.loading && this.isLive && this.isUnseen) this.outdate();
    this.schedule(this.features.list(true).some(({ watch }) => watch?.moved));
  }

  /** The theme may have changed. If so, the ink that is there takes the new colours too. */
  recolor(): void {
    const colors = this.settings.get<string[]>('colors');
    this.settings.recolor(this.send);
    if (colors !== this.settings.get('colors')) this.transport.change('recolor', colors);
  }

  /** Catches up with the page's elements, and with the pointers that hold bodies. */
  followPage(milliseconds = Infinity, onlyDrawn = false): void {
    this.brush.carry();
    // An element that has just left the page runs on for a moment, and has no geometry to follow by.
    if (this.#owner.host.isConnected) this.features.update(milliseconds, onlyDrawn);
  }

  /** Catches up with those, too, whose code has yet to come, and that the browser takes a while to draw. */
  async awaitPage(): Promise<void> {
    while (this.features.loading) await this.features.loading;
    this.followPage();
    await Promise.all(this.features.list().map(({ watch }) => watch?.drawn));
    this.followPage();
  }

  touch(): void {
    [this.#stale, this.#asleep] = [true, false];
    this.pace.expect();
    this.schedule();
  }

  disturb(options?: Options): void {
    this.viewport.look();
    for (const feature of this.#owner.residents) feature.disturbed?.(options);
    this.#isOutdated = true;
    if (this.isLive && this.isUnseen) this.outdate();
    else this.touch();
  }

  outdate(): void {
    this.#owner.view.blank();
    this.#epoch++;
    this.#isOutdated = true;
    this.touch();
  }

  reveal(isUrgent = false): void {
    const { host, view, residents } = this.#owner;
    const isLate = !isUrgent && performance.now() - Number(host.ownerDocument.timeline.currentTime) > MAX_REVEALING_MS;
    if (!this.isLive || isLate) return;
    void this.#catchUp();
    if (view.isBlank && !this.features.loading) for (const feature of residents) this.guard(() => feature.sketch?.());
  }

  fitForMotion(): void {
    this.guard(() => {
      if (!this.viewport.resize() || !this.isLive) return;
      // Whoever takes the canvas now must find it at the size that it will keep.
      this.#owner.view.rescale(this.transport.width, this.transport.height);
      this.#epoch++;
    });
    this.touch();
  }

  readonly send = (patch: Options): void => {
    this.transport.change('configure', patch);
    this.settings.sent(patch);
    this.viewport.configured(patch);
    this.disturb(patch);
  };

  notice(change: Parameters<ViewportOwner['notice']>[0]): void {
    const isInterrupted = change === 'printing' || (change === 'appeared' && !this.visible);
    if (isInterrupted) for (const feature of this.#owner.residents) feature.interrupted?.();
    if (change === 'resized') this.disturb();
    else if (change === 'wiped') this.#stale = true;
    else if (change === 'placed') {
      this.brush.seen = seenShare(this.#owner.view);
      for (const { watch } of this.features.list()) if (watch) watch.moved = true;
    } else if (change === 'appeared' && isInterrupted) this.brush.clear();
    else {
      if (change !== 'appeared' || this.#owner.view.isBlank) this.reveal(change === 'printing');
      else this.#owner.appeared();
    }
    this.schedule();
  }

  draw(drawn: (error?: Error) => void): void {
    this.#request(this.#prepared({}), ({ error }) => drawn(error));
  }

  /** Encodes a picture of its own, since the canvas may have gone on to another scene by the time that it comes. */
  async toBlob(type?: string, quality?: number): Promise<Blob> {
    this.#update();
    if (this.features.list().some(({ watch }) => watch?.drawn)) await this.awaitPage();
    return new Promise((resolve, reject) => {
      this.#request(this.#prepared({}), ({ value: frame, error }) => {
        if (frame) resolve(encode(frame.picture, (canvas) => this.develop(canvas), type, quality));
        else reject(error);
      });
    });
  }

  develop(canvas: HTMLCanvasElement): void {
    for (const feature of this.features.list()) feature.develop?.(canvas);
  }

  frame(dt: number, interval: number, isEvery: boolean): void {
    this.#showHeld();
    this.guard(() => {
      const start = performance.now();
      const { transport, engine, brush, paused, settings, pace } = this;
      // A `frame` listener may have stopped it.
      if (this.#phase === 'in page') this.followPage(MAX_FEATURE_WORK_MS, paused);
      if (this.#phase !== 'in page') return;
      const splats = brush.busy ? brush.paint(transport.width / transport.height, engine, settings, dt) : [];
      const [ticks, speed] = [engine.ticks || hasOutline(engine), settings.get<number>('speed')];
      const request = this.#prepared({ dt: paused ? undefined : dt, interval, ticks, speed, splats });
      if (splats.length || request.transition) {
        pace.need(AT_ONCE);
        this.touch();
      }
      if (this.#asleep) request.dt = undefined;
      else this.viewport.regrid();
      if (request.dt !== undefined || this.#stale) {
        const preparing = performance.now() - start;
        // Shown as it came, a picture would fall now on one refresh and now on the next, and that judders.
        const waits = !isEvery && !this.#stale && transport.thread === 'worker';
        this.#request(request, (outcome) => this.#finishFrame(outcome, preparing), waits);
      } else this.cost = this.stepping = 0;
      this.schedule();
    });
  }

  schedule(looksChanged = false): void {
    if (this.#phase === 'ended') return;
    if ((looksChanged || this.#isOutdated) && this.isLive && this.isUnseen) void takeTurn(this.#catchUp);
    const { paused, features } = this;
    if (this.brush.busy) this.pace.need(AT_ONCE);
    const hasWork = (!paused && !this.#asleep) || this.#stale || this.brush.busy || features.isBehind(paused);
    if (hasWork && this.visible && !features.loading && (this.viewport.box || this.isExported)) wake(this);
    else {
      rest(this);
      if (this.#held) queueMicrotask(() => this.#showHeld());
    }
  }

  guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#complain(error);
    }
  }

  listenAgain(): void {
    const { settings, brush } = this;
    const turn = (yaw: number, pitch: number, zoom: number): void =>
      this.guard(() => settings.configure(orbited(settings, yaw, pitch, zoom), this.send));
    this.#input.end();
    brush.clear();
    listenForInput(this.#wishes?.pointer ?? 'none', {
      ...this.#owner,
      brush,
      subscriptions: this.#input,
      accepts: () => this.visible && !this.paused,
      wake: () => this.schedule(),
      press: ({ x, y }) => this.#press(x, y),
      orbit: this.engine.camera ? turn : undefined,
    });
  }

  /** Takes up the theme, the element's size and the page's elements, as they are this very moment. */
  #update(onlyDrawn = false): void {
    this.#owner.appeared();
    this.viewport.fit();
    this.followPage(Infinity, onlyDrawn);
  }

  /** Brings a picture that is out of sight up to date, and steps nothing. */
  readonly #catchUp = async (): Promise<void> => {
    if (this.#phase !== 'in page' || this.features.loading) return;
    this.guard(() => this.#update(true));
    if (!this.#isOutdated) return;
    await new Promise((drawn) => this.draw(drawn));
    // It is made sharp when it is next seen.
    this.#stale = true;
    this.schedule();
  };

  #prepared(request: FrameRequest): FrameRequest {
    for (const feature of this.features.list()) feature.prepare?.(request);
    return request;
  }

  /** Asks for a frame, and shows its picture when it comes, or if it `waits`, at the start of the next. */
  #request(request: FrameRequest, shown: (outcome: Outcome<Frame>) => void, waits = false): void {
    const epoch = this.#epoch;
    const show = (outcome: Outcome<Frame>): void => {
      const frame = this.#phase === 'ended' ? undefined : outcome.value;
      // A feature that was asked for meanwhile is not in it.
      if (this.features.loading) this.#stale = true;
      else if (frame && epoch === this.#epoch) this.#show(frame);
      shown(outcome);
      if (frame && this.#phase !== 'ended' && !this.isUnseen) this.guard(() => this.viewport.sharpen(frame.asleep));
      if (outcome.value?.isHeld) (outcome.value.picture as ImageBitmap).close();
      for (const detail of frame?.crossings ?? []) {
        // A listener may have started another scene.
        if (this.#phase !== 'ended') this.#owner.host.dispatchEvent(new CustomEvent('sensor', { detail }));
      }
    };
    this.#stale = this.#isOutdated = false;
    this.transport.request<Frame>(['frame', request], (outcome) => {
      // floor: only a browser that has such frames makes one.
      request.backdrop?.frame.close();
      this.#showHeld();
      if (!waits || !outcome.value || this.#phase !== 'in page') return show(outcome);
      [outcome.value.isHeld, this.#held] = [true, () => show(outcome)];
      this.schedule();
      catchUp();
    });
  }

  #showHeld(): void {
    const held = this.#held;
    this.#held = undefined;
    held?.();
  }

  #show(frame: Frame): void {
    const start = performance.now();
    this.viewport.show(frame.picture);
    for (const feature of this.features.list()) feature.shown?.(frame);
    const showing = performance.now() - start;
    [frame.time, frame.cost] = [frame.time + showing, frame.cost + (frame.stepped && showing)];
    if (frame.asleep === this.isIdle) return;
    this.isIdle = frame.asleep;
    this.#owner.idled();
  }

  #finishFrame({ value: frame, error }: Outcome<Frame>, preparing: number): void {
    if (this.#phase === 'ended' || this.features.loading) return;
    if (!frame) {
      this.#complain(error);
      return;
    }
    // A change that was made while the frame was away has woken it again.
    if (frame.asleep && !this.#stale) this.#asleep = true;
    [this.cost, this.stepping, this.frameTime] = [frame.cost, frame.stepping, preparing + frame.time];
    this.pace.observe(frame.pace / this.brush.seen);
    this.schedule();
    const detail = { dt: frame.stepped, frameTime: this.frameTime };
    this.#owner.host.dispatchEvent(new CustomEvent('frame', { detail }));
    if (this.transport.thread === 'worker' && !frame.isHeld) catchUp();
  }

  #complain(error: unknown): void {
    // Whatever a stroke made the core refuse, it would refuse in every frame.
    this.brush.clear();
    this.#owner.report(error);
  }

  /** The simulation has said what a press began on. */
  #heard(hasChanged: boolean): void {
    if (hasChanged) this.touch();
    // A frame may have waited for this. The brush hears the answer first.
    setTimeout(catchUp);
  }

  /** Says whether a gate was worked. */
  async #press(x: number, y: number): Promise<boolean> {
    if (!this.transport.mayHaveGates) return false;
    try {
      const worked = await this.transport.ask('press', x, y);
      this.#heard(worked);
      return worked;
    } catch (error) {
      if (this.#phase !== 'ended') this.#complain(error);
      return true;
    }
  }
}
