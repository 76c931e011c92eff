// Checks what the effects are called with.
import { refuse } from '../../../core/checks.js';

/** The options of the method `name`, which may have only these keys. */
export function optionsOf(name: string, options: unknown, keys: string[]): Record<string, unknown> {
  if (options === undefined) return {};
  const isPlain = Object.prototype.toString.call(options) === '[object Object]';
  if (!isPlain) refuse(`the options of ${name}`, 'an object', options);
  const stray = Object.keys(options as object).find((key) => !keys.includes(key));
  if (stray) throw new TypeError(`${name} has no option ${JSON.stringify(stray)}: it takes ${keys.join(' and ')}`);
  return options as Record<string, unknown>;
}

export function within(name: string, value: unknown, least: number, most: number): number {
  const allowed = `a number from ${least} to ${most}`;
  if (typeof value !== 'number') return refuse(name, allowed, value);
  if (!(value >= least && value <= most)) throw new RangeError(`${name} must be ${allowed}, but is ${value}`);
  return value;
}
