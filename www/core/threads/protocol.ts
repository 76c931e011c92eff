// What the page and a worker say to each other. The first message is the compiled wasm, and the rest are batches.
// Each gets one reply, and those of one simulation come in order.
import type { Call } from '../stepper.js';
import type { Scene } from '../types.js';

/** What a simulation starts from. */
export type Origin = ['create', scene: Scene] | ['load', bytes: Uint8Array];

export interface Batch {
  /** The light frames of other simulations, which travel with it, since a message costs more than one of them. */
  more?: Batch[];
  /** Which simulation. */
  id: number;
  /** `destroy` does not wait its turn: it cuts short the batches before it. */
  calls: (Origin | Call)[];
}

/** Not every browser can post an error, and none keeps its own keys. */
export interface PostedError {
  name: string;
  message: string;
}

export interface Reply {
  more?: Reply[];
  /** Absent from a heartbeat, which only says that long work is going on. */
  id?: number;
  /** What the last call gave. */
  value?: unknown;
  /** What calls threw, each with its place in the batch. */
  errors: [index: number, error: PostedError][];
}

export interface Outcome<Value = unknown> {
  value?: Value;
  error?: Error;
}

export const ENDED = 'The simulation was ended before it could answer.';
export const HEARTBEAT_MS = 500;

export const packError = (error: Error): PostedError => ({ ...error, name: error.name, message: error.message });

export function unpackError({ name, message, ...keys }: PostedError): Error {
  const { RuntimeError } = WebAssembly;
  return Object.assign(new ({ TypeError, RangeError, RuntimeError }[name] ?? Error)(message), keys);
}
