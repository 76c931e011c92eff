// Finds, compiles and instantiates the wasm.

import { isA } from './checks.js';
import { instantiate, noticeTrap, type Runtime } from './runtime.js';
import type { WasmSource } from './types.js';

/** The smallest module that needs SIMD: it declares a function type with a v128 result. */
const SIMD_PROBE = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123]);

type Source = WasmSource | (() => WasmSource | Promise<WasmSource>);

interface NodeProcess {
  getBuiltinModule?(name: 'fs'): { readFileSync(path: URL): BufferSource };
}

async function download(address: string | URL): Promise<BufferSource> {
  // A plain import of node:fs would upset bundlers.
  const files = (globalThis as { process?: NodeProcess }).process?.getBuiltinModule?.('fs');
  try {
    if (files && `${address}`.startsWith('file:')) return files.readFileSync(new URL(address));
    const response = await fetch(address);
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    // Not streamed: that needs an exact MIME type, and gains nothing at this size.
    const bytes = await response.arrayBuffer();
    if (new Uint8Array(bytes)[1] !== 97) throw new Error('the answer is not wasm');
    return bytes;
  } catch (cause) {
    const advice = "Serve it there, call setWasmSource(url), or import 'plash/inline'";
    throw new Error(`Plash could not load ${address}: ${(cause as Error).message}. ${advice}.`, { cause });
  }
}

async function compile(source: Source): Promise<WebAssembly.Module> {
  if (typeof WebAssembly !== 'object') throw new Error('Plash needs WebAssembly, which this browser lacks or has off.');
  if (!WebAssembly.validate(SIMD_PROBE)) throw new Error('Plash needs WebAssembly SIMD, which this browser lacks.');
  const wasm = typeof source === 'function' ? await source() : source;
  if (isA('WebAssembly.Module', wasm)) return wasm;
  const bytes =
    typeof wasm === 'string' || isA('URL', wasm) ? await download(wasm as string | URL) : (wasm as BufferSource);
  return WebAssembly.compile(bytes).catch((cause: Error) => {
    const blocked = /content.security|CSP|unsafe-eval/i.test(cause.message);
    const reason = blocked ? "the page's Content Security Policy lacks 'wasm-unsafe-eval'" : cause.message;
    throw new Error(`Plash could not compile its wasm: ${reason}.`, { cause });
  });
}

/** One wasm file, which is loaded when it is first used. A failed load is tried again by the next caller. */
export class Wasm {
  readonly #source: Source;
  #module: Promise<WebAssembly.Module> | undefined;
  #runtime: Promise<Runtime> | undefined;

  constructor(source: Source) {
    this.#source = source;
  }

  /** Compiled once, for this thread and for the worker. */
  module(): Promise<WebAssembly.Module> {
    this.#module ??= compile(this.#source).catch((error: unknown) => {
      this.#module = undefined;
      throw error;
    });
    return this.#module;
  }

  /** Works with this thread's instance. One that has trapped is replaced. */
  async run<Result>(work: (runtime: Runtime) => Result): Promise<Result> {
    this.#runtime ??= this.module().then(instantiate);
    const attempt = this.#runtime;
    let runtime: Runtime | undefined;
    try {
      runtime = await attempt;
    } finally {
      if ((!runtime || runtime.trap) && this.#runtime === attempt) this.#runtime = undefined;
    }
    if (runtime.trap) return this.run(work);
    try {
      return work(runtime);
    } catch (error) {
      throw noticeTrap(runtime, error);
    }
  }
}

let chosen: Wasm | undefined;

/** Says where `plash.wasm` is, which then serves every engine. Call it before the first simulation is made. */
export function setWasmSource(wasm: Source): void {
  chosen = wasm === undefined || wasm === null ? undefined : new Wasm(wasm);
}

/** @internal */
export const chosenWasm = (): Wasm | undefined => chosen;
