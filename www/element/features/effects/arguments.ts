// What the effects are called with, and the times that a caller may count on.
import { isA, refuse } from '../../../core/checks.js';
import type { Box } from '../../../core/stepper.js';
import { near, type View } from '../../display/view.js';

/** An element, a pointer event, or a point in fractions of the picture. */
export type Origin = Element | { clientX: number; clientY: number } | { x: number; y: number };
export type Side = 'top' | 'right' | 'bottom' | 'left';

export const BURST_MS = 400;
/** How long past its time an effect waits for a picture that does not come. */
export const PATIENCE_MS = 1000;

const WHOLE: Box = { left: 0, top: 0, right: 1, bottom: 1 };
export const SIDES: Record<Side, Box> = {
  top: { ...WHOLE, bottom: 0 },
  right: { ...WHOLE, left: 1 },
  bottom: { ...WHOLE, top: 1 },
  left: { ...WHOLE, right: 0 },
};

/** Checks `from` now, and gives a way to measure it, since the element may have no picture yet. */
export function locate(name: string, view: View, from: unknown, sides: Record<string, Box> = {}): () => Box {
  const allowed = `${Object.keys(sides)
    .map((side) => `"${side}", `)
    .join('')}an element, a pointer event or { x, y }`;
  if (typeof from === 'string' && Object.hasOwn(sides, from)) return () => sides[from] as Box;
  if (typeof from === 'string' && sides.top)
    throw new RangeError(`${name} must be ${allowed}, but is ${JSON.stringify(from)}`);
  const { clientX, clientY, x, y, type, detail, target } = (from ?? {}) as MouseEvent;
  // A click that the keyboard made has no place of its own.
  const element = (type === 'click' && !detail && !clientX && !clientY ? target : from) as Element | undefined;
  const isPoint = Number.isFinite(clientX + clientY) && typeof clientX === 'number';
  if (element?.getBoundingClientRect || isPoint) {
    const bounds = element?.getBoundingClientRect?.() ?? {
      left: clientX,
      right: clientX,
      top: clientY,
      bottom: clientY,
    };
    return () => view.boxOf(bounds);
  }
  if (!Number.isFinite(x) || !Number.isFinite(y)) refuse(name, allowed, from);
  return () => ({ left: near(x), right: near(x), top: near(y), bottom: near(y) });
}

/** The options of the method `name`, which may have only these keys. */
export function optionsOf(name: string, options: unknown, keys: string[]): Record<string, unknown> {
  if (options === undefined) return {};
  if (!isA('Object', options)) refuse(`the options of ${name}`, 'an object', options);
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
