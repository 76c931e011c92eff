// Puts a simulation on the thread that its element asks for.
import type { EngineSet } from '../engine-set.js';
import type { Wasm } from '../wasm.js';
import { workerFor } from './pool.js';
import type { Origin } from './protocol.js';
import { WorkerTransport } from './remote.js';
import { mayStart, WorkerError } from './start.js';
import { MainTransport, type Transport } from './transport.js';

export const THREADS = ['auto', 'worker', 'main'] as const;
export type Thread = (typeof THREADS)[number];

const isWorker = (wanted: Thread): boolean => wanted === 'worker' || (wanted === 'auto' && mayStart());

/** Gives what `work` does in the worker, or undefined where the main thread is to do it. */
async function tryWorker<Result>(wanted: Thread, work: () => Promise<Result>): Promise<Result | undefined> {
  try {
    return isWorker(wanted) ? await work() : undefined;
  } catch (error) {
    if (!(error instanceof WorkerError) || isWorker(wanted)) throw error;
  }
}

/** Starts the worker, if there is to be one, while the scene is made ready. */
export const prepare = (wanted: Thread, wasm: Wasm): Promise<void> => tryWorker(wanted, () => workerFor(wasm).started);

export async function open(wanted: Thread, set: EngineSet, origin: Origin, signal?: AbortSignal): Promise<Transport> {
  const wasm = set.wasmOf(origin[0] === 'create' ? origin[1].engine : set.engineOfSave(origin[1]));
  const remote = await tryWorker(wanted, () => new WorkerTransport(workerFor(wasm)).open(set, origin, signal));
  return remote ?? new MainTransport(await (origin[0] === 'create' ? set.create(origin[1]) : set.load(origin[1])));
}
