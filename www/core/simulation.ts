import type { Core } from '../generated/wasm-types.js';
import { isA, isWellFormed, number, refuse } from './checks.js';
import { packColor } from './color.js';
import type { CompleteScene } from './complete-scene.js';
import { noticeTrap, type Runtime, WITH_CORE } from './runtime.js';
import type { BodyState, Field, Force, Options, Patch, Sample, SensorReading, Splat, Stats } from './types.js';

const NO_COLOR = -1;

// The calls of every frame are plain functions, so that a frame makes no closure.
const stepCore = (core: Core, dt: number): void => core.step(dt);
const renderCore = (core: Core): number => core.render() >>> 0;
const widthOf = (core: Core): number => core.width();
const heightOf = (core: Core): number => core.height();

function injectCore(core: Core, splat: Splat): void {
  const color = !isWellFormed(splat) ? Number.NaN : splat.color === undefined ? NO_COLOR : packColor(splat.color);
  if (Number.isNaN(color)) {
    core.inject_object(splat);
    return;
  }
  const absent = Number.NaN;
  const { x, y, fromX = absent, fromY = absent, radius = absent, amount = absent, vx = absent, vy = absent } = splat;
  core.inject(x, y, fromX, fromY, radius, amount, vx, vy, color);
}

/** A running scene. A call that throws a `TypeError` or a `RangeError` has changed nothing. */
export class Simulation {
  readonly #runtime: Runtime;
  #core: Core | undefined;
  #view: Uint8ClampedArray<ArrayBuffer> | undefined;
  #image: ImageData | undefined;

  /** @internal */
  constructor(runtime: Runtime, core: Core) {
    this.#runtime = runtime;
    this.#core = core;
  }

  #call<Result, Argument = undefined>(work: (core: Core, argument: Argument) => Result, argument?: Argument): Result {
    if (!this.#core) throw new Error('This simulation has been destroyed.');
    if (this.#runtime.trap) throw this.#runtime.trap;
    try {
      return work(this.#core, argument as Argument);
    } catch (error) {
      throw noticeTrap(this.#runtime, error);
    }
  }

  /** The picture's width in pixels. */
  get width(): number {
    return this.#call(widthOf);
  }

  /** The picture's height in pixels. */
  get height(): number {
    return this.#call(heightOf);
  }

  /** Advances `dt` seconds, from 0 to 10. */
  step(dt: number): void {
    this.#call(stepCore, number('dt', dt));
  }

  /** Adds fluid and motion in a disc. */
  inject(splat: Splat): void {
    this.#call(injectCore, splat);
  }

  /** @internal */
  [WITH_CORE]<Result>(work: (core: Core, runtime: Runtime) => Result): Result {
    return this.#call(work, this.#runtime);
  }

  /** Clicks at a point, which opens or shuts a gate there. Says whether there was one. */
  press(x: number, y: number): boolean {
    return this.#call((core) => core.press(number('x', x), number('y', y)));
  }

  /** Moves a hand, such as a `pointerId`, to a point. One that is empty takes the body there. Says whether it holds one. */
  grab(hand: number, x: number, y: number): boolean {
    return this.#call((core) => core.grab(number('hand', hand), number('x', x), number('y', y)));
  }

  /** Lets go of what a hand holds, which flies on at the speed that it had. */
  release(hand: number): void {
    this.#call((core) => core.release(number('hand', hand)));
  }

  /** Says how the whole picture accelerates from now on, in heights per second². Liquid lags behind that. */
  accelerate(ax: number, ay: number): void {
    this.#call((core) => core.accelerate(number('ax', ax), number('ay', ay)));
  }

  /** The scene's bodies, in its order. */
  bodies(): BodyState[] {
    return this.#call((core) => core.bodies());
  }

  /** What is in each of the scene's sensors, in its order. */
  sensors(): SensorReading[] {
    return this.#call((core) => core.sensors());
  }

  /** What the fluid exerts on the wall, the gate or the body `id`. */
  force(id: string): Force {
    return this.#call((core) => core.force(id));
  }

  /** Draws straight-alpha RGBA. The result views the core's buffer: use or copy it before any other call. */
  render(): Uint8ClampedArray<ArrayBuffer> {
    const address = this.#call(renderCore);
    const length = this.width * this.height * 4;
    // A view that memory growth has detached has length 0.
    if (this.#view?.length !== length || this.#view.byteOffset !== address) {
      this.#view = new Uint8ClampedArray(this.#runtime.memory.buffer, address, length);
    }
    return this.#view;
  }

  /** `render()`, wrapped for `putImageData` with no copy. */
  renderImageData(): ImageData {
    const view = this.render();
    if (this.#image?.data !== view || this.#image.width !== this.width) {
      this.#image = this.#call((core) => core.image_data(view));
    }
    return this.#image;
  }

  /** Changes options while running. */
  configure(options: Options): void {
    this.#call((core) => core.configure(options));
  }

  /** Adds the object `id`, lays `patch` over it, or removes it if `patch` is `null`. A body takes its joints with it. */
  edit(id: string, patch: Patch | null): void {
    this.#call((core) => core.edit(id, patch === undefined ? refuse('patch', 'an object or null', patch) : patch));
  }

  /** The fluid at a point. */
  sample(x: number, y: number): Sample {
    return this.#call((core) => core.sample(number('x', x), number('y', y)));
  }

  /** Changes the picture's size, and keeps the fluid and the walls. */
  resize(width: number, height: number): void {
    this.#call((core) => core.resize(number('width', width), number('height', height)));
  }

  /** A copy of one of the engine's arrays. */
  field(name: string): Field {
    return this.#call((core) => core.field(name));
  }

  /** Replaces a field from an array of the same length. */
  setField(name: string, data: ArrayLike<number>): void {
    this.#call((core) => {
      if (isA('Uint8Array', data) || isA('Uint8ClampedArray', data)) return core.set_bytes(name, data as Uint8Array);
      if (!Array.isArray(data) && !ArrayBuffer.isView(data)) refuse('data', 'an array of numbers', data);
      // Room for the largest field, so that a wrong length is refused before it is copied.
      if (data.length > 2 ** 26) throw new RangeError(`data has ${data.length} values, more than any field`);
      core.set_floats(
        name,
        isA('Float32Array', data)
          ? (data as Float32Array)
          : Float32Array.from(data, (value) => number('a value in data', value)),
      );
    });
  }

  stats(): Stats {
    return this.#call((core) => core.stats());
  }

  /** The scene as configured, edited and resized so far, without its fluid: plain JSON. */
  scene(): CompleteScene {
    return this.#call((core) => core.scene());
  }

  /** The whole state, from which `loadSimulation` continues exactly as this simulation will. */
  save(): Uint8Array<ArrayBuffer> {
    return this.#call((core) => core.save() as Uint8Array<ArrayBuffer>);
  }

  /** Frees the simulation. It is safe to call twice; any other call then throws. */
  destroy(): void {
    if (this.#core && !this.#runtime.trap) this.#call((core) => core.free());
    this.#core = this.#view = this.#image = undefined;
  }
}
