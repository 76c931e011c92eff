import type { CompleteScene } from '../core/complete-scene.js';
import type {
  BodyState,
  Field,
  Force,
  Options,
  Patch,
  Sample,
  Scene,
  SensorReading,
  Splat,
  Stats,
} from '../core/types.js';
import { attributeOf, isOn } from './attributes.js';
import { setAttributes } from './display/view.js';
import { Capture } from './features/capture/index.js';
import type { Origin } from './features/effects/arguments.js';
import { type BurstOptions, type EffectOptions, Effects, type FloodOptions } from './features/effects/index.js';
import { OWN_PREFIX } from './features/feature.js';
import { FEATURE_ATTRIBUTES, Lifecycle } from './lifecycle.js';
import { Mirrored, PROPERTIES } from './properties.js';
import type { Session } from './session.js';

export interface FrameDetail {
  /** Seconds that this frame stepped, before `speed`. It is 0 for a redraw while paused. */
  dt: number;
  /** Milliseconds that it took. */
  frameTime: number;
}

export interface PlashFluidEventMap extends HTMLElementEventMap {
  /** The first picture of a start has been drawn. Each restart sends it again. */
  ready: Event;
  /** A picture has been drawn. `detail` has `dt`, the seconds that were stepped, and `frameTime`, the milliseconds
   * that it took. */
  frame: CustomEvent<FrameDetail>;
  /** A sensor's share has crossed its threshold, or a body has entered or left it. `detail` is that sensor's reading. */
  sensor: CustomEvent<SensorReading>;
  /** Plash cannot run, or it was given something bad, and `message` says what. It is also logged, unless you call
   * `preventDefault()`. */
  error: ErrorEvent;
}

type Listen = {
  <Type extends keyof PlashFluidEventMap>(
    type: Type,
    listener: (this: PlashFluidElement, event: PlashFluidEventMap[Type]) => unknown,
    options?: boolean | AddEventListenerOptions,
  ): void;
  (type: string, listener: EventListenerOrEventListenerObject, options?: boolean | AddEventListenerOptions): void;
};

function asJson(value: unknown): unknown {
  try {
    return JSON.stringify(value);
  } catch {
    return value;
  }
}

/** A call may wait for `ready`, and its caller may reuse the object meanwhile. Anything else is the core's to refuse. */
const copyOf = <Value>(value: Value): Value =>
  typeof value === 'object' && value && !Array.isArray(value) ? { ...value } : value;

/**
 * `<plash-fluid>`: live fluid that fills its box.
 *
 * @attr aria-label - The accessible name, as `alt` is.
 * @attr aria-labelledby - The ids of the elements whose text is the accessible name.
 * @attr aria-describedby - The ids of the elements whose text is the accessible description.
 * @attr aria-valuetext - What assistive technology says of a gauge's `level`, in place of the number.
 * @slot - Children that show until the first picture is drawn, and stay where Plash cannot run. `picture`, `backdrop`,
 * `container` and `floats` may name them.
 * @slot label - Real text that stays in sight, centred. It changes colour where liquid covers it.
 * @slot pause - Replaces the icon and the name of the button of `controls` while the fluid runs.
 * @slot play - Replaces the icon and the name of that button while the fluid is paused.
 * @csspart canvas - The picture, to which you can give a `filter` or an `opacity`.
 * @csspart button - The button that pauses and plays.
 * @cssprop {<color>} --plash-wet-color - The colour of the `label` where liquid covers it. By default that is white or
 * black, whichever has the contrast on that liquid.
 * @cssprop {<number>} [--plash-density=0.5] - The density of an element of `floats`, from 0.001 to 1000. Water's is 1,
 * so anything above that sinks.
 */
export class PlashFluidElement extends Mirrored {
  /** @internal */
  static readonly observedAttributes = [
    ...new Set([...PROPERTIES.map(attributeOf), ...FEATURE_ATTRIBUTES, 'aria-label']),
  ];
  declare addEventListener: Listen;
  declare removeEventListener: Listen;

  /** The objects that `scene` and `options` were set to, which no attribute can hold. */
  readonly #objects: { scene?: Scene; options?: Options } = {};
  /** What each of them said when it was last set. */
  readonly #said: Record<string, unknown> = { scene: 'null', options: 'null' };
  readonly #prototype: object = Object.getPrototypeOf(this);
  readonly #lifecycle: Lifecycle = new Lifecycle(this);
  readonly #effects = this.#lifecycle.resident(Effects);
  readonly #capture = this.#lifecycle.resident(Capture);

