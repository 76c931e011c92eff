// The scene format's hex runs, such as "00*120 80 ff*8". The core codes them.
import { ownEngines } from '../../core/internals.js';
import type { Runtime } from '../../core/runtime.js';

let core: Runtime['bindings'];

/** Call it before the others. It fails, with the reason, wherever Plash cannot run. */
export async function prepareRuns(): Promise<void> {
  core = await ownEngines.wasmOf('ink').run(({ bindings }) => bindings);
}

/** For pixels of `unit` bytes. */
export const asRuns = (bytes: Uint8Array | Uint8ClampedArray, unit: number): string =>
  core.encode_runs(bytes as Uint8Array, unit);

/** The bytes of runs that the core has accepted. */
export const fromRuns = (text: string, length: number): Uint8Array => core.decode_runs(text, length);
