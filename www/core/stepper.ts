// Runs a simulation frame by frame, on the main thread or in the worker. It knows nothing of the DOM.
import type { Core } from '../generated/wasm-types.js';
import { isA, number } from './checks.js';
import type { Placement } from './frame-reader.js';
import { type Hit, MouseJoints, type Target } from './mouse-joints.js';
import { type Runtime, WITH_CORE } from './runtime.js';
import type { Simulation } from './simulation.js';
import type { BodyState, SensorReading, Splat, Stats } from './types.js';

/** A slow machine drops simulated time rather than step for longer in one frame than this, or this share of its interval. */
const [MAX_STEPPING_MS, MAX_STEPPING_SHARE] = [20, 0.8];
/** An engine that ticks has its steps cut finer when they are too slow for that. */
const MAX_STEP_PARTS = 8;
/** The longest step of a grid, in simulated seconds, and the share by which a frame may be longer and still take one. */
const [LONGEST_STEP, LEEWAY] = [1 / 30, 0.04];
/** In the order of the wasm's numbers for them. */
const EFFECTS = ['flood', 'clear', 'dissolve', 'reform'] as const;

/** A box in fractions of the picture. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** One frame of an effect. `run` tells one use from the next, and the box is where it spreads from. */
export interface TransitionFrame extends Box {
  name: (typeof EFFECTS)[number];
  progress: number;
  run: number;
}

/** Where to sample the liquid. The outermost samples lie on the box, and there are from 2 to 255 each way. */
export interface Sampling extends Box {
  columns: number;
  rows: number;
}

/** RGBA for each sample: the liquid's own colour, with an alpha that passes 128 at its outline. */
export type Cover = Sampling & { data: Uint8Array };

export interface FrameRequest {
  /** Seconds to step. Without them, the frame only draws. */
  dt?: number;
  /** Milliseconds from one frame to the next. */
  interval?: number;
  /** Whether the work grows with the time stepped, whereas a grid takes a 30th of a second in one step. */
  ticks?: boolean;
  /** The option of that name. */
  speed?: number;
  /** What the pointers did since the last frame. */
  splats?: Splat[];
  /** Whether the frame is to say where the bodies are. */
  listsBodies?: boolean;
  /** By the name of whoever asks. */
  covers?: Record<string, Sampling>;
  transition?: TransitionFrame;
  backdrop?: VideoBackdrop;
}

export interface VideoBackdrop {
  frame: VideoFrame;
  placement: Placement;
}

export interface Frame {
  /** A view of the core's buffer on the main thread, and a bitmap from the worker. Use it at once. */
  picture: ImageData | ImageBitmap;
  /** Seconds that were stepped, which a slow machine makes fewer than were asked for. */
  stepped: number;
  asleep: boolean;
  bodies?: BodyState[];
  covers?: Record<string, Cover>;
  /** A reading for each time that a sensor has been crossed since the last frame. */
  crossings?: SensorReading[];
  /** Of the fastest thing in sight, in heights per second. */
  pace: number;
  /** Milliseconds that it took, and those of them that every picture takes, however short its step. */
  time: number;
  cost: number;
  /** The share of the thread that the rest would take, in real time. */
  stepping: number;
  /** Whether the page has yet to show the picture, and will close it itself. */
  isHeld?: boolean;
}

/** Work that stops between its slices, where the worker may serve another simulation or give this one up. */
export type Sliced<Result> = Generator<void, Result>;

/** The calls that change a simulation, and give nothing. */
export type Changes = Pick<
  Simulation,
  'accelerate' | 'configure' | 'edit' | 'inject' | 'release' | 'resize' | 'setField'
> &
  Pick<Stepper, 'hold' | 'recolor' | 'settle' | 'step' | 'transition'>;
export type Questions = Pick<
  Simulation,
  'bodies' | 'field' | 'force' | 'grab' | 'press' | 'sample' | 'scene' | 'sensors'
> &
  Pick<Stepper, 'frame' | 'hitTest' | 'save' | 'stats' | 'warmUp'>;
export type Answer<Name extends keyof Questions> =
  ReturnType<Questions[Name]> extends Sliced<infer Result> ? Result : ReturnType<Questions[Name]>;
