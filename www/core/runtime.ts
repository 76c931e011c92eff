import { createBindings } from '../generated/bindings.js';

/** @internal The key of a simulation's way to the wasm's own calls. It is the same in every bundle, and no part of the API. */
export const WITH_CORE: unique symbol = Symbol.for('plash.withCore');

/** The one instance of a wasm that its simulations on a thread share: a page can have only so many memories. */
export interface Runtime {
  /** @internal */
  bindings: ReturnType<typeof createBindings>;
  memory: WebAssembly.Memory;
  /** Set once the instance has trapped, after which nothing in it can be trusted. */
  trap?: Error;
}

/** @internal */
export async function instantiate(compiled: WebAssembly.Module): Promise<Runtime> {
  const bindings = createBindings();
  const { exports } = await WebAssembly.instantiate(compiled, {
    './plash_bg.js': bindings as unknown as WebAssembly.ModuleImports,
  });
  bindings.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  return { bindings, memory: exports.memory as WebAssembly.Memory };
}

/** @internal Passes on what a call into wasm threw. A trap retires the instance. */
export function noticeTrap(runtime: Runtime, error: unknown): unknown {
  if (!(error instanceof WebAssembly.RuntimeError)) return error;
  runtime.trap ??= new WebAssembly.RuntimeError(`Plash's core crashed (${error.message}). Make a new simulation.`);
  return runtime.trap;
}