  /** @internal */
  connectedCallback(): void {
    // A property that was set before the element was defined hides its setter.
    for (const name of PROPERTIES) {
      if (!Object.hasOwn(this, name)) continue;
      const value = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    this.#lifecycle.connect();
  }

  /** @internal */
  disconnectedCallback(): void {
    this.#lifecycle.disconnect();
  }

  /** @internal Firefox gives an element the plain prototype of the document that adopts it. */
  adoptedCallback(): void {
    Object.setPrototypeOf(this, this.#prototype);
  }

  /** @internal */
  attributeChangedCallback(name: string, last: string | null, value: string | null): void {
    const isData = name === 'scene' || name === 'options';
    if (isData) this.#take(name, value);
    else if (last !== value) this.#lifecycle.changed(name);
  }

  /** An equal value changes nothing, since a framework makes a new object at each render. */
  #take(name: 'scene' | 'options', value: unknown): void {
    Object.assign(this.#objects, { [name]: typeof value === 'string' ? undefined : value });
    const said = asJson(value ?? null);
    if (said === this.#said[name] && !(name === 'scene' && this.#lifecycle.session?.isLoaded)) return;
    this.#said[name] = said;
    this.#lifecycle.changed(name);
  }

  #set(name: 'scene' | 'options', value: unknown): void {
    if (typeof value === 'string' || value === undefined || value === null)
      setAttributes(this, { [name]: value ?? null });
    this.#take(name, value);
  }

  /** What runs: a built-in scene's name, such as `ink`, `gradient` or `water`, or as a property also a scene object. A
   * change restarts it, and an equal scene does not. */
  get scene(): Scene | string | null {
    return this.#objects.scene ?? this.getAttribute('scene');
  }
  set scene(value: Scene | string | null | undefined) {
    this.#set('scene', value);
  }

  /** Options to lay over the scene's own, as JSON, or as a property also an object. */
  get options(): Options | string | null {
    return this.#objects.options ?? this.getAttribute('options');
  }
  set options(value: Options | string | null | undefined) {
    this.#set('options', value);
  }

  /** Stops time. The property is also true while the visitor's wish for reduced motion holds the picture still. */
  get paused(): boolean {
    return this.#lifecycle.paused;
  }
  set paused(value: boolean | string | null | undefined) {
    this.#lifecycle.setPaused(isOn(value));
  }

  /** Resolves with the first picture, and rejects if Plash cannot run. Each restart makes a new one. */
  get ready(): Promise<void> {
    return this.#lifecycle.ready;
  }

  /** Lets time run, even for a visitor who prefers reduced motion. */
  play(): void {
    this.#lifecycle.setPaused(false, true);
  }

  /** Stops time, and keeps the picture. */
  pause(): void {
    this.#lifecycle.setPaused(true);
  }

  /** Starts afresh from the scene and the attributes, even after an error. It forgets `configure`, `edit` and `load`. */
  reset(): void {
    this.#lifecycle.restart();
  }

  /** Advances by `dt` seconds, whether it is paused or not. */
  step(dt: number): void {
    const step = (session: Session): void => {
      session.isStepped = true;
      session.followPage();
      session.transport.change('step', dt);
    };
    this.#lifecycle.change(step, true);
  }

  /** Adds fluid and motion in a disc, at `x` and `y` in fractions of the picture from its top left. */
  inject(splat: Splat): void {
    const copy = copyOf(splat);
    this.#lifecycle.change(({ transport }) => transport.change('inject', this.#lifecycle.view.palette.resolveIn(copy)));
    this.#effects.poured();
  }

  /** Changes options while it runs, until the next restart. */
  configure(options: Options): void {
    const copy = copyOf(options);
    this.#lifecycle.change(({ settings, send }) => settings.configure(copy, send));
  }

  /** Adds the object `id`, lays `patch` over it, or removes it if `patch` is `null`. */
  edit(id: string, patch: Patch | null): void {
    const copy = copyOf(patch);
    this.#lifecycle.change((session) => {
      session.transport.edit(id, this.#lifecycle.view.palette.resolveIn(copy));
      if (!copy || 'type' in copy) session.hasOwnInk = undefined;
    });
  }

  /** Replaces one of the engine's arrays, by its name, from an array of the same length. */
  setField(name: string, data: ArrayLike<number>): void {
    this.#lifecycle.change(({ transport }) => transport.change('setField', name, data));
  }

  /** Clicks at a point, which opens or shuts a gate there. Says whether there was one. */
  press(x: number, y: number): Promise<boolean> {
    return this.#lifecycle.ask((session) => {
      session.touch();
      return session.transport.ask('press', x, y);
    });
  }

  /** Moves a hand, such as a `pointerId`, to a point. One that is empty takes the body there. Says whether it holds one. */
  grab(hand: number, x: number, y: number): Promise<boolean> {
    return this.#lifecycle.ask((session) => {
      session.touch();
      return session.transport.ask('grab', hand, x, y);
    });
  }

  /** Lets go of what a hand holds, which flies on at the speed that it had. */
  release(hand: number): void {
    this.#lifecycle.change(({ transport }) => transport.change('release', hand));
  }

  /** Says how the whole picture accelerates from now on, in heights per second². Liquid lags behind that. */
  accelerate(ax: number, ay: number): void {
    this.#lifecycle.change(({ transport }) => transport.change('accelerate', ax, ay));
  }

  /** The core's figures, the picture's size, the milliseconds that the last frame took, and the thread that ran it. */
  stats(): Promise<Stats & { width: number; height: number; frameTime: number; thread: 'main' | 'worker' }> {
    return this.#lifecycle.ask(async ({ transport, frameTime }) => ({
      ...(await transport.ask('stats')),
      frameTime,
      thread: transport.thread,
    }));
  }

  /** Reads the fluid at a point, in fractions of the picture from its top left. */
  sample(x: number, y: number): Promise<Sample> {
    return this.#lifecycle.ask(({ transport }) => transport.ask('sample', x, y));
  }

  /** Where the bodies are and how they move: the scene's own, and after them those of `floats`. */
  bodies(): Promise<BodyState[]> {
    return this.#lifecycle.ask(({ transport }) => transport.ask('bodies'), true);
  }

  /** What is in each of the scene's sensors, in its order. */
  sensors(): Promise<SensorReading[]> {
    return this.#lifecycle.ask(({ transport }) => transport.ask('sensors'), true);
  }

  /** What the fluid exerts on the wall, the gate or the body `id`. */
  force(id: string): Promise<Force> {
    return this.#lifecycle.ask(({ transport }) => transport.ask('force', id), true);
  }

  /** A copy of one of the engine's arrays, by its name. */
  field(name: string): Promise<Field> {
    return this.#lifecycle.ask(({ transport }) => transport.ask('field', name), true);
  }

  /** The scene as configured and edited so far, without its fluid and without what it has read from the page. */
  getScene(): Promise<CompleteScene> {
    return this.#lifecycle.ask(async ({ transport, warmup, viewport: { coarseRows } }) => {
      const scene = await transport.ask('scene');
      if (coarseRows) Reflect.deleteProperty(scene.options, 'resolution');
      const isOwn = (object: Patch): boolean =>
        [object.id, object.body, object.to].some((id) => `${id}`.startsWith(OWN_PREFIX));
      const objects = [...scene.objects].filter((object) => !isOwn({ ...object }));
      return { ...scene, ...(warmup && { warmup }), objects } as CompleteScene;
    });
  }

  /** The whole state as bytes, for `load`. It leaves out the backdrop, picture, walls and floats that were read from
   * the page. */
  save(): Promise<Uint8Array<ArrayBuffer>> {
    return this.#lifecycle.ask(({ transport, features, viewport }) => {
      const fields = features.list().flatMap(({ fields = [] }) => fields);
      return transport.ask('save', OWN_PREFIX, viewport.coarseRows ? 'resolution' : '', ...fields);
    });
  }

  /** Continues from the bytes of `save()`. Bad bytes reject, and change nothing. */
  load(bytes: Uint8Array | ArrayBuffer): Promise<void> {
    return this.#lifecycle.load(bytes);
  }

  /** The picture as an image file, PNG by default. */
  toBlob(type?: string, quality?: number): Promise<Blob> {
    return this.#lifecycle.ask((session) => session.toBlob(type, quality), true);
  }

  /** Always holds the picture. Once this has been read, the element runs out of sight too, and keeps its resolution. */
  get canvas(): HTMLCanvasElement {
    return this.#capture.share();
  }

  /** The picture as a video track. Until that is stopped, the element runs out of sight too, and keeps its resolution. */
  captureStream(): MediaStream {
    return this.#capture.stream();
  }

  /** Covers the whole picture with ink in `colors`, which stays until `clear`. It resolves when the picture is
   * covered. */
  flood(options?: FloodOptions): Promise<void> {
    return this.#effects.play('flood', options);
  }

  /** Sweeps all the ink away, the way that the last flood came. It resolves when the ink is gone. */
  clear(options?: EffectOptions): Promise<void> {
    return this.#effects.play('clear', options);
  }

  /** Swirls the `picture` away, with any other ink, until `reform`. It resolves when the picture is gone. */
  dissolve(options?: EffectOptions): Promise<void> {
    return this.#effects.play('dissolve', options);
  }

  /** Swirls the `picture` back, in the place of any other ink. It resolves when the picture is whole. */
  reform(options?: EffectOptions): Promise<void> {
    return this.#effects.play('reform', options);
  }

  /** Throws ink outward from an element's outline, a pointer event, or a point in fractions of the picture. */
  burst(from: Origin, options?: BurstOptions): Promise<void> {
    return this.#effects.burst(from, options);
  }

  /** Turns client coordinates, such as a pointer event's, into fractions of the picture. */
  toPicture(clientX: number, clientY: number): { x: number; y: number } {
    return this.#lifecycle.view.toPicture(clientX, clientY);
  }
}