export type Call = [name: keyof Changes | keyof Questions | 'destroy', ...values: unknown[]];

/** @internal Works with a passing simulation on the same wasm as another. */
export function withAnother<Result>(
  other: Simulation,
  make: (Core: Runtime['bindings']['Core']) => Core,
  work: (simulation: Simulation) => Result,
): Result {
  // By its own class, which the element's bundle does not hold.
  const Class = other.constructor as typeof Simulation;
  const simulation = other[WITH_CORE]((_, runtime) => new Class(runtime, make(runtime.bindings.Core)));
  try {
    return work(simulation);
  } finally {
    simulation.destroy();
  }
}

export class Stepper {
  readonly #simulation: Simulation;
  readonly #pack: (image: ImageData) => Frame['picture'];
  readonly #readVideo: ((backdrop: VideoBackdrop) => void) | undefined;
  readonly #mouseJoints: MouseJoints;
  /** Milliseconds for the last step, and for each second of it. */
  #stepCost = 0;
  #costRate = 0;
  /** Seconds that were left for a later frame, so as not to take a second step for them. */
  #owed = 0;
  /** Milliseconds that have gone to others, between slices. */
  #away = 0;

  /** `pack` readies a picture for its way to the canvas. Only the worker is sent frames of a video to read. */
  constructor(
    simulation: Simulation,
    pack: (image: ImageData) => Frame['picture'] = (image) => image,
    readVideo?: (backdrop: VideoBackdrop) => void,
  ) {
    this.#readVideo = readVideo;
    this.#simulation = simulation;
    this.#pack = pack;
    this.#mouseJoints = new MouseJoints(simulation);
    this.#takeCrossings(false);
  }

  *run([name, ...values]: Call): Sliced<unknown> {
    const target: object = name in this ? this : this.#simulation;
    const result = Reflect.apply(Reflect.get(target, name), target, values);
    return isA('Generator', result) ? yield* result as Sliced<unknown> : result;
  }

  *step(dt: number): Sliced<void> {
    this.#simulation[WITH_CORE]((core) => core.begin_step(number('dt', dt)));
    yield* this.#finishStep();
  }

  transition({ name, progress, run, left, top, right, bottom }: TransitionFrame): void {
    const effect = EFFECTS.indexOf(name);
    this.#simulation[WITH_CORE]((core) => core.play_effect(effect, progress, run, left, top, right, bottom));
  }

  /** Says what the option `colors` stood for until the page's theme changed. */
  recolor(colors: readonly string[]): void {
    this.#simulation[WITH_CORE]((core) => core.recolor(colors));
  }

