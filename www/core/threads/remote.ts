// A simulation in a worker. Each change is tried on a checker first, which is how a bad one throws at once.
import type { EngineSet } from '../engine-set.js';
import type { Simulation } from '../simulation.js';
import type { Call, Changes, Frame, FrameRequest } from '../stepper.js';
import type { Patch } from '../types.js';
import type { Client, PooledWorker } from './pool.js';
import { type Batch, ENDED, type Origin, type Outcome, type Reply, unpackError } from './protocol.js';
import { Transport } from './transport.js';

/** Milliseconds for which a question is still answered after the end. A save always is: it may be someone's work. */
const GRACE_MS = 2000;
/** A frame that has been away for longer is taking turns with the others, who need not hold theirs back for it. */
const LONG_FRAME_MS = 100;
/** One that is quicker than this keeps no other waiting. */
const LIGHT_FRAME_MS = 3;

interface Job {
  calls: Batch['calls'];
  /** Takes the outcome of the last call. */
  answered?: (outcome: Outcome) => void;
  sent: number;
}

/** A copy of what the core has accepted. `structuredClone` would refuse a framework's proxies, and copy whole buffers. */
function plain(value: unknown): unknown {
  if (typeof value !== 'object' || !value) return value;
  if (ArrayBuffer.isView(value)) return Uint8Array.prototype.slice.call(value);
  if (Array.isArray(value)) return Array.from(value, plain);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item)]));
}

const isGate = (object: unknown): boolean => (object as Patch | null)?.type === 'gate';
const nameOf = ({ calls }: Job): string | undefined => calls.at(-1)?.[0];
/** Only the frames of the animation have `splats`. */
const isAnimation = (job: Job): boolean =>
  nameOf(job) === 'frame' && Boolean((job.calls.at(-1)?.[1] as FrameRequest | undefined)?.splats);
/** What a press has hit counts too, so that the frame that follows it can have its stroke. */
const isFrame = (job: Job): boolean => isAnimation(job) || ['press', 'hitTest'].includes(nameOf(job) as string);

/** Whether the page waits for its answer, and not only a start or the animation. */
const isAwaited = (job: Job): boolean =>
  Boolean(job.answered) && !isAnimation(job) && !['warmUp', 'create', 'load'].includes(nameOf(job) as string);

let nextId = 0;

export class WorkerTransport extends Transport implements Client {
  readonly thread = 'worker';
  readonly #id = nextId++;
  readonly #worker: PooledWorker;
  #checker: Simulation | undefined;
  #failure: Error | undefined;
  #state: 'open' | 'ending' | 'destroyed' = 'open';
  #grace = 0;
  #isLight = false;
  /** Changes that will be sent together, at the end of this task or before the next question. */
  #outbox: Batch['calls'] = [];
  readonly #jobs: Job[] = [];

  constructor(worker: PooledWorker) {
    super();
    this.#worker = worker;
    worker.clients.set(this.#id, this);
  }

  /** Starts from a scene or a save. `signal` ends it, even on the way. */
  async open(engines: EngineSet, origin: Origin, signal?: AbortSignal): Promise<this> {
    try {
      await this.#worker.started;
      if (origin[0] === 'create') this.#checker = await engines.create(origin[1], 'checker');
      if (signal?.aborted) throw signal.reason;
      signal?.addEventListener('abort', () => this.end());
      await new Promise<void>((resolve, reject) => {
        const call = this.#checker ? (plain(origin) as Origin) : origin;
        this.#post([call], ({ error }) => (error ? reject(error) : resolve()));
      });
      const scene = origin[0] === 'create' ? origin[1] : await this.ask('scene');
      this.#checker ??= await engines.create(scene, 'checker');
      this.mayHaveGates = Boolean(scene.objects?.some(isGate));
      return this;
    } catch (error) {
      this.end();
      throw error;
    }
  }

  protected get local(): Simulation {
    if (this.#failure) throw this.#failure;
    return this.#checker as Simulation;
  }

  override get busy(): boolean {
    const recently = performance.now() - LONG_FRAME_MS;
    return ([...this.#worker.clients.values()] as this[]).some((client) =>
      client.#jobs.some((job) => isFrame(job) && (client === this || job.sent > recently)),
    );
  }

  change(name: keyof Changes, ...values: unknown[]): void {
    // The rest are the element's own calls, which no simulation has.
    if (name in this.local) this.#check([name, ...values]);
    if (name === 'edit' && isGate(values[1])) this.mayHaveGates = true;
    if (name === 'setField' && Array.isArray(values[1])) values[1] = Float32Array.from(values[1]);
    if (this.#outbox.push([name, ...values.map(plain)]) === 1) queueMicrotask(() => this.#flush());
  }

  request<Value>(call: Call, answered: (outcome: Outcome<Value>) => void): void {
    const [name, ...values] = call;
    try {
      if (this.#state !== 'open') throw new Error(ENDED);
      // What is neither a number nor text may not survive the journey, and is refused before any fluid is needed.
      const isOdd = values.some((value) => !['number', 'string'].includes(typeof value));
      if (isOdd && name in this.local) this.#check(call);
    } catch (error) {
      answered({ error: error as Error });
      return;
    }
    this.#post([...this.#outbox.splice(0), call], answered as Job['answered']);
  }

  end(): void {
    if (this.#state !== 'open') return;
    [this.#state, this.#outbox] = ['ending', []];
    this.#checker?.destroy();
    this.#destroyWhenAnswered();
  }

  receive({ value, errors }: Reply): void {
    const job = this.#jobs.shift() as Job;
    const { calls, answered } = job;
    if (isAnimation(job)) this.#isLight = ((value as Frame | undefined)?.time ?? Infinity) < LIGHT_FRAME_MS;
    let outcome: Outcome = { value };
    for (const [index, posted] of errors) {
      const error = unpackError(posted);
      if (answered && index === calls.length - 1) outcome = { error };
      else if (this.#state === 'open') this.report?.(error);
    }
    if (this.#state === 'ending') this.#destroyWhenAnswered();
    else if (this.#state === 'destroyed' && !this.#jobs.length) this.#worker.forget(this.#id);
    answered?.(outcome);
  }

  fail(error: Error): void {
    this.#failure = error;
    if (this.#state === 'open') this.report?.(error);
    this.#abandon(error);
  }

  #destroyWhenAnswered(): void {
    const destroy = (): void => {
      this.#state = 'destroyed';
      this.#post([['destroy']]);
      this.#abandon(this.#failure ?? new Error(ENDED));
    };
    if (!this.#jobs.some(isAwaited)) {
      clearTimeout(this.#grace);
      destroy();
    } else if (!this.#jobs.some((job) => nameOf(job) === 'save')) this.#grace ||= setTimeout(destroy, GRACE_MS);
  }

  /** Tells those who wait that no answer will come. */
  #abandon(error: Error): void {
    for (const job of [...this.#jobs]) {
      const { answered } = job;
      job.answered = undefined;
      answered?.({ error });
    }
  }

  #check([name, ...values]: Call): void {
    Reflect.apply(Reflect.get(this.local, name), this.local, values);
  }

  #flush(): void {
    if (this.#outbox.length) this.#post(this.#outbox.splice(0));
  }

  #post(calls: Batch['calls'], answered?: Job['answered']): void {
    if (this.#failure) answered?.({ error: this.#failure });
    else {
      const job = { calls, answered, sent: performance.now() };
      this.#jobs.push(job);
      this.#worker.post({ id: this.#id, calls }, this.#isLight && isAnimation(job));
    }
  }
}
