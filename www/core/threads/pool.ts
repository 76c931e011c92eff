// The page's workers: one for each wasm in use, and another for new simulations while that one is stuck.
// A simulation stays in its worker for life, and a worker that is alive is never ended while it holds one.
import type { Frame } from '../stepper.js';
import type { Wasm } from '../wasm.js';
import { type Batch, ENDED, HEARTBEAT_MS, type Reply, unpackError } from './protocol.js';
import { isGone, type Started, startWorker, WorkerError } from './start.js';

/** A simulation in a worker. */
export interface Client {
  /** Takes the reply to its oldest batch. */
  receive(reply: Reply): void;
  /** No more replies will come. */
  fail(error: Error): void;
}

/** Silences after which a worker counts as stuck, and after which it is looked for: no event tells of every death. */
const [STUCK_MS, MISSING_MS] = [3 * HEARTBEAT_MS, 3000];
/** Wasm memory never shrinks, so an empty worker goes. It waits this long, for a restart or the next page of an app. */
const IDLE_MS = 2000;
const MOST_WORKERS_OF_A_WASM = 3;

const pool = new Set<PooledWorker>();

/** The worker that a new simulation goes to. */
export function workerFor(wasm: Wasm): PooledWorker {
  const own = [...pool].filter((worker) => worker.wasm === wasm);
  return own.find(({ isStuck }) => !isStuck) ?? own[MOST_WORKERS_OF_A_WASM - 1] ?? new PooledWorker(wasm);
}

export class PooledWorker {
  readonly wasm: Wasm;
  readonly started: Promise<void>;
  /** By their ids. One that has been destroyed stays until the worker has said so. */
  readonly clients = new Map<number, Client>();
  readonly #destroyed = new Set<number>();
  readonly #light: Batch[] = [];
  #thread: Started | undefined;
  #unanswered = 0;
  /** Milliseconds, counted in the watchdog's own ticks, so that a page that is frozen or busy holds nothing against it. */
  #silence = 0;
  #watchdog = 0;
  #idle = 0;

  constructor(wasm: Wasm) {
    this.wasm = wasm;
    pool.add(this);
    this.started = startWorker(wasm).then((thread) => this.#adopt(thread));
    this.started.catch((error: Error) => this.#stop(error));
  }

  get isStuck(): boolean {
    return this.#silence >= STUCK_MS;
  }

  /** Call it once the worker has started. One that `isLight` waits for any others of this task. */
  post(batch: Batch, isLight = false): void {
    if (!isLight) {
      this.#sendLight();
      this.#thread?.worker.postMessage(batch);
    } else if (this.#light.push(batch) === 1) queueMicrotask(() => this.#sendLight());
    this.#unanswered++;
    this.#watchdog ||= setInterval(() => this.#watch(), HEARTBEAT_MS);
    if (batch.calls[0]?.[0] !== 'destroy') return;
    this.#destroyed.add(batch.id);
    this.#stopIfIdle();
  }

  /** The client has had its last reply. */
  forget(id: number): void {
    this.clients.delete(id);
    this.#destroyed.delete(id);
  }

  #sendLight(): void {
    const [first, ...more] = this.#light.splice(0);
    if (first) this.#thread?.worker.postMessage({ ...first, more });
  }

  #adopt(thread: Started): void {
    const { worker } = thread;
    this.#thread = thread;
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      for (const reply of [data, ...(data.more ?? [])]) if (pool.has(this)) this.#receive(reply);
    };
    worker.onmessageerror = () => this.#die('its answer could not be read');
    worker.onerror = (event) => {
      event.preventDefault();
      this.#die(event.message || 'it gave no reason');
    };
    this.#stopIfIdle();
  }

  #receive(reply: Reply): void {
    const trap = reply.errors.find(([, { name }]) => name === 'RuntimeError');
    this.#silence = 0;
    if (trap) this.#stop(unpackError(trap[1]));
    if (trap || reply.id === undefined) return;
    if (!--this.#unanswered) {
      clearInterval(this.#watchdog);
      this.#watchdog = 0;
    }
    try {
      this.clients.get(reply.id)?.receive(reply);
    } finally {
      const frame = reply.value as Frame | undefined;
      if (!frame?.isHeld) (frame?.picture as ImageBitmap | undefined)?.close();
    }
  }

  async #watch(): Promise<void> {
    this.#silence += HEARTBEAT_MS;
    if (this.#silence % MISSING_MS === 0 && this.#thread && (await isGone(this.#thread)))
      this.#die('it does not answer');
  }

  #stopIfIdle(): void {
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => this.clients.size > this.#destroyed.size || this.#stop(new Error(ENDED)), IDLE_MS);
  }

  #stop(error: Error): void {
    if (!pool.delete(this)) return;
    const worker = this.#thread?.worker;
    if (worker) worker.onmessage = worker.onerror = worker.onmessageerror = null;
    worker?.terminate();
    clearInterval(this.#watchdog);
    clearTimeout(this.#idle);
    for (const client of [...this.clients.values()]) client.fail(error);
  }

  #die(reason: string): void {
    this.#stop(new WorkerError(`Plash's worker has stopped: ${reason}. Call reset() to start again.`));
  }
}