  /** Puts a gauge at its level, at rest. What floats in it gets so many seconds to find its place. */
  *settle(seconds: number): Sliced<void> {
    this.#simulation[WITH_CORE]((core) => core.settle());
    for (let steps = 30 * seconds; steps-- && !this.#simulation.stats().asleep; yield) yield* this.step(1 / 30);
  }

  /** A save without the objects whose ids begin so, with these fields of bytes blank, and with an option reset. */
  save(prefix: string, option: string, ...fields: string[]): Uint8Array<ArrayBuffer> {
    const bytes = this.#simulation.save();
    const ids = this.#simulation.scene().objects.flatMap(({ id }) => (id?.startsWith(prefix) ? id : []));
    if (!ids.length && !fields.length && !option) return bytes;
    return withAnother(
      this.#simulation,
      (Core) => Core.load(bytes),
      (copy) => {
        for (const id of ids) copy.edit(id, null);
        for (const name of fields) copy.setField(name, copy.field(name).data.fill(0));
        if (option) copy.configure({ [option]: null });
        return copy.save();
      },
    );
  }

  hold(targets: Target[]): void {
    this.#mouseJoints.move(targets);
  }

  hitTest(x: number, y: number, hand?: number): Hit {
    return this.#mouseJoints.hitTest(x, y, hand);
  }

  *frame(request: FrameRequest): Sliced<Frame> {
    const { dt, ticks, splats = [], listsBodies, transition, backdrop } = request;
    const simulation = this.#simulation;
    const start = this.#now();
    if (backdrop) this.#readVideo?.(backdrop);
    const reading = this.#now() - start;
    for (const splat of splats) simulation.inject(splat);
    if (transition) this.transition(transition);
    const stepped = dt === undefined ? 0 : yield* this.#advance(dt, request);
    // A picture that stands still shows the colours that it has been given.
    if (dt === undefined) simulation[WITH_CORE]((core) => core.finish_fade());
    // Asked before drawing: any later call could grow the memory, and so detach the picture.
    const { asleep } = simulation.stats();
    const pace = simulation[WITH_CORE]((core) => core.pace());
    const bodies = listsBodies ? simulation.bodies() : undefined;
    const crossings = this.#takeCrossings(stepped > 0);
    const drawStart = this.#now();
    let image = simulation.renderImageData();
    const covers = request.covers && this.#sample(request.covers);
    // That may have grown the memory too.
    if (!image.data.length) image = simulation.renderImageData();
    const picture = this.#pack(image);
    const end = this.#now();
    const cost = stepped && reading + (ticks ? 0 : this.#stepCost) + end - drawStart;
    const stepping = stepped && ticks ? this.#costRate / 1000 : 0;
    return { picture, stepped, asleep, bodies, covers, crossings, pace, time: end - start, cost, stepping };
  }

  stats(): Stats & { width: number; height: number } {
    const { width, height } = this.#simulation;
    return { ...this.#simulation.stats(), width, height };
  }

  /** Steps unseen from one time towards another, for no longer than a frame may. Gives the time that it reached.
   * The times are the clock's, or for a scene's `warmup`, the simulation's own. */
  *warmUp(from: number, to: number, kind: 'clock' | 'scene'): Sliced<number> {
    const start = this.#now();
    let time = from;
    for (; to - time > 1e-6 && this.#now() - start < MAX_STEPPING_MS / 2; time += 1 / 30) {
      const seconds = Math.min(1 / 30, to - time);
      this.#simulation[WITH_CORE]((core) => (kind === 'scene' ? core.begin_warm_up(seconds) : core.begin_step(1 / 30)));
      yield* this.#finishStep();
    }
    // A scene begins after its warm-up.
    if (kind === 'scene') this.#takeCrossings(true);
    return time;
  }

  #takeCrossings(hasStepped: boolean): Frame['crossings'] {
    return this.#simulation[WITH_CORE]((core) => core.take_crossings(hasStepped));
  }

  #now(): number {
    return performance.now() - this.#away;
  }

  *#finishStep(): Sliced<void> {
    while (this.#simulation[WITH_CORE]((core) => core.step_slice())) {
      const left = performance.now();
      yield;
      this.#away += performance.now() - left;
    }
  }

  #sample(samplings: Record<string, Sampling>): Record<string, Cover> {
    const covers = Object.entries(samplings).map(([name, sampling]) => {
      const { left, top, right, bottom, columns, rows } = sampling;
      const data = this.#simulation[WITH_CORE]((core) => core.cover(left, top, right, bottom, columns, rows));
      return [name, { ...sampling, data }];
    });
    return Object.fromEntries(covers);
  }

  /** Takes as many of a frame's steps as there is time for, and gives the seconds stepped. */
  *#advance(dt: number, { ticks, speed = 1, interval = 0 }: FrameRequest): Sliced<number> {
    const [start, budget] = [this.#now(), Math.max(MAX_STEPPING_MS, MAX_STEPPING_SHARE * interval)];
    const longest = LONGEST_STEP / Math.min(speed, 1);
    const whole = Math.ceil(dt / longest - LEEWAY) || 1;
    const seconds = Math.min(dt + this.#owed, whole * longest);
    this.#owed = Math.min(dt + this.#owed - seconds, LEEWAY * LONGEST_STEP);
    const load = (this.#costRate * seconds) / whole / budget;
    const steps = whole * (ticks && load > 0.75 ? Math.min(Math.ceil(2 * load), MAX_STEP_PARTS) : 1);
    let [done, spent] = [0, 0];
    do {
      yield* this.step(seconds / steps);
      spent = this.#now() - start;
    } while (++done < steps && spent + spent / done < budget);
    const stepped = (seconds * done) / steps;
    [this.#stepCost, this.#costRate] = [spent / done, stepped && spent / stepped];
    return stepped;
  }
}
