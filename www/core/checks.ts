import type { Splat } from './types.js';

/** @internal */
export function refuse(name: string, allowed: string, found: unknown): never {
  const isPlain = found === null || !['object', 'function', 'symbol'].includes(typeof found);
  const shown =
    typeof found === 'string' ? JSON.stringify(found.slice(0, 40)) : isPlain ? found : `of type ${typeof found}`;
  throw new TypeError(`${name} must be ${allowed}, but is ${shown}`);
}

/** @internal The wasm boundary would turn anything else into a number without a word. */
export function number(name: string, value: unknown): number {
  return typeof value === 'number' ? value : refuse(name, 'a number', value);
}

/** @internal Whether a value is of that built-in class. `instanceof` would deny one that another frame made. */
export const isA = (name: string, value: unknown): boolean =>
  Object.prototype.toString.call(value) === `[object ${name}]`;

/** @internal */
export const MAX_SAVE_BYTES = 2 ** 30;

export function saveBytes(bytes: Uint8Array | ArrayBuffer): Uint8Array {
  const view = isA('ArrayBuffer', bytes) ? new Uint8Array(bytes) : (bytes as Uint8Array);
  if (!isA('Uint8Array', view)) refuse('a save', 'a Uint8Array', view);
  if (view.length > MAX_SAVE_BYTES)
    throw new RangeError(`a save may have ${MAX_SAVE_BYTES} bytes, but has ${view.length}`);
  return view;
}

const NUMBER_KEYS: ReadonlySet<string> = new Set(['x', 'y', 'fromX', 'fromY', 'radius', 'amount', 'vx', 'vy']);

/** @internal Whether a splat's keys are all known and its numbers finite, so that it can cross as plain numbers. */
export function isWellFormed(splat: Splat): boolean {
  if (!Number.isFinite(splat?.x) || !Number.isFinite(splat.y)) return false;
  for (const key in splat) {
    const value = splat[key as keyof Splat];
    if (key !== 'color' && !(NUMBER_KEYS.has(key) && (value === undefined || Number.isFinite(value)))) return false;
  }
  return true;
}
